"""Finds the table row for a dotted name, a method, or a name that was never imported."""

import pkgutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module

from leaklint.library import frameworks
from leaklint.library.api import Api, Does, Framework, Table

FRAMEWORKS = tuple(
    each
    for module in pkgutil.iter_modules(frameworks.__path__, f"{frameworks.__name__}.")
    for each in vars(import_module(module.name)).values()
    if isinstance(each, Framework)
)
_BY_PACKAGE = {package: each for each in FRAMEWORKS for package in each.packages.split()}
_ONLY_LIBRARIES = {package for package, each in _BY_PACKAGE.items() if not each.may_be_own}
_METHODS = {name: api for each in FRAMEWORKS for name, api in each.methods.items()}
_ALIASES = {name: path for each in FRAMEWORKS for name, path in each.aliases.items()}
_EVERY_KEYWORD = ", ".join(each.keywords for each in FRAMEWORKS)
_USED_UNIMPORTED = [each for each in FRAMEWORKS if each.used_unimported]
_DISTINCTIVE = frozenset({Does.ESTIMATOR, Does.SPLITTER, Does.BATCHES})

PLOTTING = frozenset(package for package, each in _BY_PACKAGE.items() if each.plots)


def packages() -> list[str]:
    return list(_BY_PACKAGE)


def every_row() -> Iterator[tuple[str, Api]]:
    """The functions and table methods of every framework. A name may come more than once."""
    for each in FRAMEWORKS:
        methods = (each.methods, each.own_methods, each.forecaster_methods)
        for table in (each.functions, *methods, *each.modules.values()):
            yield from table.items()


def is_library(package: str) -> bool:
    """Whether a top-level name is never looked for among the user's modules."""
    return package in _ONLY_LIBRARIES and package not in sys.stdlib_module_names


def is_known(path: str) -> bool:
    package = path.partition(".")[0]
    return package in _ONLY_LIBRARIES or package in sys.stdlib_module_names


@cache
def find(path: str) -> Api | None:
    package, *middle = path.split(".")
    inner = (_BY_PACKAGE[part] for part in middle[:-1] if part in _BY_PACKAGE)
    framework = next((each for each in inner if each.re_exported), _BY_PACKAGE.get(package))
    if framework is None or not middle:
        return None
    table = _rows_in(framework, path)
    api = table.get(middle[-1]) or table.get("*") or (Api(Does.PLOT) if framework.plots else None)
    return api and replace(api, framework=framework, keywords=framework.keywords)


def _rows_in(framework: Framework, path: str) -> Table:
    tables = (table for module, table in framework.modules.items() if module in path)
    return next(tables, framework.functions)


@cache
def method(name: str, library: str = "") -> Api | None:
    """A method of a table. `library` is the receiver's, where that is known."""
    own = _BY_PACKAGE[library].own_methods if library else {}
    api = own.get(name) or _METHODS.get(name)
    return api and _as_method(api)


@cache
def _as_method(api: Api) -> Api:
    """One row serves many names and libraries, and its signature is then read once."""
    return in_any_library(api)


@cache
def usual(does: Does, signature: str = "") -> Api:
    """The row for a call that no table lists."""
    return in_any_library(Api(does, signature=signature))


def in_any_library(api: Api) -> Api:
    """A receiver's library is often unknown, so a method takes the keywords of them all."""
    return replace(api, keywords=_EVERY_KEYWORD)


def unimported(name: str, star_imports: list[str]) -> str | None:
    """The dotted name that an undefined name most likely stands for."""
    for module in reversed(star_imports):
        if framework := _BY_PACKAGE.get(module.partition(".")[0]):
            if name in _rows_in(_BY_PACKAGE[framework.star_import or framework.name], f"{module}."):
                return f"{framework.star_import or module}.{name}"
    return _customary(name)


@cache
def _customary(name: str) -> str | None:
    if name in _BY_PACKAGE["builtins"].functions:
        return f"builtins.{name}"
    if name in _ALIASES or name in _BY_PACKAGE:
        return _ALIASES.get(name, name)
    for framework in _USED_UNIMPORTED:
        api = framework.functions.get(name)
        if api and (api.does in _DISTINCTIVE or "_" in name) and "needs_import" not in api.fixed:
            return f"{framework.name}.{name}"
    return None
