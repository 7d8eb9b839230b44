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
    None: "stddev",
}

_METHODS = {
    **rows(Does.SAME, "cache persist repartition"),
    **rows(Does.SAME, "toPandas", library="pandas"),
    **rows(Does.FILL, "fill", fills_gaps=True),
    **rows(Does.RENAME, "withColumnRenamed"),
    **rows(Does.WITH_COLUMN, "withColumn"),
    **rows(Does.IS_MISSING, "isNull"),
    **rows(Does.IS_PRESENT, "isNotNull"),
    **rows(Does.OTHER_POSITIONS, "exceptAll"),
    **rows(Does.SORT, "orderBy", variadic=True),
    **rows(Does.UNIQUE, "distinct"),
    **rows(Does.DEDUPLICATE, "dropDuplicates"),
    **rows(Does.APPEND, "union unionAll unionByName", "data, other, _"),
    **rows(Does.SPLIT_AT_RANDOM, "randomSplit"),
    **rows(Does.QUANTILE, "approxQuantile"),
    **rows(Does.GROUP, "groupBy"),
    **rows(Does.NOTHING, "printSchema show"),
}

_FUNCTIONS = {
    **rows(Does.READ_TABLE, "csv json load orc parquet table"),
    **rows(Does.READ_QUERY, "sql"),
    **rows(Does.FRAME, "createDataFrame", "data, schema as columns"),
    **rows(
        Does.SAME_LIBRARY,
        "SQLContext SparkSession appName config format getOrCreate master option options schema",
    ),
    **rows(Does.COLUMN, "col"),
    **rows(Does.IDENTITY, "lit"),
    **statistics(Does.STATISTIC, _STATISTICS, by_name=True),
    **statistics(Does.TOTAL, {Takes.COUNT: "count countDistinct", Takes.SUM: "sum"}, by_name=True),
    **rows(Does.TO_TIME, "to_date to_timestamp"),
    **rows(
        Kind.SCALER,
        "Imputer MaxAbsScaler MinMaxScaler QuantileDiscretizer RobustScaler StandardScaler",
    ),
    **rows(Kind.TRANSFORMER, "CountVectorizer IDF PCA VarianceThresholdSelector Word2Vec"),
    **rows(Kind.SELECTOR, "ChiSqSelector UnivariateFeatureSelector"),
    **rows(Kind.ENCODER, "OneHotEncoder OneHotEncoderEstimator StringIndexer VectorIndexer"),
    **rows(Kind.TARGET_ENCODER, "TargetEncoder"),
    **rows(
        Kind.STATELESS,
        """Binarizer Bucketizer HashingTF NGram Normalizer PolynomialExpansion RegexTokenizer
        SQLTransformer StopWordsRemover Tokenizer VectorAssembler""",
    ),
    **rows(Kind.CLUSTERER, "BisectingKMeans GaussianMixture KMeans"),
    **rows(
        Kind.MODEL,
        """ALS DecisionTreeClassifier DecisionTreeRegressor GBTClassifier GBTRegressor
        GeneralizedLinearRegression LinearRegression LinearSVC LogisticRegression
        MultilayerPerceptronClassifier NaiveBayes RandomForestClassifier RandomForestRegressor""",
    ),
    **rows(Kind.PIPELINE, "Pipeline", "stages as parts"),
    **rows(Kind.SEARCH, "CrossValidator TrainValidationSplit"),
    **rows(
        Kind.LOSS,
        "BinaryClassificationEvaluator MulticlassClassificationEvaluator RegressionEvaluator",
    ),
}

SPARK = Framework(
    "pyspark",
    _FUNCTIONS,
    keywords="dataset as data, withReplacement as replace",
    aliases={"spark": "pyspark.session"},
    methods=_METHODS,
    own_methods=rows(Does.OTHER_POSITIONS, "subtract"),
    expression_methods="agg filter orderBy select sort where withColumn",
    attributes={
        Attribute.ACCESSOR: "rdd",
        Attribute.TABLE_ACCESSOR: "na",
        Attribute.WINNER: "bestModel",
        Attribute.PARTS: "stages",
    },
    appends_columns=True,
)
