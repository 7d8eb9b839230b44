"""A forecast is made for periods and not for rows. Its rows are those that it is compared with."""

from collections.abc import Sequence

from leaklint.domain.facts import Evaluation, Step, in_order
from leaklint.domain.rows import covers, union
from leaklint.domain.values import Table, Value
from leaklint.effects.values.properties import marks_of, settled


def match_forecasts(values: Sequence[Value]) -> None:
    for forecast in in_order(marks_of(*values), Evaluation):
        if not forecast.is_forecast or forecast.features.rows:
            continue
        trained = union(each.features.rows for each in forecast.trainings)
        origins = {segment.origin for segment in trained}
        for data in (each.data for each in map(settled, values) if isinstance(each, Table)):
            related = any(segment.origin in origins for segment in data.rows)
            # Of a table that holds all the history, we cannot tell which rows are forecast.
            actual = not (data.element or covers(data.rows, trained))
            if actual and (related or forecast not in data.marks):
                # For a model of one series, what shaped the actual values shaped its features.
                alone = all(each.target is None for each in forecast.trainings)
                shaped = in_order(data.marks, Step) if alone else []
                forecast.features = forecast.features._replace(rows=data.rows).marked(shaped)
                break
