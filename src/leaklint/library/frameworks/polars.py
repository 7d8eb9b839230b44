"""Polars."""

from leaklint.library.api import Attribute, Does, Framework, Takes, rows, statistics

_STATISTICS = {
    Takes.HIGHEST: "max",
    Takes.LOWEST: "min",
    Takes.AVERAGE: "mean median",
    None: "std var",
}
_ROLLING = """ewm_mean ewm_std ewm_sum ewm_var rolling_kurtosis rolling_map rolling_max rolling_mean
    rolling_median rolling_min rolling_quantile rolling_rank rolling_skew rolling_std rolling_sum
    rolling_var""".split()

_METHODS = {
    **rows(Does.SAME, "cast collect lazy rechunk set_sorted shrink_to_fit"),
    **rows(Does.SAME, "to_pandas", library="pandas"),
    **rows(Does.ELEMENTWISE, "otherwise then"),
    **rows(Does.ELEMENTWISE, "not_", operator="~"),
    **rows(Does.FILL, "fill_nan fill_null", "data, value, strategy as method", fills_gaps=True),
    **rows(Does.APPLY, "map_groups"),
    **rows(Does.APPLY_ELEMENTS, "map_elements replace_strict", "data, function, _"),
    **rows(Does.GET, "get_column"),
    **rows(Does.POP, "drop_in_place"),
    **rows(Does.SELECT, "select select_seq"),
    **rows(Does.WITH_COLUMNS, "with_columns with_columns_seq"),
    **rows(Does.SOME_COLUMNS, "with_row_count with_row_index"),
    **rows(Does.ALIAS, "alias"),
    **rows(Does.DROP_MISSING, "drop_nans drop_nulls", "data, subset"),
    **rows(Does.IS_IN, "is_in"),
    **rows(Does.IS_MISSING, "is_nan is_null"),
    **rows(Does.IS_PRESENT, "is_not_nan is_not_null"),
    **rows(
        Does.BETWEEN,
        "is_between",
        "data, lower_bound as low, upper_bound as high, closed as inclusive",
    ),
    **rows(Does.HEAD, "limit"),
    **rows(Does.SORT, "sort", variadic=True),
    **rows(Does.ROWS, "iter_rows to_dicts"),
    **rows(Does.DUPLICATED, "is_duplicated"),
    **rows(Does.APPEND, "vstack", "data, other, _"),
    **rows(Does.MERGE, "hstack"),
    **rows(Does.MERGE_AS_OF, "join_asof", "*, strategy as direction"),
    **rows(Does.TOTAL, "len n_unique", "data, _", takes=Takes.COUNT),
    **rows(Does.DUMMIES, "to_dummies", "data, columns, *, drop_first as drops_one"),
    **rows(Does.STATISTIC, "nan_max", takes=Takes.HIGHEST),
    **rows(Does.STATISTIC, "nan_min", takes=Takes.LOWEST),
    **rows(Does.QUANTILE, "approx_quantile", "data, quantile as q, _", takes=Takes.QUANTILE),
    **statistics(Does.ARG_EXTREME, {Takes.HIGHEST: "arg_max", Takes.LOWEST: "arg_min"}),
    **rows(Does.RESCALE, "bin_quantiles bin_ranks"),
    **rows(Does.GROUP, "group_by"),
    **rows(Does.OVER, "over"),
    **rows(Does.TO_TIME, "strptime to_date to_datetime"),
    **rows(Does.TIME_BINS, "group_by_dynamic"),
    **rows(Does.TIME_BINS, "upsample", only_reshapes=True),
    **rows(Does.CUMULATE, "cum_max cum_min cum_prod cum_sum"),
    **rows(Does.CUMULATE, "cum_count", takes=Takes.COUNT),
    **rows(Does.CUMULATE, " ".join(_ROLLING), "data, window_size as window", over_time=True),
    **rows(Does.CUMULATE, "rolling_map", "data, _, window_size as window", over_time=True),
    **rows(Does.CUMULATE, "rolling_quantile", "data, _, _, window_size as window", over_time=True),
    **rows(Does.CUMULATE, " ".join(f"{name}_by" for name in _ROLLING), "data, _", over_time=True),
    **rows(Does.INTERPOLATE, "interpolate_by", "data, _"),
    **rows(Does.FILL_FORWARD, "forward_fill"),
    **rows(Does.FILL_BACKWARD, "backward_fill"),
    **rows(
        Does.SAVE,
        """sink_csv sink_ipc sink_ndjson sink_parquet write_avro write_csv write_excel write_ipc
        write_json write_ndjson write_parquet""",
    ),
    **rows(Does.NOTHING, "collect_schema estimated_size glimpse is_empty null_count"),
}

_FUNCTIONS = {
    **rows(
        Does.READ_TABLE,
        """read_avro read_csv read_delta read_excel read_ipc read_json read_ndjson read_parquet
        scan_csv scan_delta scan_ipc scan_ndjson scan_parquet""",
    ),
    **rows(
        Does.READ_QUERY,
        "read_database read_database_uri",
        "query as path, connection|uri as connection",
    ),
    **rows(
        Does.FRAME,
        "DataFrame LazyFrame from_arrow from_dict from_dicts from_numpy from_pandas",
        "data, schema as columns",
    ),
    **rows(Does.FRAME, "Series", "name, values as data, _", as_series=True),
    **rows(Does.CONCATENATE, "concat", "items as parts, *, how as axis='vertical'"),
    **rows(Does.COLUMN, "col"),
    **rows(Does.ALL_COLUMNS, "all exclude"),
    **rows(Does.IDENTITY, "lit when"),
    **statistics(Does.STATISTIC, _STATISTICS, "data, _", by_name=True),
    **rows(Does.QUANTILE, "quantile", "data, quantile as q, _", by_name=True, takes=Takes.QUANTILE),
    **statistics(Does.TOTAL, {Takes.COUNT: "count len", Takes.SUM: "sum"}, by_name=True),
    **rows(Does.DATE, "date datetime"),
    **rows(Does.DURATION, "duration"),
}

POLARS = Framework(
    "polars",
    _FUNCTIONS,
    keywords="source as path, fraction, with_replacement as replace, mapping, n as periods",
    modules={"polars.selectors.": rows(Does.ALL_COLUMNS, "*", by_type=True)},
    aliases={"pl": "polars"},
    methods=_METHODS,
    own_methods={
        **rows(Does.SAMPLE, "sample", "*, shuffle=False"),
        **rows(Does.PIVOT, "pivot", "data, _, _"),
        **rows(Does.DROP, "exclude", "data, columns as labels", columns=None, axis=1),
        **rows(Does.REVERSE, "reverse"),
        **rows(Does.UNIQUE, "unique", of_frames=True),
        **rows(Does.TAKE, "gather"),
        **rows(Does.SKIP, "slice", "data, offset as count, length"),
        **rows(Does.STATISTIC, "std var", "data, _"),
        **rows(Does.QUANTILE, "quantile", "data, quantile as q, _", takes=Takes.QUANTILE),
        **rows(Does.RESCALE, "rank", "data, _"),
        **rows(Does.DIFFERENCE, "diff", "data, periods, _"),
        **rows(Does.SHIFT, "shift", "data, periods, _"),
    },
    expression_methods="agg filter select select_seq sort with_columns with_columns_seq",
    attributes={Attribute.HEIGHT: "height", Attribute.ELEMENTS: "arr list"},
)
