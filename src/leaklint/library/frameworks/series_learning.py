"""Libraries that learn from many time series. Most of their steps treat each series alone."""

from leaklint.library.api import Does, Framework, Kind, rows

_MODELS = rows(Kind.MODEL, "*")
# The data sets that aeon and sktime both ship.
ARCHIVE = rows(
    Does.DATASET,
    """load_arrow_head load_basic_motions load_gunpoint load_italy_power_demand
    load_japanese_vowels load_osuleaf load_unit_test""",
    "split as portion, *, return_X_y as as_pair=True",
)

AEON = Framework(
    "aeon",
    {
        **ARCHIVE,
        **rows(
            Does.DATASET,
            "load_classification load_regression",
            "name, split as portion",
            as_pair=True,
        ),
        **rows(
            Kind.STATELESS,
            """ARCoefficientTransformer AutocorrelationFunctionTransformer Catch22 Centerer
            DWTTransformer DownsampleTransformer HOG1DTransformer HydraTransformer MinMaxScaler
            Normalizer PAA Padder PeriodogramTransformer QUANTTransformer RandomIntervals Resizer
            Rocket SAX SevenNumberSummary SimpleImputer SlopeTransformer TSFresh Tabularizer
            Truncator""",
        ),
        **rows(Kind.TRANSFORMER, "BORF MiniRocket MultiRocket SFA SFAFast SFAWhole"),
        **rows(
            Kind.SELECTOR,
            """ChannelScorer ElbowClassPairwise ElbowClassSum RSAST RandomDilatedShapeletTransform
            RandomShapeletTransform SAST SupervisedIntervals TSFreshRelevant TSelect""",
        ),
        **rows(Kind.OVERSAMPLER, "ADASYN ESMOTE OHIT RandomOverSampler SMOTE"),
    },
    modules={"aeon.classification.": _MODELS, "aeon.regression.": _MODELS},
)
PYTS = Framework(
    "pyts",
    {
        **rows(
            Kind.STATELESS,
            """BagOfWords GramianAngularField InterpolationImputer JointRecurrencePlot
            KBinsDiscretizer MarkovTransitionField MaxAbsScaler MinMaxScaler
            PiecewiseAggregateApproximation PowerTransformer QuantileTransformer ROCKET
            RecurrencePlot RobustScaler SingularSpectrumAnalysis StandardScaler
            SymbolicAggregateApproximation WordExtractor""",
        ),
        **rows(
            Kind.TRANSFORMER,
            "BOSS BagOfPatterns MultipleCoefficientBinning SymbolicFourierApproximation",
        ),
        **rows(Kind.SELECTOR, "ShapeletTransform WEASEL WEASELMUSE"),
        **rows(
            Kind.SELECTOR,
            "DiscreteFourierTransform",
            "_, _, anova as mode=False",
            stateless_mode=False,
        ),
    },
    modules={".classification.": _MODELS},
)
TSLEARN = Framework(
    "tslearn",
    {
        **rows(
            Kind.STATELESS,
            """MatrixProfile PiecewiseAggregateApproximation TimeSeriesFeatureSynchronizer
            TimeSeriesImputer TimeSeriesResampler""",
        ),
        **rows(
            Kind.SCALER,
            "TimeSeriesScalerMinMax",
            "_, per_timeseries as mode=True",
            stateless_mode=True,
        ),
        **rows(
            Kind.SCALER,
            "TimeSeriesScalerMeanVariance",
            "_, _, per_timeseries as mode=True",
            stateless_mode=True,
        ),
        **rows(
            Kind.TRANSFORMER,
            "OneD_SymbolicAggregateApproximation SymbolicAggregateApproximation",
            "*, scale as mode=False",
            stateless_mode=False,
        ),
        **rows(Kind.CLUSTERER, "KShape KernelKMeans TimeSeriesDBSCAN TimeSeriesKMeans"),
    },
)
NILEARN = Framework(
    "nilearn",
    rows(Kind.TRANSFORMER, "ConnectivityMeasure", "_, kind as mode", learning_mode="tangent"),
)
