"""A run's options, and the settings that they give for each file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from leaklint.checking.sources import absolute
from leaklint.core.selection import choose_rules
from leaklint.core.settings import Settings, read_settings, settings_in


@dataclass(frozen=True)
class Options:
    """What the caller asks for. These win over the settings files."""

    config: Path | None = None
    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    force_exclude: bool = False
    fail_on: str | None = None
    min_impact: str | None = None
    # None: the one that the settings name. False: none.
    baseline: Path | Literal[False] | None = None
    # A Git revision: what its merge base with the work tree shows is left out.
    since: str | None = None
    fixes: bool = False
    cache_dir: Path | None = None
    # None: as many processes as pay.
    jobs: int | None = 1
    # In a run over a copy of the project, where the working folder and `src` folders then are.
    redirect: Callable[[Path], Path] = Path


class SettingsLookup:
    """Each folder's settings, with every settings file read once."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._by_folder: dict[Path, Settings] = {}
        self._config = absolute(options.config) if options.config else None
        cwd = options.redirect(Path.cwd())
        self._fallback = self._overridden(
            read_settings(self._config, cwd) if self._config else Settings()
        )

    def for_file(self, path: Path) -> Settings:
        return self.for_folder(path.parent)

    def for_folder(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            own = self._own_settings(folder)
            if own is not None:
                self._by_folder[folder] = self._overridden(own)
            elif folder == folder.parent:
                self._by_folder[folder] = self._fallback
            else:
                self._by_folder[folder] = self.for_folder(folder.parent)
        return self._by_folder[folder]

    def _own_settings(self, folder: Path) -> Settings | None:
        if self._config is None:
            return settings_in(folder)
        return read_settings(self._config, folder) if folder == self._config.parent else None

    def _overridden(self, settings: Settings) -> Settings:
        options = self._options
        rules = choose_rules(settings.rules, options.select, options.extend_select, options.ignore)
        baseline = settings.baseline if options.baseline is None else options.baseline or None
        return replace(
            settings,
            rules=rules,
            fail_on=options.fail_on or settings.fail_on,
            min_impact=options.min_impact or settings.min_impact,
            baseline=baseline,
            src=tuple(map(options.redirect, settings.src)),
        )
