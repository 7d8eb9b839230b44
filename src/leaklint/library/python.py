"""Python's built-ins, its standard library, and small utilities."""

from leaklint.library.api import Does, Table, rows

BUILTINS: Table = {
    **rows(Does.LENGTH, "len"),
    **rows(Does.NUMBER, "abs float int round"),
    **rows(Does.RANGE, "range xrange"),
    **rows(Does.ZIP, "zip"),
    **rows(Does.ENUMERATE, "enumerate"),
    **rows(Does.LIST, "frozenset list set tuple"),
    **rows(Does.SORTED, "sorted"),
    **rows(Does.IDENTITY, "classmethod iter reversed staticmethod"),
    **rows(Does.DICT, "dict"),
    **rows(Does.NEXT, "next"),
    **rows(Does.MAP, "map"),
    **rows(Does.STATISTIC, "max min"),
    **rows(Does.TOTAL, "sum"),
    **rows(Does.GET_ATTRIBUTE, "getattr"),
    **rows(Does.HAS_ATTRIBUTE, "hasattr"),
    **rows(Does.SET_ATTRIBUTE, "setattr"),
    **rows(Does.SLICE, "slice"),
    **rows(Does.TEXT, "open str"),
    **rows(
        Does.NOTHING,
        "all any bool callable dir display format help isinstance print repr type",
    ),
}

STANDARD: dict[str, Table] = {
    "collections": {
        **rows(Does.DICT, "OrderedDict defaultdict"),
        **rows(Does.FREQUENCIES, "Counter"),
        **rows(Does.RECORD_TYPE, "namedtuple <record>"),
        **rows(Does.LIST, "deque"),
    },
    "copy": rows(Does.COPY, "copy deepcopy"),
    "datetime": {
        **rows(Does.DATE, "date datetime"),
        **rows(Does.TO_TIME, "fromisoformat strptime"),
        **rows(Does.NOW, "now today utcnow"),
        **rows(Does.DURATION, "timedelta"),
    },
    "dateutil": {**rows(Does.DURATION, "relativedelta"), **rows(Does.TO_TIME, "parse")},
    "functools": rows(Does.PARTIAL, "partial"),
    "glob": rows(Does.READ_FOLDER, "glob"),
    "json": rows(Does.LOAD_OBJECT, "load"),
    "math": rows(Does.NUMBER, "ceil exp floor log sqrt"),
    "os": {**rows(Does.JOIN_PATH, "join"), **rows(Does.READ_FOLDER, "listdir")},
    "pathlib": rows(Does.JOIN_PATH, "Path"),
    "random": {
        **rows(Does.SHUFFLE_IN_PLACE, "shuffle"),
        **rows(Does.CHOICE, "sample"),
        **rows(Does.RANDOM_NUMBERS, "gauss randint random randrange uniform"),
    },
    "statistics": rows(Does.STATISTIC, "fmean mean median mode pstdev stdev"),
    "tqdm": {**rows(Does.IDENTITY, "tqdm tqdm_notebook"), **rows(Does.RANGE, "trange")},
    "tomllib": rows(Does.LOAD_OBJECT, "load"),
    "yaml": rows(Does.LOAD_OBJECT, "full_load load safe_load"),
    "types": rows(Does.NAMESPACE, "SimpleNamespace"),
}

PICKLERS: Table = {**rows(Does.LOAD_OBJECT, "load load_model loads"), **rows(Does.SAVE, "dump")}
