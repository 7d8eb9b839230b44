"""What a function, an estimator, a method or an attribute can be to the analysis."""

from enum import auto

from leaklint.core.tags import Tag


class _WithSignature(Tag):
    """A member's text is its usual signature: that of pandas, NumPy or scikit-learn."""

    signature: str

    def __new__(cls, signature: str) -> "_WithSignature":
        member = object.__new__(cls)
        member._value_, member.signature = len(cls.__members__), signature
        return member


# The roles that every call has.
COMMON_SIGNATURE = "data|X|x|a as data, *, axis, inplace, random_state|seed as seed"
_PATH = "path|file as path"
_READ = f"""{_PATH}, *, filters, parse_dates as dates, index_col as index,
    skiprows|nrows|sheet_name|key|filters as portion"""
_SPLIT = "*, shuffle=True, test_size as held_out, train_size as kept, cutoff, stratify, gap"
_VALIDATE = "estimator as model, X as features, y as target, *, cv, groups, scoring"
_CONCATENATE = "objs|arrays|tup as parts, axis=0, *, keys"
_AS_OF = "events as data, as_of|asof|as_of_date|cutoff|snapshot|snapshot_date as as_of"
_APPLY = "data, func|arg|function as function, axis, *, args as extra, raw"


class Does(_WithSignature):
    """An effect on abstract values. A method's receiver counts as its first argument."""

    # Sources and sinks
    READ_TABLE = _READ
    READ_ARRAY = _READ
    READ_QUERY = f"{_READ}, params as parameters"
    NAME_TABLE = "data, name"
    QUERY_PARAMETER = "name, _, value"
    READ_ITEM = _PATH
    READ_FOLDER = f"{_PATH}, *, subset|split as portion"
    DATASET = "name|data_id as name, *, subset as portion, return_X_y as as_pair"
    DATASET_IN_TWO = ""
    READ_SPLITS = "path, name, data_dir as folder, data_files as files, split"
    NAME_SPLITS = ""
    READ_AND_SPLIT_FOLDER = f"{_PATH}, *, validation_split as share, subset as side, shuffle=True"
    PRICES = ""
    SYNTHESISE = ""
    ALLOCATE = "shape"
    LOAD_OBJECT = _PATH
    SAVE = f"obj|value as saved, {_PATH}, *, mode"
    JOIN_PATH = ""
    FILE_EXISTS = _PATH
    PART_OF_PATH = _PATH
    WORKING_FOLDER = ""
    OPEN = _PATH
    READ_TEXT = _PATH
    ROW_WRITER = _PATH
    WRITE_ROW = ""
    PLOT = ""
    SET_LIMITS = ""
    NOTHING = ""
    # Values, row by row
    SAME = "data, dtype|name as wanted"
    ARRAY = "object as data, shape"
    FRAME = "data, index, columns, *, name"
    LABELLED = "data, label as target"
    GENERATED = "generator as function, *, args"
    BATCHES = "*, sampler"
    ELEMENTWISE = ""
    FILL = "data, value, *, method"
    REMAKE = ""
    TRANSPOSE = ""
    APPLY = _APPLY
    APPLY_ELEMENTS = _APPLY
    PIPE = ""
    MAP_ROWS = "data, function"
    # Columns
    SOME_COLUMNS = ""
    TYPE_SELECTOR = "pattern, *, dtype_include as include, dtype_exclude as exclude"
    DROP = "data, labels, axis, *, columns, index"
    POP = "data, item as key"
    GET = "data, key"
    INSERT = "data, _, column, value"
    RENAME = "data, columns|mapper as mapping"
    ASSIGN = ""
    SELECT = ""
    WITH_COLUMNS = ""
    WITH_COLUMN = "data, column, value"
    COLUMN = ""
    ALL_COLUMNS = ""
    ALIAS = "data, name"
    REINDEX = "data, labels|index as labels, *, columns, method"
    ALIGN = "data, other, join"
    # Rows
    FILTER = "data, items as chosen"
    QUERY = "data, expr as text"
    FILTER_ROWS = "data, function"
    DROP_MISSING = "*, subset"
    IS_IN = "data, values|other as values"
    IS_MISSING = ""
    IS_PRESENT = ""
    BETWEEN = "data, left as low, right as high, inclusive='both'"
    WHERE = ""
    HEAD = "data, n as count"
    TAIL = "data, n as count"
    SKIP = "data, count"
    TAKE = "data, indices, axis=0"
    GATHER = "data, indices, *, axis=0"
    DELETE = "data, obj as indices, axis=0"
    OTHER_POSITIONS = "data, other"
    CROSS_SECTION = "data, key"
    SORT = "data, by, *, ascending, descending|reverse as descending"
    FIRST_IN_ORDER = "data, n as count, columns as by"
    DESCENDING = ""
    REVERSE = "data, axis=0"
    ARG_SORT = ""
    TRUNCATE = "data, before, after"
    SORT_INDEX = "data, axis, level, *, ascending"
    SET_INDEX = "data, keys, drop=True"
    RESET_INDEX = "*, drop, name"
    ROWS = ""
    COLUMNS = ""
    POSITIONS = ""
    UNIQUE = "data, subset"
    DEDUPLICATE = "data, subset, *, keep"
    DUPLICATED = "data, subset, keep"
    # Combining
    CONCATENATE = _CONCATENATE
    STACK = _CONCATENATE
    SIDE_BY_SIDE = _CONCATENATE
    APPEND = "arr as data, other|values as other, axis"
    MERGE = "left as data, right|other as other, how, on|left_on as keys, *, indicator, validate"
    MERGE_AS_OF = "left as data, right|other as other, on|left_on as keys, *, direction"
    # Splitting and resampling
    SPLIT_IN_TWO = _SPLIT
    SPLIT_AT_RANDOM = "data, lengths|weights as sizes, seed"
    RANDOM_SUBSETS = "data, lengths as sizes, generator"
    SUBSET = "data, indices, *, axis=0"
    SHUFFLE_STREAM = "data, _, seed, reshuffle_each_iteration as anew=True"
    READ_STREAM = ""
    SPLIT_AT_POSITIONS = "data, indices_or_sections as sections, axis=0"
    SPLIT_BY_TIME = _SPLIT
    SPLITTER = "n_splits|n_iter as splits"
    SAMPLE = "data, n as count, frac as fraction, replace, *, shuffle=True"
    SHUFFLED = ""
    SHUFFLE_IN_PLACE = ""
    PERMUTATION = "x|n as population"
    CHOICE = "a as population, size, replace=True, p as weights"
    RANDOM_NUMBERS = "*, centre"
    SAME_LIBRARY = ""
    RESAMPLE_ROWS = "*, replace=True, n_samples as count"
    REPEAT = "data, repeats as times, axis"
    TILE = "data, reps as times"
    EXPLODE = "data, column"
    # Across rows
    STATISTIC = "data, axis"
    QUANTILE = "data, q, axis"
    TOTAL = "data, axis"
    ARG_EXTREME = "data, axis"
    CORRELATION = ""
    FREQUENCIES = ""
    RESCALE = "*, axis=0"
    RESCALE_ROWS = ""
    BIN = "data, bins"
    DUMMIES = "*, categories, columns"
    GROUP = "data, by|level as by, *, level"
    AGGREGATE = "data, func|arg as function"
    TRANSFORM = "data, func as function"
    OVER = ""
    PIVOT = "data, values, index"
    CROSS_TABULATE = "index as data, columns, values"
    # Time
    TO_TIME = "arg|start as data"
    DATE = "year, month, day"
    NOW = ""
    DURATION = "value, unit='days'"
    TIME_BINS = "*, method"
    TIME_SERIES = ""
    ROLLING = "data, window, *, center, closed, offset"
    CUMULATE = "data, window, *, center, closed, reverse"
    FORWARD_WINDOW = "_, window_size as window"
    WINDOW_CLAUSE = "data, start, end"
    SMOOTH = "*, axis=0"
    SHIFT = "data, periods, *, freq"
    DIFFERENCE = "data, periods"
    FILL_FORWARD = ""
    FILL_BACKWARD = ""
    INTERPOLATE = "data, method"
    WINDOWS = "*, targets, axis=0, width, step=1"
    FILTER_EVENTS = f"{_AS_OF}, inclusive, *, time_col as time_column='timestamp'"
    POINT_IN_TIME = _AS_OF
    SNAPSHOTS = "events as data, horizon, validation"
    FUTURE_LABELS = "events as data, _, _, scaler, clusterer"
    # Models
    ESTIMATOR = ""
    CLONE = "estimator as model"
    TRAIN = "params, features, _, watched"
    TRAIN_IN_FOLDS = "params, features, *, folds as cv, shuffle=True"
    CROSS_VALIDATE = _VALIDATE
    CROSS_PREDICT = _VALIDATE
    FIT_SERIES = "model, series"
    FORECAST = "model"
    BACKTEST = "model, series, *, gap"
    METRIC = ""
    SCORE_MODEL = _VALIDATE
    OPTIMISE = "func|fn|fun as function, *, args as extra"
    TELL_TUNER = ""
    BACKPROPAGATE = ""
    # Options, configuration and orchestration
    DECLARE_OPTION = "*, default, choices, action"
    COMMAND_OPTION = "*, default"
    OPTION = "default"
    SET_DEFAULTS = ""
    PARSE_OPTIONS = ""
    RUN_COMMAND = "function"
    LOAD_CONFIGURATION = f"{_PATH}, *, suffix='.yaml'"
    MERGE_CONFIGURATION = ""
    CONFIGURATION_FOLDER = "config_path|config_dir as folder"
    COMPOSE = ""
    INSTANTIATE = "config as settings"
    IMPORT_BY_NAME = "name, package"
    ATTRIBUTES = ""
    SERVER = "*, lifespan as function"
    CALL_IN_WORKER = ""
    MAP_IN_WORKERS = "func as function, iterable as data"
    COLLECTOR = ""
    NODE = "func as function, inputs, outputs"
    RUN_NODES = "nodes|pipe as nodes, *, namespace, inputs|outputs|parameters as renames"
    FIND_PIPELINES = ""
    ASSET = "*, name, ins as inputs, outs as outputs"
    TASK_OPERATOR = """*, task_id as task, python_callable as function, op_args as arguments,
        op_kwargs as named"""
    PUSH = "key, value"
    PULL = "task_ids as task, _, key='return_value'"
    # Python
    LENGTH = ""
    NUMBER = ""
    RANGE = ""
    ZIP = ""
    ENUMERATE = ""
    LIST = ""
    SORTED = "*, key, reverse as descending"
    DICT = ""
    NAMESPACE = ""
    RECORD_TYPE = "_, field_names as fields"
    NEXT = ""
    MAP = ""
    CHAIN = ""
    PARTIAL = ""
    IDENTITY = "key|iterable as data"
    COPY = ""
    GET_ATTRIBUTE = ""
    HAS_ATTRIBUTE = ""
    SET_ATTRIBUTE = ""
    SLICE = ""
    TEXT = ""


class Kind(_WithSignature):
    """What an estimator is."""

    SCALER = ""  # learns, and keeps each column as a column
    TRANSFORMER = ""
    SELECTOR = ""  # a transformer that learns from the target
    STATELESS = ""
    FUNCTION = "func as function"
    ENCODER = ""
    TARGET_ENCODER = ""
    CLUSTERER = ""
    DETECTOR = ""  # fits and predicts with no target
    MODEL = "*, oob_score as out_of_bag"
    FORECASTER = ""  # learns from one series, and is asked about periods
    NETWORK = ""  # each fit adds to the earlier ones
    OVERSAMPLER = ""
    UNDERSAMPLER = ""
    AUGMENTER = ""
    PIPELINE = "steps as parts"
    UNION = "transformers|transformer_list as parts, *, remainder"
    SEARCH = "estimator as parts, *, cv"
    FROZEN = "estimator as parts"
    STOPPER = "*, selects=True"
    LOSS = ""
    STUDY = ""
    TRAINER = ""  # calls the methods of the user's model back
    SPLITTER = ""
    UNKNOWN = ""


class Takes(Tag):
    """Which value a statistic takes."""

    HIGHEST = auto()
    LOWEST = auto()
    FIRST = auto()
    LAST = auto()
    AVERAGE = auto()
    QUANTILE = auto()
    SUM = auto()
    COUNT = auto()


class Verb(Tag):
    """What a method of an estimator does, whatever the estimator's class."""

    FIT = auto()
    FIT_MORE = auto()
    FIT_OVER_GRID = auto()  # the settings to try come before the rows
    FIT_TRANSFORM = auto()
    FIT_PREDICT = auto()
    RESAMPLE = auto()
    TRANSFORM = auto()
    UNDO = auto()
    PREDICT = auto()
    SCORE = auto()  # higher is better
    EVALUATE = auto()
    SPLIT = auto()
    FLOW = auto()
    FLOW_FROM_FOLDER = auto()
    LOAD = auto()
    SAVE = auto()
    COPY_WEIGHTS = auto()
    RESET = auto()
    SEED = auto()  # starts a random generator afresh
    OPTIMISE = auto()
    CONFIGURE = auto()
    TELL = auto()  # gives a tuner or a scheduler the score to go by
    GATHER = auto()  # gives a metric one more batch
    GIVE_WINNERS = auto()
    BUILD = auto()
    ADD_LAYER = auto()
    GIVE_WEIGHTS = auto()  # as to an optimiser
    RETURN_SELF = auto()
    TO_TRAINING = auto()  # a network's mode
    TO_INFERENCE = auto()
    # Methods of the user's callback, which a fit calls
    FIT_BEGINS = auto()
    EPOCH_ENDS = auto()


class Attribute(Tag):
    # Of a table
    BY_LABEL = auto()
    BY_POSITION = auto()
    VALUES = auto()
    COLUMNS = auto()
    INDEX = auto()
    SHAPE = auto()
    SIZE = auto()
    HEIGHT = auto()
    NAME = auto()
    ELEMENTS = auto()
    TRANSPOSE = auto()
    CODES = auto()
    CALENDAR_FIELD = auto()
    METADATA = auto()
    IS_EMPTY = auto()
    PLOT = auto()
    ACCESSOR = auto()  # leads to more methods of a series, or to an array's own values
    TABLE_ACCESSOR = auto()
    LOSS = auto()  # of a network's output
    GRADIENT = auto()
    SAMPLES = auto()  # of a library's data set, as its subclasses read them
    # Of an estimator
    WRAPPED = auto()  # the network itself, since its wrapper is taken for it
    WEIGHTS = auto()
    WINNER = auto()
    WINNING_SETTINGS = auto()
    WINNING_SCORE = auto()
    IMPORTANCES = auto()
    CLUSTERS = auto()
    PARTS = auto()
    TRAINED_MODEL = auto()
    HISTORY = auto()
