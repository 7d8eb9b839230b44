"""A run over files that is compared with their baselines, and with the merge base if asked."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from leaklint.checking.baseline.entries import BaselineFile, Entry
from leaklint.checking.baseline.matching import Baselines, Comparison
from leaklint.checking.checker import Checker, Progress, Result
from leaklint.checking.options import Options
from leaklint.checking.projects import portable_name, project_root
from leaklint.checking.sources import Sources, real_path
from leaklint.core.selection import UNREADABLE_CODE


class BaselineChecker(Checker):
    """Its findings have `in_baseline` set, in every round of fixes too."""

    def __init__(
        self,
        paths: Iterable[Path],
        options: Options,
        sources: Sources | None = None,
        progress: Progress = lambda done, total: None,
    ) -> None:
        paths = list(paths)
        super().__init__(paths, options, sources, progress)
        self.comparison = Comparison([], {})
        self.merge_base = None
        if options.since is not None:
            from leaklint.checking.since.merge_base import MergeBase

            self.merge_base = MergeBase(paths, options, self, progress)

    @cached_property
    def baselines(self) -> Baselines:
        baselines = Baselines(self.scope.files, self.scope.settings.for_file, self.sources.read)
        if self._options.baseline:
            baselines.open(self._options.baseline)
        return baselines

    def run(self) -> Result:
        baselines = self.baselines
        result = super().run()
        earlier, failures = self.merge_base.baseline_for(result) if self.merge_base else (None, [])
        self.comparison = baselines.compare(result.findings, earlier)
        return result._replace(
            findings=self.comparison.findings, failures=result.failures + failures
        )

    def stale_entries(self, paths: Iterable[Path]) -> Iterator[tuple[BaselineFile, list[Entry]]]:
        """Of each baseline, the entries that match nothing though the last run could match them."""
        scope, findings = self.scope, self.comparison.findings
        unreadable = [each for each in findings if each.code == UNREADABLE_CODE]
        unread = {scope.real(each.path) for each in unreadable}
        # A module that has newly broken may lie on the way from any script to its leak.
        whole = all(each.in_baseline or not each.path.endswith(".py") for each in unreadable)

        def was_tried(baseline: BaselineFile, code: str, files: list[Path]) -> bool:
            applies = any(self.baselines.for_file(file) is baseline for file in files)
            return (
                whole
                and applies
                and all(
                    scope.holds(str(file))
                    and scope.real(str(file)) not in unread
                    and {code, UNREADABLE_CODE} <= scope.settings.for_file(file).rules_for(file)
                    for file in files
                )
            )

        folders = [real_path(path) for path in paths]
        for baseline, entries in self.comparison.unmatched.items():
            located = self._located(baseline, entries, folders)
            stale = [
                entry
                for entry, files in located
                if not all(map(os.path.lexists, files)) or was_tried(baseline, entry.code, files)
            ]
            yield baseline, stale

    def _located(
        self, baseline: BaselineFile, entries: list[Entry], folders: list[Path]
    ) -> Iterator[tuple[Entry, list[Path]]]:
        """The entries, with the files that a run must check to match each."""
        root, namesakes = baseline.folder, defaultdict(list)
        if baseline.version == 1 and entries:
            # Its paths start from any project's root, and it does not say which scripts leak.
            root = project_root(root) or root
            if not any(map(root.is_relative_to, folders)):
                return
            for file in self.scope.files:
                namesakes[portable_name(str(file))].append(file)
        for entry in entries:
            names = filter(None, (entry.path, entry.through))
            files = [Path(os.path.normpath(root / name)) for name in names]
            yield entry, namesakes.get(entry.path, files)
