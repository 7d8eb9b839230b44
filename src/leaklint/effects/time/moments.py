"""Times and durations."""

import re

from leaklint.domain.data import Column, Nature
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Latest, Timeline
from leaklint.domain.values import Const, Derived, Table, Unknown, Value
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.tables.sources import made_up
from leaklint.effects.values.properties import column_of, day_number, key_of, number_of
from leaklint.library.api import Does

_DAYS_IN = {
    **dict.fromkeys(("d", "day", "days"), 1.0),
    **dict.fromkeys(("w", "week", "weeks"), 7.0),
    **dict.fromkeys(("h", "hour", "hours"), 1 / 24),
    **dict.fromkeys(("t", "min", "minute", "minutes"), 1 / 1440),
    **dict.fromkeys(("s", "second", "seconds"), 1 / 86400),
    **dict.fromkeys(("month", "months"), 30.0),
    **dict.fromkeys(("year", "years"), 365.0),
}
_DURATION = re.compile(r"\s*(\d{0,9})\s*([a-z]+)\s*")


def moment(number: Linear | None) -> Derived:
    return Derived(Column(nature=Nature.TIME), number)


@effect(Does.TO_TIME)
def to_time(call: Call) -> Value:
    value = call.arg("data")
    if call.flag("as_range"):
        stamps = made_up(call).holding(Column(nature=Nature.TIME))
        spacing = _days(call.constant("spacing"))
        return Table(stamps._replace(timeline=Timeline(arrangement=spacing)))
    if call.flag("takes_date_parts") and len(call.args) > 2:
        return date(call.read_as(Does.DATE))
    if isinstance(value, Const) and value.value in ("now", "today"):
        return now(call)
    if isinstance(value, Unknown) and not value.inputs:
        return moment(value.number)
    data = known_data(call.state, value, call.site)
    if data is None:
        return moment(number_of(value) or Linear.of(key_of(value)))
    stamps = data.holding(data.whole._replace(nature=Nature.TIME), data.name)
    return Table(stamps._replace(positions=data.positions))


@effect(Does.DATE)
def date(call: Call) -> Value:
    parts = [call.constant(unit) for unit in ("year", "month", "day")]
    known = day_number(*parts) if all(isinstance(part, int) for part in parts) else None
    return moment(known or Linear.of(("date", *map(key_of, call.values))))


@effect(Does.NOW)
def now(call: Call) -> Value:
    return moment(Linear.of(Latest()))


@effect(Does.DURATION)
def duration(call: Call) -> Value:
    amount, unit = call.arg("value"), call.constant("unit")
    if isinstance(amount, Table):
        return Table(amount.data.holding(amount.data.whole._replace(nature=Nature.DURATION)))
    for keyword, value in call.kwargs.items():
        if keyword in _DAYS_IN:
            amount, unit = value, keyword
    number = number_of(amount) or Linear.of(key_of(amount))
    days = _days(key_of(amount)) or number.times(_DAYS_IN.get(str(unit).lower(), 1))
    return Derived(Column(column_of(amount).taints, nature=Nature.DURATION), days)


def _days(text: object) -> Linear | None:
    """The length of a duration such as `"90D"` or `"h"`."""
    found = _DURATION.fullmatch(text.lower()) if isinstance(text, str) else None
    known = found and found[2] in _DAYS_IN
    return Linear(int(found[1] or 1) * _DAYS_IN[found[2]]) if found and known else None
