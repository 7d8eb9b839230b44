"""What the name of a column, or of the setting that holds one, suggests."""

from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase

from leaklint.domain.data import BuiltName, Data
from leaklint.domain.names import is_label, words
from leaklint.domain.values import External, Unknown, Value

_EARLIER = frozenset({"lag", "lagged", "roll", "rolling", "moving", "ma"})
_PRICE_BAR = frozenset({("open",), ("high",), ("low",), ("close",), ("volume",)})
_ANSWERS = frozenset({"yes", "no", "y", "n", "true", "false", "0", "1", "0.0", "1.0"})
_LATER = frozenset({"future", "fwd", "forward", "next", "lead", "ahead"})


def setting_name(value: Value | None) -> str | None:
    """The name of a value out of sight, which may be imported from a module out of sight."""
    if isinstance(value, External):
        return value.path.rpartition(".")[2]
    return value.name if isinstance(value, Unknown) and not value.became else None


def is_the_target(key: Value) -> bool:
    """Whether it is a setting out of sight, such as `label_col`, that names the target's column."""
    parts = words(setting_name(key))
    own = [word for word in parts if word not in ("col", "column", "name", "variable")]
    return own in (["target"], ["label"])


def names_the_time(key: Value | None) -> bool:
    """Whether it is a setting out of sight, such as `date_col`, that names the column of times."""
    parts = words(setting_name(key))
    own = [word for word in parts if word not in ("col", "column", "name")]
    return own != list(parts) and own in (["date"], ["datetime"], ["time"], ["timestamp"])


def are_price_bars(columns: Iterable[Hashable]) -> bool:
    """`Open`, `High` and `Low`, or `Date` and `Close`: each row is one period of a market."""
    found = set(map(words, columns))
    is_dated = {("date",), ("close",)} <= found or ("adj", "close") in found
    return is_dated or (
        len(found & _PRICE_BAR) > 2 and not found.isdisjoint({("open",), ("close",)})
    )


def encoded_in(dummy: Hashable) -> str | None:
    """`churn`, for `churn_Yes`. Any other ending may be that of a column of its own."""
    source, _, answer = str(dummy).rpartition("_")
    return source if answer.lower() in _ANSWERS else None


def may_name(text: str, column: Hashable) -> bool:
    """Whether a text, with `*` for its unknown parts, may be a column's name."""
    if isinstance(column, BuiltName):
        return not is_history(column) or set(words(text)) <= set(words(column.text))
    return not isinstance(column, str) or "*" not in text or fnmatchcase(column, text)


def spelt(column: Hashable) -> str | None:
    """A column's name, with a number for each part that is not known."""
    if isinstance(column, BuiltName):
        return column.text.replace("*", "1")
    return column if isinstance(column, str) else None


def history_in(data: Data) -> frozenset[Hashable]:
    """The columns that look ahead, and that are named as features."""
    return frozenset(filter(is_history, data.looking_ahead))


def is_history(column: Hashable) -> bool:
    """Whether a column is named for earlier rows, and so is no label."""
    name = column.text if isinstance(column, BuiltName) else column
    parts = words(name)
    return not _EARLIER.isdisjoint(parts) and _LATER.isdisjoint(parts) and not is_label(name)
