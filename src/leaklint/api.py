"""The Python API."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from leaklint.checking.baseline.matching import new_findings
from leaklint.checking.baseline.runs import BaselineChecker
from leaklint.checking.options import Options, SettingsLookup
from leaklint.checking.scope import touching
from leaklint.checking.single import check_document
from leaklint.checking.sources import absolute, name_for, shown_path
from leaklint.core.findings import Finding, Fix, Impact, Severity, TraceStep
from leaklint.core.settings import SettingsError
from leaklint.core.spans import Edit, Span
from leaklint.source.documents import document_from_text
from leaklint.source.modules import ModuleFinder

__all__ = [
    "CheckError",
    "Edit",
    "Finding",
    "Fix",
    "Impact",
    "SettingsError",
    "Severity",
    "Span",
    "TraceStep",
    "check",
    "check_source",
]

AnyPath = str | PathLike[str]


class CheckError(Exception):
    """leaklint failed on some files. `findings` holds what it found in the others."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


def check(
    paths: AnyPath | Iterable[AnyPath] = ".",
    *,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    config: AnyPath | None = None,
    baseline: AnyPath | Literal[False] | None = None,
    since: str | None = None,
    fixes: bool = True,
    cache_dir: AnyPath | None = None,
    jobs: int | None = 1,
) -> list[Finding]:
    """The findings in files and folders, as the command would report them.

    Nothing is written and no process is started, unless `since`, `cache_dir` or `jobs` asks for it.
    `fixes=False` saves the time that working out `Finding.fix` takes.
    `baseline` is a file to use in place of the one that the settings name, or False for none.
    `since` is a Git revision: the findings at the merge base with it are left out.

    Raises FileNotFoundError, SettingsError, or CheckError after an internal error.
    """
    options = replace(
        _options(select, extend_select, ignore, config, baseline),
        since=since,
        fixes=fixes,
        cache_dir=None if cache_dir is None else Path(cache_dir),
        jobs=jobs,
    )
    named = [paths] if isinstance(paths, str | PathLike) else paths
    result = BaselineChecker(map(Path, named), options).run()
    findings = [_relative(finding) for finding in result.findings if not finding.in_baseline]
    if result.failures:
        lines = (f"{shown_path(path)}: {cause}" for path, cause in result.failures)
        raise CheckError("\n".join(lines), findings)
    return findings


def check_source(
    text: str,
    filename: AnyPath | None = None,
    *,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    config: AnyPath | None = None,
    baseline: AnyPath | Literal[False] | None = None,
    fixes: bool = True,
) -> list[Finding]:
    """The findings in `text`, as if it were saved as `filename`.

    The name decides the file's kind, its settings, and where its imports are looked for.
    """
    path = absolute(Path(filename or name_for(text.encode(errors="replace"), "<string>")))
    lookup = SettingsLookup(_options(select, extend_select, ignore, config, baseline))
    settings = lookup.for_file(path)
    document = document_from_text(text, path)
    finder = ModuleFinder(settings.src)
    findings = new_findings(
        check_document(document, settings, finder, fixes=fixes),
        path,
        lookup.for_file,
        lambda file: document if file == path else finder.load(file),
    )
    return [_relative(finding) for finding in touching(findings, lambda name: Path(name) == path)]


def _options(
    select: Sequence[str] | None,
    extend_select: Sequence[str],
    ignore: Sequence[str],
    config: AnyPath | None,
    baseline: AnyPath | Literal[False] | None,
) -> Options:
    def listed(selectors: Sequence[str]) -> Sequence[str]:
        return [selectors] if isinstance(selectors, str) else selectors

    return Options(
        config=None if config is None else Path(config),
        baseline=baseline if baseline is None or baseline is False else Path(baseline),
        select=None if select is None else listed(select),
        extend_select=listed(extend_select),
        ignore=listed(ignore),
    )


def _relative(finding: Finding) -> Finding:
    def moved(span: Span) -> Span:
        return span._replace(path=shown_path(span.path))

    fix = finding.fix
    return replace(
        finding,
        span=moved(finding.span),
        trace=tuple(step._replace(span=moved(step.span)) for step in finding.trace),
        fix=fix and Fix(fix.title, tuple(Edit(moved(span), text) for span, text in fix.edits)),
    )
