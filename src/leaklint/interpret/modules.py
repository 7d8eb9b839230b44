"""Imports. A module of the user's runs when one of its names is first used."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.domain.values import Derived, External, Value
from leaklint.interpret.frames import Frame, resolved
from leaklint.interpret.objects import Class, Deferred, Function, Module, Scope
from leaklint.interpret.statements import execute, executor
from leaklint.library import lookup
from leaklint.source.documents import Document
from leaklint.source.imports import take_imports
from leaklint.source.modules import ModuleFinder
from leaklint.source.problems import Problem
from leaklint.source.resources import Resources
from leaklint.source.statements import Statement
from leaklint.source.strings import string_end

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_ONE_IMPORT = re.compile(r"(?:import|from) [^;*]+")


class Modules:
    def __init__(self, machine: "Machine", finder: ModuleFinder) -> None:
        self._machine = machine
        self.finder = finder
        # The code, in any file, that this run needed and could not read.
        self.problems: list[Problem] = []
        self._known: dict[Path, Module] = {}
        self._searching: set[tuple[Module, str]] = set()
        self.resources = Resources(finder, Path())

    def entry(self, document: Document) -> Module:
        if not self._known:
            self.resources = Resources(self.finder, document.path)
        module = self._known[document.path] = Module(document.path, "__main__")
        module.has_run = True
        return module

    @property
    def entry_module(self) -> Module:
        return next(iter(self._known.values()))

    def forget(self) -> None:
        for module in self._known.values():
            module.scope.fields.clear()
            vars(module).clear()

    def run_program(self, path: Path) -> None:
        document = self.finder.load(path)
        module = self.entry(document)
        for statement in document.statements:
            self.run_statement(module, statement)

    def find(self, name: str, importer: Module, level: int = 0) -> Value:
        if not level and lookup.is_library(name.partition(".")[0]):
            return External(name)
        path = self.finder.find(name, importer.path, level)
        if path is None:
            return External("." * level + name)
        if path not in self._known:
            self._known[path] = Module(path, name)
        return self._known[path]

    def member(self, module: Module, name: str) -> Value | None:
        self._run(module)
        if name in module.scope.fields and (module, name) not in self._searching:
            self._searching.add((module, name))
            value = resolved(module.scope.fields[name])
            self._searching.discard((module, name))
            return value
        if (module, name) not in self._searching:
            self._searching.add((module, name))
            found = next(filter(None, (self._starred(s, name) for s in module.star_imports)), None)
            self._searching.discard((module, name))
            if found:
                return found
        if module.path.suffix == ".py" and module.path.name != "__init__.py":
            return None
        package = module.path if module.path.suffix == ".py" else module.path / "__init__.py"
        child = self.find(name, Module(package, module.name), 1)
        return child if isinstance(child, Module) else None

    def _starred(self, star: Value, name: str) -> Value | None:
        return self.member(star, name) if isinstance(star, Module) else None

    def _run(self, module: Module) -> None:
        if module.has_run or module.path.suffix != ".py":
            return
        module.has_run = True
        with self._machine.at_top_level():
            for statement in self.finder.load(module.path).statements:
                is_plain = statement.defines or self._machine.observer
                variables = None if is_plain else _variables_bound(statement.text)
                if variables is None:
                    self.run_statement(module, statement)
                else:
                    self._bind_lazily(module, statement, variables)

    def run_statement(self, module: Module, statement: Statement) -> None:
        """A function or class is not parsed until its name is used."""
        if name := statement.defines:
            definition = Deferred(partial(self._define, module, statement))
            module.scope.fields[name] = definition
            module.definitions.append((name, statement, definition))
        else:
            self._execute(statement, module.scope)

    def _execute(self, statement: Statement, scope: Scope) -> None:
        nodes = statement.parse()
        self.problems += statement.problems
        execute(nodes, Frame(self._machine, scope, statement))

    def _run_apart(self, statements: Sequence[Statement], around: Scope) -> Scope:
        """Run statements out of their turn. Their names may have been bound again since."""
        scope = Scope(around.module, around)
        with self._machine.at_top_level():
            for statement in statements:
                self._execute(statement, scope)
        return scope

    def _bind_lazily(self, module: Module, statement: Statement, variables: Sequence[str]) -> None:
        made: list[Scope] = []

        def value_of(name: str) -> Value:
            made[:] = made or [self._run_apart([statement], module.scope)]
            return resolved(made[0].fields.get(name) or Derived())

        for name in variables:
            module.scope.fields[name] = Deferred(partial(value_of, name))

    def _define(self, module: Module, statement: Statement) -> Value:
        name, used = statement.defines, self.finder.used[module.path]
        used.add(name)
        # An observer follows the statements as they stand in the document.
        methods = statement.methods if statement.is_class and not self._machine.observer else {}
        used.update(each.full_name for each in statement.members if each.defines not in methods)
        scope = self._run_apart([statement.without_methods if methods else statement], module.scope)
        value: Value = scope.fields.get(name) or Derived()
        if isinstance(value, Class) or (isinstance(value, Function) and value.scope is scope):
            value.move_to(module.scope)
        if isinstance(value, Class):
            for method, parts in methods.items():
                value.scope.fields[method] = Deferred(partial(self._define_method, value, parts))
        return value

    def _define_method(self, owner: Class, statements: Sequence[Statement]) -> Value:
        name, module = statements[0].defines, owner.scope.module
        self.finder.used[module.path].add(statements[0].full_name)
        scope = self._run_apart(statements, owner.scope)
        value: Value = scope.fields.get(name) or Derived()
        if isinstance(value, Function) and value.scope is scope:
            value.scope, value.owner = module.scope, owner
        return value


@lru_cache(maxsize=1 << 14)
def _variables_bound(code: str) -> Sequence[str] | None:
    """The names of a statement that does nothing but import them. A docstring has none."""
    if _ONE_IMPORT.fullmatch(code):
        imports, rest = take_imports(code)
        return None if rest else [each.variable for each in imports]
    return () if code.startswith(("'''", '"""')) and string_end(code, 0) == len(code) else None


def _dotted(node: cst.CSTNode | None) -> str:
    return (node and get_full_name_for_node(node)) or ""


@executor(cst.Import)
def _import(node: cst.Import, frame: Frame) -> None:
    modules, importer = frame.machine.modules, frame.scope.module
    for alias in node.names:
        name = _dotted(alias.name)
        name = name if alias.asname else name.partition(".")[0]
        bound = _dotted(alias.asname.name) if alias.asname else name
        frame.write(bound, Deferred(lambda name=name: modules.find(name, importer)))  # type: ignore[misc]


@executor(cst.ImportFrom)
def _import_from(node: cst.ImportFrom, frame: Frame) -> None:
    machine, importer = frame.machine, frame.scope.module
    source = Deferred(
        lambda: machine.modules.find(_dotted(node.module), importer, len(node.relative))
    )
    if isinstance(node.names, cst.ImportStar):
        importer.star_imports.append(resolved(source))
        return
    site = frame.site(node)

    def imported(name: str) -> Deferred:
        return Deferred(lambda: machine.attribute(resolved(source), name, site))

    for alias in node.names:
        name = _dotted(alias.name)
        frame.write(_dotted(alias.asname.name) if alias.asname else name, imported(name))
