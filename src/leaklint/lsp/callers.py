"""The search for closed files that can show a leak in an open one. It runs in a worker."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.cache import Cache
from leaklint.checking.options import Options
from leaklint.checking.project import Project
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.core.settings import SettingsError


class Callers(NamedTuple):
    paths: list[Path]
    cpu_seconds: float


_cache = Cache(is_on=True)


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
    project = Project(FileScope(modules, options, sources), sources, _cache)
    entries = [entry.path for entry in project.entries()]
    project.survey.save()
    return entries
