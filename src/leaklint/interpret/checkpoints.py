"""Runs each revision of a document from the last point that it shares with the one before."""

from collections.abc import Sequence
from typing import NamedTuple

from leaklint.core.hints import Hints
from leaklint.interpret.machine import Machine
from leaklint.interpret.programs import run_statements, started
from leaklint.interpret.snapshots import Snapshot
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder
from leaklint.source.recording import Answers, RecordingFinder
from leaklint.source.statements import Statement

_LEAST_SPACING = 8


class _Checkpoint(NamedTuple):
    statements: list[Statement]
    answers: Answers
    snapshot: Snapshot


class Checkpoints:
    """For one document, under hints and roots that do not change."""

    def __init__(self, document: Document, hints: Hints, finder: ModuleFinder) -> None:
        self._finder = RecordingFinder(finder)
        self._machine = started(document, hints, self._finder, None)
        self._statements: list[Statement] = []
        self._saved = [self._checkpoint(0)]
        # The checkpoint whose state the machine is in, if any.
        self._at: _Checkpoint | None = None

    def resume(self, statements: Sequence[Statement], finder: ModuleFinder) -> Machine:
        """A machine that has run the statements. It serves until the next call of either method."""
        self._statements, self._finder.latest = list(statements), finder
        while not self._holds(self._saved[-1]):
            self._saved.pop()
        run_statements(self._machine, self._statements[self._rewind() :])
        return self._machine

    def prepare(self) -> None:
        """Runs the latest statements again, this time to leave checkpoints."""
        stops = _stops(len(self._statements))
        done = self._rewind()
        for stop in (each for each in sorted(stops) if each > done):
            run_statements(self._machine, self._statements[done:stop])
            self._saved.append(self._checkpoint(stop))
            done = stop
        self._saved = [each for each in self._saved if len(each.statements) in stops]
        self._at = self._saved[-1]

    def _checkpoint(self, done: int) -> _Checkpoint:
        answers = dict(self._finder.answers)
        return _Checkpoint(self._statements[:done], answers, Snapshot(self._machine))

    def _holds(self, checkpoint: _Checkpoint) -> bool:
        ran, answers, _ = checkpoint
        return ran == self._statements[: len(ran)] and self._finder.would_give(answers)

    def _rewind(self) -> int:
        """Goes back to the last checkpoint, and tells how many statements had run by then."""
        ran, answers, snapshot = last = self._saved[-1]
        if self._at is not last:
            snapshot.restore()
        self._at, self._finder.answers = None, dict(answers)
        return len(ran)


def _stops(count: int) -> set[int]:
    """After how many statements to keep a checkpoint. The gaps double with the way back."""
    stops, spacing = {0, count}, _LEAST_SPACING
    while spacing < count:
        last = count - count % spacing
        stops |= {last, last - spacing}
        spacing *= 2
    return stops
