"""pandas and polars, and the methods of every kind of table, array and tensor."""

from leaklint.library.api import Does, Table, rows

PANDAS: Table = {
    **rows(
        Does.READ_TABLE,
        """from_csv read_csv read_excel read_feather read_fwf read_hdf read_json read_orc
        read_parquet read_pickle read_sas read_spss read_stata read_table""",
    ),
    **rows(Does.READ_QUERY, "read_gbq read_sql read_sql_query read_sql_table"),
    **rows(Does.FRAME, "DataFrame Series from_dict from_records"),
    **rows(Does.SAME, "Index to_numeric"),
    **rows(Does.CONCATENATE, "concat"),
    **rows(Does.MERGE, "merge"),
    **rows(Does.MERGE_AS_OF, "merge_asof"),
    **rows(Does.DUMMIES, "Categorical factorize get_dummies"),
    **rows(Does.RESCALE, "qcut"),
    **rows(Does.BIN, "cut"),
    **rows(Does.FREQUENCIES, "value_counts"),
    **rows(Does.UNIQUE, "unique"),
    **rows(Does.PIVOT, "pivot_table"),
    **rows(Does.METRIC, "crosstab"),
    **rows(Does.IS_MISSING, "isna isnull"),
    **rows(Does.IS_PRESENT, "notna notnull"),
    **rows(Does.TO_TIME, "DatetimeIndex PeriodIndex Timestamp date_range to_datetime"),
    **rows(Does.NOW, "now today utcnow"),
    **rows(Does.DURATION, "DateOffset Day MonthEnd Timedelta to_timedelta"),
    **rows(Does.IDENTITY, "Grouper"),
    **rows(Does.PLOT, "scatter_matrix"),
    **rows(Does.NOTHING, "set_option"),
}

POLARS: Table = {
    **rows(
        Does.READ_TABLE,
        "read_csv read_excel read_ipc read_json read_ndjson read_parquet scan_csv scan_parquet",
    ),
    **rows(Does.READ_QUERY, "read_database"),
    **rows(Does.FRAME, "DataFrame LazyFrame Series from_numpy from_pandas"),
    **rows(Does.CONCATENATE, "concat"),
    **rows(Does.COLUMN, "col"),
    **rows(Does.ALL_COLUMNS, "all exclude"),
    **rows(Does.IDENTITY, "lit when"),
    **rows(Does.STATISTIC, "max mean median min std"),
    **rows(Does.TOTAL, "count len sum"),
    **rows(Does.DATE, "date datetime"),
    **rows(Does.DURATION, "duration"),
}

METHODS: Table = {
    **rows(
        Does.SAME,
        """as_unit astype cache cast clone collect compute contiguous convert_dtypes copy cpu cuda
        detach double float infer_objects item lazy long normalize persist prefetch rename_axis
        repartition squeeze strftime to toPandas to_frame to_pandas to_period to_pydatetime
        to_series to_timestamp type tz_convert tz_localize view""",
    ),
    **rows(
        Does.ARRAY,
        "as_matrix flatten numpy ravel reshape to_list to_numpy toarray todense tolist unsqueeze",
    ),
    **rows(Does.BATCHES, "batch"),
    **rows(Does.TRANSPOSE, "transpose"),
    **rows(
        Does.ELEMENTWISE,
        "abs add div divide eq ge gt le lt mul multiply ne otherwise pow round sub subtract then",
    ),
    **rows(
        Does.FILL, "clip combine_first fill fill_nan fill_null fillna mask replace update where"
    ),
    **rows(Does.REMAKE, "dot melt stack to_dict unstack"),
    **rows(Does.APPLY, "apply map_groups progress_apply"),
    **rows(Does.APPLY_ELEMENTS, "applymap map map_elements progress_map replace_strict"),
    **rows(Does.PIPE, "pipe"),
    **rows(Does.SOME_COLUMNS, "_get_numeric_data add_prefix add_suffix select_dtypes set_axis"),
    **rows(Does.DROP, "drop"),
    **rows(Does.POP, "pop"),
    **rows(Does.GET, "get get_column"),
    **rows(Does.INSERT, "insert"),
    **rows(Does.RENAME, "rename withColumnRenamed"),
    **rows(Does.ASSIGN, "assign"),
    **rows(Does.SELECT, "select"),
    **rows(Does.WITH_COLUMNS, "with_columns"),
    **rows(Does.WITH_COLUMN, "withColumn"),
    **rows(Does.ALIAS, "alias"),
    **rows(Does.REINDEX, "reindex"),
    **rows(Does.ALIGN, "align"),
    **rows(Does.FILTER, "filter"),
    **rows(Does.QUERY, "query"),
    **rows(Does.DROP_MISSING, "drop_nans drop_nulls dropna"),
    **rows(Does.IS_IN, "is_in isin"),
    **rows(Does.IS_MISSING, "isNull is_null isna isnull"),
    **rows(Does.IS_PRESENT, "isNotNull is_not_null notna notnull"),
    **rows(Does.BETWEEN, "between is_between"),
    **rows(Does.HEAD, "head limit nth"),
    **rows(Does.TAIL, "tail"),
    **rows(Does.SKIP, "skip"),
    **rows(Does.TAKE, "take"),
    **rows(Does.OTHER_POSITIONS, "difference exceptAll"),
    **rows(Does.CROSS_SECTION, "xs"),
    **rows(Does.SORT, "orderBy sort sort_values"),
    **rows(Does.ARG_SORT, "argsort"),
    **rows(Does.TRUNCATE, "truncate"),
    **rows(Does.SORT_INDEX, "sort_index"),
    **rows(Does.SET_INDEX, "set_index"),
    **rows(Does.RESET_INDEX, "reset_index"),
    **rows(Does.ROWS, "iter_rows iterrows itertuples"),
    **rows(Does.COLUMNS, "items iteritems"),
    **rows(Does.UNIQUE, "distinct unique"),
    **rows(Does.DEDUPLICATE, "dropDuplicates drop_duplicates"),
    **rows(Does.DUPLICATED, "duplicated is_duplicated"),
    **rows(Does.APPEND, "_append append concatenate union unionAll unionByName vstack"),
    **rows(Does.MERGE, "hstack join merge"),
    **rows(Does.MERGE_AS_OF, "join_asof"),
    **rows(Does.SPLIT_AT_RANDOM, "randomSplit"),
    **rows(Does.SPLIT_IN_TWO, "train_test_split"),
    **rows(Does.SAMPLE, "sample"),
    **rows(Does.SHUFFLED, "shuffle"),
    **rows(Does.REPEAT, "repeat"),
    **rows(Does.EXPLODE, "explode"),
    **rows(Does.STATISTIC, "cov describe kurt kurtosis mad max mean median min mode skew std var"),
    **rows(Does.QUANTILE, "approxQuantile quantile"),
    **rows(Does.TOTAL, "all any count first last len n_unique nunique prod size sum"),
    **rows(Does.ARG_EXTREME, "argmax argmin idxmax idxmin"),
    **rows(Does.CORRELATION, "corr corrwith"),
    **rows(Does.FREQUENCIES, "value_counts"),
    **rows(Does.RESCALE, "qcut rank"),
    **rows(Does.DUMMIES, "factorize to_dummies"),
    **rows(Does.GROUP, "groupBy group_by groupby"),
    **rows(Does.AGGREGATE, "agg aggregate"),
    **rows(Does.TRANSFORM, "transform"),
    **rows(Does.OVER, "over"),
    **rows(Does.PIVOT, "pivot pivot_table"),
    **rows(Does.TO_TIME, "strptime to_date to_datetime"),
    **rows(Does.TIME_BINS, "asfreq group_by_dynamic resample"),
    **rows(Does.ROLLING, "ewm expanding rolling"),
    **rows(
        Does.CUMULATE,
        """cum_count cum_max cum_min cum_sum cumcount cummax cummin cumprod cumsum ewm_mean ngroup
        rolling_max rolling_mean rolling_median rolling_min rolling_std rolling_sum""",
    ),
    **rows(Does.SHIFT, "shift"),
    **rows(Does.DIFFERENCE, "diff pct_change"),
    **rows(Does.FILL_FORWARD, "ffill forward_fill pad"),
    **rows(Does.FILL_BACKWARD, "backfill backward_fill bfill"),
    **rows(Does.INTERPOLATE, "interpolate"),
    **rows(Does.WINDOWS, "unfold"),
    **rows(
        Does.SAVE,
        "to_csv to_excel to_feather to_hdf to_json to_parquet to_pickle write_csv write_parquet",
    ),
    **rows(Does.PLOT, "boxplot hist plot"),
    **rows(Does.BACKPROPAGATE, "backward"),
    **rows(
        Does.NOTHING,
        "equals info memory_usage printSchema reorder_categories show to_markdown to_string",
    ),
}

# Methods whose arguments are expressions over the receiver's columns.
TAKE_EXPRESSIONS = frozenset(
    {"agg", "filter", "orderBy", "select", "sort", "where", "withColumn", "with_columns"}
)
# Attributes through which a table reaches more methods, or gives its own values.
ACCESSORS = frozenset({"cat", "data", "dataset", "dt", "na", "name", "rdd", "str", "style"})
CALENDAR_FIELDS = frozenset(
    """day day_name day_of_week dayofweek dayofyear hour is_month_end is_month_start isocalendar
    minute month month_name quarter week weekday weekofyear year""".split()
)
METADATA = frozenset(
    {"device", "dtype", "dtypes", "empty", "feature_names", "nbytes", "ndim", "target_names"}
)
