"""What the saved files around one open document say about it."""

import os
from contextlib import suppress
from functools import cached_property

from leaklint.checking.cache import MemoryCache
from leaklint.checking.options import Options
from leaklint.checking.project import Project
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.core.settings import SettingsError
from leaklint.source.documents import Document
from leaklint.source.modules import Producers

_memory = MemoryCache()


class Surroundings:
    """A document that was never saved has none, and neither has one among broken settings."""

    def __init__(self, document: Document) -> None:
        self._path = document.path.absolute()
        self._sources = Sources({self._path: document.data})
        self._producers: Producers | None = None if os.path.lexists(self._path) else {}

    def producers(self) -> Producers:
        if self._producers is None:
            self._producers = {}
            with suppress(SettingsError):
                stages = self._project.stages
                if stages.concerns([str(self._path)]):
                    self._producers = stages.producers(str(self._path))
                self._project.survey.save()
        return self._producers

    def is_imported(self, path: str) -> bool:
        try:
            return self._project.imports.is_imported(path)
        except SettingsError:
            return True

    @cached_property
    def _project(self) -> Project:
        return Project(FileScope([self._path], Options(), self._sources), self._sources, _memory)
