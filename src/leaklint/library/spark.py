"""PySpark SQL and ML."""

from leaklint.library.api import Does, Kind, Table, rows

PYSPARK: Table = {
    **rows(Does.READ_TABLE, "csv json load orc parquet table"),
    **rows(Does.READ_QUERY, "sql"),
    **rows(Does.FRAME, "createDataFrame"),
    **rows(
        Does.SAME_LIBRARY,
        "SQLContext SparkSession appName config format getOrCreate master option options schema",
    ),
    **rows(Does.COLUMN, "col"),
    **rows(Does.IDENTITY, "lit"),
    **rows(Does.STATISTIC, "avg max mean median min stddev"),
    **rows(Does.TOTAL, "count countDistinct sum"),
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
    **rows(Kind.PIPELINE, "Pipeline"),
    **rows(Kind.SEARCH, "CrossValidator TrainValidationSplit"),
    **rows(
        Kind.LOSS,
        "BinaryClassificationEvaluator MulticlassClassificationEvaluator RegressionEvaluator",
    ),
}
