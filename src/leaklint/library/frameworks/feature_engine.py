"""Feature-engine."""

from leaklint.library.api import (
    Does,
    Framework,
    Kind,
    rows,
)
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
    **rows(
        Kind.ENCODER, "CategoricalImputer MatchCategories OneHotEncoder StringSimilarityEncoder"
    ),
    **rows(
        Kind.TARGET_ENCODER,
        "OrdinalEncoder",
        "encoding_method as mode='ordered'",
        target_mode="ordered",
    ),
    **rows(
        Kind.STATELESS,
        """AddMissingIndicator ArbitraryDiscretiser ArbitraryNumberImputer ArbitraryOutlierCapper
        ArcsinTransformer CyclicalFeatures DatetimeFeatures DatetimeSubtraction DropFeatures
        DropMissingData ExpandingWindowFeatures LagFeatures LogCpTransformer LogTransformer
        MatchVariables MathFeatures PowerTransformer ReciprocalTransformer RelativeFeatures
        GeoDistanceFeatures WindowFeatures""",
    ),
    **PIPELINES,
    **rows(Kind.PIPELINE, "SklearnTransformerWrapper", "transformer as parts"),
    **rows(Does.DATASET, "load_titanic"),
}

FEATURE_ENGINE = Framework(
    "feature_engine",
    _FUNCTIONS,
)
