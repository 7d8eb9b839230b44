"""A query that is odd, broken or huge is an unknown source: never an error, and never output."""

import random
import subprocess
import sys

import pytest

import leaklint
from leaklint.effects.sql.parsing import MAX_BRACKET_DEPTH, MAX_CHARACTERS

RECENCY = "SELECT buyer, date_diff('day', max(ts), $cutoff) AS f FROM orders GROUP BY buyer"
ODD = [
    RECENCY,
    "SELECT 1",
    "SELECT count(*), max(ts) FROM t",
    "FROM t",
    "SELECT t.*, u.* EXCLUDE (a) FROM t, u WHERE t.a = u.a AND NOT b AND 1 = 1 LIMIT ?",
    "WITH RECURSIVE r AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM r) SELECT * FROM r",
    "WITH p AS (SELECT DATE '2024-01-01' AS d) SELECT a FROM t CROSS JOIN p WHERE ts < p.d",
    "SELECT a FROM t EXCEPT SELECT a FROM u ORDER BY 1",
    "SELECT * FROM (VALUES (1, 2)) v(a, b), UNNEST([1, 2]) x, LATERAL (SELECT 1) y",
    "SELECT DISTINCT ON (a) a, -b, ~c, d::INT, e[1], {'k': f} FROM t ORDER BY random()",
    "SELECT a, sum(b) FROM read_csv(['a', 'b']) GROUP BY ROLLUP (a) HAVING sum(b) > 0",
    "SELECT a, count(DISTINCT b, c), quantile_cont(b, 0.5), list(b ORDER BY c) FROM t GROUP BY ALL",
    "SELECT rank() OVER (ORDER BY ts), count(*) OVER (), lag(1) OVER () FROM t QUALIFY a = 1",
    "SELECT sum(a) OVER (ORDER BY ts RANGE INTERVAL 3 DAY PRECEDING EXCLUDE CURRENT ROW) FROM t",
    "SELECT sum(sum(a)) OVER (ORDER BY ts ROWS BETWEEN 1e999 PRECEDING AND $n FOLLOWING) FROM t",
    "SELECT lag(a, 1e999) OVER (ORDER BY ts), INTERVAL '²' DAY, 1 / 0, 0x1F FROM t",
    "SELECT a FROM t WHERE a IN (1, 2) OR EXISTS (SELECT 1 FROM u) OR b BETWEEN 1 AND $b",
    "SELECT CASE a WHEN 1 THEN 2 END, if(a, b, c), year(ts), a IS NULL, NULL IS NULL FROM t",
    "SELECT * FROM t USING SAMPLE 10%; DELETE FROM t WHERE ts > now(); SELECT * FROM t",
    "CREATE MACRO m(a) AS a + 1; INSERT INTO t SELECT * FROM u; VACUUM ANALYZE it all",
    "SELECT * FROM t PIVOT (sum(a) FOR b IN ('x')) ASOF JOIN u ON t.ts >= u.ts",
    "SELECT 'unclosed",
]


def program(query):
    return (
        "import duckdb\nimport pandas as pd\nfrom sklearn.linear_model import Ridge\n"
        f'table = duckdb.sql("""{query} """, params={{"cutoff": "2024-03-01"}}).df()\n'
        'Ridge().fit(table[["f"]], pd.read_csv("y.csv")["y"])\n'
    )


def codes(tmp_path, query):
    path = tmp_path / "study.py"
    path.write_text(program(query), encoding="utf-8")
    return [each.code for each in leaklint.check(path, fixes=False)]


@pytest.mark.parametrize("query", ODD[1:])
def test_an_odd_query_gives_nothing(query, tmp_path, capfd, caplog):
    assert codes(tmp_path, query) == []
    assert capfd.readouterr().err == caplog.text == ""


def test_a_damaged_query_is_never_an_error(tmp_path, capfd):
    draw, words = random.Random(0), " ".join(ODD).split()
    for _ in range(150):
        query = draw.choice(ODD).split()
        query[draw.randrange(len(query))] = draw.choice(["", *draw.sample(words, 2)])
        assert "LK001" not in codes(tmp_path, " ".join(query))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a = 1", ["LK302"]),
        (f"a = '{'x' * MAX_CHARACTERS}'", []),
        ("(" * (MAX_BRACKET_DEPTH + 1) + "a = 1" + ")" * (MAX_BRACKET_DEPTH + 1), []),
        ("a = 1" + " + 1" * 3000, []),
    ],
    ids=["plain", "long", "nested", "deep"],
)
def test_a_query_past_a_limit_is_an_unknown_source(condition, expected, tmp_path):
    assert codes(tmp_path, RECENCY.replace("GROUP", f"WHERE {condition} GROUP")) == expected


@pytest.mark.parametrize(("query", "imported"), [("orders", False), (RECENCY, True)])
def test_sqlglot_is_imported_only_for_a_query(query, imported, tmp_path):
    (tmp_path / "study.py").write_text(program(query), encoding="utf-8")
    code = "import leaklint, sys; leaklint.check('study.py'); print('sqlglot' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout.strip() == str(imported)
