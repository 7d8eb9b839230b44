"""TensorFlow 1 graphs, which run whenever they are fed, and networks over a graph's nodes."""

from dataclasses import replace

from leaklint.domain import names
from leaklint.domain.data import Column, Taint
from leaklint.domain.facts import Evaluation, in_order
from leaklint.domain.heap import clock
from leaklint.domain.scores import Residual
from leaklint.domain.values import ANY_KEY, Entries, External, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call
from leaklint.effects.models import fitting
from leaklint.effects.scoring import named_as_score
from leaklint.effects.state import State
from leaklint.effects.values.objects import Estimator, note_resets
from leaklint.library import lookup
from leaklint.library.api import Api, Does, Kind


def run_graph(call: Call, receiver: Value) -> Value | None:
    """`session.run(fetches, feed_dict)` or `tensor.eval(feed_dict)`; None for any other call."""
    feed = call.arg("feed")
    if not isinstance(feed, Entries):
        # A run that is fed nothing may be the initialiser's.
        note_resets(call.state.singletons.values(), call.state.loops)
        return None
    data = known_data(call.state, feed.fields.get(ANY_KEY), call.site)
    if data is None:
        return None
    graph = Estimator(Api(Does.ESTIMATOR, Kind.NETWORK), "the graph", call.site)
    model = call.state.singletons.setdefault(Kind.NETWORK, graph)
    first = call.arg("fetches")
    fetches = (receiver, *(first.items if isinstance(first, Items) else [first]))
    if any(map(_trains, fetches)):
        fitting.fit(call, model, data, None)
        return call.with_args().no_rows()
    outputs = fitting.predict(call, model, data, None)
    if not isinstance(first, Items) or first.is_open:
        return Table(outputs)
    names_given = (each.name if isinstance(each, Unknown) else None for each in first.items)
    return Items(
        named_as_score(call.state, name or "", Table(outputs), call.site) for name in names_given
    )


def _trains(fetch: Value | None) -> bool:
    api = lookup.find(fetch.path) if isinstance(fetch, External) else None
    return api is not None and "trains" in api.fixed


def for_nodes(state: State, outputs: Table, key: Value, picked: Value) -> Value:
    """A network may run on every node. `outputs[mask]` says which are trained on or scored."""
    if isinstance(key, Unknown):
        chooses = names.role_in(key.name) is not None
    else:
        chooses = isinstance(key, Table) and key.data.positions
    if not (chooses and isinstance(picked, Table)) or picked.data.element:
        return picked
    rows, narrowed = picked.data.rows, dict[Taint, Taint]()
    for each in in_order(outputs.data.taints, Evaluation):
        is_network = isinstance(each.model, Estimator) and each.model.kind is Kind.NETWORK
        if is_network and each.features.rows == outputs.data.rows != rows:
            # A graph holds its labels too, and the network reads only some of its attributes.
            is_graph = isinstance(key, Unknown) and each.features.array and not each.features.series
            read = each.features.blurred() if is_graph else each.features
            part = replace(each, features=read._replace(rows=rows), order=next(clock))
            part.backpropagated = False
            state.facts.evaluations.append(part)
            narrowed |= {each: part, Residual(each): Residual(part)}

    def renamed(column: Column) -> Column:
        return column._replace(taints=frozenset(narrowed.get(m, m) for m in column.taints))

    return Table(picked.data.each_column(renamed)) if narrowed else picked
