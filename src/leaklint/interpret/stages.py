"""Joins the stages of a pipeline: what one program saves and another loads is one value.

When a program loads a file that exactly one other program saves, that one runs first, as a module
does when it is imported.
"""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from leaklint.core.hints import Hints
from leaklint.domain.assumptions import Basis
from leaklint.domain.heap import Mutable
from leaklint.domain.sites import Site
from leaklint.domain.values import Value
from leaklint.effects.values.properties import key_of, taints_of, text_of
from leaklint.interpret.file_paths import file_name, is_one_of_a_kind, is_same_file, with_the_name
from leaklint.interpret.inlining import LimitError
from leaklint.interpret.machine import Machine
from leaklint.interpret.modules import Modules
from leaklint.interpret.observer import Observer
from leaklint.source.modules import ModuleFinder, Producer

# A program that prepares data is short. One that trains may be very long, and saves no rows.
MAX_STEPS_OF_A_REHEARSAL = 15_000


@dataclass
class _Stage:
    path: Path
    files: Mutable
    # The key in `files` of each path that it saved.
    saved: dict[str, Hashable] = field(default_factory=dict)
    # The paths that it loaded before it had saved them.
    inputs: set[str] = field(default_factory=set)
    # Where it recorded its facts.
    sites: list[Site] = field(default_factory=list)


class StagedMachine(Machine):
    def __init__(
        self, hints: Hints, finder: ModuleFinder, observer: Observer | None, entry: Path
    ) -> None:
        super().__init__(hints, finder, observer)
        self.stage = _Stage(entry, self.files)
        self._stages = {entry: self.stage}

    def save(self, path: Value, value: Value) -> None:
        super().save(path, value)
        if written := text_of(path):
            self.stage.saved[written] = key_of(path)

    def load(self, path: Value) -> Value | None:
        value, written = super().load(path), text_of(path)
        if value is not None or not written:
            return value
        self.stage.inputs.add(written)
        return None if "*" in file_name(written) else self._from_a_stage(written, built=False)

    def load_like(self, path: Value) -> Value | None:
        written = text_of(path)
        return self._from_a_stage(written, built=True) if written else None

    def _from_a_stage(self, written: str, *, built: bool) -> Value | None:
        if (found := self._sole_producer(written, built)) is None:
            return None
        producer, saved = found
        program, shares_a_module = Path(producer.path), producer.shares_a_module
        stage = self._stages.get(program) or self._run_stage(program)
        value = stage.files.fields.get(stage.saved[saved]) if saved in stage.saved else None
        if not isinstance(value, Value):
            return None
        # A folder that is not known is taken for the same if one module may have named it for both.
        folders = "".join(with_the_name(saved, written))
        if "*" in folders and not (saved == written and shares_a_module):
            for site in (*stage.sites, *_sites_in(taints_of(value))):
                self.facts.assume(Basis.LOOSE_PATH, site, file_name(written))
        return value

    def _sole_producer(self, written: str, built: bool) -> tuple[Producer, str] | None:
        """The one other program that saves a path, and how it spells that.

        Studies in sibling folders often use one name, so the program's own folder comes first.
        """
        name = file_name(written)
        producers = self._producers_like(name) if built else self._producers_of(name)
        beside = [each for each in producers if Path(each.path).parent == self.stage.path.parent]
        found = self._sole_among(beside, written, built) if len(beside) < len(producers) else None
        return found or self._sole_among(producers, written, built)

    def _sole_among(
        self, producers: list[Producer], written: str, built: bool
    ) -> tuple[Producer, str] | None:
        """A program that runs the stages in turn does not count beside a stage that it imports."""
        finder, name, own = self.modules.finder, file_name(written), str(self.stage.path)
        found, its_code = None, dict[Path, str]()
        # The answer must be a part of each program that was cut short, and so may save more.
        possible = {Path(each.path) for each in producers}
        # The program itself comes last: it need not be rehearsed if no other saves the file.
        producers = sorted(producers, key=lambda each: each.path == own)
        for at, producer in enumerate(producers):
            is_hopeless = possible.isdisjoint(Path(each.path) for each in producers[at:])
            if found is None and (is_hopeless or producer.path == own):
                break
            outputs, is_whole, code = _rehearsed(Path(producer.path), self.hints, finder)[:3]
            if found and found[0].path != producer.path and Path(found[0].path) in code:
                continue
            paths = {
                each: with_the_name(each, written) if built else (each, written) for each in outputs
            }
            same = [k for k, (a, b) in paths.items() if is_same_file(a, producer, b, Path(own))]
            if same and found and Path(producer.path) not in its_code:
                return None
            if same:
                found, its_code = (producer, same[-1]), code
            elif (
                not is_whole
                and producer.path != own
                and producer in finder.producers().get(name, ())
            ):
                possible.intersection_update(code)
        return found if found and Path(found[0].path) in possible else None

    def _producers_of(self, name: str) -> list[Producer]:
        """A program may spell the name, build it, or take it from configuration (under `*`)."""
        known = self.modules.finder.producers()
        stem = name.partition(".")[0]
        if "*" in known and any(
            file_name(each or "").partition(".")[0] == stem for each in self.path_names
        ):
            return [*known.get(name, ()), *known["*"]]
        built = (key for key in known if key[:1] == "*" != key and fnmatchcase(name, key))
        return list(known.get(name) or (each for key in built for each in known[key]))

    def _producers_like(self, name: str) -> list[Producer]:
        known = self.modules.finder.producers()
        built = (key for key in known if is_one_of_a_kind(key) and fnmatchcase(name, key))
        return [each for key in built for each in known[key]]

    def _run_stage(self, path: Path) -> _Stage:
        """It is another process, with modules of its own."""
        stage = self._stages[path] = _Stage(path, Mutable({}))
        outer = self.stage, self.files, self.modules, self.inliner.running
        modules = Modules(self, self.modules.finder)
        modules.problems = self.modules.problems
        self.stage, self.files, self.modules, self.inliner.running = stage, stage.files, modules, []
        singletons, self.singletons = self.singletons, {}
        logs = [*self.facts.checkpoint(), (self.facts.origins, len(self.facts.origins))]
        try:
            with self.at_top_level():
                modules.run_program(path)
        finally:
            self.stage, self.files, self.modules, self.inliner.running = outer
            self.singletons = singletons
        stage.sites = _sites_in(fact for log, length in logs for fact in log[length:])
        return stage


def _sites_in(facts: Iterable[object]) -> list[Site]:
    return [site for each in facts if isinstance(site := getattr(each, "site", None), Site)]


class _Rehearsal(NamedTuple):
    """The paths that a program saves, and what that answer rests on."""

    outputs: list[str]
    # False if it was cut short, so that it may save more.
    is_whole: bool
    code: dict[Path, str]
    found: dict[tuple[str, Path, int], Path | None]
    used: dict[Path, set[str]]


_rehearsals: dict[Hashable, _Rehearsal] = {}


def _rehearsed(program: Path, hints: Hints, finder: ModuleFinder) -> _Rehearsal:
    """A program that is not the producer must leave no facts, so it runs on its own machine."""
    key = program, hints, finder.roots
    if key not in _rehearsals or not _still_holds(_rehearsals[key], finder):
        _rehearsals[key] = _rehearse(program, hints, ModuleFinder(finder.roots, finder.load))
        _still_holds(_rehearsals[key], finder)  # Tells the finder what the answer rests on.
    for path, names in _rehearsals[key].used.items():
        finder.used[path] |= names
    return _rehearsals[key]


def names_saved(program: Path, hints: Hints, finder: ModuleFinder) -> set[str]:
    """The names of the only files through which another program can be joined to this one."""
    names = map(file_name, _rehearsed(program, hints, finder).outputs)
    return {name for name in names if "*" not in name or is_one_of_a_kind(name)}


def _still_holds(rehearsal: _Rehearsal, finder: ModuleFinder) -> bool:
    return all(finder.load(path).code == code for path, code in rehearsal.code.items()) and all(
        finder.find(*asked) == found for asked, found in rehearsal.found.items()
    )


def _rehearse(program: Path, hints: Hints, finder: ModuleFinder) -> _Rehearsal:
    machine = StagedMachine(hints, finder, None, program)
    machine.inliner.allowance, is_whole = MAX_STEPS_OF_A_REHEARSAL, False
    with suppress(LimitError):
        machine.modules.run_program(program)
        is_whole = True
    # A program that overwrites its own input does not make that file.
    outputs = sorted(machine.stage.saved.keys() - machine.stage.inputs)
    code = {path: document.code for path, document in finder.loaded.items()}
    machine.dismantle()
    return _Rehearsal(outputs, is_whole, code, finder.found, finder.used)
