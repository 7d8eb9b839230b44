"""A run over files and folders: choose the entry files, check each, and merge what they show."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.batches import survey_ahead
from leaklint.checking.cache import Cache
from leaklint.checking.census import Census
from leaklint.checking.merging import merged
from leaklint.checking.options import Options
from leaklint.checking.outcomes import Job, Outcome
from leaklint.checking.project import Project
from leaklint.checking.scope import FileScope
from leaklint.checking.single import without_shared_fixes
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.checking.workers import Failure, run_jobs
from leaklint.core.findings import Finding
from leaklint.core.models import Coverage

# Told how many files are done, of how many.
Progress = Callable[[int, int], None]


class Result(NamedTuple):
    findings: list[Finding]
    failures: list[Failure]
    # Of each file that was analysed, by its real path.
    digests: dict[str, str]
    coverage: Coverage
    survey: Survey


class Checker:
    def __init__(
        self,
        paths: Iterable[Path],
        options: Options,
        sources: Sources | None = None,
        progress: Progress = lambda done, total: None,
    ) -> None:
        self.sources = sources or Sources()
        self.scope = FileScope(paths, options, self.sources)
        self._options = options
        self._progress = progress
        self._cache = Cache(options.cache_dir)

    def run(self) -> Result:
        """Check the sources as they now are. A further run repeats only what has changed."""
        project = Project(self.scope, self.sources, self._cache)
        survey_ahead(project.survey, self.scope, self.sources, self._options.jobs)
        outcomes: dict[Path, Outcome] = {}
        stale = []
        for entry in project.entries():
            settings = self.scope.settings.for_file(entry.path)
            job = Job(*entry, settings, self._options.fixes, self._cache.is_on)
            remembered = self._cache.load(job.key, Outcome)
            outcome = remembered and remembered.renewed(job, project)
            if outcome is None:
                stale.append(job)
            else:
                outcomes[job.path] = outcome
                if outcome is not remembered:
                    self._remember(job, outcome)

        failures = []
        with closing(run_jobs(stale, self.sources, self._options.jobs)) as results:
            for done, (job, result) in enumerate(results, start=1):
                if isinstance(result, Failure):
                    failures.append(result)
                else:
                    outcomes[job.path] = result
                    self._remember(job, result)
                self._progress(done, len(stale))
        census = Census({path: each.review.models for path, each in outcomes.items()}, self.scope)
        findings = list(filter(census.upholds, merged(outcomes, self.scope)))
        findings = without_shared_fixes(findings, project.imports.is_imported)
        project.survey.save()
        read = (item for outcome in outcomes.values() for item in outcome.read.items())
        digests = {self.scope.real(path): digest for path, digest in read}
        return Result(findings, sorted(failures), digests, census.coverage, project.survey)

    def _remember(self, job: Job, outcome: Outcome) -> None:
        is_saved = not any(map(self.sources.is_unsaved, outcome.read))
        self._cache.store(job.key, outcome, on_disk=is_saved)
