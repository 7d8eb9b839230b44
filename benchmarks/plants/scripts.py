"""A project's Python files as the planters see them. Nothing here uses the analyser."""

import ast
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
UNIT_TEST = re.compile(r"(^|/)tests?/|(^|/)(test_\w+|\w+_test|conftest)\.py$")
IMPORT = re.compile(r"^\s*(?:from \S+ )?import (?:\([^)]*|.*)", re.M)
SAVES = re.compile(r"\.to_(csv|parquet|pickle|feather)\(|np\.save")
# Frameworks call these methods by name, so they run whenever their class is used.
HOOKS = re.compile(r"__\w+__|forward|setup|prepare_data|\w+_(step|dataloader)")


@dataclass(frozen=True)
class Edit:
    """Text in place of a range. Positions are `ast`'s: a line from 1, and a byte in it."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def start(node):
    return node.lineno, node.col_offset


def end(node):
    return node.end_lineno, node.end_col_offset


def replace(node, text):
    """Every line keeps its number, so that findings can be matched by their place."""
    breaks = "\n" * (node.end_lineno - node.lineno)
    return Edit(start(node), end(node), f"({text}{breaks})" if breaks else text)


def before(node, text):
    return Edit(start(node), start(node), text)


def after(node, text):
    return Edit(end(node), end(node), text)


def edited(text, edits):
    lines = text.encode().splitlines(keepends=True)
    for edit in sorted(edits, key=lambda each: (each.start, each.end), reverse=True):
        (first, left), (last, right) = edit.start, edit.end
        joined = lines[first - 1][:left] + edit.text.encode() + lines[last - 1][right:]
        lines[first - 1 : last] = joined.splitlines(keepends=True)
    return b"".join(lines).decode()


def own_nodes(node, switched_off=()):
    """The nodes of a scope, less those under `if FLAG:` for a flag that is switched off."""
    is_off = isinstance(node, ast.If) and getattr(node.test, "id", None) in switched_off
    for child in node.orelse if is_off else ast.iter_child_nodes(node):
        if not isinstance(child, DEFINITIONS):
            yield child
            yield from own_nodes(child, switched_off)


def variables(node):
    """The names and `self.` attributes within an expression."""
    for each in ast.walk(node):
        is_field = isinstance(each, ast.Attribute) and getattr(each.value, "id", "") == "self"
        if is_field or (isinstance(each, ast.Name) and each.id != "self"):
            yield each


def called(node):
    """The last name of what a call calls, and "" for anything else."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


class Scope:
    """The top level of a file, or one function's body."""

    def __init__(self, script, node):
        self.script, self.node = script, node
        nodes = own_nodes(node, script.switched_off)
        self.nodes = sorted((each for each in nodes if hasattr(each, "lineno")), key=start)

    def all(self, kind):
        return [each for each in self.nodes if isinstance(each, kind)]

    def calls(self, *names):
        return [each for each in self.all(ast.Call) if called(each) in names]

    def method_calls(self, *names):
        return [each for each in self.calls(*names) if isinstance(each.func, ast.Attribute)]

    @cached_property
    def text(self):
        return "\n".join(
            ast.unparse(each) for each in self.node.body if not isinstance(each, DEFINITIONS)
        )

    @cached_property
    def bindings(self):
        """For each variable, the lines on which its assignments end."""
        lines = defaultdict(list)
        for parameter in self.all(ast.arg):
            lines[parameter.arg].append(0)
        for statement in self.all((ast.Assign, ast.AnnAssign, ast.For)):
            for target in getattr(statement, "targets", None) or [statement.target]:
                for each in variables(target):
                    if isinstance(each.ctx, ast.Store):
                        last = target if isinstance(statement, ast.For) else statement
                        lines[ast.unparse(each)].append(last.end_lineno)
        return lines

    def has(self, name, node):
        """Whether the variable has a value where `node` runs."""
        if lines := self.bindings.get(name):
            return min(lines) < node.lineno
        return name.startswith("self.") and f"{name} =" in self.script.text

    def rebinds(self, name, first, last):
        return any(first.end_lineno < line < last.lineno for line in self.bindings.get(name, ()))


@dataclass(eq=False)
class Script:
    path: str
    text: str
    tree: ast.Module
    project: "Project"

    @cached_property
    def switched_off(self):
        off = set(re.findall(r"^(\w+) = False\b", self.text, re.M))
        return {name for name in off if len(re.findall(rf"\b{name} = ", self.text)) == 1}

    @cached_property
    def module(self):
        return self.path.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")[2]

    @cached_property
    def imported(self):
        return set(re.findall(r"\w+", " ".join(IMPORT.findall(self.text))))

    @cached_property
    def users(self):
        """The script, and those that import it, directly or not."""
        found = [self]
        for script in found:
            importers = (each for each in self.project.scripts if script.module in each.imported)
            found += [each for each in importers if each not in found]
        return found

    @cached_property
    def downstream(self):
        """The code that may get this script's rows: its users, or all if they save a table."""
        saves = any(SAVES.search(each.text) for each in self.users)
        return "\n".join(each.text for each in (self.project.scripts if saves else self.users))

    def importing(self, statement):
        """The edits that make sure of an import, or None if there is no line to add it to."""
        imports = [each for each in self.tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
        if statement in map(ast.unparse, imports):
            return []
        usable = [each for each in imports if getattr(each, "module", "") != "__future__"]
        return [after(usable[0], f"; {statement}")] if usable else None


class Project:
    def __init__(self, texts):
        self.scripts = []
        for path, text in sorted(texts.items()):
            if UNIT_TEST.search(path):
                continue
            try:
                with warnings.catch_warnings(action="ignore"):
                    self.scripts.append(Script(path, text, ast.parse(text), self))
            except (SyntaxError, ValueError):
                continue

    @classmethod
    def at(cls, folder):
        return cls(
            {
                file.relative_to(folder).as_posix(): file.read_text("utf-8-sig", "replace")
                for file in folder.rglob("*.py")
            }
        )

    @cached_property
    def scopes(self):
        """The scopes that may run: top levels, and the definitions that those name in turn."""
        live, waiting, words = [], [], defaultdict(set)
        reached = [(script, script.tree) for script in self.scripts]
        while reached:
            for script, node in reached:
                if not isinstance(node, ast.ClassDef):
                    live.append(Scope(script, node))
                for each in (node, *own_nodes(node, script.switched_off)):
                    words[script].add(getattr(each, "id", None) or getattr(each, "attr", None))
                    if isinstance(each, ast.Attribute):
                        words[script].add(f"{getattr(each.value, 'id', '')}.{each.attr}")
                    inner = ast.iter_child_nodes(each)
                    waiting += [(script, one) for one in inner if isinstance(one, DEFINITIONS)]
            reached = [each for each in waiting if _is_used(*each, words)]
            waiting = [each for each in waiting if each not in reached]
        return live


def _is_used(script, definition, words):
    commands = (each for each in definition.decorator_list if isinstance(each, ast.Call))
    if HOOKS.fullmatch(definition.name) or any(commands):
        return True
    name, is_global = definition.name, definition in script.tree.body
    return any(
        f"{script.module}.{name}" in words[user]
        if is_global and user is not script and not _may_import(user, name)
        else name in words[user]
        for user in script.users
    )


def _may_import(script, name):
    return name in script.imported or re.search(
        r"import \*|import [\w.]+ as (?!np|pd)", script.text
    )
