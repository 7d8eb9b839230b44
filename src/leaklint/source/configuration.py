"""Parses YAML, TOML and JSON into plain values. Nothing in a file can run code or name a class."""

from functools import cache, lru_cache
from typing import Any

MAX_DEPTH = 20
# Counted with every alias written out.
MAX_VALUES = 10_000
# TOML's parser takes quadratic time over the parts of a dotted key.
_MAX_DOTS_IN_A_LINE = 500
# A value that cannot be told from the file, such as one under a custom YAML tag.
OPAQUE: Any = object()


@lru_cache(maxsize=256)
def parsed(text: str, suffix: str) -> Any:
    """`OPAQUE` for a broken file, or one past a limit. Callers must not change the result."""
    parser = {".json": _json, ".toml": _toml}.get(suffix.lower(), _yaml)
    try:
        value = parser(text)
    except (ValueError, RecursionError):
        return OPAQUE
    return value if _is_within_limits(value) else OPAQUE


def entry_at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _is_within_limits(value: Any) -> bool:
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for each in level
            if isinstance(each, dict | list)
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
        count += len(level)
        if not level or count > MAX_VALUES:
            break
    return not level


def _json(text: str) -> Any:
    import json

    return json.loads(text) if text.count("[") + text.count("{") <= MAX_VALUES else OPAQUE


def _toml(text: str) -> Any:
    import tomllib

    is_safe = all(line.count(".") <= _MAX_DOTS_IN_A_LINE for line in text.split("\n"))
    return tomllib.loads(text) if is_safe else OPAQUE


def _yaml(text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, _safe_loader()) if _is_small_yaml(text) else OPAQUE
    # The constructors of the standard tags fail in their own ways, as on `!!bool maybe`.
    except (yaml.YAMLError, LookupError, AttributeError, TypeError, ArithmeticError):
        return OPAQUE


@cache
def _safe_loader() -> Any:
    import yaml

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_constructor(None, lambda loader, node: OPAQUE)
    return loader


def _is_small_yaml(text: str) -> bool:
    """Measured on the events, since loading recurses, and copies whatever `<<` merges."""
    import yaml

    count = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _safe_loader()):
        if isinstance(event, yaml.AliasEvent):
            # An alias that has no size yet lies inside its own anchor, and never ends.
            count += sizes.get(event.anchor, MAX_VALUES * 2)
        elif isinstance(event, yaml.ScalarEvent):
            count, sizes[event.anchor] = count + 1, 1
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, count))
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = count - start
        # Keys are events too.
        if count > MAX_VALUES * 2 or len(unclosed) > MAX_DEPTH:
            return False
    return True
