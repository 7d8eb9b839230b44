"""statsmodels. Its models take their data when they are constructed."""

from leaklint.library.api import (
    Better,
    Does,
    Framework,
    Kind,
    Verb,
    metrics,
    rows,
)

_FUNCTIONS = {
    **rows(
        Kind.MODEL,
        "GLM GLS Logit MNLogit NegativeBinomial OLS Poisson Probit QuantReg RLM WLS",
        "endog as target, exog as features",
    ),
    **rows(
        Kind.FORECASTER,
        "from_formula glm logit ols poisson probit wls",
        "formula, data as features",
    ),
    **rows(
        Kind.FORECASTER,
        "AR ARIMA ARMA AutoReg ETSModel ExponentialSmoothing Holt SARIMAX SimpleExpSmoothing VAR",
        "endog as features",
    ),
    **rows(Does.SAME, "add_constant"),
    **metrics(Better.LOWER, "meanabs mse rmse"),
    **rows(Does.PLOT, "plot_acf plot_pacf qqplot"),
    **rows(Does.NOTHING, "adfuller kpss variance_inflation_factor"),
}

STATSMODELS = Framework(
    "statsmodels",
    _FUNCTIONS,
    keywords="exog as data",
    aliases={"sm": "statsmodels.api"},
    verbs={Verb.FIT: "fit_regularized", Verb.PREDICT: "forecast get_forecast get_prediction"},
)
