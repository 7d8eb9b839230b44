"""Python's built-ins, its standard library, and small utilities."""

from leaklint.library.api import Api, Does, Framework, Takes, rows, statistics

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
    **rows(Does.OPEN, "open", "path, mode"),
    **rows(Does.TEXT, "str"),
    **rows(Does.ATTRIBUTES, "vars"),
    **rows(Does.IMPORT_BY_NAME, "__import__", "name, _"),
    **rows(Does.NOTHING, "any", decided_by=True),
    **rows(Does.NOTHING, "all", decided_by=False),
    **rows(Does.NOTHING, "bool callable dir display format help isinstance print repr type"),
}

BUILTINS = Framework("builtins", _BUILTINS, entry_points="main")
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
CSV = Framework(
    "csv",
    {
        **rows(Does.READ_ARRAY, "DictReader reader"),
        **rows(Does.ROW_WRITER, "DictWriter writer"),
        **rows(Does.WRITE_ROW, "<writerow>"),
        **rows(Does.SAVE, "<writerows>", "path, saved"),
    },
)
COMPRESSORS = Framework("bz2 codecs gzip io lzma", rows(Does.OPEN, "BZ2File GzipFile open"))
GLOB = Framework("glob", rows(Does.READ_FOLDER, "glob iglob", "pathname as path", is_pattern=True))
ITERTOOLS = Framework(
    "itertools",
    rows(Does.SLICE, "islice", of_first=True)
    | rows(Does.IDENTITY, "cycle")
    | rows(Does.CHAIN, "chain")
    | rows(Does.CHAIN, "from_iterable", nested=True)
    | rows(Does.FILTER_ROWS, "compress", "data, selectors as function")
    | rows(Does.FILTER_ROWS, "dropwhile filterfalse takewhile", "function, data"),
)
MATH = Framework("math", rows(Does.NUMBER, "ceil exp floor log sqrt"))
NUMBA = Framework("numba", rows(Does.RANGE, "prange"))
OS = Framework(
    "os",
    {
        **rows(Does.JOIN_PATH, "join"),
        **rows(Does.IDENTITY, "abspath expanduser fspath normpath realpath"),
        **rows(Does.PART_OF_PATH, "dirname", part="parent"),
        **rows(Does.PART_OF_PATH, "basename", part="name"),
        **rows(Does.PART_OF_PATH, "splitext", part="root and suffix"),
        **rows(Does.WORKING_FOLDER, "getcwd"),
        **rows(Does.FILE_EXISTS, "exists isfile"),
        **rows(Does.READ_FOLDER, "listdir scandir walk"),
    },
)
# A path is kept as its text and an open file as its path, so these are methods of text too.
PATHLIB = Framework(
    "pathlib",
    {
        **rows(Does.JOIN_PATH, "Path PosixPath PurePath joinpath"),
        **rows(Does.IDENTITY, "absolute as_posix expanduser resolve"),
        **rows(Does.PART_OF_PATH, "with_name", "path, name as new", part="name"),
        **rows(Does.PART_OF_PATH, "with_suffix", "path, suffix as new", part="suffix"),
        **rows(Does.WORKING_FOLDER, "cwd"),
        **rows(Does.FILE_EXISTS, "exists is_file"),
        **rows(Does.OPEN, "open"),
        **rows(Does.READ_TEXT, "read read_bytes read_text"),
        **rows(Does.READ_TEXT, "readlines", by_line=True),
        **rows(Does.READ_FOLDER, "glob iterdir rglob", "path, pattern", lists_paths=True),
    },
)
PICKLERS = Framework(
    "cPickle _pickle cloudpickle dill mlflow pickle",
    rows(Does.LOAD_OBJECT, "load load_model loads") | rows(Does.SAVE, "dump", streams=True),
    re_exported=True,
)
JOBLIB = Framework(
    "joblib",
    {
        **rows(Does.LOAD_OBJECT, "load"),
        **rows(Does.SAVE, "dump"),
        **rows(Does.COLLECTOR, "Parallel"),
        **rows(Does.IDENTITY, "delayed"),
    },
    keywords="filename as path",
    re_exported=True,
)
RANDOM = Framework(
    "random",
    {
        **rows(Does.SHUFFLE_IN_PLACE, "shuffle"),
        **rows(Does.CHOICE, "sample", "population, k as size", replace=False),
        **rows(Does.CHOICE, "choices", "population, weights, *, k as size", replace=True),
        **rows(Does.SAME_LIBRARY, "Random"),
        **rows(Does.RANDOM_NUMBERS, "gauss randint random randrange uniform", single=True),
    },
)
SHUTIL = Framework(
    "shutil", rows(Does.SAVE, "copy copy2 copyfile move", "src as saved, dst as path", one_row=True)
)
STATISTICS = Framework(
    "statistics",
    statistics(
        Does.STATISTIC,
        {Takes.AVERAGE: "fmean mean median", None: "mode pstdev pvariance stdev variance"},
        "data, _",
    ),
)
TQDM = Framework("tqdm", rows(Does.IDENTITY, "tqdm tqdm_notebook") | rows(Does.RANGE, "trange"))
RICH = Framework("rich", rows(Does.IDENTITY, "track", "sequence as data"))
OPERATOR = Framework(
    "operator",
    {
        name: Api(Does.ELEMENTWISE, fixed={"operator": symbol})
        for name, symbol in {"gt": ">", "ge": ">=", "lt": "<", "le": "<="}.items()
    },
)
DATACLASSES = Framework("dataclasses", rows(Does.ATTRIBUTES, "asdict"))
TYPES = Framework("types", rows(Does.NAMESPACE, "SimpleNamespace"))
