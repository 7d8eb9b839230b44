"""The state that effects act on."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence

from leaklint.core.hints import Hints
from leaklint.domain.alternatives import Decisions
from leaklint.domain.data import EVERY, Data, Taints
from leaklint.domain.facts import Facts, Loop, Step
from leaklint.domain.heap import Heap, Mutable, clock
from leaklint.domain.rows import Origin, Part, Role, Rows, Segment, Source, Split
from leaklint.domain.sites import Site
from leaklint.domain.values import Instance, Table, Value
from leaklint.effects.values.properties import key_of
from leaklint.source.resources import Resources


def spread(data: Data, taints: Taints) -> Data:
    """`data` after a write to columns that we cannot name."""
    for taint in taints:
        if isinstance(taint, Step):
            taint.spread = True
    return data.tainted(taints)


class State(ABC):
    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self.facts = Facts()
        self.heap = Heap()
        self.loops: list[Loop] = []
        # The outcomes of the `if` tests, inside loops, that the current statement lies under.
        self.guards: list[tuple[int, Part]] = []
        # When the `except` clause that is running began. It stands in for what came before.
        self.handling_since = 0
        # The correlations that the enclosing `if` tests looked at.
        self.criteria: list[Taints] = []
        # The table that a column expression such as `pl.col("a")` refers to.
        self.subjects: list[Data] = []
        # What the program has saved, by path. A branch that is rolled back takes its files along.
        self.files = Mutable({})
        # Objects that a library keeps for the whole process, such as TensorFlow 1's graph.
        self.singletons: dict[Hashable, Value] = {}
        # The key, such as `test_file`, under which a configuration file gave each text.
        self.path_names: dict[str | None, str] = {}
        self.decisions = Decisions()
        self._cuts: dict[Hashable, int] = {}
        self._origins: dict[Hashable, Origin] = {}
        self._identified: dict[int, object] = {}

    @abstractmethod
    def call(
        self,
        callee: Value,
        site: Site,
        args: Sequence[Value] = (),
        kwargs: Mapping[str, Value] | None = None,
    ) -> Value: ...

    @abstractmethod
    def own_method(self, instance: Instance, name: str) -> Value | None:
        """A method that the user's class defines, bound to the instance."""

    @abstractmethod
    def attribute(self, owner: Value, name: str, site: Site) -> Value: ...

    @abstractmethod
    def dataset(self, instance: Instance, site: Site) -> Data | None:
        """The rows that an object with `__getitem__` yields."""

    @property
    @abstractmethod
    def resources(self) -> Resources:
        """The project's files other than code."""

    @abstractmethod
    def module(self, name: str, site: Site) -> Value:
        """What an import at `site` gives. A relative name starts with its dots."""

    @abstractmethod
    def definitions(self, owner: Value, like: str) -> list[str]:
        """The classes or functions of the user's that a look-up such as `like` may mean."""

    def save(self, path: Value, value: Value) -> None:
        self.heap.write(self.files, key_of(path), value)

    def load(self, path: Value) -> Value | None:
        """What was saved under `path`, if that is in sight."""
        saved: Value | None = self.files.fields.get(key_of(path))
        return saved

    def load_like(self, path: Value) -> Value | None:
        """One of the files that another program saves under a built name, which `path` fits."""
        return None

    def identity(self, value: object) -> int:
        """A key that no other object has, even an equal one."""
        return id(self._identified.setdefault(id(value), value))

    def part(self, cut: Hashable, side: Hashable, split: Split) -> Part:
        return Part(self._cuts.setdefault(cut, len(self._cuts)), side, split)

    def rows(
        self, source: Source, site: Site, key: Hashable = None, role: Role | None = None
    ) -> Rows:
        """Rows of a new origin, or of the one that was made before with the same key."""
        origin = self._origins.get(key)
        if origin is None:
            origin = Origin(source, site, role)
            origin.may_validate = any(map(self.facts.is_for_validation, self.loops))
            self.facts.origins.append(origin)
            if key is not None:
                self._origins[key] = origin
        return (Segment(origin),)

    def record(self, step: Step) -> None:
        step.per_file = all(each.origin.one_of_many in self.loops for each in step.rows)
        self.facts.steps.append(step)

    def store(self, table: Table, data: Data) -> None:
        self.heap.write(table, "data", data)
        if table.view_of:
            parent, name = table.view_of
            whole = parent.data
            if name is EVERY:
                self.store(parent, spread(whole, data.taints - whole.taints))
            else:
                self.store(parent, whole.assign(name, data.whole))

    def call_per_row(
        self,
        function: Value,
        site: Site,
        data: Data,
        args: Sequence[Value] = (),
        kwargs: Mapping[str, Value] | None = None,
    ) -> Value:
        self.loops.append(Loop(site, next(clock), over=data))
        result = self.call(function, site, [Table(data._replace(element=True)), *args], kwargs)
        self.loops.pop()
        return result

    @property
    def settings_loop(self) -> Loop | None:
        """The innermost loop that is not over rows or batches."""
        return next((loop for loop in reversed(self.loops) if loop.over is None), None)
