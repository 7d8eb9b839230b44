"""The baseline file: what it holds, and how it is read and written."""

import json
import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.checking.sources import real_path
from leaklint.core.findings import Cause, Finding, Severity
from leaklint.core.settings import SettingsError

VERSION = 2


class Entry(NamedTuple):
    """One cause of a finding. In version 1 it is a whole finding, known by its fingerprint."""

    path: str
    code: str
    severity: Severity
    through: str | None
    operation: str
    fingerprint: str

    def allows(self, severity: Severity) -> bool:
        """A finding that has grown graver than it was recorded holds a new leak."""
        return severity.rank >= self.severity.rank


class Baseline:
    """Entries, whose paths start from `folder`."""

    def __init__(self, folder: Path, version: int = VERSION, entries: Iterable[Entry] = ()) -> None:
        self.version = version
        self.entries = list(entries)
        self.folder = folder
        self.name: Callable[[str], str] = cache(lambda path: relative_name(path, self.folder))

    def entry_for(self, finding: Finding, cause: Cause) -> Entry:
        path, through = self.name(cause.operation.path), cause.entry and self.name(cause.entry)
        code = cause.code or finding.code
        return Entry(path, code, finding.severity, through, cause.digest, finding.fingerprint)


class BaselineFile(Baseline):
    def __init__(self, file: Path, version: int = VERSION, entries: Iterable[Entry] = ()) -> None:
        super().__init__(real_path(file).parent, version, entries)
        self.file = file


def baseline_bytes(findings: Iterable[Finding], file: Path) -> bytes:
    """One sorted line per cause, with no line number, so that the file changes only with them."""
    baseline = BaselineFile(file)
    entries = (baseline.entry_for(each, cause) for each in findings for cause in each.causes)
    lines = ",\n".join(sorted(f"    {json.dumps(entry._asdict())}" for entry in entries))
    listed = f"[\n{lines}\n  ]" if lines else "[]"
    return f'{{\n  "version": {VERSION},\n  "findings": {listed}\n}}\n'.encode()


def read_baseline(file: Path) -> BaselineFile:
    advice = "write it with --write-baseline"
    try:
        content = json.loads(file.read_bytes())
        version = content["version"]
        if version not in (1, VERSION):
            raise SettingsError(
                f"{file}: baseline version {version} is not one that this leaklint reads; "
                f"upgrade leaklint, or {advice}"
            )
        return BaselineFile(file, version, (_entry(each, version) for each in content["findings"]))
    except OSError as error:
        raise SettingsError(f"{file}: cannot read the baseline: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: the baseline is damaged ({error}); {advice}") from None
    except (KeyError, TypeError, AttributeError):
        raise SettingsError(f"{file}: this is not a leaklint baseline; {advice}") from None


def _entry(fields: Any, version: int) -> Entry:
    through, operation = (None, "") if version == 1 else (fields["through"], fields["operation"])
    return Entry(
        _with_slashes(fields["path"]),
        fields["code"].upper(),
        Severity(fields["severity"].lower()),
        None if through is None else _with_slashes(through),
        operation.lower(),
        fields["fingerprint"].lower(),
    )


def relative_name(path: str, folder: Path) -> str:
    """A file's name from `folder`. A link that leads out of there keeps its own name."""
    file = Path(path)
    spellings = (real_path(file), real_path(file.parent) / file.name, file)
    chosen = next((each for each in spellings if each.is_relative_to(folder)), spellings[0])
    on_one_drive = chosen.drive == folder.drive
    return _with_slashes(os.path.relpath(chosen, folder) if on_one_drive else str(chosen))


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/")
