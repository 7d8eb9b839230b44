"""Command-line options. The default is the value that we know of, and any other is possible."""

from collections.abc import Iterator

from leaklint.domain.rows import Source
from leaklint.domain.values import NONE, Code, Const, Items, Option, Unknown, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.values.properties import is_moment, text_of
from leaklint.library.api import Does


def overridable(
    default: Value | None, name: str | None, choices: Value | None = None
) -> Value | None:
    """None for a default that says nothing of paths, columns, classes or switches."""
    listed = choices.items if isinstance(choices, Items) else ()
    values = list(dict.fromkeys(_plain(default, *listed)))
    return Option(values, name, is_listed=bool(listed)) if values and (default or listed) else None


def _plain(*values: Value | None) -> Iterator[str | bool]:
    for value in values:
        if isinstance(value, Const) and isinstance(value.value, bool):
            yield value.value
        elif (written := text_of(value)) and not is_moment(value):
            if not isinstance(value, Const) or isinstance(value.value, str):
                yield written


def declared(call: Call) -> tuple[str, Value]:
    """The variable that an option sets, and its value."""
    flags = [text_of(each) or "" for each in call.args]
    long = (each for each in flags if each.startswith("--"))
    bare = (each for each in flags if each.isidentifier())
    name = text_of(call.arg("variable")) or next(bare, None) or next(long, "".join(flags[:1]))
    name = name.partition("/")[0].lstrip("-").replace("-", "_")
    switch = {"store_true": Const(False), "store_false": Const(True)}.get(call.constant("action"))
    default = call.arg("default") or switch
    value = None if call.arg("count") else overridable(default, name, call.arg("choices"))
    return name, value or Unknown(call.site, name, Source.PARAMETER)


def _parsed(call: Call) -> Unknown:
    """A program has one command line, whichever of its parsers reads it."""
    made = Unknown(call.site, source=Source.PARAMETER)
    made.is_object = True
    found = call.state.singletons.setdefault((Does.PARSE_OPTIONS, call.state.resources), made)
    assert isinstance(found, Unknown)
    return found


@effect(Does.DECLARE_OPTION)
def declare_option(call: Call) -> Value:
    name, value = declared(call)
    _parsed(call).fields[name] = value
    return NONE


@effect(Does.SET_DEFAULTS)
def set_defaults(call: Call) -> Value:
    """Each subcommand sets its own function, so that one stays unknown."""
    for name, default in call.kwargs.items():
        _parsed(call).fields[name] = overridable(default, name) or Unknown(call.site, name)
    return NONE


@effect(Does.PARSE_OPTIONS)
def parse_options(call: Call) -> Value:
    options = Unknown(call.site)
    options.is_object = True
    options.fields.update(_parsed(call).fields)
    return Items([options, Unknown(call.site)]) if call.flag("with_rest") else options


@effect(Does.COMMAND_OPTION, Does.ASSET)
def decorator(call: Call) -> Value:
    """It is read when the function that it decorates runs."""
    function = call.arg(0)
    return function if isinstance(function, Code) else Unknown(call.site)


@effect(Does.OPTION)
def option(call: Call) -> Value:
    """As the default of a parameter: `path: str = typer.Option("rows.csv")`."""
    default = call.arg("default")
    is_flag = (text_of(default) or "").startswith("-")
    return (None if is_flag else overridable(default, None)) or Unknown(call.site)


@effect(Does.RUN_COMMAND)
def run_command(call: Call) -> Value:
    """The command line may give any argument, as an unknown `**` does."""
    if function := call.arg("function"):
        call.state.call(function, call.site, (), {"**": Unknown(call.site)})
    return NONE
