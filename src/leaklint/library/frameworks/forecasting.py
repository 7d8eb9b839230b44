"""darts, sktime, skforecast, and Nixtla's mlforecast, statsforecast and neuralforecast."""

from typing import Any

from leaklint.library.api import (
    Better,
    Does,
    Framework,
    Kind,
    Splitter,
    Style,
    Table,
    metrics,
    rows,
    splitters,
)
from leaklint.library.frameworks.series_learning import ARCHIVE

_FORWARD = Splitter(Style.FORWARD, cuts_by_time=True)


def _backtests(names: str, signature: str, **fixed: Any) -> Table:
    return rows(Does.BACKTEST, names, signature, splitter=_FORWARD, **fixed)


_DARTS_SERIES = "model, series, past_covariates as past, future_covariates as covariates"

DARTS = Framework(
    "darts",
    {
        **rows(Does.TIME_SERIES, "from_dataframe", "df as data, _, value_cols as columns"),
        **rows(Does.TIME_SERIES, "from_group_dataframe", "df as data, _, _, value_cols as columns"),
        **rows(Does.TIME_SERIES, "from_series from_values", "pd_series|values as data"),
        **rows(Does.TIME_SERIES, "from_times_and_values", "_, values as data"),
        **rows(Does.READ_TABLE, "from_csv", "filepath_or_buffer as path"),
        **rows(Does.SPLIT_BY_TIME, "train_test_split", "data, held_out"),
        **rows(Does.CONCATENATE, "concatenate", "series as parts"),
        **rows(Kind.SCALER, "Scaler"),
        **rows(Kind.SCALER, "BoxCox", "_, lmbda as preset"),
        **rows(
            Kind.STATELESS,
            "Diff InvertibleMapper MIDAS Mapper MissingValuesFiller WindowTransformer",
        ),
        **rows(Kind.PIPELINE, "Pipeline", "transformers as parts"),
    },
    keywords="series as data",
    modules={
        "darts.models": rows(Kind.FORECASTER, "*", "*, pl_trainer_kwargs as params"),
        "darts.metrics": metrics(Better.LOWER, "*")
        | metrics(Better.HIGHER, "accuracy f1 precision r2_score recall"),
    },
    methods={
        **rows(Does.SPLIT_BY_TIME, "split_after split_before", "data, split_point as cutoff"),
        **rows(Does.TRUNCATE, "drop_after", "data, split_point as after", ends_before=True),
        **rows(Does.TRUNCATE, "drop_before", "data, split_point as before"),
        **rows(Does.SAME, "pd_dataframe pd_series to_dataframe", library="pandas"),
    },
    own_methods={
        **rows(Does.ARRAY, "all_values values"),
        **rows(Does.MERGE, "stack"),
        **rows(Does.HEAD, "head", "data, size as count"),
        **rows(Does.TAIL, "tail", "data, size as count"),
        **rows(Does.TRUNCATE, "slice", "data, start_ts as before, end_ts as after"),
    },
    forecaster_methods={
        **rows(Does.FIT_SERIES, "fit", f"{_DARTS_SERIES}, *, val_series as watched"),
        **rows(Does.FORECAST, "predict", "*, past_covariates|future_covariates as future"),
        **_backtests("historical_forecasts", f"{_DARTS_SERIES}, *, retrain as refits"),
        **_backtests("backtest", f"{_DARTS_SERIES}, *, retrain as refits", scores=True),
    },
)

_SKTIME_SERIES = "model, y as series, X as covariates"
_SKTIME_SPLITS = {
    **rows(Does.SPLIT_IN_TWO, "temporal_train_test_split", shuffle=False, of_panels=True),
    **splitters(
        _FORWARD,
        """CutoffFhSplitter CutoffSplitter ExpandingCutoffSplitter ExpandingGreedySplitter
        ExpandingSlidingWindowSplitter ExpandingWindowSplitter ForecastingHorizonSplitter
        SingleWindowSplitter SlidingGreedySplitter SlidingWindowSplitter
        TemporalTrainTestSplitter""",
        "_, *, gap",
    ),
}

SKTIME = Framework(
    "sktime",
    {
        **_SKTIME_SPLITS,
        **ARCHIVE,
        **rows(Does.IDENTITY, "ForecastingHorizon", "values as data"),
        **rows(
            Kind.SCALER,
            """ConditionalDeseasonalizer Deseasonalizer Detrender STLTransformer
            TabularToSeriesAdaptor""",
        ),
        **rows(Kind.SCALER, "BoxCoxTransformer", "_, method as mode", stateless_mode="fixed"),
        **rows(Kind.SCALER, "Imputer", "method as mode", stateless_mode="constant"),
        **rows(
            Kind.STATELESS,
            """ColumnSelect CosineTransformer CountryHolidaysTransformer DateTimeFeatures
            Differencer ExponentTransformer FinancialHolidaysTransformer FourierFeatures
            HolidayFeatures Lag LogTransformer PaddingTransformer Rocket ScaledLogitTransformer
            SeasonalDummiesOneHot SqrtTransformer Tabularizer TimeSince TruncationTransformer
            WindowSummarizer""",
        ),
        **_backtests(
            "evaluate", "forecaster as model, _, y as series, X as covariates", scores=True
        ),
        **rows(Does.PLOT, "plot_series"),
    },
    modules={
        "sktime.performance_metrics.forecasting.m": metrics(Better.LOWER, "*"),
        "sktime.performance_metrics": rows(Kind.LOSS, "*", better=Better.LOWER),
        "sktime.classification": rows(Kind.MODEL, "*"),
        "sktime.regression": rows(Kind.MODEL, "*"),
    },
    forecaster_methods={
        **rows(Does.FIT_SERIES, "fit", _SKTIME_SERIES),
        **rows(
            Does.FORECAST,
            "predict predict_interval predict_quantiles",
            "model, fh as periods, X as future",
        ),
        **rows(
            Does.FORECAST,
            "fit_predict",
            f"{_SKTIME_SERIES}, fh as periods, X_pred as future",
            fits=True,
        ),
        # New observations move the model's cut-off, after its earlier forecasts were made.
        **rows(Does.NOTHING, "update"),
    },
)
# Any other class of `sktime.forecasting` is a forecaster.
SKTIME.modules = {
    **SKTIME.modules,
    "sktime.forecasting": SKTIME.functions | rows(Kind.FORECASTER, "*"),
}

_SKFORECAST_STUDY = "forecaster as model, y|series as series"

SKFORECAST = Framework(
    "skforecast",
    {
        **rows(
            Kind.FORECASTER,
            """ForecasterAutoreg ForecasterAutoregDirect ForecasterAutoregMultiSeries
            ForecasterDirect ForecasterDirectMultiVariate ForecasterEquivalentDate
            ForecasterFoundation ForecasterRecursive ForecasterRecursiveClassifier
            ForecasterRecursiveMultiSeries ForecasterRnn ForecasterSarimax ForecasterStats""",
        ),
        **_backtests(
            "backtesting_forecaster backtesting_sarimax backtesting_stats",
            f"{_SKFORECAST_STUDY}, _, _, exog as covariates",
            scores=True,
        ),
        **_backtests(
            "backtesting_forecaster_multiseries backtesting_foundation",
            f"{_SKFORECAST_STUDY}, *, exog as covariates",
            scores=True,
        ),
        # A search ends by fitting the forecaster on all that it was given.
        **rows(
            Does.FIT_SERIES,
            """bayesian_search_forecaster bayesian_search_forecaster_multiseries
            grid_search_forecaster grid_search_forecaster_multiseries grid_search_stats
            random_search_forecaster random_search_forecaster_multiseries random_search_stats""",
            f"{_SKFORECAST_STUDY}, *, exog as covariates, return_best as fits",
        ),
    },
    forecaster_methods={
        **rows(Does.FIT_SERIES, "fit", "model, y|series as series, exog as covariates"),
        **rows(
            Does.FORECAST,
            "predict predict_bootstrapping predict_interval predict_quantiles",
            "*, exog as future",
        ),
    },
)

_PANEL = "*, df as series, target_col as target_column='y'"
_NIXTLA_METHODS = {
    **rows(Does.FIT_SERIES, "fit", f"model, series, {_PANEL}"),
    **rows(Does.FORECAST, "predict", "*, X_df|futr_df as future"),
    **_backtests("cross_validation", f"model, series, {_PANEL}"),
}

MLFORECAST = Framework(
    "mlforecast neuralforecast",
    rows(Kind.FORECASTER, "AutoMLForecast MLForecast NeuralForecast"),
    forecaster_methods=_NIXTLA_METHODS | rows(Does.TIME_SERIES, "preprocess", "_, df as data"),
)

STATSFORECAST = Framework(
    "statsforecast",
    rows(Kind.FORECASTER, "StatsForecast"),
    forecaster_methods={
        **_NIXTLA_METHODS,
        **rows(Does.FORECAST, "predict", "model, _, X_df as future"),
        **rows(
            Does.FORECAST,
            "fit_predict forecast",
            f"model, _, series, X_df as future, {_PANEL}",
            fits=True,
        ),
        **_backtests("cross_validation", f"model, _, series, {_PANEL}"),
    },
)

UTILSFORECAST = Framework(
    "utilsforecast",
    metrics(Better.LOWER, "evaluate") | rows(Does.PLOT, "plot_series"),
    # These are best at a nominal level, or at zero.
    modules={
        "utilsforecast.losses": metrics(Better.LOWER, "*")
        | metrics(Better.EITHER, "bias calibration cfe coverage")
    },
)
