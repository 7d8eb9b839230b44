"""The user's own scopes, functions, classes and modules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import libcst as cst

from leaklint.domain.heap import Mutable
from leaklint.domain.values import Code, Instance, Value
from leaklint.effects.values.objects import Estimator
from leaklint.source.statements import Statement


class Scope(Mutable):
    def __init__(self, module: "Module", parent: "Scope | None" = None) -> None:
        super().__init__({})
        self.module = module
        self.parent = parent


class Module(Value):
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        self.scope = Scope(self)
        self.star_imports: list[Value] = []
        self.definitions: list[tuple[str, Statement, Value]] = []
        self.has_run = False


@dataclass(eq=False, slots=True)
class Deferred(Value):
    """An import or a definition that is not looked at until its name is used."""

    make: Callable[[], Value]
    value: Value | None = None


@dataclass(eq=False, slots=True)
class Function(Code):
    node: cst.FunctionDef | cst.Lambda
    name: str
    statement: Statement
    scope: Scope
    decorators: frozenset[str] = frozenset()
    owner: "Class | None" = None
    was_called: bool = False

    def move_to(self, scope: Scope) -> None:
        self.scope = scope


@dataclass(eq=False, slots=True)
class Class(Code):
    name: str
    scope: Scope
    bases: list[Value]
    record_fields: list[str] = field(default_factory=list)
    is_tuple: bool = False

    def move_to(self, scope: Scope) -> None:
        """Methods do not see their class's body, only what is around it."""
        for member in self.scope.fields.values():
            if isinstance(member, Function) and member.owner is self:
                member.move_to(scope)

    def lineage(self) -> "list[Class]":
        found = [self]
        for base in self.bases:
            if isinstance(base, Class):
                found += [each for each in base.lineage() if each not in found]
        return found

    def member(self, name: str, after: "Class | None" = None) -> Value | None:
        classes = self.lineage()
        start = classes.index(after) + 1 if after in classes else 0
        return next((c.scope.fields[name] for c in classes[start:] if name in c.scope.fields), None)


class Object(Instance):
    """`core` is the library estimator that it inherits from, or that it acts as."""

    def __init__(self, of: Class) -> None:
        super().__init__({})
        self.of = of
        self.core: Estimator | None = None


@dataclass(eq=False, slots=True)
class Bound(Code):
    function: Function
    receiver: Value


@dataclass(eq=False, slots=True)
class Super(Value):
    receiver: Object
    after: Class
