"""A run over files and folders: choose the entry files, check each, and merge what they show."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.cache import Cache
from leaklint.checking.graph import ImportGraph, Roots
from leaklint.checking.merging import merged
from leaklint.checking.options import Options
from leaklint.checking.outcomes import Job, Outcome, from_record, to_record
from leaklint.checking.scope import Scope
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.checking.workers import Failure, run_jobs
from leaklint.core.findings import Finding
from leaklint.core.hints import Hints

# Told how many files are done, of how many.
Progress = Callable[[int, int], None]


class Result(NamedTuple):
    findings: list[Finding]
    failures: list[Failure]
    # Of each file that was analysed, by its real path.
    digests: dict[str, str]


class Checker:
    def __init__(
        self,
        paths: Iterable[Path],
        options: Options,
        sources: Sources | None = None,
        progress: Progress = lambda done, total: None,
    ) -> None:
        self.sources = sources or Sources()
        self.scope = Scope(paths, options, self.sources)
        self._options = options
        self._progress = progress
        self._cache = Cache(options.cache_dir)
        self._earlier: dict[Path, Outcome] = {}

    def run(self) -> Result:
        """Check the sources as they now are. A further run repeats only what has changed."""
        survey = Survey(self.sources, self._cache)
        graph = ImportGraph(survey)
        outcomes: dict[Path, Outcome] = {}
        stale = []
        for job in self._jobs(graph):
            outcome = self._remembered(job)
            if outcome and _still_holds(outcome, job.settings.src, survey, graph):
                outcomes[job.path] = outcome
            else:
                stale.append(job)
        survey.save()

        failures = []
        with closing(run_jobs(stale, self.sources, self._options.jobs)) as results:
            for done, (job, result) in enumerate(results, start=1):
                if isinstance(result, Failure):
                    failures.append(result)
                else:
                    outcomes[job.path] = result
                    if not any(map(self.sources.is_unsaved, result.read)):
                        self._cache.store(job.key, to_record(result))
                self._progress(done, len(stale))
        self._earlier.update(outcomes)
        read = (item for outcome in outcomes.values() for item in outcome.read.items())
        digests = {self.scope.real(path): digest for path, digest in read}
        return Result(merged(outcomes, self.scope), sorted(failures), digests)

    def _jobs(self, graph: ImportGraph) -> Iterator[Job]:
        alike: dict[tuple[Roots, Hints], dict[str, Job]] = defaultdict(dict)
        for path in (*self.scope.files, *self.scope.importers(graph)):
            settings = self.scope.settings.for_file(path)
            job = Job(path, settings, self._options.fixes)
            alike[settings.src, settings.hints][str(path)] = job
        for (roots, hints), jobs in alike.items():
            yield from (jobs[path] for path in sorted(graph.worth_analysing(jobs, roots, hints)))

    def _remembered(self, job: Job) -> Outcome | None:
        if job.path in self._earlier:
            return self._earlier[job.path]
        record = self._cache.load(job.key)
        return from_record(record) if record else None


def _still_holds(outcome: Outcome, roots: Roots, survey: Survey, graph: ImportGraph) -> bool:
    return all(survey.digest(path) == digest for path, digest in outcome.read.items()) and all(
        graph.find(roots, name, importer, level) == found
        for name, importer, level, found in outcome.lookups
    )
