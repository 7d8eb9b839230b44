"""Parses SQL, within limits, and in silence."""

import logging
from functools import lru_cache
from itertools import accumulate

import sqlglot
from sqlglot import exp

MAX_CHARACTERS = 50_000
MAX_BRACKET_DEPTH = 16
_MAX_TREE_DEPTH = 100
# Tried in turn, where the library does not tell which database it speaks to.
_COMMON_DIALECTS = ("duckdb", "mysql", "tsql")


@lru_cache(maxsize=64)
def parse(sql: str, dialect: str | None) -> tuple[exp.Expr, ...]:
    """The statements, or none if they cannot be read. Callers share them, and never change them."""
    depths = accumulate((each in "([") - (each in ")]") for each in sql)
    if len(sql) > MAX_CHARACTERS or max(depths, default=0) > MAX_BRACKET_DEPTH:
        return ()
    logger = logging.getLogger("sqlglot")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        found = (_parsed(sql, each) for each in ([dialect] if dialect else _COMMON_DIALECTS))
        return next(filter(None, found), ())
    finally:
        logger.disabled = was_disabled


def _parsed(sql: str, dialect: str) -> tuple[exp.Expr, ...]:
    try:
        statements = tuple(filter(None, sqlglot.parse(sql, read=dialect)))
        too_deep = any(node.depth > _MAX_TREE_DEPTH for each in statements for node in each.walk())
    except Exception:  # on malformed input sqlglot also raises errors that are not its own
        return ()
    return () if too_deep else statements
