"""statsmodels and other forecasters, Optuna, gensim, market data, and leaklint's own runtime."""

from leaklint.domain.facts import Better
from leaklint.domain.rows import Style
from leaklint.library.api import Api, Does, Kind, Splitter, Table, arg, metrics, rows, splitters

STATSMODELS: Table = {
    **rows(
        Api(Does.ESTIMATOR, Kind.MODEL, features=arg(1, "exog"), target=arg(0, "endog")),
        "GLM GLS Logit MNLogit NegativeBinomial OLS Poisson Probit QuantReg RLM WLS",
    ),
    **rows(
        Api(Does.ESTIMATOR, Kind.FORECASTER, features=arg(1, "data")),
        "glm logit ols poisson probit wls",
    ),
    **rows(
        Api(Does.ESTIMATOR, Kind.FORECASTER, features=arg(0, "endog")),
        "AR ARIMA ARMA AutoReg ETSModel ExponentialSmoothing Holt SARIMAX SimpleExpSmoothing VAR",
    ),
    **rows(Does.SAME, "add_constant"),
    **metrics(Better.LOWER, "meanabs mse rmse"),
    **rows(Does.PLOT, "plot_acf plot_pacf qqplot"),
    **rows(Does.NOTHING, "adfuller kpss variance_inflation_factor"),
}

PROPHET: Table = rows(Kind.FORECASTER, "Prophet")

OPTUNA: Table = {
    **rows(Kind.STUDY, "create_study load_study"),
    **rows(Kind.SEARCH, "OptunaSearchCV"),
}

GENSIM: Table = rows(
    Api(Does.ESTIMATOR, Kind.TRANSFORMER, features=arg(0, "sentences", "documents", "corpus")),
    "Dictionary Doc2Vec FastText LdaModel LdaMulticore LsiModel Phrases TfidfModel Word2Vec",
)

MARKETS: Table = {
    **rows(
        Does.PRICES,
        "DataReader download get get_daily get_data_yahoo get_history get_table history",
    ),
    **rows(Does.SAME_LIBRARY, "Ticker"),
}

IMAGES: Table = rows(Does.READ_ITEM, "imread open")

SEABORN: Table = rows(Does.DATASET, "load_dataset")

RUNTIME: Table = {
    **rows(Does.FILTER_EVENTS, "filter_events_until"),
    **rows(Does.POINT_IN_TIME, "compute_rfm compute_user_features"),
    **rows(Does.SNAPSHOTS, "pick_snapshots"),
    **rows(Does.FUTURE_LABELS, "make_future_user_clusters"),
    **rows(Does.MERGE_AS_OF, "point_in_time_join"),
    **rows(Does.SPLIT_BY_TIME, "chronological_split"),
    **splitters(Splitter(Style.FORWARD, cuts_by_time=True), "WalkForwardSplit"),
    **splitters(
        Splitter(Style.FORWARD, cuts_by_time=True, gap=arg(None, "gap", "horizon")),
        "PurgedTimeSplit",
    ),
    **splitters(Splitter(Style.OPAQUE), "choose_splitter"),
    "nested_cv": Api(Does.CROSS_VALIDATE, features=arg(2, "X"), target=arg(3, "y")),
    **rows(Does.NOTHING, "assert_disjoint assert_point_in_time shuffle_test suspicious_features"),
}
