"""Settings, and the files that hold them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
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
    readers: dict[str, Callable[[object], Any]] = {
        **dict.fromkeys(("select", "extend-select", "ignore"), _strings),
        "per-file-ignores": lambda value: _per_file_ignores(_table(value), base),
        "severity": lambda value: _levels(_table(value)),
        "exclude": lambda value: user_patterns(base, _strings(value)),
        "fail-on": lambda value: _level(value, FAIL_LEVELS),
        "min-impact": lambda value: _level(value, IMPACTS),
        "baseline": lambda value: file.parent / _file_name(value),
        "check-tests": _boolean,
        "src": lambda value: tuple(base / portable_path(each) for each in _strings(value)),
        **{name.replace("_", "-"): _strings for name in Hints._fields},
    }
    given = {}
    for key, value in table.items():
        if key not in readers:
            raise SettingsError(unknown("setting", key, readers))
        with _naming(key):
            given[key.replace("-", "_")] = readers[key](value)
    choices = given.pop("select", None), given.pop("extend_select", ()), given.pop("ignore", ())
    levels = given.pop("severity", {})
    return Settings(
        rules=choose_rules(DEFAULT_RULES, *choices) - {c for c in levels if levels[c] == "off"},
        severity=tuple((code, Severity(to)) for code, to in sorted(levels.items()) if to != "off"),
        hints=Hints(*(frozenset(given.pop(name, ())) for name in Hints._fields)),
        **given,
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
