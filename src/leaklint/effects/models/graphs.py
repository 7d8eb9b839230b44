"""TensorFlow 1 graphs, which train or predict whenever they are fed."""

from leaklint.domain.values import ANY_KEY, Entries, External, Items, Table, Value
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call
from leaklint.effects.models import fitting
from leaklint.effects.values.objects import Estimator
from leaklint.library import lookup
from leaklint.library.api import Api, Does, Kind


def run_graph(call: Call, receiver: Value) -> Value | None:
    """`session.run(fetches, feed_dict)` or `tensor.eval(feed_dict)`; None for any other call."""
    feed = call.arg("feed")
    if not isinstance(feed, Entries):
        return None
    data = known_data(call.world, feed.fields.get(ANY_KEY), call.site)
    if data is None:
        return None
    graph = Estimator(Api(Does.ESTIMATOR, Kind.NETWORK), "the graph", call.site)
    model = call.world.singletons.setdefault(Kind.NETWORK, graph)
    first = call.arg("fetches")
    fetches = (receiver, *(first.items if isinstance(first, Items) else [first]))
    if any(map(_trains, fetches)):
        fitting.fit(call, model, data, None)
        return call.with_args().no_rows()
    return Table(fitting.predict(call, model, data, None))


def _trains(fetch: Value | None) -> bool:
    api = lookup.find(fetch.path) if isinstance(fetch, External) else None
    return api is not None and "trains" in api.fixed
