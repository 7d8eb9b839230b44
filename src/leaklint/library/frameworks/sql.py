"""DuckDB, BigQuery and SQLAlchemy. pandas, polars and Spark list their own ways to run a query."""

from leaklint.library.api import Does, Framework, rows

DUCKDB = Framework(
    "duckdb",
    {
        **rows(
            Does.READ_QUERY,
            "execute from_query query sql",
            "query as path, parameters|params as parameters",
            dialect="duckdb",
        ),
        **rows(Does.SAME_LIBRARY, "connect cursor"),
        **rows(Does.NAME_TABLE, "register", "view_name as name, python_object as data"),
        **rows(
            Does.READ_TABLE,
            "from_csv_auto from_parquet read_csv read_json read_parquet table",
            "path_or_buffer|table_name as path",
        ),
    },
    methods={
        **rows(Does.SAME, "fetch_df fetchdf to_df", library="pandas"),
        **rows(Does.SAME, "fetch_arrow_table fetchnumpy to_arrow_table"),
    },
    own_methods={
        **rows(Does.SAME, "df", library="pandas"),
        **rows(Does.SAME, "pl", library="polars"),
        **rows(Does.ARRAY, "fetchall"),
        **rows(Does.HEAD, "limit", "data, count, offset"),
        **rows(Does.NAME_TABLE, "create create_view to_table to_view", "data, name"),
    },
)

BIGQUERY = Framework(
    "google pandas_gbq",
    {
        **rows(Does.SAME_LIBRARY, "Client"),
        **rows(
            Does.READ_QUERY,
            "query query_and_wait",
            "query as path, job_config as parameters",
            dialect="bigquery",
        ),
        **rows(
            Does.READ_QUERY,
            "read_gbq",
            "query|query_or_table as path, _, index",
            dialect="bigquery",
        ),
        **rows(Does.IDENTITY, "QueryJobConfig", "*, query_parameters as data"),
        **rows(Does.QUERY_PARAMETER, "ScalarQueryParameter"),
    },
    own_methods=rows(Does.SAME, "result"),
)

SQLALCHEMY = Framework("sqlalchemy", rows(Does.IDENTITY, "text", "text as data"))
TEXTWRAP = Framework("textwrap", rows(Does.IDENTITY, "dedent", "text as data"))
