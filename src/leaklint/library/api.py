"""The row type of the library tables."""

from enum import Enum, auto
from typing import NamedTuple

from leaklint.domain.facts import Better
from leaklint.domain.rows import Style


class Does(Enum):
    """An effect on abstract values. A method's receiver counts as its first argument."""

    # Sources and sinks
    READ_TABLE = auto()
    READ_ARRAY = auto()
    READ_QUERY = auto()
    READ_ITEM = auto()
    READ_FOLDER = auto()
    DATASET = auto()
    DATASET_IN_TWO = auto()
    PRICES = auto()
    SYNTHESISE = auto()
    ALLOCATE = auto()
    LOAD_OBJECT = auto()
    SAVE = auto()
    JOIN_PATH = auto()
    PLOT = auto()
    NOTHING = auto()
    # Values, row by row
    SAME = auto()
    ARRAY = auto()
    FRAME = auto()
    LABELLED = auto()
    BATCHES = auto()
    ELEMENTWISE = auto()
    FILL = auto()
    REMAKE = auto()
    TRANSPOSE = auto()
    APPLY = auto()
    APPLY_ELEMENTS = auto()
    PIPE = auto()
    # Columns
    SOME_COLUMNS = auto()
    DROP = auto()
    POP = auto()
    GET = auto()
    INSERT = auto()
    RENAME = auto()
    ASSIGN = auto()
    SELECT = auto()
    WITH_COLUMNS = auto()
    WITH_COLUMN = auto()
    COLUMN = auto()
    ALL_COLUMNS = auto()
    ALIAS = auto()
    REINDEX = auto()
    ALIGN = auto()
    # Rows
    FILTER = auto()
    QUERY = auto()
    DROP_MISSING = auto()
    IS_IN = auto()
    IS_MISSING = auto()
    IS_PRESENT = auto()
    BETWEEN = auto()
    WHERE = auto()
    HEAD = auto()
    TAIL = auto()
    SKIP = auto()
    TAKE = auto()
    DELETE = auto()
    OTHER_POSITIONS = auto()
    CROSS_SECTION = auto()
    SORT = auto()
    ARG_SORT = auto()
    TRUNCATE = auto()
    SORT_INDEX = auto()
    SET_INDEX = auto()
    RESET_INDEX = auto()
    ROWS = auto()
    COLUMNS = auto()
    POSITIONS = auto()
    UNIQUE = auto()
    DEDUPLICATE = auto()
    DUPLICATED = auto()
    # Combining
    CONCATENATE = auto()
    STACK = auto()
    SIDE_BY_SIDE = auto()
    APPEND = auto()
    MERGE = auto()
    MERGE_AS_OF = auto()
    # Splitting and resampling
    SPLIT_IN_TWO = auto()
    SPLIT_AT_RANDOM = auto()
    SPLIT_AT_POSITIONS = auto()
    SPLIT_BY_TIME = auto()
    SPLITTER = auto()
    SAMPLE = auto()
    SHUFFLED = auto()
    SHUFFLE_IN_PLACE = auto()
    PERMUTATION = auto()
    CHOICE = auto()
    RANDOM_NUMBERS = auto()
    SAME_LIBRARY = auto()
    RESAMPLE_ROWS = auto()
    REPEAT = auto()
    TILE = auto()
    EXPLODE = auto()
    # Across rows
    STATISTIC = auto()
    QUANTILE = auto()
    TOTAL = auto()
    ARG_EXTREME = auto()
    CORRELATION = auto()
    FREQUENCIES = auto()
    RESCALE = auto()
    RESCALE_ROWS = auto()
    BIN = auto()
    DUMMIES = auto()
    GROUP = auto()
    AGGREGATE = auto()
    TRANSFORM = auto()
    OVER = auto()
    PIVOT = auto()
    # Time
    TO_TIME = auto()
    DATE = auto()
    NOW = auto()
    DURATION = auto()
    TIME_BINS = auto()
    ROLLING = auto()
    CUMULATE = auto()
    SHIFT = auto()
    DIFFERENCE = auto()
    FILL_FORWARD = auto()
    FILL_BACKWARD = auto()
    INTERPOLATE = auto()
    WINDOWS = auto()
    FILTER_EVENTS = auto()
    POINT_IN_TIME = auto()
    SNAPSHOTS = auto()
    FUTURE_LABELS = auto()
    # Models
    ESTIMATOR = auto()
    CLONE = auto()
    TRAIN = auto()
    TRAIN_IN_FOLDS = auto()
    CROSS_VALIDATE = auto()
    CROSS_PREDICT = auto()
    METRIC = auto()
    SCORE_MODEL = auto()
    OPTIMISE = auto()
    BACKPROPAGATE = auto()
    # Python
    LENGTH = auto()
    NUMBER = auto()
    RANGE = auto()
    ZIP = auto()
    ENUMERATE = auto()
    LIST = auto()
    SORTED = auto()
    DICT = auto()
    NAMESPACE = auto()
    RECORD_TYPE = auto()
    NEXT = auto()
    MAP = auto()
    PARTIAL = auto()
    IDENTITY = auto()
    COPY = auto()
    GET_ATTRIBUTE = auto()
    HAS_ATTRIBUTE = auto()
    SET_ATTRIBUTE = auto()
    SLICE = auto()
    TEXT = auto()


class Kind(Enum):
    """What an estimator is."""

    SCALER = auto()  # learns, and keeps each column as a column
    TRANSFORMER = auto()
    SELECTOR = auto()  # a transformer that learns from the target
    STATELESS = auto()
    FUNCTION = auto()
    ENCODER = auto()
    TARGET_ENCODER = auto()
    CLUSTERER = auto()
    DETECTOR = auto()  # fits and predicts with no target
    MODEL = auto()
    FORECASTER = auto()  # learns from one series, and is asked about periods
    NETWORK = auto()  # each fit adds to the earlier ones
    OVERSAMPLER = auto()
    UNDERSAMPLER = auto()
    AUGMENTER = auto()
    PIPELINE = auto()
    UNION = auto()
    SEARCH = auto()
    FROZEN = auto()
    STOPPER = auto()
    LOSS = auto()
    STUDY = auto()
    SPLITTER = auto()
    UNKNOWN = auto()


class Arg(NamedTuple):
    position: int | None
    keywords: tuple[str, ...] = ()


def arg(position: int | None, *keywords: str) -> Arg:
    return Arg(position, keywords)


class Splitter(NamedTuple):
    """`shuffle` is where the switch to a random style is, for a splitter that has one."""

    style: Style
    folds: bool = True
    grouped: bool = False
    shuffle: Arg | None = None
    gap: Arg | None = None
    cuts_by_time: bool = False


class Api(NamedTuple):
    does: Does
    kind: Kind = Kind.UNKNOWN
    better: Better = Better.EITHER
    splitter: Splitter | None = None
    # For a call that takes its training data at once: where the features and the target are.
    features: Arg | None = None
    target: Arg | None = None
    takes_labels: bool = False


Table = dict[str, Api]


def rows(api: Api | Does | Kind, names: str) -> Table:
    """The same row for each of the space-separated names."""
    if isinstance(api, Kind):
        api = Api(Does.ESTIMATOR, api)
    return dict.fromkeys(names.split(), Api(api) if isinstance(api, Does) else api)


def metrics(better: Better, names: str) -> Table:
    return rows(Api(Does.METRIC, better=better), names)


def splitters(splitter: Splitter, names: str) -> Table:
    return rows(Api(Does.SPLITTER, Kind.SPLITTER, splitter=splitter), names)
