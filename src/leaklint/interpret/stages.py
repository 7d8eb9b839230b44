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
from leaklint.effects.values.properties import key_of, marks_of, text_of
from leaklint.interpret.file_paths import file_name, is_same_file
from leaklint.interpret.inlining import LimitError
from leaklint.interpret.machine import Machine
from leaklint.interpret.modules import Modules
from leaklint.interpret.observer import Observer
from leaklint.source.modules import ModuleFinder, Producer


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
        finder = self.modules.finder
        matches = {
            Path(producer.path): (saved, producer.shares_a_module)
            for producer in self._producers_of(file_name(written))
            for saved in _outputs_of(Path(producer.path), self.hints, finder)
            if is_same_file(saved, producer, written, self.stage.path)
        }
        if len(matches) != 1 or self.stage.path in matches:
            return None
        ((program, (saved, shares_a_module)),) = matches.items()
        stage = self._stages.get(program) or self._run_stage(program)
        value = stage.files.fields.get(stage.saved[saved]) if saved in stage.saved else None
        if not isinstance(value, Value):
            return None
        # A folder that is not known is taken for the same if one module may have named it for both.
        if "*" in saved + written and not (saved == written and shares_a_module):
            for site in (*stage.sites, *_sites_in(marks_of(value))):
                self.facts.assume(Basis.LOOSE_PATH, site, file_name(written))
        return value

    def _producers_of(self, name: str) -> list[Producer]:
        """A program may spell the name, build it, or take it from configuration (under `*`)."""
        known = self.modules.finder.producers()
        if "*" in name:
            return []
        stem = name.partition(".")[0]
        if "*" in known and any(
            file_name(each or "").partition(".")[0] == stem for each in self.path_names
        ):
            return [*known.get(name, ()), *known["*"]]
        built = (key for key in known if key[:1] == "*" != key and fnmatchcase(name, key))
        return list(known.get(name) or (each for key in built for each in known[key]))

    def _run_stage(self, path: Path) -> _Stage:
        """It is another process, with modules of its own."""
        stage = self._stages[path] = _Stage(path, Mutable({}))
        outer = self.stage, self.files, self.modules, self.inliner.running
        modules = Modules(self, self.modules.finder)
        modules.problems = self.modules.problems
        self.stage, self.files, self.modules, self.inliner.running = stage, stage.files, modules, []
        logs = [*self.facts.checkpoint(), (self.facts.origins, len(self.facts.origins))]
        try:
            with self.at_top_level():
                modules.run_program(path)
        finally:
            self.stage, self.files, self.modules, self.inliner.running = outer
        stage.sites = _sites_in(fact for log, length in logs for fact in log[length:])
        return stage


def _sites_in(facts: Iterable[object]) -> list[Site]:
    return [site for each in facts if isinstance(site := getattr(each, "site", None), Site)]


class _Rehearsal(NamedTuple):
    """The paths that a program saves, and what that answer rests on."""

    outputs: list[str]
    code: dict[Path, str]
    found: dict[tuple[str, Path, int], Path | None]
    used: dict[Path, set[str]]


_rehearsals: dict[Hashable, _Rehearsal] = {}


def _outputs_of(program: Path, hints: Hints, finder: ModuleFinder) -> list[str]:
    """A program that is not the producer must leave no facts, so it runs on its own machine."""
    key = program, hints, finder.roots
    if key not in _rehearsals or not _still_holds(_rehearsals[key], finder):
        _rehearsals[key] = _rehearse(program, hints, ModuleFinder(finder.roots, finder.load))
        _still_holds(_rehearsals[key], finder)  # Tells the finder what the answer rests on.
    for path, names in _rehearsals[key].used.items():
        finder.used[path] |= names
    return _rehearsals[key].outputs


def _still_holds(rehearsal: _Rehearsal, finder: ModuleFinder) -> bool:
    return all(finder.load(path).code == code for path, code in rehearsal.code.items()) and all(
        finder.find(*asked) == found for asked, found in rehearsal.found.items()
    )


def _rehearse(program: Path, hints: Hints, finder: ModuleFinder) -> _Rehearsal:
    machine = StagedMachine(hints, finder, None, program)
    # Past a limit, the program may still save what it has saved so far.
    with suppress(LimitError):
        machine.modules.run_program(program)
    # A program that overwrites its own input does not make that file.
    outputs = sorted(machine.stage.saved.keys() - machine.stage.inputs)
    code = {path: document.code for path, document in finder.loaded.items()}
    return _Rehearsal(outputs, code, finder.found, finder.used)
