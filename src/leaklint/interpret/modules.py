"""Imports. A module of the user's runs when one of its names is first used."""

import re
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
from leaklint.source.modules import ModuleFinder
from leaklint.source.statements import Statement

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_DEFINITION = re.compile(r"\s*(?:@.*\n\s*)*(?:async +)?(?:def|class) +(\w+)")


class Modules:
    def __init__(self, machine: "Machine", finder: ModuleFinder) -> None:
        self._machine = machine
        self._finder = finder
        self._known: dict[Path, Module] = {}
        self._searching: set[tuple[Module, str]] = set()

    def entry(self, document: Document) -> Module:
        module = self._known[document.path] = Module(document.path, "__main__")
        module.has_run = True
        return module

    def find(self, name: str, importer: Module, level: int = 0) -> Value:
        if not level and lookup.is_library(name.partition(".")[0]):
            return External(name)
        path = self._finder.find(name, importer.path, level)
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
            for statement in self._finder.load(module.path).statements:
                self.run_statement(module, statement)

    def run_statement(self, module: Module, statement: Statement) -> None:
        """A function or class is not parsed until its name is used."""
        if found := _DEFINITION.match(statement.text):
            name = found[1]
            definition = module.scope.fields[name] = self._definition(module, statement, name)
            module.definitions.append((name, statement, definition))
        else:
            execute(statement.parse(), Frame(self._machine, module.scope, statement))

    def _definition(self, module: Module, statement: Statement, name: str) -> Deferred:
        def define() -> Value:
            scope = Scope(module, module.scope)
            with self._machine.at_top_level():
                execute(statement.parse(), Frame(self._machine, scope, statement))
            for defined in scope.fields.values():
                if isinstance(defined, Class) or (
                    isinstance(defined, Function) and defined.scope is scope
                ):
                    defined.move_to(module.scope)
            value: Value = scope.fields.get(name) or Derived()
            return value

        return Deferred(define)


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
