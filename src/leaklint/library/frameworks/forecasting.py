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

_FORWARD = Splitter(Style.FORWARD, cuts_by_time=True)
_ANY_FORECASTER = rows(Kind.FORECASTER, "*")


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
        **rows(Kind.SCALER, "BoxCox Scaler"),
        **rows(
            Kind.STATELESS,
            "Diff InvertibleMapper MIDAS Mapper MissingValuesFiller WindowTransformer",
        ),
        **rows(Kind.PIPELINE, "Pipeline", "transformers as parts"),
    },
    keywords="series as data",
    modules={
        "darts.models": _ANY_FORECASTER,
        "darts.metrics": metrics(Better.LOWER, "*")
        | metrics(Better.HIGHER, "accuracy f1 precision r2_score recall"),
    },
    methods={
        **rows(Does.SPLIT_BY_TIME, "split_after split_before", "data, split_point as cutoff"),
        **rows(Does.TRUNCATE, "drop_after", "data, split_point as after"),
        **rows(Does.TRUNCATE, "drop_before", "data, split_point as before"),
        **rows(Does.SAME, "pd_dataframe pd_series to_dataframe", library="pandas"),
    },
    own_methods=rows(Does.ARRAY, "all_values values") | rows(Does.MERGE, "stack"),
    forecaster_methods={
        **rows(Does.FIT_SERIES, "fit", _DARTS_SERIES),
        **rows(Does.FORECAST, "predict", "*, past_covariates|future_covariates as future"),
        **_backtests("historical_forecasts", f"{_DARTS_SERIES}, *, retrain as refits"),
        **_backtests("backtest", f"{_DARTS_SERIES}, *, retrain as refits", scores=True),
    },
)

_SKTIME_SERIES = "model, y as series, X as covariates"
_SKTIME_SPLITS = {
    **rows(Does.SPLIT_IN_TWO, "temporal_train_test_split", shuffle=False),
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
        **rows(Does.IDENTITY, "ForecastingHorizon", "values as data"),
        **rows(
            Kind.SCALER,
            """BoxCoxTransformer ConditionalDeseasonalizer Deseasonalizer Detrender
            STLTransformer TabularToSeriesAdaptor""",
        ),
        **rows(Kind.SCALER, "Imputer", "method as mode", stateless_mode="constant"),
        **rows(Kind.STATELESS, "Differencer ExponentTransformer Lag LogTransformer"),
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
        **rows(Does.FORECAST, "predict predict_interval", "model, fh as periods, X as future"),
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
SKTIME.modules = {**SKTIME.modules, "sktime.forecasting": SKTIME.functions | _ANY_FORECASTER}

_SKFORECAST_SERIES = "y|series as series, exog as covariates"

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
            "backtesting_forecaster backtesting_forecaster_multiseries backtesting_stats",
            "forecaster as model, y|series as series, *, exog as covariates",
            scores=True,
        ),
    },
    forecaster_methods={
        **rows(Does.FIT_SERIES, "fit", f"model, {_SKFORECAST_SERIES}"),
        **rows(Does.FORECAST, "predict predict_interval", "*, exog as future"),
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
    rows(Kind.FORECASTER, "MLForecast NeuralForecast"),
    forecaster_methods=_NIXTLA_METHODS,
)

STATSFORECAST = Framework(
    "statsforecast",
    rows(Kind.FORECASTER, "StatsForecast"),
    forecaster_methods={
        **_NIXTLA_METHODS,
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
    modules={"utilsforecast.losses": metrics(Better.LOWER, "*")},
)
