"""Runs each revision of a document from the last point that it shares with the one before."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from leaklint.core.hints import Hints
from leaklint.interpret.expressions import defines_a_register
from leaklint.interpret.programs import Run, definitions_to_run, finished, run_statements, started
from leaklint.interpret.snapshots import Snapshot
from leaklint.source.documents import document_from_text
from leaklint.source.modules import ModuleFinder
from leaklint.source.recording import Answers, RecordingFinder
from leaklint.source.statements import Statement

_LEAST_SPACING = 8
_FILES_KEPT = 4
_EDITED_PLACES_KEPT = 6


class _Inputs(NamedTuple):
    """All that a state of the machine rests on."""

    statements: list[Statement]
    answers: Answers
    # Unlike a fact, a problem does not move with its statement.
    moves_matter: bool
    # What the run saw of the file, beside the code of those statements.
    seen: object


class _Checkpoint(NamedTuple):
    inputs: _Inputs
    snapshot: Snapshot


class _Finish(NamedTuple):
    inputs: _Inputs
    definitions: object
    run: Run


class Checkpoints:
    """Of the `document` at a path, which its user revises, under hints and roots that stay.

    The next edit is most often where the last one was, so a run leaves a checkpoint before the
    first statement that changed, if it took `steps_worth_saving` to get there.
    """

    def __init__(
        self, path: Path, hints: Hints, roots: tuple[Path, ...], steps_worth_saving: float = inf
    ) -> None:
        self.document = document_from_text("", path)
        self._steps_worth_saving = steps_worth_saving
        self._finder = RecordingFinder(ModuleFinder(roots))
        self._machine = started(self.document, hints, self._finder, None)
        self._statements: list[Statement] = []
        self._saved = [self._checkpoint(0)]
        # The state that the machine is in, if that has a record.
        self._at: _Checkpoint | _Finish | None = None

    def resume(
        self, statements: Sequence[Statement], starts: Collection[str], finder: ModuleFinder
    ) -> Run:
        """The run serves until the next call of either method."""
        earlier, self._statements, self._finder.latest = self._statements, list(statements), finder
        machine, last = self._machine, self._at
        module = machine.modules.entry_module
        if isinstance(last, _Finish) and earlier == self._statements and self._hold(last.inputs):
            if last.definitions == definitions_to_run(module, starts):
                return last.run
        while len(self._saved) > 1 and not self._hold(self._saved[-1].inputs):
            self._saved.pop()
        done, steps = self._rewind(), machine.inliner.steps
        changes = (n for n, each in enumerate(statements) if earlier[n : n + 1] != [each])
        edited = max(next(changes, 0), done)
        run_statements(machine, statements[done:edited])
        if machine.inliner.steps - steps >= self._steps_worth_saving:
            # A state that no snapshot can hold costs the next edit time, and this one nothing.
            with suppress(TypeError, ValueError):
                self._saved.append(self._checkpoint(edited))
            del self._saved[1:-_EDITED_PLACES_KEPT]
        run_statements(machine, statements[edited:])
        run = finished(machine, starts)
        self._at = _Finish(self._inputs(len(statements)), definitions_to_run(module, starts), run)
        return run

    def prepare(self) -> None:
        """Runs the latest statements again, this time to leave checkpoints."""
        stops = _stops(len(self._statements))
        done = self._rewind()
        for stop in (each for each in sorted(stops) if each > done):
            run_statements(self._machine, self._statements[done:stop])
            self._saved.append(self._checkpoint(stop))
            done = stop
        self._saved = [each for each in self._saved if len(each.inputs.statements) in stops]
        self._at = self._saved[-1]

    def _checkpoint(self, done: int) -> _Checkpoint:
        return _Checkpoint(self._inputs(done), Snapshot(self._machine))

    def _inputs(self, done: int) -> _Inputs:
        ran, moves_matter = self._statements[:done], bool(self._machine.modules.problems)
        return _Inputs(ran, dict(self._finder.answers), moves_matter, self._seen(ran, moves_matter))

    def _hold(self, inputs: _Inputs) -> bool:
        ran, answers, moves_matter, seen = inputs
        return (
            ran == self._statements[: len(ran)]
            and seen == self._seen(ran, moves_matter)
            and self._finder.would_give(answers)
        )

    def _seen(self, ran: list[Statement], moves_matter: bool) -> object:
        """An empty dict is read in the light of the whole file."""
        lines = [part.line for each in ran for part in each.parts] if moves_matter else []
        return lines, defines_a_register(self.document.lines(None))

    def _rewind(self) -> int:
        """Goes back to the last checkpoint, and tells how many statements had run by then."""
        inputs, snapshot = last = self._saved[-1]
        if self._at is not last:
            snapshot.restore()
        self._at, self._finder.answers = None, dict(inputs.answers)
        return len(inputs.statements)


checkpoints_of = lru_cache(_FILES_KEPT)(Checkpoints)


def _stops(count: int) -> set[int]:
    """After how many statements to keep a checkpoint. The gaps double with the way back."""
    stops, spacing = {0, count}, _LEAST_SPACING
    while spacing < count:
        last = count - count % spacing
        stops |= {last, last - spacing}
        spacing *= 2
    return stops
