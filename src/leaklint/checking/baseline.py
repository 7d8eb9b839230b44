"""The file of known findings, which a run leaves out."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from leaklint.checking.projects import portable_name
from leaklint.core.findings import Finding, Severity
from leaklint.core.settings import SettingsError

_VERSION = 1
_GRAVEST_FIRST = tuple(Severity)


class Baseline:
    def __init__(self, known: Mapping[str, Severity] | None = None) -> None:
        self._known = known or {}

    def knows(self, finding: Finding) -> bool:
        """A known place whose finding has grown graver holds a new leak."""
        known = self._known.get(finding.fingerprint)
        rank = _GRAVEST_FIRST.index
        return known is not None and rank(finding.severity) >= rank(known)


def baseline_bytes(findings: Iterable[Finding]) -> bytes:
    """One sorted line per finding, with no line number, so that the file changes only with them."""
    findings = list(findings)
    names = {path: portable_name(path) for path in {finding.path for finding in findings}}
    rows = sorted((names[f.path], f.code, f.fingerprint, f.severity) for f in findings)
    lines = ",\n".join(
        "    "
        + json.dumps({"path": path, "code": code, "severity": level, "fingerprint": fingerprint})
        for path, code, fingerprint, level in rows
    )
    listed = f"[\n{lines}\n  ]" if rows else "[]"
    return f'{{\n  "version": {_VERSION},\n  "findings": {listed}\n}}\n'.encode()


def read_baseline(file: Path) -> Baseline:
    advice = "write it with --write-baseline"
    try:
        content = json.loads(file.read_bytes())
        if content["version"] != _VERSION:
            raise SettingsError(
                f"{file}: baseline version {content['version']} is not the {_VERSION} that this "
                f"leaklint reads; upgrade leaklint, or {advice}"
            )
        return Baseline(
            {
                entry["fingerprint"].lower(): Severity(entry["severity"].lower())
                for entry in content["findings"]
            }
        )
    except OSError as error:
        raise SettingsError(f"{file}: cannot read the baseline: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: the baseline is damaged ({error}); {advice}") from None
    except (KeyError, TypeError, AttributeError):
        raise SettingsError(f"{file}: this is not a leaklint baseline; {advice}") from None
