"""What a call's arguments look like, down to all that can steer the function."""

from collections.abc import Hashable, Iterable
from typing import Any

from leaklint.domain.alternatives import OneOf, pruned
from leaklint.domain.data import Data
from leaklint.domain.heap import Mutable
from leaklint.domain.rows import Source
from leaklint.domain.values import Const, Derived, External, Table, Unknown, Value
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled
from leaklint.interpret.objects import Bound, Class, Function, Object

# A container that is met after this many values is known by its identity, and not by its content.
_MAX_VALUES = 150
_OUT_OF_SIGHT = (Source.PARAMETER, Source.SYNTHETIC, Source.UNKNOWN)


class Signature:
    """Two calls with equal `shape` differ at most in which rows and which unknown numbers they get.

    Their `values` and `tables` then correspond, place by place. Equal `details` rule out even that.
    """

    def __init__(self, arguments: Iterable[Value]) -> None:
        self.values: list[Any] = []
        self.tables: list[Data] = []
        self.details: list[Hashable] = []
        self._places: dict[Value, int] = {}
        self.shape = tuple(map(self._shape_of, arguments))

    def _shape_of(self, value: Any) -> Any:
        value = settled(pruned(value))
        kind = type(value)
        if kind is Const:
            return type(value.value), value.value
        if kind is External:
            return str(value.path)
        if kind is tuple:
            return tuple(map(self._shape_of, value))
        if kind is Data:
            return self._shape_of_data(value)
        if not isinstance(value, Value):
            return value if kind.__hash__ is not None else id(value)
        if value in self._places:
            return self._places[value]
        self._places[value] = len(self.values)
        self.values.append(value)
        if isinstance(value, OneOf):
            self.details.append(value.condition)
            return OneOf, self._shape_of(value.yes), self._shape_of(value.no)
        if isinstance(value, Derived):
            self.details.append((value.number or value, value.looks_back_from))
            return value.column, value.text
        if isinstance(value, Bound):
            return value.function, self._shape_of(value.receiver)
        if not isinstance(value, Mutable) or len(self.values) > _MAX_VALUES:
            return value
        fields = tuple([(key, self._shape_of(each)) for key, each in dict.items(value.fields)])
        return kind, self._traits(value), fields

    def _traits(self, value: Value) -> Hashable:
        if isinstance(value, Object):
            return value.of, value.core and self._shape_of(value.core)
        if isinstance(value, Table):
            return value.view_of and (self._shape_of(value.view_of[0]), value.view_of[1])
        if isinstance(value, Unknown):
            self.details.append(value)
            traits = value.name, value.source, value.loaded, value.is_object, value.element
            return traits, value.taints, self._shape_of(value.inputs)
        return value if isinstance(value, Estimator) else None

    def _shape_of_data(self, data: Data) -> Hashable:
        self.tables.append(data)
        self.details.append(data.rows)
        # What a function shows about a file, such as that it has a column, holds for that file.
        origins = [each.origin for each in data.rows if each.origin.source not in _OUT_OF_SIGHT]
        return len(data.rows), tuple(origins), tuple(data.columns.items()), data[2:]


def constant_in(value: Value) -> Hashable:
    value = pruned(value)
    if isinstance(value, Const):
        return repr(value.value)
    if isinstance(value, Object):
        return value.of
    return value if isinstance(value, Function | Class) else None
