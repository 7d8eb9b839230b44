"""What the kernel and the child process say to each other."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from leaklint.ipython.executions import Execution

# What is new after the last cell; what is new in the whole session; every current finding.
FileScope = Literal["cell", "session", "list"]
# By MIME type. It is empty if there is nothing to show.
Output = dict[str, str]


class Job(NamedTuple):
    scope: FileScope
    executions: Sequence[Execution]
    notebook: Path
    # The kernel's working folder.
    folder: Path
    colour: bool
    shown: frozenset[Hashable] = frozenset()


class Outcome(NamedTuple):
    output: Output
    leaks: frozenset[Hashable]
    complaint: str | None


def answer(job: Job) -> Outcome:
    """The import is here so that the kernel never loads the analyser."""
    from leaklint.ipython.checks import check

    return check(job)


def get_ready(_: None) -> None:
    """The work between two checks that makes the second one short."""
    from leaklint.ipython.checks import prepare

    prepare()
