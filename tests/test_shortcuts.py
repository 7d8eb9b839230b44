"""Code that is skipped, as a file, a definition or a statement, never held a finding."""

from pathlib import Path

import pytest

import leaklint
from benchmarks.oracle.generator import generate
from benchmarks.shortcuts import without_shortcuts
from leaklint.core.catalogue import RULES
from leaklint.index.screening import RARE
from leaklint.interpret import inlining, samples
from leaklint.library.vocabulary import EVERY_KIND
from leaklint.rules.needs import NEEDS, may_report

FIXTURES = Path(__file__).parent.parent / "fixtures"
PANDAS = "import pandas as pd\n"
DAYS = "pd.read_csv('p.csv', parse_dates=['date']).sort_values('date')"
HALVES = "def halves(rows):\n    return train_test_split(rows)\n"
CENTRED = "{0} = {0} - {0}.mean()\n"

# Leaks that show little of the usual vocabulary, or that spread it about.
QUIET_LEAKS = {
    "named rows": {"a.py": "print(train.shape[0], train.columns)\n" + CENTRED.format("test")},
    "features of a test file": {
        "a.py": PANDAS + "X = pd.read_csv('test.csv')\n" + CENTRED.format("X")
    },
    "counterpart in another function": {
        "a.py": PANDAS + "def first():\n    return pd.read_csv('train.csv')\n"
        "def second(test):\n    return test.fillna(test.median())\n"
    },
    "statistic in another module": {
        "a.py": PANDAS + "from b import centred\n"
        "one = centred(pd.read_csv('train.csv'))\nother = centred(pd.read_csv('holdout.csv'))\n",
        "b.py": "def centred(rows):\n    return rows - rows.mean()\n",
    },
    "sample and remainder in two modules": {
        "a.py": PANDAS + "from b import rest\n"
        "rows = pd.read_csv('p.csv', parse_dates=['date']).sort_values('date')\n"
        "some = rows.sample(frac=0.8)\nothers = rest(rows, some)\n",
        "b.py": "def rest(rows, some):\n    return rows.drop(some.index)\n",
    },
    "moment, table and summary in three modules": {
        "a.py": "from b import moment, orders\nfrom c import totals\nt = totals(orders, moment)\n",
        "b.py": PANDAS + "orders = pd.read_csv('o.csv', parse_dates=['date'])\n"
        "moment = orders['date'].max() - pd.Timedelta(days=30)\n",
        "c.py": "def totals(rows, t):\n    return rows.groupby('shop')['paid'].sum()\n",
    },
    "moment in a global": {
        "a.py": PANDAS + "CUTOFF = pd.Timestamp.now() - pd.Timedelta(days=30)\n"
        "def totals():\n    rows = pd.read_csv('o.csv')\n"
        "    return CUTOFF - rows.groupby('shop')['seen'].max()\n"
    },
    "functions that call each other": {
        "a.py": "def ping(rows):\n    return pong(rows)\n"
        "def pong(rows):\n    ping(rows)\n    return PCA().fit_transform(rows)\n"
        "def main(X_test):\n    return ping(X_test)\n"
    },
    "an import inside a function": {
        "a.py": f"{PANDAS}def main():\n    from b import halves\n    return halves({DAYS})\n",
        "b.py": HALVES,
    },
    "an imported function": {
        "a.py": f"{PANDAS}from b import halves as h\ndef main():\n    return h({DAYS})\n",
        "b.py": HALVES,
    },
    "a function of an imported module": {
        "a.py": f"{PANDAS}import b\ndef main():\n    return b.halves({DAYS})\n",
        "b.py": HALVES,
    },
    "a star import": {
        "a.py": f"{PANDAS}from b import *\ndef main():\n    return halves({DAYS})\n",
        "b.py": HALVES,
    },
    "a method that is not called by name": {
        "a.py": "from sklearn.preprocessing import StandardScaler\n"
        "learn = StandardScaler().fit_transform\nscaled = learn(test)\n"
    },
    "a method named by a string": {
        "a.py": "from sklearn.preprocessing import StandardScaler\n"
        "getattr(StandardScaler(), 'fit')(test)\n"
    },
    "a loaded network": {
        "a.py": PANDAS + "import torch\nnet = torch.load('n.pt')\nrows = pd.read_csv('n.csv')\n"
        "out = net(rows - rows.mean())\n"
    },
    "a splitter from nowhere": {
        "a.py": PANDAS + "rows = pd.read_csv('n.csv')\nfor a, b in folder.split(rows):\n"
        "    part = rows.iloc[b]\n    part = part - part.mean()\n"
    },
}


# A long function in which no line alone shows a study, and whose helpers are in other files.
BUSY = "import b\ndef main(rows):\n" + "    b.note(1)\n" * 200
NOTE = "def note(n):\n    return n + 1\n"
QUIET_LEAKS |= {
    "a helper that scales by hand, late in a long function": {
        "a.py": BUSY + "    one, other = b.cut(b.centred(rows))\n"
        "    model.fit(one, one['y'])\n    model.predict(other)\n",
        "b.py": NOTE + "def centred(rows):\n    return rows - rows.mean()\n"
        "def cut(rows):\n    return rows[:80], rows[80:]\n",
    },
    "two halves of a study, each deep in another file": {
        "a.py": BUSY + "    b.second(b.first(rows))\n",
        "b.py": f"import c\n{NOTE}def first(rows):\n    return c.scaled(rows)\n"
        "def second(rows):\n    return c.judged(rows)\n",
        "c.py": "def scaled(rows):\n    return StandardScaler().fit_transform(rows)\n"
        "def judged(rows):\n    a, b, u, v = train_test_split(rows, labels)\n"
        "    return SVC().fit(a, u).score(b, v)\n",
    },
    "a class that is reached through an alias of a module": {
        "a.py": f"{PANDAS}import p.b as q\ndef main():\n    return q.Cutter().cut({DAYS})\n",
        "p/b.py": "class Cutter:\n    def cut(self, rows):\n        return self.inner(rows)\n"
        "    def inner(self, rows):\n        return train_test_split(rows)\n",
    },
}


@pytest.fixture(autouse=True)
def eager_summaries(monkeypatch):
    """These programs are too short for summaries, which would otherwise go untested."""
    monkeypatch.setattr(inlining, "STEPS_BEFORE_SUMMARIES", 0)
    monkeypatch.setattr(inlining, "STEPS_WORTH_A_SUMMARY", 0)
    monkeypatch.setattr(samples, "STEPS_WORTH_REUSING", 0)


def findings_both_ways(*paths):
    quick = leaklint.check(paths, select="ALL", fixes=False)
    with without_shortcuts():
        assert quick == leaklint.check(paths, select="ALL", fixes=False)
    return quick


def test_fixtures():
    assert len(findings_both_ways(FIXTURES)) > 100


def test_generated_programs(tmp_path):
    for seed in range(40):
        (tmp_path / f"p-{seed}.py").write_text(generate(seed).text, encoding="utf-8")
    assert findings_both_ways(tmp_path)


@pytest.mark.parametrize(
    "display", ["print(1 2)", "print(a=1, 2)", "plt.title('a',,)", "plt.in()", "X_test.head(1 2)"]
)
def test_a_broken_display_is_not_skipped(display, tmp_path):
    code = f"{PANDAS}X_test = pd.read_csv('a.csv')\nmodel.predict(X_test)\n{display}\n"
    (tmp_path / "a.py").write_text(code, encoding="utf-8")
    assert [finding.code for finding in findings_both_ways(tmp_path)] == ["LK001"]


@pytest.mark.parametrize("name", QUIET_LEAKS)
def test_a_quiet_leak_is_not_skipped(name, tmp_path):
    for file, code in {"pyproject.toml": "", **QUIET_LEAKS[name]}.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(code, encoding="utf-8")
    assert findings_both_ways(tmp_path)


def test_every_rule_says_what_it_needs():
    assert {code for code in RULES if not code.startswith("LK0")} <= NEEDS.keys()


def test_the_common_kinds_of_fact_meet_no_need():
    assert not may_report(EVERY_KIND & ~RARE)


DATA_SET = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from samples import Samples
rows = pd.read_csv('a.csv')
samples = Samples(rows)
{}
a, b, u, v = train_test_split(samples, labels)
SVC().fit(a, u).score(b, v)
"""
SAMPLES = """\
class Samples:
    def __init__(self, rows):
        self.rows = rows
    def __getitem__(self, at):
        return self.rows.iloc[at]
"""


@pytest.mark.parametrize(
    ("between", "runs", "is_leak"),
    [
        ("n = len(samples)\n" * 10, 1, False),
        ("n = len(samples)\nsamples.rows = rows - rows.mean()", 2, True),
        ("n = len(samples)\nrows['a'] = rows['a'] - rows['a'].mean()", 2, True),
    ],
)
def test_a_data_set_is_read_again_only_once_it_changes(
    between, runs, is_leak, tmp_path, monkeypatch
):
    (tmp_path / "a.py").write_text(DATA_SET.format(between), encoding="utf-8")
    (tmp_path / "samples.py").write_text(SAMPLES, encoding="utf-8")
    assert bool(findings_both_ways(tmp_path / "a.py")) == is_leak
    called, call = [], inlining.Inliner.call

    def counted(inliner, function, *rest, **options):
        called.append(function.name)
        return call(inliner, function, *rest, **options)

    monkeypatch.setattr(inlining.Inliner, "call", counted)
    leaklint.check(tmp_path / "a.py", fixes=False)
    assert called.count("__getitem__") == runs


CHANGED_IN_ONE_ARM = """
from inhouse import first, second, third, flag
def tidied(rows):
    size = rows.shape
    if flag:
        rows.query("a > 1", inplace=True)
    return size
tidied(first.load())
tidied(second.load())
tidied(third.load())
X_test = X_test - X_test.mean()
print(X_train.shape)
"""


def test_a_call_that_leaves_its_argument_with_alternatives_is_run_again(tmp_path):
    (tmp_path / "a.py").write_text(CHANGED_IN_ONE_ARM, encoding="utf-8")
    assert findings_both_ways(tmp_path / "a.py")
