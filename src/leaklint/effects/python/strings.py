"""The methods of strings, which build paths and the names of classes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import Formatter

from leaklint.domain.values import Const, Derived, Entries, Items, Option, Value
from leaklint.effects.calls.call import Call
from leaklint.effects.python.iteration import listed
from leaklint.effects.tables import operators
from leaklint.effects.values.properties import key_of, text_of

_PURE = frozenset(
    """capitalize endswith lower lstrip partition removeprefix removesuffix replace rpartition
    rsplit rstrip split startswith strip title upper""".split()
)
_LONGEST_RESULT = 1_000_000


def method(call: Call, owner: Const | Derived) -> Value | None:
    """None where the result is not known."""
    written = text_of(owner) or ""
    if call.name == "format":
        return _formatted(written, owner, call.args, call.kwargs)
    if call.name == "bindparams":  # of SQLAlchemy's `text`
        own = (owner,) if isinstance(owner, Const) else owner.pieces
        return Derived(text=written, pieces=(*own, Entries(dict(call.kwargs))))
    if call.name == "join" and call.args and (items := listed(call.args[0])):
        return operators.joined([each for item in items for each in (owner, item)][1:])
    given = [key_of(each) for each in call.args if _is_constant(each)]
    if call.name not in _PURE or len(given) < len(call.values):
        return None
    if call.name == "replace" and len(written) * len(str(given)) > _LONGEST_RESULT:
        return None
    texts = map(str, owner.values) if isinstance(owner, Option) else (written,)
    try:
        results = [getattr(each, call.name)(*given) for each in texts]
    except (TypeError, ValueError, OverflowError):
        return None
    if isinstance(owner, Option):
        return _of_an_option(owner, results, (call.name, *given))
    (result,) = results
    if not isinstance(owner, Const):
        return operators.text([result], [owner, *call.args]) if isinstance(result, str) else None
    return Const(result) if isinstance(result, str | bool) else Items(map(Const, result))


def _is_constant(value: Value) -> bool:
    if isinstance(value, Items):
        return not value.is_open and all(isinstance(each, Const) for each in value.items)
    return isinstance(value, Const)


def like(source: Value, written: str) -> Value:
    """Text that was computed from `source`, and is as certain as that is."""
    return operators.text([written], [source])


def _of_an_option(option: Option, results: list[object], how: tuple[object, ...]) -> Value | None:
    """The option may have been set to anything, so a test of it has no known outcome."""
    if isinstance(results[0], str):
        return option.changed(results, how)
    if isinstance(results[0], bool) or how[0] == "split":
        return None
    columns = zip(*(each for each in results if isinstance(each, list | tuple)), strict=False)
    return Items(option.changed(each, (*how, at)) for at, each in enumerate(columns))


def _formatted(
    template: str, owner: Value, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    parts: list[Value] = []
    known = {**{str(at): each for at, each in enumerate(args)}, **kwargs}
    unnumbered = map(str, range(len(template)))
    with suppress(ValueError):
        for literal, name, layout, _ in Formatter().parse(template):
            parts.append(Const(literal) if isinstance(owner, Const) else like(owner, literal))
            if name is not None:
                value = known.get(name or next(unnumbered)) or Derived()
                parts.append(operators.text(["*"], [value]) if layout else value)
        return operators.joined(parts)
    return operators.text(["*"], [owner, *known.values()])
