"""Surveys the files of a large tree in several processes, ahead of the questions about them."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from leaklint.checking.cache import Cache
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.checking.workers import Failure, run_jobs, workers_for
from leaklint.core.hints import Hints

FILES_IN_A_BATCH = 16
# Each worker learns the same words again, which only a large tree pays for.
FILES_WORTH_SHARING = 500


@dataclass(frozen=True)
class _Batch:
    needs: ClassVar[str] = __name__
    files: list[tuple[str, Hints]]

    @property
    def path(self) -> Path:
        return Path(self.files[0][0])

    def run(self, sources: Sources) -> dict[str, dict[str, Any]]:
        survey = Survey(sources, Cache())
        for path, hints in self.files:
            survey.imports(path)
            if not survey.is_ordinary(path, hints):
                survey.data_files(path)
                if not survey.unit_tests(path).fill_the_file:
                    survey.outline(path, hints)
        return survey.records


def survey_ahead(survey: Survey, scope: FileScope, sources: Sources, processes: int | None) -> None:
    """What a batch leaves out, or fails to learn, is learned when it is asked for."""
    new = filter(survey.is_new, map(str, scope.files))
    files = [(path, scope.settings_of(path).hints) for path in new]
    size = FILES_IN_A_BATCH
    batches = [_Batch(files[at : at + size]) for at in range(0, len(files), size)]
    if len(files) >= FILES_WORTH_SHARING and workers_for(len(batches), processes) > 1:
        with closing(run_jobs(batches, sources, processes)) as results:
            for _, records in results:
                if not isinstance(records, Failure):
                    survey.adopt(records)
