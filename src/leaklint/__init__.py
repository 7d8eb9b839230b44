"""A static linter that finds data leakage in ML scripts and notebooks."""

from leaklint.core.version import VERSION as __version__

# Not typing's own, because the command imports this module before anything else.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from leaklint.api import (
        CheckError,
        Edit,
        Finding,
        Fix,
        Impact,
        SettingsError,
        Severity,
        Span,
        TraceStep,
        check,
        check_source,
    )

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
    "__version__",
    "check",
    "check_source",
]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """What `%load_ext leaklint` calls."""
    from leaklint.ipython.extension import load

    load(shell)


def unload_ipython_extension(shell: "InteractiveShell") -> None:
    from leaklint.ipython.extension import unload

    unload(shell)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("leaklint.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
