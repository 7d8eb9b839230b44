"""One run of the command: check, perhaps fix, report, and choose the exit status."""

import sys
from collections.abc import Sequence
from pathlib import Path

from leaklint.checking.baseline.entries import VERSION, baseline_bytes
from leaklint.checking.baseline.runs import BaselineChecker
from leaklint.checking.cache import default_cache_dir
from leaklint.checking.checker import Result
from leaklint.checking.discovery import SUFFIXES, may_hold_python
from leaklint.checking.options import Options
from leaklint.checking.single import lineage_of
from leaklint.checking.sources import Sources, absolute, name_for, shown_path
from leaklint.checking.workers import Failure, internal_error
from leaklint.checking.writing import write_atomically
from leaklint.cli import console
from leaklint.cli.arguments import Arguments
from leaklint.core.findings import Finding
from leaklint.core.selection import split_commas
from leaklint.core.settings import SettingsError
from leaklint.report import render
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.tables import render_lineage, render_statistics
from leaklint.report.text import counted, printable

_FOR_PEOPLE = ("full", "concise")


class Session:
    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments
        self._output_file = None if arguments.output_file == Path("-") else arguments.output_file
        # Fixed standard input goes to standard output, so the report must go elsewhere.
        self._report_on_stderr = arguments.fix and arguments.reads_stdin
        self._failures: list[Failure] = []
        self._progress = console.ProgressBar(wanted=not arguments.quiet)
        self._paths, self._sources = _input(arguments)
        self._checker = BaselineChecker(
            self._paths, _options(arguments), self._sources, self._progress.update
        )
        for target in filter(None, (self._output_file, arguments.write_baseline)):
            named = self._checker.scope.holds(str(absolute(target)))
            if named or target.suffix.lower() in SUFFIXES:
                raise SettingsError(f"{target}: will not write over a script or notebook")

    def run(self) -> int:
        arguments = self._arguments
        scope = self._checker.scope
        if not (scope.files or scope.resources or arguments.force_exclude or arguments.only_python):
            self._note("leaklint: warning: found no .py, .ipynb or .qmd file to check")
        findings: Sequence[Finding] = ()
        if arguments.show_lineage:
            self._show_lineage()
        elif arguments.write_baseline:
            self._write_baseline(arguments.write_baseline)
        elif arguments.fix or arguments.diff:
            findings = self._fix()
        else:
            findings = self._report(self._check())
            self._note_upkeep()
        for path, cause in sorted(set(self._failures)):
            console.error(f"{shown_path(path)}: {cause}")
        if self._failures:
            return console.ERROR
        settings = self._checker.scope.settings
        failing = any(settings.for_file(Path(f.path)).fails_on(f) for f in findings)
        return console.FAILED if failing else console.PASSED

    def _check(self) -> Result:
        with self._progress:
            result = self._checker.run()
        self._failures += result.failures
        return result

    def _report(self, result: Result) -> list[Finding]:
        arguments = self._arguments
        findings = list(filter(_is_new, result.findings))
        for_people = arguments.output_format in _FOR_PEOPLE
        if arguments.statistics and for_people:
            self._deliver(render_statistics(findings))
        else:
            files, places = self._checker.scope.files, Places(self._sources.read, Path.cwd())
            colour, summary = for_people and self._colour, not arguments.quiet
            run = Run(findings, len(files), places, colour, summary, result.coverage)
            report = render(arguments.output_format, run)
            self._deliver(report if for_people else _utf8(report))
            if arguments.statistics:
                console.show(render_statistics(findings), on_stderr=True)
        if known := len(result.findings) - len(findings):
            self._note(f"Left out {counted(known, 'finding')} that {self._what_knows()}.")
        return findings

    def _what_knows(self) -> str:
        merge_base = self._checker.merge_base
        if merge_base is None:
            return "the baseline records"
        also = ", or that the baseline records" if self._checker.comparison.unmatched else ""
        return f"the merge base ({merge_base.commit.id[:12]}) has{also}"

    def _note_upkeep(self) -> None:
        """Say what writing a baseline again would mend."""
        arguments = self._arguments
        if (
            self._failures
            or arguments.reads_stdin
            or arguments.since
            or not self._checker.scope.files
        ):
            return
        for baseline, stale in self._checker.stale_entries(self._paths):
            name = shown_path(baseline.file)
            if stale:
                matches = "1 entry matches" if len(stale) == 1 else f"{len(stale):,} entries match"
                self._note(f"{name}: {matches} nothing any more; --write-baseline drops them:")
            for entry in stale:
                through = "" if entry.through in (None, entry.path) else f" through {entry.through}"
                self._note(f"  {entry.code} in {entry.path}{through}")
            if baseline.version < VERSION:
                self._note(
                    f"{name}: a version {baseline.version} baseline also hides new leaks at the "
                    "places that it records; upgrade it with --write-baseline."
                )

    def _write_baseline(self, file: Path) -> None:
        result = self._check()
        if result.failures:
            console.error(f"{file} was not written, because the check is incomplete")
        else:
            _write(file, baseline_bytes(result.findings, file))
            self._note(f"Recorded {counted(len(result.findings), 'finding')} in {file}.")

    def _fix(self) -> list[Finding]:
        from leaklint.checking.diffs import diff_of
        from leaklint.checking.fixing import Fixer

        found = self._check()
        fixer = Fixer(self._checker, _is_new)
        with self._progress:
            remaining = fixer.fix(found)
        if self._arguments.diff:
            changes = [fixer.changes[path] for path in sorted(fixer.changes)]
            patch = b"".join(diff_of(each, shown_path(each.before.path)) for each in changes)
            self._deliver(_for_a_terminal(patch) if self._to_terminal else patch)
            findings = list(filter(_is_new, found.findings))
        else:
            if self._arguments.reads_stdin:
                console.show(self._sources.read(self._paths[0]).data)
            else:
                fixer.write()
                if fixer.failures:
                    self._sources.unsaved = {}
                    remaining = self._check()
            findings = self._report(remaining)
        self._failures += fixer.failures
        verb = "Would fix" if self._arguments.diff else "Fixed"
        files = counted(len(fixer.changes), "file")
        done = f"{verb} {counted(fixer.count, 'finding')} in {files}."
        self._note(done if fixer.changes else "Nothing to fix automatically.")
        return findings

    def _show_lineage(self) -> None:
        scope, read, tables = self._checker.scope, self._sources.read, []
        with self._progress:
            for done, path in enumerate(scope.files, start=1):
                document = read(path)
                try:
                    studies = lineage_of(document, scope.settings.for_file(path), read)
                except Exception as error:
                    self._failures.append(Failure(path, internal_error(error)))
                    continue
                places = Places(read, Path.cwd())
                table = render_lineage(shown_path(path), studies, places, colour=self._colour)
                notes = [f"not read: {problem.cause}" for problem in document.problems]
                if not studies and not notes:
                    notes = ["no data, split or model was recognised"]
                tables.append(
                    table + "".join(printable(f"{shown_path(path)}: {n}") + "\n" for n in notes)
                )
                self._progress.update(done, len(scope.files))
        self._deliver("\n".join(tables))

    @property
    def _colour(self) -> bool:
        stream = sys.stderr if self._report_on_stderr else sys.stdout
        return not self._output_file and console.wants_colour(stream)

    @property
    def _to_terminal(self) -> bool:
        file = self._output_file
        return file.is_char_device() if file else console.is_terminal(sys.stdout)

    def _deliver(self, report: str | bytes) -> None:
        if self._output_file:
            _write(self._output_file, _utf8(report) if isinstance(report, str) else report)
        else:
            console.show(report, on_stderr=self._report_on_stderr)

    def _note(self, message: str) -> None:
        if not self._arguments.quiet:
            console.note(message)


def _is_new(finding: Finding) -> bool:
    return not finding.in_baseline


def _input(arguments: Arguments) -> tuple[list[Path], Sources]:
    if not arguments.reads_stdin:
        paths = [Path(path) for path in arguments.paths or ["."]]
        return list(filter(may_hold_python, paths)) if arguments.only_python else paths, Sources()
    if sys.stdin is None:
        raise SettingsError("standard input is closed")
    data = sys.stdin.buffer.read()
    path = absolute(arguments.stdin_filename or name_for(data, "<stdin>"))
    return [path], Sources({path: data})


def _options(arguments: Arguments) -> Options:
    without_baseline = arguments.no_baseline or arguments.write_baseline
    return Options(
        config=arguments.config,
        select=arguments.select or None,
        extend_select=arguments.extend_select,
        ignore=arguments.ignore,
        exclude=split_commas(arguments.exclude),
        force_exclude=arguments.force_exclude,
        fail_on=arguments.fail_on,
        min_impact=arguments.min_impact,
        baseline=False if without_baseline else arguments.baseline,
        since=arguments.since,
        fixes=arguments.fix or arguments.diff or arguments.output_format == "json",
        cache_dir=None if arguments.no_cache else arguments.cache_dir or default_cache_dir(),
        jobs=arguments.jobs or None,
    )


def _write(file: Path, data: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data)
    except OSError as error:
        raise OSError(error.errno, f"cannot be written: {error.strerror}", str(file)) from None


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _for_a_terminal(patch: bytes) -> str:
    lines = patch.decode(errors="backslashreplace").split("\n")
    return "\n".join(printable(line.removesuffix("\r").expandtabs()) for line in lines)
