"""Polars."""

from leaklint.library.api import (
    Attribute,
    Does,
    Framework,
    Takes,
    rows,
    statistics,
)

_STATISTICS = {Takes.HIGHEST: "max", Takes.LOWEST: "min", Takes.AVERAGE: "mean median", None: "std"}
_ROLLING = """ewm_mean ewm_std ewm_sum ewm_var rolling_kurtosis rolling_map rolling_max rolling_mean
    rolling_median rolling_min rolling_quantile rolling_rank rolling_skew rolling_std rolling_sum
    rolling_var""".split()

_METHODS = {
    **rows(Does.SAME, "cast collect lazy rechunk set_sorted"),
    **rows(Does.SAME, "to_pandas", library="pandas"),
    **rows(Does.ELEMENTWISE, "otherwise then"),
    **rows(Does.FILL, "fill_nan fill_null", "*, strategy as method", fills_gaps=True),
    **rows(Does.APPLY, "map_groups"),
    **rows(Does.APPLY_ELEMENTS, "map_elements replace_strict"),
    **rows(Does.GET, "get_column"),
    **rows(Does.SELECT, "select"),
    **rows(Does.WITH_COLUMNS, "with_columns"),
    **rows(Does.ALIAS, "alias"),
    **rows(Does.DROP_MISSING, "drop_nans drop_nulls"),
    **rows(Does.IS_IN, "is_in"),
    **rows(Does.IS_MISSING, "is_null"),
    **rows(Does.IS_PRESENT, "is_not_null"),
    **rows(
        Does.BETWEEN,
        "is_between",
        "data, lower_bound as low, upper_bound as high, closed as inclusive",
    ),
    **rows(Does.HEAD, "limit"),
    **rows(Does.SORT, "sort", variadic=True),
    **rows(Does.ROWS, "iter_rows"),
    **rows(Does.DUPLICATED, "is_duplicated"),
    **rows(Does.APPEND, "vstack", "data, other, _"),
    **rows(Does.MERGE, "hstack"),
    **rows(Does.MERGE_AS_OF, "join_asof", "*, strategy as direction"),
    **rows(Does.TOTAL, "len n_unique", takes=Takes.COUNT),
    **rows(Does.DUMMIES, "to_dummies"),
    **rows(Does.GROUP, "group_by"),
    **rows(Does.OVER, "over"),
    **rows(Does.TO_TIME, "strptime to_date to_datetime"),
    **rows(Does.TIME_BINS, "group_by_dynamic"),
    **rows(Does.TIME_BINS, "upsample", only_reshapes=True),
    **rows(Does.CUMULATE, "cum_max cum_min cum_prod cum_sum"),
    **rows(Does.CUMULATE, "cum_count", takes=Takes.COUNT),
    **rows(Does.CUMULATE, " ".join(_ROLLING), "data, window_size as window", over_time=True),
    **rows(Does.CUMULATE, " ".join(f"{name}_by" for name in _ROLLING), "data, _", over_time=True),
    **rows(Does.INTERPOLATE, "interpolate_by", "data, _"),
    **rows(Does.FILL_FORWARD, "forward_fill"),
    **rows(Does.FILL_BACKWARD, "backward_fill"),
    **rows(Does.SAVE, "sink_csv sink_parquet write_csv write_ipc write_parquet"),
}

_FUNCTIONS = {
    **rows(
        Does.READ_TABLE,
        "read_csv read_excel read_ipc read_json read_ndjson read_parquet scan_csv scan_parquet",
    ),
    **rows(
        Does.READ_QUERY,
        "read_database read_database_uri",
        "query as path, connection|uri as connection",
    ),
    **rows(Does.FRAME, "DataFrame LazyFrame from_numpy from_pandas", "data, schema as columns"),
    **rows(Does.FRAME, "Series", as_series=True),
    **rows(Does.CONCATENATE, "concat", "items as parts, *, how as axis"),
    **rows(Does.COLUMN, "col"),
    **rows(Does.ALL_COLUMNS, "all exclude"),
    **rows(Does.IDENTITY, "lit when"),
    **statistics(Does.STATISTIC, _STATISTICS, by_name=True),
    **statistics(Does.TOTAL, {Takes.COUNT: "count len", Takes.SUM: "sum"}, by_name=True),
    **rows(Does.DATE, "date datetime"),
    **rows(Does.DURATION, "duration"),
}

POLARS = Framework(
    "polars",
    _FUNCTIONS,
    keywords="source as path, fraction, with_replacement as replace, mapping, n as periods",
    aliases={"pl": "polars"},
    methods=_METHODS,
    own_methods={
        **rows(Does.SAMPLE, "sample", "*, shuffle=False"),
        **rows(Does.PIVOT, "pivot", "data, _, _"),
        **rows(Does.REVERSE, "reverse"),
        **rows(Does.TAKE, "gather"),
    },
    expression_methods="agg filter select sort with_columns",
    attributes={Attribute.HEIGHT: "height", Attribute.ELEMENTS: "arr list"},
)
