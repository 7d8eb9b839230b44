"""Programs that would make inlining explode."""

import pytest

from leaklint import check, check_source

LEAK = "scaler.fit(X_train)\nscaler.fit_transform(X_test)\n"


def codes(text):
    return [finding.code for finding in check_source(text, fixes=False)]


def doubling(bottom):
    functions = "".join(f"def f{n}(x):\n    return f{n - 1}(f{n - 1}(x))\n" for n in range(1, 60))
    return f"def f0(x):\n    {bottom}\n    return x\n{functions}"


def test_doubling_calls_that_record_nothing_are_summarised():
    text = (
        doubling("pass") + "scaler.fit(X_train)\nrows = f59(X_test)\nscaler.fit_transform(rows)\n"
    )
    assert codes(text) == ["LK103"]


def test_doubling_calls_that_record_cost_one_statement(monkeypatch):
    monkeypatch.setattr("leaklint.interpret.inlining.MAX_STEPS", 5_000)
    limit, leak = check_source(f"{doubling('x.mean()')}f59(X_train)\n{LEAK}", fixes=False)
    assert (limit.code, limit.line, leak.code) == ("LK001", 122, "LK103")
    assert "5,000 steps" in limit.message


def test_an_uncalled_function_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr("leaklint.interpret.inlining.MAX_STEPS", 5_000)
    main = "def main(X_train):\n    f59(pd.read_csv('a.csv'))\n    scaler.fit(X_train)\n"
    other = "def other(X_test):\n    scaler.fit_transform(X_test)\n"
    limit, leak = check_source(doubling("x.mean()") + main + other, fixes=False)
    assert (limit.code, limit.line, leak.code) == ("LK001", 122, "LK103")
    assert "5,000 steps" in limit.message


def test_a_very_long_statement_follows_few_repeats_but_every_training(monkeypatch):
    monkeypatch.setattr("leaklint.interpret.inlining.STEPS_BEFORE_FEW_REPEATS", 500)
    study = """
def study(rows, labels):
    f4(rows)
    print(SVC().fit(rows, labels).score(b, v))
def main():
    f59(a)
    for n in range(5):
        study(a, u)
    study(X, y)
X, y = pd.read_csv("a.csv"), pd.read_csv("b.csv")
a, b, u, v = train_test_split(X, y)
main()
"""
    assert codes(doubling("x.mean()") + study) == ["LK203"]


def test_many_long_statements_stay_within_the_allowance(monkeypatch):
    monkeypatch.setattr("leaklint.interpret.inlining.STEPS_BEFORE_FEW_REPEATS", 1_000)
    monkeypatch.setattr("leaklint.interpret.inlining.MAX_STEPS", 10_000)
    assert codes(doubling("x.mean()") + "f6(X_train)\n" * 60 + LEAK) == ["LK103"]


def test_deep_calls_name_the_limit():
    functions = "".join(f"def f{n}(x):\n    return f{n + 1}(x)\n" for n in range(100))
    limit, leak = check_source(f"{functions}f0(1)\n{LEAK}")
    assert "deeper than the limit of 64" in limit.message
    assert leak.code == "LK103"


@pytest.mark.parametrize(
    "prelude",
    [
        "def f(x):\n    return g(x)\ndef g(x):\n    return f(x) + f(x)\nf(X_train)\n",
        "".join(f"if flag{n}:\n    X_train = X_train[{n}:]\n" for n in range(300)),
        "a = []\na.append(a)\nmodel.fit(a)\nprint(max(a), a[0][0][0])\n",
        "class A:\n    def __getitem__(self, i):\n        return self\nmodel.fit(A())\n",
        "x = 9 * 9\n" + "x = x * x\n" * 60,
        "s = 'ab'\n" + "s = s + s\n" * 60,
        "s = ['ab']\n" + "s = s + s\n" * 60,
        "d = pd.read_csv('a.csv')\n" + "d = pd.concat([d[d.a > 0], d[d.b > 0]])\n" * 40,
    ],
    ids=["recursion", "branches", "cycle", "own item", "number", "text", "list", "segments"],
)
def test_growth_is_bounded(prelude):
    assert codes(prelude + LEAK) == ["LK103"]


def test_import_cycle(tmp_path):
    (tmp_path / "a.py").write_text("from b import *\nfrom b import scale\nname = scale\n")
    (tmp_path / "b.py").write_text(
        "from a import *\nfrom a import name\ndef scale(x):\n    return s.fit_transform(x)\n"
    )
    (tmp_path / "main.py").write_text(
        "from a import name, gone\ngone(name(X_train), name(X_test))\n"
    )
    assert [(finding.code, finding.line) for finding in check(tmp_path)] == [("LK103", 4)]


def test_a_pipeline_that_is_built_again_runs_once(monkeypatch):
    monkeypatch.setattr("leaklint.interpret.inlining.MAX_STEPS", 2_000)
    build = (
        "from kedro.pipeline import Pipeline, node\n"
        "def centre(rows):\n    return rows - rows.mean()\n"
        "def build():\n"
        "    return Pipeline([node(centre, 'raw', 'once'), node(centre, 'once', 'twice')])\n"
    )
    assert codes(build + "build()\n" * 60 + LEAK) == ["LK103"]
