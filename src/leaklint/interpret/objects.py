"""The user's own scopes, functions, classes and modules."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import libcst as cst

from leaklint.domain.heap import Mutable
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Derived, External, Instance, Value
from leaklint.effects.values.objects import Estimator
from leaklint.interpret.inheritance import Order, linearised
from leaklint.library import lookup
from leaklint.library.api import Does, Verb
from leaklint.library.protocol import VERBS
from leaklint.source.statements import Statement

_GIVE_SAMPLES = (Does.READ_FOLDER, Does.LABELLED, Does.SUBSET, Does.BATCHES)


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
        # Those that its functions made, once for each call.
        self.inner_definitions: list[tuple[str, Statement, Value]] = []
        self.has_run = False


@dataclass(eq=False, slots=True)
class Deferred(Value):
    """An import or a definition that is not looked at until its name is used."""

    make: Callable[[], Value]
    value: Value | None = None

    def force(self) -> Value:
        if self.value is None:
            # A cycle of imports finds this placeholder.
            self.value = Derived()
            self.value = self.make()
        return self.value


@dataclass(eq=False, slots=True)
class Function(Code):
    node: cst.FunctionDef | cst.Lambda
    name: str
    statement: Statement
    scope: Scope
    decorators: frozenset[str] = frozenset()
    owner: "Class | None" = None
    was_called: bool = False
    # As an argument, or in a list or table of commands.
    was_handed_on: bool = False

    @property
    def function_name(self) -> str:
        return self.name

    @property
    def fits_a_transformer(self) -> bool:
        fits = VERBS.get(self.name) in (Verb.FIT, Verb.FIT_MORE, Verb.FIT_TRANSFORM)
        return fits and bool(self.owner and self.owner.member("transform"))

    def move_to(self, scope: Scope) -> None:
        self.scope = scope


@dataclass(eq=False)
class Class(Code):
    name: str
    scope: Scope
    bases: list[Value]
    record_fields: list[str] = field(default_factory=list)
    is_tuple: bool = False

    def __post_init__(self) -> None:
        self._parents = [base for base in self.bases if isinstance(base, Class)]
        self._order: Order[Class] = linearised(self, [each._order for each in self._parents])

    def move_to(self, scope: Scope) -> None:
        """Methods do not see their class's body, only what is around it."""
        for member in self.scope.fields.values():
            if isinstance(member, Function) and member.owner is self:
                member.move_to(scope)

    def lineage(self) -> "list[Class]":
        return [link.first for link in self._order.links()]

    @cached_property
    def fits(self) -> bool:
        return any("fit" in each.scope.fields for each in self.lineage())

    @cached_property
    def library_bases(self) -> list[External]:
        """The classes out of sight that it inherits from, directly or not."""
        found = [base for base in self.bases if isinstance(base, External)]
        found += (base for parent in self._parents for base in parent.library_bases)
        return list({base.path: base for base in found}.values())

    @cached_property
    def library_data_set(self) -> External | None:
        """The data set or loader of a library's that it inherits from."""
        rows = ((base, lookup.find(base.path)) for base in self.library_bases)
        return next((base for base, api in rows if api and api.does in _GIVE_SAMPLES), None)

    @cached_property
    def all_record_fields(self) -> list[str]:
        inherited = (
            name for parent in reversed(self._parents) for name in parent.all_record_fields
        )
        return list(dict.fromkeys((*inherited, *self.record_fields)))

    def member(self, name: str, after: "Class | None" = None) -> Value | None:
        order: Order[Class] | None = self._order
        if after:
            order = next((link.rest for link in self._order.links() if link.first is after), order)
        owner = order and order.owner_of(name, _defines)
        member = owner.scope.fields.get(name) if owner else None
        return member.force() if type(member) is Deferred else member


def _defines(owner: Class, name: str) -> bool:
    return name in owner.scope.fields


class Object(Instance):
    """`core` is the library estimator that it inherits from, or that it acts as."""

    def __init__(self, of: Class) -> None:
        super().__init__({})
        self.of = of
        self.core: Estimator | None = None
        # The first name that gave it a role, such as `test_set`, and its place.
        self.named: tuple[str, Site] | None = None
        # Equal for objects that one class built from the same arguments, such as `(root, "test")`.
        self.side: Hashable = None

    def twin(self) -> "Object":
        """A network stands for its copies. Other copies have their own attributes."""
        if self.core:
            return self
        twin = Object(self.of)
        twin.fields = type(self.fields)({name: self.stored(name) for name in self.fields})
        return twin


@dataclass(eq=False, slots=True)
class Bound(Code):
    function: Function
    receiver: Value

    @property
    def function_name(self) -> str:
        return self.function.name


@dataclass(eq=False, slots=True)
class Super(Value):
    receiver: Object
    after: Class
