"""PySpark SQL and ML."""

from leaklint.library.api import (
    Attribute,
    Does,
    Framework,
    Kind,
    Takes,
    rows,
    statistics,
)

_STATISTICS = {
    Takes.HIGHEST: "max",
    Takes.LOWEST: "min",
    Takes.AVERAGE: "avg mean median",
    None: "mode percentile_approx stddev stddev_pop stddev_samp variance",
}

_WINDOW_CLAUSES = {
    **rows(Does.WINDOW_CLAUSE, "partitionBy", clause="partition"),
    **rows(Does.WINDOW_CLAUSE, "rangeBetween rowsBetween", clause="frame"),
}

_METHODS = {
    **rows(Does.SAME, "cache checkpoint persist repartition unpersist"),
    **rows(Does.SAME, "toPandas", library="pandas"),
    **rows(Does.FILL, "fill", fills_gaps=True),
    **rows(Does.RENAME, "withColumnRenamed"),
    **rows(Does.WITH_COLUMN, "withColumn"),
    **rows(Does.IS_MISSING, "isNull"),
    **rows(Does.IS_PRESENT, "isNotNull"),
    **rows(Does.OTHER_POSITIONS, "exceptAll"),
    **rows(Does.SORT, "orderBy", variadic=True),
    **rows(Does.DESCENDING, "desc"),
    **rows(Does.SAME, "asc"),
    **_WINDOW_CLAUSES,
    **rows(Does.SAMPLE, "sampleBy", "data, _, _, seed"),
    **rows(Does.UNIQUE, "distinct"),
    **rows(Does.DEDUPLICATE, "dropDuplicates"),
    **rows(Does.APPEND, "union unionAll unionByName", "data, other, _"),
    **rows(Does.SPLIT_AT_RANDOM, "randomSplit"),
    **rows(Does.QUANTILE, "approxQuantile"),
    **rows(Does.GROUP, "groupBy"),
    **rows(Does.NAME_TABLE, "createOrReplaceTempView createTempView registerTempTable"),
    **rows(Does.NOTHING, "printSchema show"),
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
    **rows(Does.IDENTITY, "asc broadcast lit when"),
    **rows(Does.DESCENDING, "desc"),
    **_WINDOW_CLAUSES,
    **rows(Does.WINDOW_CLAUSE, "orderBy", clause="order", variadic=True),
    **rows(Does.SHIFT, "lag", "col as data, offset as periods", by_name=True),
    **rows(Does.SHIFT, "lead", "col as data, offset as periods", by_name=True, leads=True),
    **rows(Does.ELEMENTWISE, "date_diff date_sub datediff months_between", operator="-"),
    **rows(Does.ELEMENTWISE, "date_add", operator="+"),
    **rows(Does.NOW, "current_date current_timestamp now"),
    **statistics(Does.STATISTIC, _STATISTICS, by_name=True),
    **statistics(
        Does.TOTAL,
        {Takes.COUNT: "approx_count_distinct count countDistinct count_distinct", Takes.SUM: "sum"},
        by_name=True,
    ),
    **rows(Does.TO_TIME, "to_date to_timestamp"),
    **rows(
        Kind.SCALER,
        "Imputer MaxAbsScaler MinMaxScaler QuantileDiscretizer RobustScaler StandardScaler",
    ),
    **rows(Kind.TRANSFORMER, "CountVectorizer IDF LDA PCA VarianceThresholdSelector Word2Vec"),
    **rows(Kind.SELECTOR, "ChiSqSelector UnivariateFeatureSelector"),
    **rows(Kind.ENCODER, "OneHotEncoder OneHotEncoderEstimator StringIndexer VectorIndexer"),
    **rows(Kind.TARGET_ENCODER, "TargetEncoder"),
    **rows(
        Kind.STATELESS,
        """Binarizer Bucketizer DCT ElementwiseProduct FeatureHasher HashingTF IndexToString
        Interaction NGram Normalizer PolynomialExpansion RegexTokenizer SQLTransformer
        StopWordsRemover Tokenizer VectorAssembler VectorSlicer""",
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
        **rows(Does.SKIP, "offset"),
    },
    expression_methods="agg filter orderBy select sort where withColumn",
    attributes={
        Attribute.ACCESSOR: "rdd",
        Attribute.TABLE_ACCESSOR: "na",
        Attribute.WINNER: "bestModel",
        Attribute.PARTS: "stages",
    },
    appends_columns=True,
)
