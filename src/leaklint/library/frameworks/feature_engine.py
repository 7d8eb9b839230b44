"""Feature-engine."""

from leaklint.library.api import Does, Framework, Kind, rows
from leaklint.library.frameworks.sklearn import PIPELINES

_FUNCTIONS = {
    **rows(
        Kind.SCALER,
        """BoxCoxTransformer CountFrequencyEncoder EndTailImputer EqualFrequencyDiscretiser
        EqualWidthDiscretiser GeometricWidthDiscretiser MeanMedianImputer MeanNormalizationScaler
        OutlierTrimmer RandomSampleImputer RareLabelEncoder Winsorizer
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
    **rows(Kind.ENCODER, "MatchCategories OneHotEncoder StringSimilarityEncoder"),
    **rows(
        Kind.SCALER,
        "CategoricalImputer",
        "imputation_method as mode='missing'",
        stateless_mode="missing",
    ),
    **rows(Kind.SCALER, "LogCpTransformer", "_, _, C as preset"),
    **rows(
        Kind.TARGET_ENCODER,
        "OrdinalEncoder",
        "encoding_method as mode='ordered'",
        target_mode="ordered",
    ),
    **rows(
        Kind.STATELESS,
        """AddMissingIndicator ArbitraryDiscretiser ArbitraryNumberImputer ArbitraryOutlierCapper
        ArcSinhTransformer ArcsinTransformer CyclicalFeatures DatetimeFeatures DatetimeOrdinal
        DatetimeSubtraction DropFeatures DropMissingData ExpandingWindowFeatures
        GeoDistanceFeatures LagFeatures LogTransformer MatchVariables MathFeatures
        PowerTransformer ReciprocalTransformer RelativeFeatures TextFeatures WindowFeatures""",
    ),
    **PIPELINES,
    **rows(Kind.PIPELINE, "SklearnTransformerWrapper", "transformer as parts"),
    **rows(Does.DATASET, "load_titanic"),
}

FEATURE_ENGINE = Framework(
    "feature_engine",
    _FUNCTIONS,
)
