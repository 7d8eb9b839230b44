"""Libraries that follow scikit-learn's conventions."""

from leaklint.library.api import Does, Kind, Table, rows

IMBLEARN: Table = {
    **rows(
        Kind.OVERSAMPLER,
        """ADASYN BorderlineSMOTE KMeansSMOTE RandomOverSampler SMOTE SMOTEENN SMOTEN SMOTENC
        SMOTETomek SVMSMOTE""",
    ),
    **rows(
        Kind.UNDERSAMPLER,
        """AllKNN ClusterCentroids CondensedNearestNeighbour EditedNearestNeighbours
        FunctionSampler InstanceHardnessThreshold NearMiss NeighbourhoodCleaningRule
        OneSidedSelection RandomUnderSampler RepeatedEditedNearestNeighbours TomekLinks""",
    ),
    **rows(
        Kind.MODEL,
        """BalancedBaggingClassifier BalancedRandomForestClassifier EasyEnsembleClassifier
        RUSBoostClassifier""",
    ),
    **rows(Kind.PIPELINE, "Pipeline make_pipeline"),
    **rows(Does.METRIC, "classification_report_imbalanced geometric_mean_score"),
}

CATEGORY_ENCODERS: Table = {
    **rows(
        Kind.TARGET_ENCODER,
        """CatBoostEncoder GLMMEncoder JamesSteinEncoder LeaveOneOutEncoder MEstimateEncoder
        QuantileEncoder SummaryEncoder TargetEncoder WOEEncoder""",
    ),
    **rows(
        Kind.ENCODER,
        """BackwardDifferenceEncoder BaseNEncoder BinaryEncoder GrayEncoder HelmertEncoder
        OneHotEncoder OrdinalEncoder PolynomialEncoder RankHotEncoder SumEncoder""",
    ),
    **rows(Kind.SCALER, "CountEncoder"),
    **rows(Kind.STATELESS, "HashingEncoder"),
}

FEATURE_ENGINE: Table = {
    **rows(
        Kind.SCALER,
        """BoxCoxTransformer CountFrequencyEncoder EndTailImputer EqualFrequencyDiscretiser
        EqualWidthDiscretiser GeometricWidthDiscretiser MeanMedianImputer MeanNormalizationScaler
        OutlierTrimmer RandomSampleImputer RareLabelEncoder SklearnTransformerWrapper Winsorizer
        YeoJohnsonTransformer""",
    ),
    **rows(
        Kind.TRANSFORMER,
        """DropConstantFeatures DropCorrelatedFeatures DropDuplicateFeatures DropHighPSIFeatures
        SmartCorrelatedSelection""",
    ),
    **rows(
        Kind.SELECTOR,
        """DecisionTreeDiscretiser DecisionTreeFeatures MRMR ProbeFeatureSelection
        RecursiveFeatureAddition RecursiveFeatureElimination SelectByInformationValue
        SelectByShuffling SelectBySingleFeaturePerformance SelectByTargetMeanPerformance""",
    ),
    **rows(Kind.TARGET_ENCODER, "DecisionTreeEncoder MeanEncoder PRatioEncoder WoEEncoder"),
    **rows(
        Kind.ENCODER,
        "CategoricalImputer MatchCategories OneHotEncoder OrdinalEncoder StringSimilarityEncoder",
    ),
    **rows(
        Kind.STATELESS,
        """AddMissingIndicator ArbitraryDiscretiser ArbitraryNumberImputer ArbitraryOutlierCapper
        ArcsinTransformer CyclicalFeatures DatetimeFeatures DatetimeSubtraction DropFeatures
        DropMissingData ExpandingWindowFeatures LagFeatures LogCpTransformer LogTransformer
        MatchVariables MathFeatures PowerTransformer ReciprocalTransformer RelativeFeatures
        WindowFeatures""",
    ),
    **rows(Kind.PIPELINE, "Pipeline make_pipeline"),
    **rows(Does.DATASET, "load_titanic"),
}

OTHERS: Table = {
    **rows(Kind.TRANSFORMER, "UMAP"),
    **rows(Kind.SELECTOR, "BorutaPy ExhaustiveFeatureSelector SequentialFeatureSelector"),
    **rows(Kind.CLUSTERER, "HDBSCAN KMedoids KModes KPrototypes"),
    **rows(Kind.SEARCH, "BayesSearchCV"),
    **rows(Does.OPTIMISE, "fmin forest_minimize gp_minimize"),
    **rows(Kind.MODEL, "StackingCVClassifier StackingCVRegressor"),
    **rows(Does.RESCALE, "minmax_scaling select_features standardize"),
}
