"""Settings, and the files that hold them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leaklint.core.findings import Finding, Impact, Severity
from leaklint.core.hints import Hints
from leaklint.core.patterns import Patterns, portable_path, user_patterns
from leaklint.core.selection import (
    DEFAULT_RULES,
    SettingsError,
    choose_rules,
    codes_for,
    split_commas,
    unknown,
)

__all__ = [
    "FAIL_LEVELS",
    "IMPACTS",
    "SETTINGS_FILES",
    "Settings",
    "SettingsError",
    "read_settings",
    "settings_for",
    "settings_in",
]

SETTINGS_FILES = ("leaklint.toml", "pyproject.toml")
FAIL_LEVELS = (*map(str, Severity), "never")
IMPACTS = tuple(map(str, Impact))

_HINT_KEYS = tuple(field.replace("_", "-") for field in Hints._fields)
_KEYS = (
    *("select", "extend-select", "ignore", "per-file-ignores", "severity"),
    *("exclude", "fail-on", "min-impact", "baseline", "check-tests", "src", *_HINT_KEYS),
)


@dataclass(frozen=True)
class Settings:
    rules: frozenset[str] = DEFAULT_RULES
    per_file_ignores: tuple[tuple[Patterns, frozenset[str]], ...] = ()
    severity: tuple[tuple[str, Severity], ...] = ()
    exclude: Patterns | None = None
    fail_on: str = "warning"
    min_impact: str = "low"
    baseline: Path | None = None
    check_tests: bool = False
    src: tuple[Path, ...] = ()
    hints: Hints = Hints()  # noqa: RUF009 (immutable)

    def rules_for(self, path: Path | str) -> frozenset[str]:
        ignored = (codes for patterns, codes in self.per_file_ignores if patterns.verdict(path))
        return self.rules.difference(*ignored)

    def fails_on(self, finding: Finding) -> bool:
        return (
            self.fail_on != "never"
            and FAIL_LEVELS.index(finding.severity) <= FAIL_LEVELS.index(self.fail_on)
            and IMPACTS.index(finding.impact) <= IMPACTS.index(self.min_impact)
        )


def settings_for(path: Path) -> Settings:
    """The settings of the nearest settings file at or above `path`, read afresh."""
    path = path.absolute()
    return next(filter(None, map(settings_in, (path, *path.parents))), Settings())


def settings_in(folder: Path) -> Settings | None:
    """The settings that this very folder holds, if any."""
    for name in SETTINGS_FILES:
        file = folder / name
        try:
            present = file.is_file()
        except OSError:
            return None
        with _naming(file):
            table = _table_in(file) if present else None
            if table is not None:
                return _settings(table, folder, file)
    return None


def read_settings(file: Path, base: Path) -> Settings:
    """The settings in `file`, with patterns and `src` starting from `base`."""
    with _naming(file):
        return _settings(_table_in(file) or {}, base, file)


@contextmanager
def _naming(place: object) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise SettingsError(f"{place}: {error}") from None


def _table_in(file: Path) -> Mapping[str, Any] | None:
    shared = file.name == "pyproject.toml"
    try:
        data = file.read_bytes()
        # Another tool's broken pyproject.toml, such as a template, is not ours to complain of.
        if shared and b"leaklint" not in data.replace(b"\0", b""):
            return None
        import tomllib

        content = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SettingsError("is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"is not valid TOML: {error}") from None
    tools = content.get("tool")
    if isinstance(tools, dict) and "leaklint" in tools:
        with _naming("tool.leaklint"):
            return _table(tools["leaklint"])
    return None if shared else content


def _settings(table: Mapping[str, Any], base: Path, file: Path) -> Settings:
    for key in table:
        if key not in _KEYS:
            raise SettingsError(unknown("setting", key, _KEYS))

    def strings(key: str) -> list[str]:
        with _naming(key):
            return _strings(table.get(key, []))

    select = strings("select") if "select" in table else None
    rules = choose_rules(DEFAULT_RULES, select, strings("extend-select"), strings("ignore"))
    with _naming("severity"):
        levels = _levels(_table(table.get("severity", {})))
    with _naming("per-file-ignores"):
        per_file_ignores = _per_file_ignores(_table(table.get("per-file-ignores", {})), base)
    with _naming("fail-on"):
        fail_on = _level(table.get("fail-on", Settings.fail_on), FAIL_LEVELS)
    with _naming("min-impact"):
        min_impact = _level(table.get("min-impact", Settings.min_impact), IMPACTS)
    with _naming("baseline"):
        baseline = file.parent / _file_name(table["baseline"]) if "baseline" in table else None
    with _naming("check-tests"):
        check_tests = _boolean(table.get("check-tests", Settings.check_tests))
    return Settings(
        rules=rules - {code for code, level in levels.items() if level == "off"},
        per_file_ignores=per_file_ignores,
        severity=tuple((code, Severity(to)) for code, to in sorted(levels.items()) if to != "off"),
        exclude=user_patterns(base, strings("exclude")),
        fail_on=fail_on,
        min_impact=min_impact,
        baseline=baseline,
        check_tests=check_tests,
        src=tuple(base / portable_path(folder) for folder in strings("src")),
        hints=Hints(*(frozenset(strings(key)) for key in _HINT_KEYS)),
    )


def _per_file_ignores(
    table: Mapping[str, Any], base: Path
) -> tuple[tuple[Patterns, frozenset[str]], ...]:
    """Each rule's patterns are matched together and in order, so that `!` can take a path back."""
    written = {pattern: _codes(selectors) for pattern, selectors in table.items()}
    alike: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for code in sorted(frozenset().union(*written.values())):
        alike[tuple(pattern for pattern, codes in written.items() if code in codes)].add(code)
    return tuple((user_patterns(base, list(each)), frozenset(alike[each])) for each in alike)


def _levels(table: Mapping[str, Any]) -> dict[str, str]:
    widest_first = sorted(table, key=lambda selector: -len(codes_for(selector)))
    return {
        code: _level(table[selector], (*map(str, Severity), "off"))
        for selector in widest_first
        for code in codes_for(selector)
    }


def _level(value: object, levels: tuple[str, ...]) -> str:
    level = str(value).lower()
    if level not in levels:
        raise SettingsError(f"{unknown('level', str(value), levels)} (one of {', '.join(levels)})")
    return level


def _codes(selectors: object) -> frozenset[str]:
    return frozenset().union(*map(codes_for, split_commas(_strings(selectors))))


def _strings(value: object) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise SettingsError(f"expected a list of strings, found {value!r}")
    return values


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise SettingsError(f"expected true or false, found {value!r}")
    return value


def _file_name(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise SettingsError(f"expected the path of a file, found {value!r}")
    return portable_path(value)


def _table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise SettingsError(f"expected a table, found {value!r}")
    return value
