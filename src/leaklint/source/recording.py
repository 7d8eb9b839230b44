"""Keeps what an analysis asked about the files around it, to tell later if that still holds."""

from functools import partial
from typing import Any

from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

# By the name of a finder's method, and its arguments.
Answers = dict[tuple[str, tuple[Any, ...]], object]
_QUESTIONS = ("find", "load", "project_folders", "producers", "may_study")


class RecordingFinder(ModuleFinder):
    """It outlasts a check, and passes each question on to the finder of the latest one."""

    def __init__(self, finder: ModuleFinder) -> None:
        super().__init__(finder.roots)
        self.latest = finder
        self.answers: Answers = {}
        for name in _QUESTIONS:
            setattr(self, name, partial(self._ask, name))

    def would_give(self, answers: Answers) -> bool:
        return all(
            _content(getattr(self.latest, name)(*args)) == answer
            for (name, args), answer in answers.items()
        )

    def _ask(self, name: str, *args: object) -> object:
        answer = getattr(self.latest, name)(*args)
        self.answers[name, args] = _content(answer)
        return answer


def _content(answer: object) -> object:
    return answer.data if isinstance(answer, Document) else answer
