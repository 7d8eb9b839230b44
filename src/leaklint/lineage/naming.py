"""Chooses the variables that a message names: those in scope at its place, or none."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from leaklint.core.spans import Span
from leaklint.domain.bindings import Binding
from leaklint.domain.data import Data, Input
from leaklint.domain.facts import Evaluation, Facts
from leaklint.domain.linear import Linear
from leaklint.domain.names import is_labels, words
from leaklint.domain.rows import Rows, Segment
from leaklint.domain.sites import Site
from leaklint.domain.values import Derived, Table, Unknown

# Some rows, a moment, or the name under which an estimator was first stored.
Subject = Rows | Linear | str | None

# No source file holds a null character, so no quoted code can look like a placeholder.
_PLACEHOLDER = re.compile(r"\0(\d+)\0")
_REFERENCE = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
# How many bindings on each side of a finding may give it a name.
_NEARBY = 150


class _Variable(NamedTuple):
    spelling: str
    binding: Binding
    # Otherwise the scope binds it further down, as a split below a fit binds `X_train`.
    is_bound: bool


class _Bindings:
    """Those of one scope. A long notebook has thousands, of which those nearby will do."""

    def __init__(self, bindings: Iterable[Binding]) -> None:
        self._all = list(bindings)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        self._in_order = list(range(len(self._all)))
        # Positions are costly, and a short scope needs none.
        if len(self._all) > 2 * _NEARBY:
            self._in_order.sort(key=self._position)
        for at in self._in_order:
            self.by_name[self._all[at].name].append(at)

    def _position(self, at: int) -> tuple[str, int, int, int]:
        return self._all[at].site.span.order

    def near(self, site: Site, names: Iterable[str]) -> list[Binding]:
        """Those around the site, and the nearest of each name, in the order in which they ran."""
        if len(self._all) <= 2 * _NEARBY:
            return self._all
        found: set[int] = set()
        named = [(self.by_name[each], _NEARBY // 10) for each in names if each in self.by_name]
        for places, reach in ((self._in_order, _NEARBY), *named):
            middle = bisect_left(places, site.span.order, key=self._position)
            found.update(places[max(middle - reach, 0) : middle + reach])
        return [self._all[at] for at in sorted(found)]


class Naming:
    """A rule words its message before the place is known, so it is given placeholders."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._scopes_in = cache(partial(self._sort_into_scopes, facts))
        self._asked: dict[str, tuple[Subject, str]] = {}

    def placeholder(self, subject: Subject, otherwise: str) -> str:
        taint = f"\0{len(self._asked)}\0"
        self._asked[taint] = subject, otherwise
        return taint

    def speller(self, site: Site) -> Callable[[str], str]:
        """Fills in the texts of one report, where no variable stands for two things."""
        chosen: dict[Subject, str | None] = {}

        def spelt(taint: re.Match[str]) -> str:
            subject, otherwise = self._asked.get(taint[0], (None, taint[0]))
            if subject not in chosen:
                free = (each for each in self._ranked(subject, site) if each not in chosen.values())
                chosen[subject] = next(free, None)
            return f"`{chosen[subject]}`" if chosen[subject] else otherwise

        return lambda text: _PLACEHOLDER.sub(spelt, text)

    def _ranked(self, subject: Subject, site: Site) -> list[str]:
        if not subject:
            return []
        used = _references(site)
        if isinstance(subject, Linear | str):
            found = self._in_scope(site, lambda each: subject in (each.name, _number_in(each)))
            bound = [each.spelling for each in found if each.is_bound]
            # Another method may have set a field that the reported code reads.
            field = self._facts.time_names.get(subject) if isinstance(subject, Linear) else subject
            bound += sorted(each for each in used if each.endswith(f".{field}"))
            return sorted(bound, key=lambda spelling: spelling not in used)
        return self._tables(subject, site, used)

    def _tables(self, rows: Rows, site: Site, used: set[str]) -> list[str]:
        """Best is the table that the reported code uses, and then the one most like that."""
        steps = [step for step in self._facts.steps if step.site == site and not step.keys]
        operands = {step.data.whole.inputs for step in steps}
        wanted = {*rows, *_without_copies(rows)}
        given = self._in_scope(site, lambda each: each.name in used and bool(_table_in(each)))
        given_names = [each.binding.name for each in given if each.is_bound]
        like = {word for name in given_names for word in words(name)}
        on_labels = bool(steps and given_names) and all(map(is_labels, given_names))

        def holds_them(binding: Binding) -> bool:
            data = _table_in(binding, wanted)
            if data is None:
                return False
            if is_labels(binding.name) != on_labels:
                return False
            inputs = data.whole.inputs
            is_narrow = data.series or inputs in self._targets
            fits = not is_narrow or inputs in operands or inputs in self._features
            return fits and len(self._sides_taken[binding.site.place]) == 1

        def rank(variable: _Variable) -> tuple[object, ...]:
            spelling, binding, is_bound = variable
            data = _table_in(binding)
            assert data is not None
            is_used = is_bound and spelling in used
            shared = len(like.intersection(words(binding.name))) if is_bound else 0
            other_columns = is_bound and data.whole.inputs not in operands
            partial, place = len(data.rows) < len(rows), binding.site.span.order
            return not is_used, partial, not is_bound, other_columns, -shared, place

        return [each.spelling for each in sorted(self._in_scope(site, holds_them), key=rank)]

    def _in_scope(self, site: Site, is_wanted: Callable[[Binding], bool]) -> Iterator[_Variable]:
        """The wanted variables, from the innermost scope out."""
        hidden: set[str] = set()
        used = _references(site)
        for here, scope in self._scopes(site):
            bindings = scope.near(here, used)
            names = {each.name for each in bindings if is_wanted(each)} - hidden
            hidden.update(scope.by_name)
            by_spelling: dict[str, list[Binding]] = defaultdict(list)
            for each in (each for each in bindings if each.name in names):
                by_spelling[_spelling(each)].append(each)
            for spelling, history in by_spelling.items():
                past = [each for each in history if _precedes(each, here)]
                # The arms of a condition and the passes of a loop bind at one place.
                now = [each for each in past if each.site.place == past[-1].site.place]
                # What a caller binds after its call is nothing to the function that it calls.
                later = history if _encloses(here.span, site.span) else ()
                future = [each for each in later if not _precedes(each, here)]
                found = next(filter(is_wanted, now + future), None)
                is_result = any(_is_result(each, site) for each in history)
                if is_result and spelling not in used:
                    continue
                if found and spelling != "_" and _REFERENCE.fullmatch(spelling):
                    yield _Variable(spelling, found, _precedes(found, here))

    def _scopes(self, site: Site) -> Iterator[tuple[Site, _Bindings]]:
        """The bindings of each scope around the site, with the place that the scope had reached."""
        here: Site | None = site
        document = site.statement.document
        while here:
            scopes = self._scopes_in(id(here.caller))
            for function, bindings in scopes.get(site.statement, {}).items():
                if _encloses(site.statement.span(function), site.span):
                    yield here, bindings
            if here.statement.document is document:
                yield from ((here, each) for each in scopes.get(document, {}).values())
            here = here.caller

    @staticmethod
    def _sort_into_scopes(facts: Facts, call: int) -> dict[object, dict[Any, _Bindings]]:
        """By the statement and the node of a function, or else by the document and None."""
        scopes: dict[object, dict[Any, list[Binding]]] = defaultdict(lambda: defaultdict(list))
        for each in facts.bindings.get(call, ()):
            statement = each.site.statement
            scopes[statement if each.function else statement.document][each.function].append(each)
        return {
            owner: {function: _Bindings(each) for function, each in functions.items()}
            for owner, functions in scopes.items()
        }

    @cached_property
    def _sides_taken(self) -> dict[object, set[bool]]:
        """A helper's parameter or a loop's variable may stand for each side in turn."""
        sides: dict[object, set[bool]] = defaultdict(set)
        for binding in (each for scope in self._facts.bindings.values() for each in scope):
            if data := _table_in(binding):
                sides[binding.site.place].add(all(map(self._facts.is_held_out, data.rows)))
        return sides

    @cached_property
    def _targets(self) -> set[frozenset[Input]]:
        targets = [each.target for each in self._facts.trainings]
        targets += [each.target for each in self._facts.evaluations]
        return {target.whole.inputs for target in targets if target}

    @cached_property
    def _features(self) -> set[frozenset[Input]]:
        trained = {each.features.whole.inputs for each in self._facts.trainings}
        return trained | {each.features.whole.inputs for each in self._facts.evaluations}


def _table_in(binding: Binding, within: Set[Segment] | None = None) -> Data | None:
    """The rows that a variable held, unless as a batch, a mask, indices or predictions."""
    held = binding.held
    if isinstance(held, Unknown) and isinstance(held.became, Table):
        held = held.became.stored("data")
    if not isinstance(held, Data) or not held.rows or (within and not within >= set(held.rows)):
        return None
    predicted = len(held.parts) == 1 and any(isinstance(each, Evaluation) for each in held.taints)
    is_other = held.element or held.picks or held.grouping or held.positions or predicted
    return None if is_other else held


def _spelling(binding: Binding) -> str:
    """A plain variable needs no positions."""
    statement, node, _ = binding.site
    return binding.name if getattr(node, "value", None) == binding.name else statement.code(node)


def _number_in(binding: Binding) -> Linear | None:
    return binding.held.number if isinstance(binding.held, Derived | Unknown) else None


def _without_copies(rows: Rows) -> Rows:
    return tuple(Segment(origin, path) for origin, path, _ in rows)


def _references(site: Site) -> set[str]:
    """For `self.rows.mean()`: `self`, `self.rows`, `self.rows.mean` and the field `rows`."""
    dotted = [each.split(".") for each in _REFERENCE.findall(site.statement.code(site.node))]
    prefixes = {".".join(parts[: at + 1]) for parts in dotted for at in range(len(parts))}
    return prefixes.union(*(parts[1:2] for parts in dotted if parts[0] == "self"))


def _precedes(binding: Binding, site: Site) -> bool:
    return binding.is_given or binding.site.span.order[:3] < site.span.order[:3]


def _is_result(binding: Binding, site: Site) -> bool:
    """Whether the reported line itself assigns the variable."""
    return not binding.is_given and binding.site.span[:3] == site.span[:3]


def _encloses(outer: Span, inner: Span) -> bool:
    return outer[:2] == inner[:2] and outer.line <= inner.line <= outer.end_line
