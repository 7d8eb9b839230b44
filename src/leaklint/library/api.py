"""What a framework's file is written with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from leaklint.domain.rows import Style as Style
from leaklint.domain.scores import Better as Better
from leaklint.library.kinds import COMMON_SIGNATURE
from leaklint.library.kinds import Attribute as Attribute
from leaklint.library.kinds import Does as Does
from leaklint.library.kinds import Kind as Kind
from leaklint.library.kinds import Takes as Takes
from leaklint.library.kinds import Verb as Verb
from leaklint.library.signatures import ABSENT, Parameter, parameters

Table = dict[str, "Api"]


@dataclass(eq=False)
class Framework:
    """Each string is a list of names, separated by spaces. docs/architecture.md has the fields."""

    packages: str
    functions: Table = field(default_factory=dict)
    keywords: str = ""
    modules: Mapping[str, Table] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    methods: Table = field(default_factory=dict)
    own_methods: Table = field(default_factory=dict)
    expression_methods: str = ""
    whole_attributes: str = ""
    entry_points: str = ""
    fed_by: Mapping[str, str] = field(default_factory=dict)
    verbs: Mapping[Verb, str] = field(default_factory=dict)
    forecaster_methods: Table = field(default_factory=dict)
    network_methods: str = ""
    graph_methods: Table = field(default_factory=dict)
    attributes: Mapping[Attribute, str] = field(default_factory=dict)
    own_attributes: Mapping[Attribute, str] = field(default_factory=dict)
    star_import: str = ""
    used_unimported: bool = False
    re_exported: bool = False
    may_be_own: bool = False
    plots: bool = False
    returns_arrays: bool = False
    appends_columns: bool = False
    stops_on_every_set: bool = False
    keeps_best: bool = False
    boosters_that_never_stop: str = ""

    @property
    def name(self) -> str:
        return self.packages.partition(" ")[0]


class Splitter(NamedTuple):
    style: Style
    grouped: bool = False
    cuts_by_time: bool = False


class Purpose(Enum):
    TRAIN = auto()
    WATCH = auto()  # the trainer's callbacks may stop on the score
    TUNE = auto()  # the score chooses the settings
    SCORE = auto()
    PREDICT = auto()


class Pass(NamedTuple):
    """The model's method `step` runs on the argument with the role `batches`, or on `loader()`."""

    purpose: Purpose
    step: str
    batches: str
    loader: str


class Routine(NamedTuple):
    """What a method of a trainer calls back: the methods named in `hooks`, then each pass."""

    signature: str
    hooks: str
    passes: tuple[Pass, ...]


@dataclass(eq=False)
class Api:
    """A row of a table. `fixed` gives roles the values that they have in every call."""

    does: Does
    kind: Kind = Kind.UNKNOWN
    signature: str = ""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    better: Better = Better.EITHER
    splitter: Splitter | None = None
    takes_labels: bool = False
    routines: Mapping[str, Routine] = field(default_factory=dict)
    verbs: Mapping[str, Verb] = field(default_factory=dict)
    # `lookup` fills in these two.
    framework: Framework = Framework("")  # noqa: RUF009
    keywords: str = ""

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        usual = (COMMON_SIGNATURE, self.does.signature, self.kind.signature)
        found = parameters(*usual, f"*, {self.keywords}", self.signature)
        return {**found, **{role: ABSENT._replace(default=v) for role, v in self.fixed.items()}}

    @property
    def features(self) -> Parameter | None:
        """Where the training rows are, for a call that takes them at once."""
        return self.parameters.get("features")


def rows(
    what: Does | Kind,
    names: str,
    signature: str = "",
    *,
    better: Better = Better.EITHER,
    splitter: Splitter | None = None,
    takes_labels: bool = False,
    routines: Mapping[str, Routine] | None = None,
    verbs: Mapping[str, Verb] | None = None,
    **fixed: Any,
) -> Table:
    """The same row for each of the names. A `Kind` makes them constructors of such estimators."""
    does, kind = (Does.ESTIMATOR, what) if isinstance(what, Kind) else (what, Kind.UNKNOWN)
    if does is Does.SPLITTER:
        kind = Kind.SPLITTER
    api = Api(does, kind, signature, fixed, better, splitter, takes_labels, routines or {})
    api.verbs = verbs or {}
    return dict.fromkeys(names.split(), api)


def metrics(better: Better, names: str, **fixed: Any) -> Table:
    return rows(Does.METRIC, names, better=better, **fixed)


def splitters(splitter: Splitter, names: str, signature: str = "") -> Table:
    return rows(Does.SPLITTER, names, signature, splitter=splitter)


def statistics(
    does: Does, names: Mapping[Takes | None, str], signature: str = "", **fixed: Any
) -> Table:
    tables = (rows(does, each, signature, takes=takes, **fixed) for takes, each in names.items())
    return {name: api for table in tables for name, api in table.items()}
