"""Sources of market prices."""

from leaklint.library.api import (
    Does,
    Framework,
    rows,
)

_FUNCTIONS = {
    **rows(
        Does.PRICES,
        "DataReader download get get_daily get_data_yahoo get_history get_table history",
    ),
    **rows(Does.SAME_LIBRARY, "Ticker"),
}

MARKETS = Framework(
    "nsepy pandas_datareader quandl yfinance", _FUNCTIONS, aliases={"yf": "yfinance"}
)
