"""What the saved files around one open document say about it."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.cache import Cache
from leaklint.checking.entry_points import EntryPoints
from leaklint.checking.graph import ImportGraph
from leaklint.checking.options import Options
from leaklint.checking.project import Project
from leaklint.checking.projects import project_root
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.core.settings import SettingsError
from leaklint.source.documents import Document
from leaklint.source.modules import Producers

_ANSWERS_KEPT = 4
_memory = Cache(is_on=True)


class _Answer(NamedTuple):
    """A file's producers, and what they rest on."""

    producers: Producers
    imports: ImportGraph
    consulted: list[str]
    inputs: object
    # Whether each program that runs the file's code may save. Any edit can change that.
    savers: dict[str, bool]


_answers: dict[Path, _Answer] = {}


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
                self._producers = self._remembered_producers()
                self._project.survey.save()
        return self._producers

    def _remembered_producers(self) -> Producers:
        """Linking the stages looks up every import of the project, and few edits change a link."""
        project, path = self._project, str(self._path)
        known = _answers.pop(self._path, None)
        if known is None or not self._holds(known):
            if not project.stages.concerns([path]):
                return {}
            producers = project.stages.producers(path)
            users = {path, *project.imports.importers([path])} & project.stages.candidates
            savers = {each: project.entry_points.may_save(each) for each in users}
            consulted = list(project.survey.records)
            known = _Answer(producers, project.imports, consulted, self._inputs(consulted), savers)
        _answers[self._path] = known
        if len(_answers) > _ANSWERS_KEPT:
            del _answers[next(iter(_answers))]
        return known.producers

    def _holds(self, known: _Answer) -> bool:
        may_save = EntryPoints(self._scope, self._project.survey, known.imports).may_save
        return known.inputs == self._inputs(known.consulted) and all(
            may_save(path) == saves for path, saves in known.savers.items()
        )

    def _inputs(self, consulted: list[str]) -> object:
        survey, scope, path = self._project.survey, self._scope, str(self._path)
        return (
            [
                (each, scope.is_wanted(each), scope.settings_of(each))
                for each in scope.project_files
            ],
            [survey.digest(each) for each in consulted if each != path],
            (survey.imports(path), survey.path_edits(path), survey.data_files(path)),
            (survey.unit_tests(path).fill_the_file, project_root(self._path.parent)),
        )

    def is_imported(self, path: str) -> bool:
        try:
            return self._project.imports.is_imported(path)
        except SettingsError:
            return True

    @cached_property
    def _scope(self) -> FileScope:
        return FileScope([self._path], Options(), self._sources)

    @cached_property
    def _project(self) -> Project:
        return Project(self._scope, self._sources, _memory)
