"""Libraries that learn from many time series. These steps of theirs treat each series alone."""

from leaklint.library.api import Framework, Kind, rows

AEON = Framework(
    "aeon",
    rows(
        Kind.STATELESS,
        "Catch22 Centerer MinMaxScaler Normalizer PAA Padder Resizer Tabularizer Truncator",
    ),
)
PYTS = Framework(
    "pyts",
    rows(
        Kind.STATELESS,
        """GramianAngularField InterpolationImputer JointRecurrencePlot KBinsDiscretizer
        MarkovTransitionField MaxAbsScaler MinMaxScaler PiecewiseAggregateApproximation
        PowerTransformer QuantileTransformer RecurrencePlot RobustScaler SingularSpectrumAnalysis
        StandardScaler SymbolicAggregateApproximation""",
    ),
)
TSLEARN = Framework(
    "tslearn",
    {
        **rows(Kind.STATELESS, "PiecewiseAggregateApproximation TimeSeriesResampler"),
        **rows(
            Kind.SCALER,
            "TimeSeriesScalerMeanVariance TimeSeriesScalerMinMax",
            "*, per_timeseries as mode=True",
            stateless_mode=True,
        ),
    },
)
