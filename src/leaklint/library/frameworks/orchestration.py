"""Libraries that call the user's functions: in workers, in a server, or as a pipeline's steps."""

from leaklint.library.api import Does, Framework, rows

_STARTED = "_, target as function, _, args as arguments, kwargs as named"
_APPLIED = "func as function, args as arguments, kwds as named"

THREADING = Framework("threading", rows(Does.CALL_IN_WORKER, "Thread", _STARTED))
WORKERS = {
    **rows(Does.CALL_IN_WORKER, "Process", _STARTED),
    **rows(Does.SAME_LIBRARY, "Pool ThreadPool get_context"),
    **rows(Does.CALL_IN_WORKER, "apply", _APPLIED, waits=True),
    **rows(Does.CALL_IN_WORKER, "apply_async", _APPLIED),
    **rows(Does.MAP_IN_WORKERS, "imap imap_unordered map"),
    **rows(Does.MAP_IN_WORKERS, "map_async", is_deferred=True),
    **rows(Does.MAP_IN_WORKERS, "starmap", unpacks=True),
    **rows(Does.MAP_IN_WORKERS, "starmap_async", unpacks=True, is_deferred=True),
}
MULTIPROCESSING = Framework("multiprocessing multiprocess", WORKERS, re_exported=True)
FUTURES = Framework(
    "concurrent",
    {
        **rows(Does.SAME_LIBRARY, "ProcessPoolExecutor ThreadPoolExecutor"),
        **rows(Does.CALL_IN_WORKER, "submit", "function", passes_its_own=True),
        **rows(Does.MAP_IN_WORKERS, "map", zips=True),
        **rows(Does.IDENTITY, "as_completed <result>"),
    },
)
FASTAPI = Framework(
    "fastapi",
    {
        **rows(Does.CALL_IN_WORKER, "Depends", "dependency as function", waits=True),
        **rows(Does.SERVER, "FastAPI"),
    },
)
SAGEMAKER = Framework(
    "sagemaker_inference",
    entry_points="predict_fn transform_fn",
    fed_by={"predict_fn": "input_fn model_fn", "transform_fn": "model_fn"},
)
KEDRO = Framework(
    "kedro",
    {
        **rows(Does.NODE, "Node node"),
        **rows(Does.RUN_NODES, "Pipeline pipeline"),
        **rows(Does.FIND_PIPELINES, "find_pipelines"),
    },
    entry_points="create_pipeline register_pipelines",
)
# A function under `@task` or `@dag` is called as it is written.
AIRFLOW = Framework(
    "airflow",
    {
        **rows(
            Does.TASK_OPERATOR,
            """BranchPythonOperator ExternalPythonOperator PythonOperator PythonVirtualenvOperator
            ShortCircuitOperator""",
        ),
        **rows(Does.PUSH, "xcom_push"),
        **rows(Does.PULL, "xcom_pull"),
    },
    # The methods that a decorator gives to a function.
    modules={
        "<task>": rows(Does.IDENTITY, "override with_options")
        | rows(Does.PARTIAL, "partial")
        | rows(Does.MAP_IN_WORKERS, "expand", by_keyword=True)
        | rows(Does.CALL_IN_WORKER, "submit", "function", passes_its_own=True)
    },
)
DAGSTER = Framework(
    "dagster",
    {
        **rows(Does.ASSET, "asset multi_asset op"),
        **rows(Does.IDENTITY, "AssetIn AssetKey"),
        **rows(Does.IDENTITY, "Output", "value as data"),
    },
)
