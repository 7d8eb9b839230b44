"""The search for closed files that can show a leak in an open one. It runs in a worker."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.checking.cache import Cache
from leaklint.checking.graph import ImportGraph
from leaklint.checking.options import Options
from leaklint.checking.scope import Scope
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.core.settings import SettingsError


class Callers(NamedTuple):
    paths: list[Path]
    cpu_seconds: float


class _MemoryCache(Cache):
    """The editor writes nothing into the user's project."""

    def __init__(self) -> None:
        super().__init__(None)
        self.is_on = True
        self._records: dict[str, object] = {}

    def load(self, key: str) -> Any:
        return self._records.get(key)

    def store(self, key: str, record: object) -> None:
        self._records[key] = record


_cache = _MemoryCache()


def find_callers(modules: Mapping[Path, str]) -> Callers:
    """`modules` holds the text of each open module."""
    start = _cpu_seconds()
    sources = Sources({path: text.encode(errors="surrogatepass") for path, text in modules.items()})
    try:
        paths = _entries(list(modules), sources, Options(force_exclude=True))
    except SettingsError:
        # An empty settings file gives the defaults, which each check falls back on too.
        defaults = Options(force_exclude=True, config=Path(os.devnull))
        paths = _entries(list(modules), sources, defaults)
    return Callers([path for path in paths if path not in modules], _cpu_seconds() - start)


def _cpu_seconds() -> float:
    """The time of this process, and of Git, which lists the files."""
    return sum(os.times()[:4])


def _entries(modules: list[Path], sources: Sources, options: Options) -> list[Path]:
    """The files that the command would analyse if it were given `modules`."""
    scope = Scope(modules, options, sources)
    survey = Survey(sources, _cache)
    graph = ImportGraph(survey)
    entries = []
    for path in scope.importers(graph):
        settings = scope.settings.for_file(path)
        if graph.worth_analysing([str(path)], settings.src, settings.hints):
            entries.append(path)
    survey.save()
    return entries
