"""What a library call is sure to do, and not to do. A fix relies on these; a finding does not."""

from leaklint.library.api import Does


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _effects(text: str) -> frozenset[Does]:
    return frozenset(Does[name] for name in text.split())


# Calls that write to an argument or to their receiver, with no `inplace=` to say so.
IN_PLACE = _names(
    """byteswap copyto fill fill_diagonal insert itemset partition place pop put put_along_axis
    putmask resize setattr setfield shuffle sort update at"""
)
# Methods that no table row describes, and that only read.
READ_ONLY = _names(
    """add_categories bar barh equals first_valid_index keys kde line nonzero pie scatter sem
    sort_values to_latex"""
)
READ_ONLY_ACCESSORS = _names("cat dt plot str style")
CONTAINER_READS = _names("copy count format index items join keys values")
# These reach variables by name, where no analysis can follow.
REFLECTION = _names("eval exec globals locals vars")
REFLECTION_ATTRIBUTES = _names("__globals__ f_globals f_locals user_ns")

# The result shares no memory with the arguments.
MAKE_COPIES = _effects(
    """AGGREGATE APPEND APPLY_ELEMENTS BIN CONCATENATE CORRELATION CROSS_PREDICT CROSS_VALIDATE
    DEDUPLICATE DROP DROP_MISSING DUMMIES DURATION ELEMENTWISE FILL FIRST_IN_ORDER FREQUENCIES
    IS_IN IS_MISSING IS_PRESENT LENGTH MERGE METRIC NOTHING NUMBER OPEN PLOT QUANTILE QUERY RESCALE
    SAMPLE SHIFT SIDE_BY_SIDE SORT SORT_INDEX SPLIT_IN_TWO STACK STATISTIC TEXT TO_TIME TOTAL
    UNIQUE"""
)
COPYING_NAMES = _names("array astype copy deepcopy flatten reset_index tolist to_list toarray")
READ_DATA = _effects("DATASET DATASET_IN_TWO PRICES READ_ARRAY READ_QUERY READ_TABLE")
# They choose or reorder rows, and leave the columns and their values as they are.
CHOOSE_ROWS = _effects(
    "DEDUPLICATE DROP_MISSING FILTER_EVENTS HEAD QUERY SAMPLE SHUFFLED SORT SORT_INDEX TAIL"
)
STACK_ROWS = _effects("APPEND CONCATENATE STACK")
# Each column of the result comes from the same column of the input, row for row.
KEEP_COLUMNS = _effects(
    "APPLY_ELEMENTS ELEMENTWISE FILL FILL_BACKWARD FILL_FORWARD INTERPOLATE RESCALE SAME TO_TIME"
)
KEEP_ROWS = KEEP_COLUMNS | _effects("ARRAY ASSIGN BIN DUMMIES REINDEX RENAME SOME_COLUMNS")
# The values in the data decide which columns the result has.
DATA_DECIDES_COLUMNS = _effects("DROP_MISSING DUMMIES PIVOT SOME_COLUMNS")
# The same arguments may give another result.
VARY = DATA_DECIDES_COLUMNS | _effects(
    "CHOICE LOAD_CONFIGURATION LOAD_OBJECT NEXT NOW PERMUTATION RANDOM_NUMBERS READ_TEXT"
)
# Running one later, or twice, gives the same result and changes nothing.
REPEATABLE = _effects("ARRAY CONCATENATE DROP ELEMENTWISE ESTIMATOR FILL FRAME SAME STACK")
# Leaving one out changes nothing but its result.
ONLY_COMPUTE = REPEATABLE | _effects("APPEND DROP_MISSING LENGTH LIST QUANTILE SPLITTER STATISTIC")
# They set state that later calls read without being given it.
CONFIGURE = _names("config_context set_config")
DISPLAY_SETTINGS = _names("display print_changed_only")
HANDLE_WARNINGS = _names("errstate filterwarnings seterr simplefilter")
MAKE_GENERATORS = _names("Generator RandomState check_random_state default_rng")
SEED = _names("seed seed_everything set_random_seed set_state")
# Without a seed of their own, they take rows or numbers from the global generator.
DRAW = _effects("CHOICE PERMUTATION RANDOM_NUMBERS SAMPLE SHUFFLED SPLIT_IN_TWO SPLITTER")
RANDOM_SCALERS = _names("IterativeImputer QuantileTransformer")
# Attributes and methods that show or follow the labels of a table's rows.
USE_ROW_LABELS = _names("align at combine_first idxmax idxmin index join loc reindex sort_index")

# Steps that can be fitted on any rows, and then take any others with the same columns.
TAKE_NEW_ROWS = _names(
    """BisectingKMeans ColumnTransformer CountVectorizer FeatureUnion GaussianMixture Imputer
    IterativeImputer KBinsDiscretizer KMeans KNNImputer MaxAbsScaler MinMaxScaler MiniBatchKMeans
    Normalizer OneHotEncoder OrdinalEncoder PCA Pipeline PolynomialFeatures PowerTransformer
    QuantileTransformer RFE RobustScaler SelectKBest SelectPercentile SimpleImputer StandardScaler
    TfidfTransformer TfidfVectorizer TruncatedSVD VarianceThreshold make_column_transformer
    make_pipeline make_union"""
)
# The exceptions among those: a fit raises where the rows leave no column to keep.
REFUSE_SOME_ROWS = _names("VarianceThreshold")
SAMPLE_ANY_CLASSES = _names("RandomOverSampler RandomUnderSampler")
# Attributes with one entry for each row of the fit.
DESCRIBE_FITTED_ROWS = _names("embedding_ labels_ n_samples_ n_samples_seen_")
# The result lies in a fixed range, but only for the rows of the fit.
BOUND_THEIR_ROWS = _names("MaxAbsScaler MinMaxScaler amax amin max min nanmax nanmin ptp")
# Estimators, score functions and options that refuse some numbers.
NEED_A_RANGE = _names(
    """AdditiveChi2Sampler CategoricalNB ComplementNB IsotonicRegression
    LatentDirichletAllocation MiniBatchNMF MultinomialNB NMF RadiusNeighborsClassifier
    RadiusNeighborsRegressor SkewedChi2Sampler box-cox chi2"""
)
# Operators and functions that give a number for any numbers.
TOTAL_OPERATIONS = _names(
    """Add BitAnd BitOr Multiply Subtract abs absolute add around ceil clip cos eq floor ge gt le lt
    maximum minimum mul multiply ne rint round sign sin square sub subtract tanh"""
)
# Scores, without `_score`, that are defined whichever classes occur.
SCORE_ANY_ROWS = _names(
    """accuracy adjusted_mutual_info adjusted_rand balanced_accuracy classification_report
    confusion_matrix crosstab explained_variance f1 fbeta matthews_corrcoef max_error
    mean_absolute_error mean_absolute_percentage_error mean_squared_error median_absolute_error
    normalized_mutual_info precision r2 recall root_mean_squared_error"""
)
SCORE_EVERY_CLASS = _names(
    """average_precision brier_loss from_estimator log_loss plot_confusion_matrix
    plot_precision_recall_curve plot_roc_curve roc_auc"""
)
SCORE_BY_CLASS = _names("classification_report confusion_matrix crosstab")
NEED_TWO_CLUSTERS = _names(
    "calinski_harabasz_score davies_bouldin_score silhouette_samples silhouette_score"
)
# NumPy hands a column to the pandas method of the same name, which skips gaps.
SKIP_GAPS = _names("amax amin max mean min nanmax nanmean nanmedian nanmin nanstd std var")
# A fit needs at least as many rows as these options say.
ROW_OPTIONS = ("n_components", "n_clusters", "n_neighbors", "min_df")
# Types and calls whose columns refuse a fraction or a new value, or wrap around.
STRICT_TYPES = _names(
    """Categorical CategoricalDtype Int16 Int32 Int64 Int64Dtype Int8 UInt16 UInt32 UInt64 UInt8
    category convert_dtypes cut i1 i2 int16 int8 numpy_nullable pyarrow qcut u1 u2 u4 u8 ubyte uint
    uint16 uint32 uint64 uint8 unsigned ushort"""
)
# The result has an entry for each distinct value, and none for a value that is absent.
TALLY = _effects("FREQUENCIES GROUP UNIQUE")
TAKE_ANY_TALLY = _effects("AGGREGATE HEAD LENGTH SORT SORT_INDEX STATISTIC TOTAL")
# Calls and options that give a time its zone.
SET_TIME_ZONE = _names("astimezone localize tz tz_convert tz_localize tzinfo utc")
# They accept any numbers, in any number of rows and columns.
TAKE_ANY_TABLE = TALLY | _effects(
    """APPEND ARRAY CONCATENATE COPY CORRELATION HEAD IS_MISSING IS_PRESENT LABELLED LENGTH LIST
    NUMBER QUANTILE RESET_INDEX SAME SAMPLE SHUFFLED SIDE_BY_SIDE SORT SORT_INDEX STACK STATISTIC
    TAIL TEXT TOTAL TRANSPOSE"""
)
# The exceptions among those.
REFUSE_SOME_NUMBERS = _names("chi2 convert_dtypes exp log sqrt uint8")
# Attributes that no value in a table decides.
LAYOUT = _names("columns dtype dtypes ndim shape size")
GIVE_OUTCOMES = _effects("CROSS_PREDICT CROSS_VALIDATE METRIC PLOT SAVE SCORE_MODEL")
# They give a number for a group of any size, even of one row.
SUMMARISE_ANY_GROUP = _names("count first last max mean median min nunique size sum")
