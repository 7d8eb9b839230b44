"""What each file showed at the merge base: checked when first asked for, and then remembered."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.baseline.entries import Baseline, Entry, relative_name
from leaklint.checking.cache import Cache
from leaklint.checking.checker import Checker, Progress, Result
from leaklint.checking.fingerprints import Digests
from leaklint.checking.options import Options
from leaklint.checking.since.history import Commit, HistoryError
from leaklint.checking.since.snapshots import Snapshot
from leaklint.checking.since.trees import Blob
from leaklint.checking.sources import absolute, real_path
from leaklint.checking.survey import Survey
from leaklint.checking.workers import Failure
from leaklint.core.findings import Cause, Finding
from leaklint.core.settings import SETTINGS_FILES, SettingsError


class OldCause(NamedTuple):
    entry: Entry
    # The function that held the operation, and the digest of the finding's place.
    scope: str
    place: str


class FileRecord(NamedTuple):
    # Whether the settings of that time left the file out of a walk.
    was_excluded: bool
    # The causes that touch the file. Only the file's own name stands as `through`.
    causes: list[OldCause]


def touched_files(finding: Finding, cause: Cause) -> set[str]:
    return {finding.path, cause.operation.path, *(step.span.path for step in cause.trace)}


class Records:
    def __init__(
        self, commit: Commit, files: dict[str, Blob], options: Options, progress: Progress
    ) -> None:
        self._commit = commit
        self._files = files
        self._options = options
        self._progress = progress
        self._config = options.config and _resolved(options.config)
        self._kept = {path: path.read_bytes() for path in self._settings_beyond_the_commit()}
        self._cache = Cache(options.cache_dir)
        self._key = repr(("merge base", str(commit.root), options.since))
        self.failures: list[Failure] = []

    def of(self, names: Collection[str], today: Result) -> dict[str, FileRecord]:
        """The records of files that the commit has, by their names in it."""
        state = self._state_for(today)
        stored = self._cache.load(self._key, tuple[str, dict[str, FileRecord]])
        known = stored[1] if stored and stored[0] == state else {}
        if missing := sorted(set(names) - known.keys()):
            will_hold = self._check(missing, today.survey, known)
            self._cache.store(self._key, (state, known), on_disk=will_hold)
        return {name: known[name] for name in names}

    def _state_for(self, today: Result) -> str:
        """A digest of all that the records rest on."""
        options, root = self._options, self._commit.root
        inputs = (
            self._commit.id,
            sorted({blob.commit for blob in self._files.values()}),
            (options.select, options.extend_select, options.ignore),
            self._config and (self._config, Path.cwd()),
            self._kept,
            sorted(_outside(today, root).items()),
        )
        return sha256(ascii(inputs).encode()).hexdigest()

    def _settings_beyond_the_commit(self) -> Iterator[Path]:
        root, config = self._commit.root, self._config
        if config is None:
            above = (folder / name for folder in root.parents for name in SETTINGS_FILES)
            yield from (file for file in above if os.access(file, os.R_OK) and file.is_file())
        elif relative_name(str(config), root) not in self._files:
            yield config

    def _check(self, names: list[str], today: Survey, known: dict[str, FileRecord]) -> bool:
        """Adds the files to `known`, and tells whether their records can serve a later run."""
        with self._snapshot(names, today) as snapshot:
            paths = [snapshot.root / name for name in names]
            options = self._options_in(snapshot)
            walked = Checker(paths, replace(options, force_exclude=True)).scope
            checker = Checker(paths, options, snapshot, self._progress)
            result = checker.run()
            causes = _causes_by_file(result, snapshot, self._commit.root)
            for name, path in zip(names, paths, strict=True):
                own = causes[relative_name(str(path), snapshot.root)]
                known[name] = FileRecord(not walked.holds(str(path)), own)
            self.failures += (
                Failure(snapshot.original_of(path), f"at the merge base: {cause}")
                for path, cause in result.failures
            )
            # A file outside the work tree may change unnoticed, unless today's code reads it too.
            return not self.failures and not _outside(result, snapshot.root)

    @contextmanager
    def _snapshot(self, names: list[str], today: Survey) -> Iterator[Snapshot]:
        from tempfile import TemporaryDirectory

        root = self._commit.root
        named = {*names, *([relative_name(str(self._config), root)] if self._config else ())}
        with TemporaryDirectory(prefix="leaklint-") as folder:
            snapshot = Snapshot(real_path(folder), root, self._files)
            snapshot.fill(named, self._kept, today)
            today.save()
            try:
                yield snapshot
            except SettingsError as error:
                cause = str(error).replace(str(snapshot.root), str(root))
                raise HistoryError(
                    f"the settings at the merge base, {self._commit.id[:12]}, are wrong: {cause}"
                ) from None

    def _options_in(self, snapshot: Snapshot) -> Options:
        return replace(
            self._options,
            config=self._config and snapshot.copy_of(self._config),
            exclude=(),
            force_exclude=False,
            fixes=False,
            cache_dir=None,
            redirect=snapshot.redirected,
        )


def _causes_by_file(result: Result, snapshot: Snapshot, root: Path) -> dict[str, list[OldCause]]:
    digests = Digests(lambda path: snapshot.read(Path(path)))
    naming = Baseline(snapshot.root)
    causes = defaultdict(list)
    for finding in result.findings:
        place = digests.of_place(finding.code, finding.span)
        is_explained = any(cause.severity is finding.severity for cause in finding.causes)
        for cause in finding.causes:
            entry = naming.entry_for(finding, cause)
            if cause.severity and is_explained:
                # A record must not depend on which other files were checked with its own.
                entry = entry._replace(severity=cause.severity)
            if not Path(cause.operation.path).is_relative_to(snapshot.root):
                entry = entry._replace(path=relative_name(cause.operation.path, root))
            for name in {entry.through, *map(naming.name, touched_files(finding, cause))}:
                if name:
                    own = entry if name == entry.through else entry._replace(through=None)
                    causes[name].append(OldCause(own, digests.scope(cause.operation), place))
    return causes


def _resolved(config: Path) -> Path:
    return real_path(absolute(config).parent) / config.name


def _outside(result: Result, root: Path) -> dict[str, str]:
    prefix = os.path.join(root, "")  # noqa: PTH118
    return {path: digest for path, digest in result.digests.items() if not path.startswith(prefix)}
