"""Edits that keep the text around them: whole lines, arguments and imports."""

from collections.abc import Container, Iterable
from typing import TypeVar

import libcst as cst

from leaklint.core.spans import Edit, Span
from leaklint.interpret.journal.entries import Event, Run
from leaklint.interpret.journal.recorder import Journal

T = TypeVar("T")


class UnfixableError(Exception):
    """A condition of a fix could not be proved."""


def require(condition: object) -> None:
    if not condition:
        raise UnfixableError


def sure(value: T | None) -> T:
    if value is None:
        raise UnfixableError
    return value


def replace(event: Event, text: str) -> Edit:
    return Edit(event.run.statement.span(event.node), text)


def atom(event: Event) -> str:
    """An expression's text, in a form that `.name` or `[index]` may follow."""
    is_atom = isinstance(event.node, cst.Name | cst.Attribute | cst.Subscript | cst.Call)
    return event.code if is_atom else f"({event.code})"


def assigned_name(event: Event) -> str | None:
    """The `x` of a statement that is just `x = expression`."""
    node = event.run.node
    if not isinstance(node, cst.Assign) or node.value is not event.node or len(node.targets) > 1:
        return None
    target = node.targets[0].target
    return target.value if isinstance(target, cst.Name) else None


def with_method(call: Event, name: str) -> list[Edit]:
    """Call another method, on the first argument alone."""
    node = cst.ensure_type(call.node, cst.Call)
    method = call.run.statement.span(cst.ensure_type(node.func, cst.Attribute).attr)
    return [Edit(method, name), *(remove_argument(call, each) for each in node.args[1:])]


def rewritten(whole: Event, part: Event, text: str) -> str:
    """The text of an expression on one line, with a part of it replaced."""
    outer, inner = (each.run.statement.span(each.node) for each in (whole, part))
    require(outer.line == outer.end_line)
    start, end = inner.column - outer.column, inner.end_column - outer.column
    return whole.code[:start] + text + whole.code[end:]


def add_argument(event: Event, text: str) -> Edit:
    run, call = event.run, cst.ensure_type(event.node, cst.Call)
    last = _argument_span(run, call.args[-1])
    before = run.statement.document.lines(last.cell)[last.line - 1][: last.column - 1]
    return Edit(_end(last), f",\n{before}{text}" if before.isspace() else f", {text}")


def replace_argument(call: Event, argument: cst.Arg, text: str) -> Edit:
    return Edit(_argument_span(call.run, argument), text)


def remove_argument(event: Event, argument: cst.Arg) -> Edit:
    run, call = event.run, cst.ensure_type(event.node, cst.Call)
    at = call.args.index(argument)
    require(at)
    previous, own = (_argument_span(run, each) for each in call.args[at - 1 : at + 1])
    return Edit(own._replace(line=previous.end_line, column=previous.end_column), "")


def _argument_span(run: Run, argument: cst.Arg) -> Span:
    value = argument.value
    first = argument.keyword or (value.lpar[0] if value.lpar else value)
    end = run.statement.span(value.rpar[-1] if value.rpar else value)
    return run.statement.span(first)._replace(end_line=end.end_line, end_column=end.end_column)


def _end(span: Span) -> Span:
    return span._replace(line=span.end_line, column=span.end_column)


def _margins(run: Run) -> tuple[str, str]:
    """The indent and the closing comment of a statement that has its lines to itself."""
    span = run.statement.span(run.node)
    lines = run.statement.document.lines(span.cell)
    indent = lines[span.line - 1][: span.column - 1]
    rest = lines[span.end_line - 1][span.end_column - 1 :]
    require(not indent.strip() and rest.strip()[:1] in ("", "#"))
    return indent, rest.rstrip()


def comment_of(run: Run) -> str:
    return _margins(run)[1]


def insert_before(run: Run, lines: Iterable[str]) -> Edit:
    indent, span = _margins(run)[0], run.statement.span(run.node)
    require(not run.code(run.node).startswith(("elif", "else", "except", "finally", "case ")))
    start = span._replace(column=1, end_line=span.line, end_column=1)
    return Edit(start, "".join(f"{indent}{line}\n" for line in lines))


def insert_after(run: Run, lines: Iterable[str]) -> Edit:
    indent, span = _margins(run)[0], run.statement.span(run.node)
    column = len(run.statement.document.lines(span.cell)[span.end_line - 1]) + 1
    end = span._replace(line=span.end_line, column=column, end_column=column)
    return Edit(end, "".join(f"\n{indent}{line}" for line in lines))


def remove(run: Run, *, keep_comment: bool = True) -> Edit:
    comment, span = _margins(run)[1], run.statement.span(run.node)
    if comment and keep_comment:
        gap = len(comment) - len(comment.lstrip())
        return Edit(span._replace(end_column=span.end_column + gap), "")
    return Edit(span._replace(column=1, end_line=span.end_line + 1, end_column=1), "")


def quoted(run: Run, text: str) -> str:
    """A string literal in the quotes that a statement uses."""
    code = run.statement.text
    quote = "'" if "'" in code and '"' not in code else '"'
    require(text.isprintable() and quote not in text and "\\" not in text)
    return f"{quote}{text}{quote}"


def imported(
    journal: Journal, at: Run, module: str, name: str, words: Container[str]
) -> list[Edit]:
    """The edit, if one is needed, that makes `name` mean `module.name` at a statement."""
    imports = [
        each
        for each in journal.runs
        if isinstance(each.node, cst.Import | cst.ImportFrom)
        and each.statement.document.path == at.statement.document.path
        and each.parent is None
        and each.start < at.start
    ]
    # Another module's `import *` may bind the name too, so only later imports count.
    stars = [e.start for e in journal.runs if e.start < at.start and _hides(e, at, module)]
    imports = [each for each in imports if each.start >= max(stars, default=0)]
    kin = [each for each in imports if _source(each) == module]
    if name in words:
        found = journal.memory.bindings[journal.memory.home(at.scope, name), name]
        require(found and all(each.run in kin for each in found))
        require(
            not any("as" in each.statement.names for each in kin if name in each.statement.names)
        )
        return []
    for each in reversed(kin):
        if edit := _added_to(each, name):
            return [edit]
    line = f"from {module} import {name}"
    return [insert_after(imports[-1], [line]) if imports else insert_before(at, [line])]


def _hides(run: Run, at: Run, module: str) -> bool:
    is_star = isinstance(run.node, cst.ImportFrom) and isinstance(run.node.names, cst.ImportStar)
    return is_star and run.statement.document is at.statement.document and _source(run) != module


def _source(run: Run) -> str:
    node = run.node
    if isinstance(node, cst.ImportFrom) and node.module and not node.relative:
        return run.code(node.module)
    return ""


def _added_to(run: Run, name: str) -> Edit | None:
    names = cst.ensure_type(run.node, cst.ImportFrom).names
    if (
        isinstance(names, cst.ImportStar)
        or run.statement.span(run.node).line != run.statement.span(run.node).end_line
    ):
        return None
    if later := [each for each in names if each.evaluated_name > name]:
        span = run.statement.span(later[0].name)
        return Edit(span._replace(end_column=span.column), f"{name}, ")
    last = names[-1].asname.name if names[-1].asname else names[-1].name
    return Edit(_end(run.statement.span(last)), f", {name}")
