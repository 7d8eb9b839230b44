"""Edits that keep the text around them: whole lines, arguments, imports and new names."""

import keyword
import re
from collections.abc import Container, Iterable
from typing import TypeVar

import libcst as cst

from leaklint.core.spans import Edit, Span
from leaklint.fixes import syntax
from leaklint.fixes.scope import Scope, Unit

T = TypeVar("T")


class UnfixableError(Exception):
    """The code is not of the shape that a fix is sure about."""


def require(condition: object) -> None:
    if not condition:
        raise UnfixableError


def sure(value: T | None) -> T:
    if value is None:
        raise UnfixableError
    return value


def replace(unit: Unit, node: cst.CSTNode, text: str) -> Edit:
    return Edit(unit.statement.span(node), text)


def append(unit: Unit, node: cst.BaseExpression, suffix: str) -> Edit:
    """Add `.name` or `[index]` to an expression."""
    if not syntax.is_atom(node):
        return replace(unit, node, f"({unit.code(node)}){suffix}")
    return Edit(_end(unit.statement.span(node)), suffix)


def rename_method(unit: Unit, call: cst.Call, name: str) -> Edit:
    require(isinstance(call.func, cst.Attribute))
    return replace(unit, cst.ensure_type(call.func, cst.Attribute).attr, name)


def rewritten(unit: Unit, node: cst.CSTNode, changes: dict[cst.CSTNode, str]) -> str:
    """A node's text with some of the nodes in it replaced."""
    whole, lines = unit.statement.span(node), unit.code(node).split("\n")
    spans = sorted((unit.statement.span(each)[2:], text) for each, text in changes.items())
    for (line, column, end_line, end_column), text in reversed(spans):
        first, last = line - whole.line, end_line - whole.line
        start = column - (1 if first else whole.column)
        end = end_column - (1 if last else whole.column)
        lines[first : last + 1] = [lines[first][:start] + text + lines[last][end:]]
    return "\n".join(lines)


def add_argument(unit: Unit, call: cst.Call, text: str) -> Edit:
    require(call.args)
    last = _argument_span(unit, call.args[-1])
    before = unit.statement.document.lines(last.cell)[last.line - 1][: last.column - 1]
    return Edit(_end(last), f",\n{before}{text}" if before.isspace() else f", {text}")


def replace_argument(unit: Unit, argument: cst.Arg, text: str) -> Edit:
    return Edit(_argument_span(unit, argument), text)


def remove_argument(unit: Unit, call: cst.Call, argument: cst.Arg) -> Edit:
    at = call.args.index(argument)
    require(at)
    previous, own = (_argument_span(unit, each) for each in call.args[at - 1 : at + 1])
    lines = unit.statement.document.lines(own.cell)[previous.end_line - 1 : own.end_line - 1]
    require(not any("#" in line for line in lines))
    return Edit(own._replace(line=previous.end_line, column=previous.end_column), "")


def _argument_span(unit: Unit, argument: cst.Arg) -> Span:
    value = argument.value
    first = argument.keyword or (value.lpar[0] if value.lpar else value)
    end = unit.statement.span(value.rpar[-1] if value.rpar else value)
    return unit.statement.span(first)._replace(end_line=end.end_line, end_column=end.end_column)


def _end(span: Span) -> Span:
    return span._replace(line=span.end_line, column=span.end_column)


def _margins(unit: Unit) -> tuple[str, str]:
    """The indent and the closing comment of a statement that has its lines to itself."""
    span = unit.span
    lines = unit.statement.document.lines(span.cell)
    indent = lines[span.line - 1][: span.column - 1]
    rest = lines[span.end_line - 1][span.end_column - 1 :]
    require(not indent.strip() and rest.strip()[:1] in ("", "#"))
    return indent, rest.rstrip()


def comment_of(unit: Unit) -> str:
    return _margins(unit)[1]


def insert_before(unit: Unit, lines: Iterable[str]) -> Edit:
    indent, span = _margins(unit)[0], unit.span
    require(not unit.code(unit.node).startswith(("elif", "else", "except", "finally", "case ")))
    start = span._replace(column=1, end_line=span.line, end_column=1)
    return Edit(start, "".join(f"{indent}{line}\n" for line in lines))


def insert_after(unit: Unit, lines: Iterable[str]) -> Edit:
    indent, span = _margins(unit)[0], unit.span
    column = len(unit.statement.document.lines(span.cell)[span.end_line - 1]) + 1
    end = span._replace(line=span.end_line, column=column, end_column=column)
    return Edit(end, "".join(f"\n{indent}{line}" for line in lines))


def remove(unit: Unit, *, keep_comment: bool = True) -> Edit:
    comment, span = _margins(unit)[1], unit.span
    if comment and keep_comment:
        gap = len(comment) - len(comment.lstrip())
        return Edit(span._replace(end_column=span.end_column + gap), "")
    return Edit(span._replace(column=1, end_line=span.end_line + 1, end_column=1), "")


def quoted(unit: Unit, text: str) -> str:
    """A string literal in the quotes that a statement uses."""
    code = unit.statement.text
    quote = "'" if "'" in code and '"' not in code else '"'
    require(quote not in text)
    return f"{quote}{text}{quote}"


def fresh_name(scope: Scope, *words: str, taken: Container[str] = ()) -> str:
    """A name made of the words, which the file does not use."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", "_".join(words))
    parts = re.findall(r"[A-Za-z0-9]+", text)
    base = "_".join(part if part == "X" else part.lower() for part in parts)
    base = base if base.isidentifier() and not keyword.iskeyword(base) else f"column_{base}"
    name, number = base, 1
    while scope.has_word(name) or name in taken:
        name = f"{base}_{(number := number + 1)}"
    return name


def imported(scope: Scope, at: Unit, module: str, name: str) -> list[Edit]:
    """The edit, if one is needed, that makes `name` mean `module.name` at a statement."""
    top = scope.module
    in_function = scope is not top
    anchor = next(u for u in top.units if u.statement is at.statement) if in_function else at
    bindings = top.changes(name) + (scope.changes(name) if in_function else [])
    require(all(source_of(each) == module for each in bindings) and name not in scope.parameters)
    if any(each.always_precedes(at if each in scope.units else anchor) for each in bindings):
        return []
    imports = [
        unit
        for unit in top.units[: anchor.position]
        if isinstance(unit.node, cst.Import | cst.ImportFrom) and not unit.within
    ]
    for unit in reversed(imports):
        if source_of(unit) == module and (edit := _added_to(unit, name)):
            return [edit]
    line = f"from {module} import {name}"
    package = module.partition(".")[0]
    kin = [unit for unit in imports if source_of(unit).partition(".")[0] == package]
    if later := [unit for unit in kin if source_of(unit) > module]:
        return [insert_before(later[0], [line])]
    if imports:
        return [insert_after((kin or imports)[-1], [line])]
    return [insert_before((*anchor.within, anchor)[0], [line])]


def alias_of(scope: Scope, at: Unit, module: str) -> str | None:
    """The name under which a module is already imported."""
    for unit in scope.module.with_word(module):
        if isinstance(unit.node, cst.Import) and (scope.outer or unit.always_precedes(at)):
            for alias in unit.node.names:
                if alias.evaluated_name == module:
                    return alias.evaluated_alias or module
    return None


def source_of(unit: Unit) -> str:
    node = unit.node
    if isinstance(node, cst.ImportFrom) and node.module and not node.relative:
        return unit.code(node.module)
    return ""


def _added_to(unit: Unit, name: str) -> Edit | None:
    names = cst.ensure_type(unit.node, cst.ImportFrom).names
    if isinstance(names, cst.ImportStar) or unit.span.line != unit.span.end_line:
        return None
    if later := [each for each in names if each.evaluated_name > name]:
        span = unit.statement.span(later[0].name)
        return Edit(span._replace(end_column=span.column), f"{name}, ")
    last = names[-1].asname.name if names[-1].asname else names[-1].name
    return Edit(_end(unit.statement.span(last)), f", {name}")
