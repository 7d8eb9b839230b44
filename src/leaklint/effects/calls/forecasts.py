"""A forecast is made for periods and not for rows. Its rows are those that it is compared with."""

from collections.abc import Sequence

from leaklint.domain.facts import Evaluation, Step, in_order, moves_with_a_loop
from leaklint.domain.relations import covers
from leaklint.domain.rows import union
from leaklint.domain.values import Table, Value
from leaklint.effects.values.properties import settled, taints_of


def match_forecasts(values: Sequence[Value]) -> None:
    for forecast in in_order(taints_of(*values), Evaluation):
        if not forecast.is_forecast or forecast.features.rows:
            continue
        trained = union(each.features.rows for each in forecast.trainings)
        origins = {segment.origin for segment in trained}
        for data in (each.data for each in map(settled, values) if isinstance(each, Table)):
            related = any(segment.origin in origins for segment in data.rows)
            # Of a table that holds all the history, we cannot tell which rows are forecast.
            # A slice that a loop moves along is the period of one pass, wherever the others lie.
            moves = any(moves_with_a_loop(part) for each in data.rows for part in each.path)
            is_placed = not (data.element or moves or data.timeline.windows)
            actual = is_placed and not covers(data.rows, trained)
            if actual and (related or forecast not in data.taints):
                # For a model of one series, what shaped the actual values shaped its features.
                alone = all(each.target is None for each in forecast.trainings)
                shaped = in_order(data.taints, Step) if alone else []
                forecast.features = forecast.features._replace(rows=data.rows).tainted(shaped)
                break
