"""Python's built-ins, its standard library, and small utilities."""

from leaklint.library.api import (
    Does,
    Framework,
    Takes,
    rows,
    statistics,
)

_BUILTINS = {
    **rows(Does.LENGTH, "len"),
    **rows(Does.NUMBER, "abs float round"),
    **rows(Does.NUMBER, "int", truncates=True),
    **rows(Does.RANGE, "range xrange"),
    **rows(Does.ZIP, "zip"),
    **rows(Does.ENUMERATE, "enumerate"),
    **rows(Does.LIST, "frozenset list set tuple"),
    **rows(Does.SORTED, "sorted"),
    **rows(Does.IDENTITY, "classmethod iter reversed staticmethod"),
    **rows(Does.DICT, "dict"),
    **rows(Does.NEXT, "next"),
    **rows(Does.MAP, "map"),
    **rows(Does.STATISTIC, "max", "data, _, *, key", takes=Takes.HIGHEST, variadic=True),
    **rows(Does.STATISTIC, "min", "data, _, *, key", takes=Takes.LOWEST, variadic=True),
    **rows(Does.TOTAL, "sum", "data, _", takes=Takes.SUM),
    **rows(Does.GET_ATTRIBUTE, "getattr"),
    **rows(Does.HAS_ATTRIBUTE, "hasattr"),
    **rows(Does.SET_ATTRIBUTE, "setattr"),
    **rows(Does.SLICE, "slice"),
    **rows(Does.TEXT, "open"),
    **rows(Does.TEXT, "str", converts=True),
    **rows(
        Does.NOTHING,
        "all any bool callable dir display format help isinstance print repr type",
    ),
}

BUILTINS = Framework("builtins", _BUILTINS)
COLLECTIONS = Framework(
    "collections",
    {
        **rows(Does.DICT, "OrderedDict"),
        **rows(Does.DICT, "defaultdict", takes_factory=True),
        **rows(Does.FREQUENCIES, "Counter"),
        **rows(Does.RECORD_TYPE, "namedtuple", makes_class=True),
        **rows(Does.RECORD_TYPE, "<record>"),
        **rows(Does.LIST, "deque"),
    },
)
COPY = Framework("copy", rows(Does.COPY, "copy deepcopy"))
DATETIME = Framework(
    "datetime",
    {
        **rows(Does.DATE, "date datetime"),
        **rows(Does.TO_TIME, "fromisoformat strptime"),
        **rows(Does.NOW, "now today utcnow"),
        **rows(Does.DURATION, "timedelta"),
    },
    aliases={"timedelta": "datetime.timedelta"},
)
DATEUTIL = Framework("dateutil", rows(Does.DURATION, "relativedelta") | rows(Does.TO_TIME, "parse"))
FUNCTOOLS = Framework("functools", rows(Does.PARTIAL, "partial"))
GLOB = Framework("glob", rows(Does.READ_FOLDER, "glob"))
MATH = Framework("math", rows(Does.NUMBER, "ceil exp floor log sqrt"))
OS = Framework(
    "os",
    rows(Does.JOIN_PATH, "join")
    | rows(Does.FILE_EXISTS, "exists isfile")
    | rows(Does.READ_FOLDER, "listdir"),
)
PATHLIB = Framework(
    "pathlib", rows(Does.JOIN_PATH, "Path") | rows(Does.FILE_EXISTS, "exists is_file")
)
PICKLERS = Framework(
    "cPickle cloudpickle dill joblib mlflow pickle",
    rows(Does.LOAD_OBJECT, "load load_model loads") | rows(Does.SAVE, "dump"),
    keywords="filename as path",
    re_exported=True,
)
RANDOM = Framework(
    "random",
    {
        **rows(Does.SHUFFLE_IN_PLACE, "shuffle"),
        **rows(Does.CHOICE, "sample", "population, k as size", replace=False),
        **rows(Does.RANDOM_NUMBERS, "gauss randint random randrange uniform", single=True),
    },
)
SETTINGS = Framework("json tomllib yaml", rows(Does.LOAD_OBJECT, "full_load load safe_load"))
STATISTICS = Framework(
    "statistics",
    statistics(Does.STATISTIC, {Takes.AVERAGE: "fmean mean median", None: "mode pstdev stdev"}),
)
TQDM = Framework("tqdm", rows(Does.IDENTITY, "tqdm tqdm_notebook") | rows(Does.RANGE, "trange"))
TYPES = Framework("types", rows(Does.NAMESPACE, "SimpleNamespace"))
