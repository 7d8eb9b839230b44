"""statsmodels. Its models take their data when they are constructed."""

from leaklint.library.api import Better, Does, Framework, Kind, Verb, metrics, rows

_FUNCTIONS = {
    **rows(
        Kind.MODEL,
        """GEE GLM GLS GLSAR GeneralizedPoisson Logit MNLogit MixedLM NegativeBinomial
        NegativeBinomialP OLS Poisson Probit QuantReg RLM WLS ZeroInflatedPoisson""",
        "endog as target, exog as features",
    ),
    **rows(
        Kind.FORECASTER,
        "from_formula glm gls logit mixedlm mnlogit ols poisson probit quantreg rlm wls",
        "formula, data as features",
    ),
    **rows(
        Kind.FORECASTER,
        """AR ARDL ARIMA ARMA AutoReg DynamicFactor ETSModel ExponentialSmoothing Holt SARIMAX
        STLForecast SimpleExpSmoothing ThetaModel UnobservedComponents VAR VARMAX VECM""",
        "endog as features",
    ),
    **rows(Does.SMOOTH, "seasonal_decompose", "data, _, _, _, two_sided as sides", over_time=True),
    **rows(Does.SMOOTH, "MSTL STL bkfilter", "endog as data", over_time=True),
    **rows(Does.SMOOTH, "cffilter hpfilter", over_time=True, components=2),
    **rows(Does.SMOOTH, "convolution_filter", "data, _, nsides as sides"),
    **rows(Does.SMOOTH, "detrend", "data, _, axis"),
    **rows(Does.SMOOTH, "lowess", "endog as data"),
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
    forecaster_methods=rows(Does.FORECAST, "forecast get_forecast", "*, exog as future"),
    verbs={Verb.FIT: "fit_regularized", Verb.PREDICT: "forecast get_forecast get_prediction"},
)
