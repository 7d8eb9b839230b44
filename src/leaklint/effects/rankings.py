"""Extremes, averages and orders of scores, which may pick a winner."""

from collections.abc import Sequence

from leaklint.domain.alternatives import members
from leaklint.domain.data import NO_TAINTS, Data, Taints
from leaklint.domain.facts import Loop
from leaklint.domain.heap import clock
from leaklint.domain.relations import overlap
from leaklint.domain.rows import are_synthetic
from leaklint.domain.scores import (
    Better,
    Chosen,
    Extreme,
    Ranked,
    Rate,
    Score,
    Turned,
    presumed_in,
    scores_in,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Code,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Table,
    Unknown,
    Value,
    Zipped,
    derived,
)
from leaklint.effects.calls.call import Call
from leaklint.effects.scoring import (
    averaged,
    choose,
    has_predictions,
    judged_in,
    score,
    under_other_keys,
    with_taints,
    without_predictions,
)
from leaklint.effects.state import State
from leaklint.effects.values.properties import names_of, taints_of
from leaklint.library.api import Does, Takes
from leaklint.source.uses import indexes_its_argument

_MAX_KEYED = 8


def candidates_in(value: Value | None) -> Taints:
    """The taints of the values that a sort or an extreme is given."""
    if isinstance(value, Zipped):
        return taints_of(*value.parts)
    taints = taints_of(value)
    for record in value.items if isinstance(value, Items) else ():
        if isinstance(record, Instance):
            held = (each for key in record.fields for each in members(record.stored(key)))
            taints |= {*scores_in(taints_of(*(each for each in held if type(each) is Derived)))}
    if isinstance(value, Items | Entries) and _may_hold_numbers(value, taints):
        # A container that outlives a loop's passes holds a result of each.
        found = [each for each in presumed_in(taints) if each.loop and value.born < each.loop.born]
        return without_predictions(taints).union(found) if found else taints
    # The rates of one normalised matrix are no rivals.
    is_matrix = isinstance(value, Derived) and any(
        each.better is not Better.CURVE for each in scores_in(taints)
    )
    return taints - {Rate()} if is_matrix else taints


def _may_hold_numbers(results: Items | Entries, taints: Taints) -> bool:
    """What unseen code made of predictions may be a number."""
    held = results.items if isinstance(results, Items) else results.fields.values()
    return not has_predictions(taints) or all(isinstance(each, Unknown) for each in held)


def _ranked_by(call: Call, taints: Taints) -> tuple[list[Score], Taints]:
    """The scores that a sort or an extreme looks at, given its column or its key function.

    The taints that come with them gain what the key computes, and lose the predictions that are
    only stored beside those scores.
    """
    scores = scores_in(taints - under_other_keys(taints, call.arg("by")))
    key = call.arg("key")
    if key is None and isinstance(call.arg(0), Entries):
        return [], taints  # a dict is put in the order of its keys
    # An extreme's key may itself train a model. Sorts that come before any model are many.
    if key is None or (call.api.does is Does.SORTED and not (scores or call.state.facts.trainings)):
        return scores, taints
    items, keyed = _keyed(call, key, taints)
    if has_predictions(keyed):
        return scores, taints
    if looked_at := scores_in(keyed):
        sites = {each.site for each in looked_at}
        scores = [each for each in scores if each.site in sites] or looked_at
    elif isinstance(key, Code) and scores_in(taints_of(*items)):
        scores = []  # another field of the record decides, such as a search's own score
    elif isinstance(key, External) and isinstance(call.arg(0), Entries):
        scores = []  # `key=len` is given the names
    return scores, without_predictions(taints) | keyed if scores else taints


def _keyed(call: Call, key: Value, taints: Taints) -> tuple[Sequence[Value], Taints]:
    """The items that a key function is given, and the taints of what it makes of them."""
    state, given = call.state, call.arg(0)
    items: Sequence[Value] = [derived(without_predictions(taints))]
    if call.flag("variadic") and len(call.args) > 1:
        items = call.args
    elif isinstance(given, Items) and given.items:
        items = given.items[-_MAX_KEYED:]
    elif isinstance(given, Table) and not (scores_in(taints) or are_synthetic(given.data.rows)):
        items = []
    if not isinstance(key, Code):
        return items, NO_TAINTS
    state.loops.append(Loop(call.site, next(clock), unrolled=len(items) > 1))
    results = [each for item in items for each in members(state.call(key, call.site, [item]))]
    state.loops.pop()
    return items, taints_of(*results)


def summarised(call: Call, taints: Taints) -> Value | None:
    """A total of residuals is a score, and an extreme of scores is a choice."""
    if not (taints or call.arg("key")):
        return None
    state, takes = call.state, call.constant("takes")
    is_extreme = takes in (Takes.HIGHEST, Takes.LOWEST)
    if (judged := judged_in(taints)) and not (is_extreme or _is_within_rows(call)):
        return score(state, call.site, judged)
    scores, taints = _ranked_by(call, taints)
    if not scores_in(taints) or has_predictions(taints):
        return None
    if _is_within_rows(call) and _are_of_one_batch(state, scores):
        return derived(taints)  # each sample's own loss
    if takes in (Takes.AVERAGE, Takes.SUM):
        return averaged(state, scores_in(taints))
    if not is_extreme or call.constant("axis") in (1, -1):
        return derived(taints)
    highest = takes is Takes.HIGHEST
    says_whose = call.api.does is Does.ARG_EXTREME or bool(call.arg("key"))
    if not (highest or says_whose) and _are_of_one_batch(state, scores):
        return derived(taints)
    if len(call.args) == 1 and _are_of_one_pass(call, scores):
        return derived(taints)
    extreme = Extreme(highest, tuple(scores), says_whose)
    state.facts.extremes.append(extreme)
    best = _best_at(scores, taints, highest=highest)
    if says_whose and not _gives_top_of_curve(call, best, taints):
        choose(state, call.site, Chosen.EXTREME, taints, best)
        return derived(taints)
    # The widest gap between two curves is a metric. The highest ratio, such as F1, is one cut's.
    best = [s for s in best if s.better is not Better.CURVE or (highest and Rate() in taints)]
    choose(state, call.site, Chosen.EXTREME, taints, best, extreme)
    return derived(taints | {extreme})


def _is_within_rows(call: Call) -> bool:
    axes = names_of(call.arg("axis")) or [call.constant("axis")]
    return all(isinstance(each, int) and (each > 0 or each == -1) for each in axes)


def _gives_top_of_curve(call: Call, scores: Sequence[Score], taints: Taints) -> bool:
    """`f1[f1.argmax()]` is `f1.max()`."""
    is_ratio = Rate() in taints and all(each.better is Better.CURVE for each in scores)
    return is_ratio and indexes_its_argument(call.site.statement, call.site.node)


def _are_of_one_pass(call: Call, scores: Sequence[Score]) -> bool:
    """The call that runs a model sums up its scores for groups or classes, as the worst of them."""
    given = call.arg(0)
    return len({each.evaluation.trainings for each in scores}) == 1 and all(
        each.better is not Better.CURVE
        and each.loop
        and each.loop in call.state.loops
        and (within := each.evaluation.site.caller)
        and call.site.is_within(within)
        and not each.loop.site.is_within(within)
        and isinstance(given, Items)
        and given.born > each.loop.born
        for each in scores
    )


def _are_of_one_batch(state: State, scores: Sequence[Score]) -> bool:
    """The least error among one model's draws for a batch is a metric, as in best-of-k."""
    evaluations = {each.evaluation for each in scores}
    return len({each.built for each in evaluations}) == 1 and any(
        loop.over
        and not (loop.over_folds or are_synthetic(loop.over.rows))
        and all(
            each.order > loop.born
            and overlap(each.features.rows, loop.over.rows)
            and all(training.order < loop.born for training in each.trainings)
            for each in evaluations
        )
        for loop in state.loops
    )


def _best_at(scores: Sequence[Score], taints: Taints, *, highest: bool) -> list[Score]:
    worst = Better.LOWER if highest else Better.HIGHER
    return [each for each in scores if each.better is not worst or Turned(each) in taints]


def ranking(call: Call, taints: Taints) -> Taints:
    """What sorting adds to values with these taints."""
    ascending, falling = (names_of(call.arg(each)) or () for each in ("ascending", "descending"))
    descending = call.flag("descending") or False in ascending[:1] or True in falling[:1]
    scores, keyed = _ranked_by(call, taints)
    is_turned = any(Turned(each) in keyed - taints for each in scores)
    return frozenset([Ranked(descending != is_turned, tuple(scores))] if scores else ())


def ranked_anew(call: Call, data: Data) -> Data:
    """Sorting by scores undoes the order that other scores gave."""
    if not (ranks := ranking(call, data.taints)):
        return data
    return data.cleared(each for each in data.taints if isinstance(each, Ranked)).tainted(ranks)


def filtered(data: Data, mask: Data) -> Data:
    """Rows that are looked up by a value need not hold the winner."""
    ranks = ranks_in(mask.taints)
    picked = mask.picks[0] if ranks and mask.picks else ()
    if not any(part.is_category for each in picked for part in each.path):
        return data
    return data.cleared(ranks)


def ranks_in(taints: Taints) -> frozenset[Ranked]:
    return frozenset(taint for taint in taints if isinstance(taint, Ranked))


def turned_over(taints: Taints) -> Taints:
    """The taints of ranked values that were put in the opposite order."""
    ranks = ranks_in(taints)
    return taints.difference(ranks).union(Ranked(not e.descending, e.scores) for e in ranks)


def in_reverse(original: Value, turned: Value) -> Value:
    if isinstance(original, Items) and isinstance(turned, Items) and original.ranking:
        turned.ranking = turned_over(original.ranking)
    return with_taints(turned, turned_over(taints_of(turned)))


def note_end_taken(state: State, site: Site, ranked: Value, *, first: bool) -> None:
    if isinstance(ranked, Table) and ranked.data.element:
        return  # a part of one row, which may stand anywhere in the order
    taints = taints_of(ranked) | (ranked.ranking if isinstance(ranked, Items) else NO_TAINTS)
    for descending in (False, True):
        ranks = [m for m in taints if isinstance(m, Ranked) and m.descending == descending]
        scores = scores_in(frozenset(each for rank in ranks for each in rank.scores))
        best = _best_at(scores, taints, highest=descending == first)
        choose(state, site, Chosen.EXTREME, taints, best)
