"""Where the analysis of each file starts, if anywhere."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from leaklint.checking.graph import ImportGraph, reachable
from leaklint.checking.scope import FileScope
from leaklint.checking.survey import Survey
from leaklint.core.hints import Hints
from leaklint.core.settings import Settings
from leaklint.index.call_graph import CallGraph
from leaklint.index.screening import OF_A_DATA_PROGRAM
from leaklint.index.unit_tests import UnitTests
from leaklint.library.vocabulary import FactKind
from leaklint.rules.needs import may_report


class EntryPoints:
    def __init__(self, scope: FileScope, survey: Survey, graph: ImportGraph) -> None:
        self._scope = scope
        self._survey = survey
        self._imports = graph
        self.call_graphs: dict[Hashable, CallGraph] = {}
        self._in_a_data_program: dict[Hints, dict[str, bool]] = defaultdict(dict)
        self.may_save = cache(self._may_save)
        self.is_candidate = cache(self._is_candidate)

    def of(self, path: str, *, loads_a_stage: bool) -> frozenset[str] | None:
        """The definitions to run, as the call graph names them. None if the file is passed over."""
        settings, found = self._scope.settings_of(path), frozenset[str]()
        if self.is_candidate(path) or (loads_a_stage and self._predicts(path)):
            graph = self.call_graph(settings)
            found = graph.entry_points(path, loads_a_stage=loads_a_stage)
            found = found.difference(self._unit_tests(path).names)
        if found or (
            self._survey.is_always_checked(path) and not self._unit_tests(path).fill_the_file
        ):
            return found
        return None

    def _is_candidate(self, path: str) -> bool:
        """A coarse test, by whole files, that spares most other software the call graph."""
        hints = self._scope.settings_of(path).hints
        if self._survey.is_ordinary(path, hints):
            return self._uses_data(path, hints) and not self._unit_tests(path).fill_the_file
        return not self._unit_tests(path).fill_the_file and (
            may_report(self._survey.rare_kinds(path, hints)) or self._uses_data(path, hints)
        )

    def _predicts(self, path: str) -> bool:
        """A stage that scores a saved model on saved rows need import no data library."""
        kinds = self._survey.rare_kinds(path, self._scope.settings_of(path).hints)
        return bool(kinds & FactKind.PREDICTION) and not self._unit_tests(path).fill_the_file

    def _uses_data(self, start: str, hints: Hints) -> bool:
        """Whether the file, or one that it imports directly or not, shows a data program."""
        known = self._in_a_data_program[hints]
        if start in known:
            return known[start]
        importers: dict[str, list[str]] = defaultdict(list)

        def unexplored(path: str) -> Iterator[str]:
            if path not in known:
                known[path] = bool(self._survey.rare_kinds(path, hints) & OF_A_DATA_PROGRAM)
                for module in () if known[path] else self._imports.imports(path):
                    importers[module].append(path)
                    yield module

        found = [path for path in list(reachable([start], unexplored)) if known[path]]
        known.update(dict.fromkeys(reachable(found, importers.__getitem__), True))
        return known[start]

    def _unit_tests(self, path: str) -> UnitTests:
        is_wanted = self._scope.settings_of(path).check_tests
        return UnitTests() if is_wanted else self._survey.unit_tests(path)

    def _may_save(self, path: str) -> bool:
        settings = self._scope.settings_of(path)
        graph = self.call_graph(settings)
        return self.is_candidate(path) and graph.may_save(path)

    def call_graph(self, settings: Settings) -> CallGraph:
        roots, hints = key = settings.src, settings.hints
        if key not in self.call_graphs:
            self.call_graphs[key] = CallGraph(
                lambda path: self._survey.outline(path, hints),
                lambda module, importer: self._imports.find(roots, module, importer),
                may_report,
            )
        return self.call_graphs[key]
