"""Sources of market prices, and technical indicators."""

from leaklint.library.api import Does, Framework, rows

_FUNCTIONS = {
    **rows(
        Does.PRICES,
        """DataReader download get get_daily get_data_fred get_data_stooq get_data_yahoo get_history
        get_index_pe_history get_rbi_ref_history""",
        "*, order",
    ),
    **rows(Does.PRICES, "history", of_ticker=True),
    **rows(Does.SAME_LIBRARY, "Ticker Tickers"),
}

MARKETS = Framework(
    "nasdaqdatalink nsepy pandas_datareader quandl yfinance", _FUNCTIONS, aliases={"yf": "yfinance"}
)
INDICATORS = Framework(
    "finta pandas_ta ta talib",
    rows(Does.SMOOTH, "*", "close|df|ohlc|real as data", sides=1, over_time=True),
    may_be_own=True,
)
