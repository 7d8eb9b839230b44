"""The merge base as a baseline, whose entries bear today's names of files and functions."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from leaklint.checking.baseline.entries import Baseline, Entry
from leaklint.checking.checker import Checker, Progress, Result
from leaklint.checking.fingerprints import Digests, fingerprint
from leaklint.checking.options import Options
from leaklint.checking.since.history import merge_base
from leaklint.checking.since.records import OldCause, Records, touched_files
from leaklint.checking.since.renames import renames
from leaklint.checking.since.snapshots import is_source
from leaklint.checking.since.trees import Blob, contents, files_of
from leaklint.checking.sources import absolute
from leaklint.checking.workers import Failure
from leaklint.core.findings import Cause, Finding
from leaklint.source.documents import document_from_bytes


class MergeBase:
    """Only the files through which something leaks today are checked as they were."""

    def __init__(
        self, paths: Sequence[Path], options: Options, today: Checker, progress: Progress
    ) -> None:
        self.commit = merge_base(options.since or "", paths)
        self._paths = paths
        self._options = options
        self._today = today
        self._progress = progress
        self._naming = Baseline(self.commit.root)

    def baseline_for(self, result: Result) -> tuple[Baseline, list[Failure]]:
        """All that can match the findings of `result`, and the files whose old check failed."""
        root, name_of = self.commit.root, self._naming.name
        causes = [(finding, cause) for finding in result.findings for cause in finding.causes]
        if not causes:
            return Baseline(root), []
        witnesses = {
            self._name_in_git(path): path for each in causes for path in self._witnesses(*each)
        }
        operations = {name_of(cause.operation.path): cause.operation.path for _, cause in causes}
        old_names = self._old_names(witnesses | operations)
        asked = {old_names[name]: path for name, path in witnesses.items() if name in old_names}
        records = self._records.of(asked, result)
        left_out = self._newly_walked([asked[n] for n in records if records[n].was_excluded])
        old_causes = (
            cause
            for name in sorted(records)
            if asked[name] not in left_out
            for cause in records[name].causes
        )
        new_names = {old: new for new, old in old_names.items() if old != new}
        moved = [_with_new_names(cause, new_names) for cause in old_causes]
        entries = self._with_new_functions(moved, causes)
        return Baseline(root, entries=entries), self._records.failures

    @cached_property
    def _files(self) -> dict[str, Blob]:
        return files_of(self.commit)

    @cached_property
    def _records(self) -> Records:
        return Records(self.commit, self._files, self._options, self._progress)

    def _witnesses(self, finding: Finding, cause: Cause) -> Collection[str]:
        """The files whose check shows this cause."""
        if cause.entry:
            return [cause.entry]
        return sorted(filter(self._today.scope.holds, touched_files(finding, cause)))

    def _name_in_git(self, path: str) -> str:
        """A committed link is checked under its own name, which decides where its imports lead."""
        folder, name = os.path.split(path)
        own = f"{self._naming.name(folder)}/{name}".removeprefix("./")
        return own if own in self._files else self._naming.name(path)

    def _old_names(self, paths: dict[str, str]) -> dict[str, str]:
        """For the files that were there, under any name."""
        files, root = self._files, self.commit.root
        kept = {name: name for name in paths if name in files}
        added = sorted(paths.keys() - kept.keys())
        if not added:
            return kept
        has_bare_name = not all(map(is_source, added))
        deleted = (
            name
            for name, blob in files.items()
            if (is_source(name) or (has_bare_name and not Path(name).suffix))
            and not (blob.is_link or name in paths or os.path.lexists(root / name))
        )
        return kept | renames(
            ((name, self._today.sources.read(Path(paths[name]))) for name in added),
            ((n, document_from_bytes(data, root / n)) for n, data in contents(files, deleted)),
        )

    def _newly_walked(self, once_excluded: list[str]) -> set[str]:
        """Of files that the old settings excluded, those that this run would not have checked then.

        The user has named any other, or a folder that holds it, in spite of the settings.
        """
        if not once_excluded:
            return set()
        options = replace(self._options, force_exclude=True)
        walked = Checker(map(Path, once_excluded), options, self._today.sources).scope
        named = () if self._options.force_exclude else {str(absolute(p)) for p in self._paths}
        return {path for path in once_excluded if walked.holds(path) and path not in named}

    def _with_new_functions(
        self, old_causes: list[OldCause], causes: list[tuple[Finding, Cause]]
    ) -> Iterator[Entry]:
        """An operation whose function is gone takes the name of one that now holds its code."""
        digests = Digests(lambda path: self._today.sources.read(Path(path)))
        known = {(old.entry.path, old.entry.operation) for old in old_causes}
        unknown = defaultdict(list)
        for _, cause in causes:
            name = self._naming.name(cause.operation.path)
            if (name, cause.digest) not in known:
                unknown[name].append(cause)
        renamed: dict[tuple[str, str], str] = {}
        for entry, scope, _ in old_causes:
            operation = entry.path, entry.operation
            for cause in unknown[entry.path] if scope and operation not in renamed else ():
                if (
                    digests.of_operation(cause.operation, scope) == entry.operation
                    and (entry.path, cause.digest) not in known
                    and not digests.defines(cause.operation.path, scope)
                ):
                    renamed[operation] = cause.digest
                    known.add((entry.path, cause.digest))
                    break
            yield entry._replace(operation=renamed.get(operation, entry.operation))


def _with_new_names(cause: OldCause, new_names: dict[str, str]) -> OldCause:
    entry = cause.entry
    if entry.through in new_names:
        entry = entry._replace(through=new_names[entry.through])
    if path := new_names.get(entry.path):
        entry = entry._replace(path=path, fingerprint=fingerprint(path, cause.place, 1))
    return cause._replace(entry=entry)
