"""PySpark SQL and ML."""

from leaklint.library.api import Attribute, Does, Framework, Kind, Takes, rows, statistics

_STATISTICS = {
    Takes.HIGHEST: "max",
    Takes.LOWEST: "min",
    Takes.AVERAGE: "avg mean median",
    None: "kurtosis mode skewness std stddev stddev_pop stddev_samp var_pop var_samp variance",
}
_TOTALS: dict[Takes | None, str] = {
    Takes.COUNT: "approx_count_distinct count countDistinct count_distinct count_if",
    Takes.SUM: "sum",
    Takes.FIRST: "first first_value",
    Takes.LAST: "last last_value",
}
_ASCENDING = "asc asc_nulls_first asc_nulls_last"
_DESCENDING = rows(Does.DESCENDING, "desc desc_nulls_first desc_nulls_last")

_WINDOW_CLAUSES = {
    **rows(Does.WINDOW_CLAUSE, "partitionBy", clause="partition"),
    **rows(Does.WINDOW_CLAUSE, "rangeBetween rowsBetween", clause="frame"),
}

_METHODS = {
    **rows(Does.SAME, "cache checkpoint localCheckpoint persist repartition unpersist"),
    **rows(Does.SAME, "pandas_api", library="pandas"),
    **rows(Does.SAME, "toPandas", library="pandas"),
    **rows(Does.FILL, "fill", fills_gaps=True),
    **rows(Does.RENAME, "withColumnRenamed"),
    **rows(Does.RENAME, "withColumnsRenamed", "data, colsMap as mapping"),
    **rows(Does.WITH_COLUMN, "withColumn", "data, colName as column, col as value"),
    **rows(Does.WITH_COLUMNS, "withColumns"),
    **rows(Does.IS_MISSING, "isNaN isNull"),
    **rows(Does.IS_PRESENT, "isNotNull"),
    **rows(Does.OTHER_POSITIONS, "exceptAll"),
    **rows(Does.SORT, "orderBy", variadic=True),
    **_DESCENDING,
    **rows(Does.SAME, _ASCENDING),
    **_WINDOW_CLAUSES,
    **rows(Does.SAMPLE, "sampleBy", "data, _, _, seed"),
    **rows(Does.UNIQUE, "distinct"),
    **rows(Does.DEDUPLICATE, "dropDuplicates"),
    **rows(Does.APPEND, "union unionAll unionByName", "data, other, _"),
    **rows(Does.SPLIT_AT_RANDOM, "randomSplit"),
    **rows(Does.QUANTILE, "approxQuantile", "data, col as columns, _, _"),
    **rows(Does.GROUP, "groupBy"),
    **rows(Does.NAME_TABLE, "createOrReplaceTempView createTempView registerTempTable saveAsTable"),
    **rows(Does.NOTHING, "isEmpty printSchema show"),
}

_FUNCTIONS = {
    **rows(Does.READ_TABLE, "csv json load orc parquet table"),
    **rows(Does.READ_QUERY, "sql", "sqlQuery as path, args as parameters", dialect="spark"),
    **rows(Does.FRAME, "createDataFrame", "data, schema as columns"),
    **rows(
        Does.SAME_LIBRARY,
        """SQLContext SparkSession Window appName config enableHiveSupport format getOrCreate master
        option options schema""",
    ),
    **rows(Does.COLUMN, "col"),
    **rows(Does.IDENTITY, f"{_ASCENDING} broadcast lit when"),
    **_DESCENDING,
    **_WINDOW_CLAUSES,
    **rows(Does.WINDOW_CLAUSE, "orderBy", clause="order", variadic=True),
    **rows(Does.SHIFT, "lag", "col as data, offset|count as periods", by_name=True),
    **rows(Does.SHIFT, "lead", "col as data, offset|count as periods", by_name=True, leads=True),
    **rows(Does.ELEMENTWISE, "date_diff date_sub datediff months_between", operator="-"),
    **rows(Does.ELEMENTWISE, "date_add", operator="+"),
    **rows(Does.NOW, "current_date current_timestamp now"),
    **statistics(Does.STATISTIC, _STATISTICS, "col as data, _", by_name=True),
    **statistics(Does.TOTAL, _TOTALS, "col as data, _", by_name=True),
    **rows(
        Does.QUANTILE,
        "approx_percentile percentile percentile_approx",
        "col as data, percentage as q, _",
        by_name=True,
        takes=Takes.QUANTILE,
    ),
    **rows(Does.TO_TIME, "to_date to_timestamp"),
    **rows(
        Kind.SCALER,
        "Imputer MaxAbsScaler MinMaxScaler QuantileDiscretizer RobustScaler StandardScaler",
    ),
    **rows(Kind.TRANSFORMER, "CountVectorizer IDF LDA PCA VarianceThresholdSelector Word2Vec"),
    **rows(Kind.SELECTOR, "ChiSqSelector UnivariateFeatureSelector"),
    **rows(
        Kind.ENCODER, "OneHotEncoder OneHotEncoderEstimator RFormula StringIndexer VectorIndexer"
    ),
    **rows(Kind.TARGET_ENCODER, "TargetEncoder"),
    **rows(
        Kind.STATELESS,
        """Binarizer BucketedRandomProjectionLSH Bucketizer DCT ElementwiseProduct FeatureHasher
        HashingTF IndexToString Interaction MinHashLSH NGram Normalizer PolynomialExpansion
        RegexTokenizer SQLTransformer StopWordsRemover Tokenizer VectorAssembler VectorSizeHint
        VectorSlicer""",
    ),
    **rows(Kind.CLUSTERER, "BisectingKMeans GaussianMixture KMeans"),
    **rows(
        Kind.MODEL,
        """AFTSurvivalRegression ALS DecisionTreeClassifier DecisionTreeRegressor FMClassifier
        FMRegressor GBTClassifier GBTRegressor IsotonicRegression OneVsRest
        GeneralizedLinearRegression LinearRegression LinearSVC LogisticRegression
        MultilayerPerceptronClassifier NaiveBayes RandomForestClassifier RandomForestRegressor""",
    ),
    **rows(Kind.PIPELINE, "Pipeline", "stages as parts"),
    **rows(Kind.SEARCH, "CrossValidator TrainValidationSplit"),
    **rows(
        Kind.LOSS,
        """BinaryClassificationEvaluator MulticlassClassificationEvaluator
        MultilabelClassificationEvaluator RankingEvaluator RegressionEvaluator""",
    ),
}

SPARK = Framework(
    "pyspark",
    _FUNCTIONS,
    keywords="dataset as data, withReplacement as replace",
    aliases={"spark": "pyspark.session"},
    methods=_METHODS,
    own_methods={
        **rows(Does.OTHER_POSITIONS, "subtract"),
        **rows(Does.FILTER, "filter where", "data, condition as chosen", takes_text=True),
        **rows(Does.SAMPLE, "sample", "data, replace, fraction, seed", shuffle=False),
        **rows(Does.SKIP, "offset", "data, num as count"),
        **rows(Does.HEAD, "limit", "data, num as count"),
        **rows(Does.HEAD, "first"),
        **rows(Does.DROP_MISSING, "dropna", "data, _, _, subset"),
        **rows(Does.SAME, "coalesce hint repartitionByRange"),
        # These summarise groups, and take the names of columns.
        **statistics(
            Does.STATISTIC,
            {Takes.HIGHEST: "max", Takes.LOWEST: "min", Takes.AVERAGE: "avg mean"},
            "data, columns",
        ),
        **rows(Does.TOTAL, "sum", "data, columns", takes=Takes.SUM),
        # These follow `write`.
        **rows(Does.SAME, "bucketBy format mode option options"),
        **rows(Does.SAVE, "csv json orc parquet save"),
    },
    expression_methods="agg filter orderBy select sort where withColumn withColumns",
    attributes={
        Attribute.ACCESSOR: "rdd",
        Attribute.TABLE_ACCESSOR: "na",
        Attribute.WINNER: "bestModel",
        Attribute.PARTS: "stages",
    },
    own_attributes={Attribute.TABLE_ACCESSOR: "stat write"},
    appends_columns=True,
)
