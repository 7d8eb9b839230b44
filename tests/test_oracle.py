"""leaklint agrees with execution on generated pipelines, and execution judges known ones right."""

import pytest

from benchmarks.oracle.comparison import REQUIRED_SHARE, Outcome, Tally, compare
from benchmarks.oracle.execution import Verdict, verdict
from benchmarks.oracle.fixes.trial import fault_of, try_fixes
from benchmarks.oracle.generator import generate
from benchmarks.oracle.script import Program

PROGRAMS = 250
FIXED_PROGRAMS = 80
IMPORTS = "import pandas as pd\nfrom sklearn.linear_model import Ridge\n"

HOLD_OUT = """
df = pd.read_csv("series.csv")
{before}
train, test = df[:200].copy(), df[200:].copy()
{after}
Ridge().fit(train[["a"]], train["target"]).score(test[["a"]], test["target"])
"""

SNAPSHOT = """
events = pd.read_csv("events.csv")
future = events[events["ts"] >= "2024-05-01"]
X = events[{kept}].groupby("user_id")[["amount"]].sum()
Ridge().fit(X, future.groupby("user_id")["amount"].sum())
"""


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", Verdict.CLEAN),
        ("df['a'] -= df['a'].min()", "", Verdict.TRAINED_ON_HELD_OUT),
        ("df['a'] -= df['a'].max()", "", Verdict.TRAINED_ON_HELD_OUT),
        ("df['a'] = df['g'].fillna(df['g'].median())", "", Verdict.TRAINED_ON_HELD_OUT),
        ("df['b'] -= df['b'].mean()", "", Verdict.CLEAN),
        ("df['a'] = df['a'].shift(-1)", "", Verdict.TRAINED_ON_HELD_OUT),
        ("df['a'] = df['a'].shift(1)", "", Verdict.CLEAN),
        ("", "train = df[:201]", Verdict.TRAINED_ON_HELD_OUT),
        ("", "test['a'] -= test['a'].mean()", Verdict.FITTED_ON_HELD_OUT),
        ("", "test['a'] -= train['a'].mean()", Verdict.CLEAN),
    ],
)
def test_execution_judges_a_hold_out(before, after, expected):
    assert verdict(Program(0, IMPORTS + HOLD_OUT.format(before=before, after=after))) == expected


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ("events['ts'] < '2024-05-01'", Verdict.CLEAN),
        ("events['ts'] < '2024-05-10'", Verdict.TRAINED_ON_FUTURE),
        ("events['ts'] > '2024-04-01'", Verdict.TRAINED_ON_FUTURE),
    ],
)
def test_execution_judges_features_and_lets_labels_look_ahead(kept, expected):
    assert verdict(Program(0, IMPORTS + SNAPSHOT.format(kept=kept), "2024-05-01")) == expected


def test_a_seed_names_one_program():
    first, again = ([generate(seed).text for seed in range(100)] for _ in range(2))
    assert first == again
    assert len(set(first)) > 95


def test_the_tally_counts_disagreements_smallest_first():
    long, short, found, alarm = (
        Outcome(Program(0, "xx"), Verdict.TRAINED_ON_FUTURE, ()),
        Outcome(Program(1, "x"), Verdict.TRAINED_ON_HELD_OUT, ()),
        Outcome(Program(2, "x"), Verdict.TRAINED_ON_HELD_OUT, ("LK102",)),
        Outcome(Program(3, "x"), Verdict.CLEAN, ("LK102",)),
    )
    tally = Tally([long, short, found, alarm])
    assert (tally.missed, tally.false_alarms) == ([short, long], [alarm])
    assert tally.share_found == pytest.approx(1 / 3)


def test_leaklint_agrees_with_execution():
    tally = Tally(map(compare, range(PROGRAMS)))
    assert {outcome.verdict for outcome in tally.leaky + tally.clean} == set(Verdict)
    assert min(len(tally.leaky), len(tally.clean)) > PROGRAMS / 3
    assert not tally.false_alarms, f"the smallest false alarm:\n{tally.false_alarms[0]}"
    assert tally.share_found >= REQUIRED_SHARE, f"the smallest miss:\n{tally.missed[0]}"


def test_no_fix_is_wrong():
    trials = list(map(try_fixes, range(FIXED_PROGRAMS)))
    wrong = [each for each in trials if each.fault]
    assert not wrong, str(wrong[0])
    assert sum(each.after != each.before for each in trials) > FIXED_PROGRAMS / 3


REFIT = """
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
train["a"] = (train["a"] - train["a"].mean()) * 12
test["a"] = (test["a"] - {}) * 12
Ridge().fit(train[["a"]], train["target"]).score(test[["a"]], test["target"])
"""


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ('pd.read_csv("train.csv")["a"].mean()', None),
        ('train["z"].mean()', "it crashes: KeyError('z')"),
        ('train["g"].values[:100]', "it gives the model, or prints, more NaN"),
        ('train["a"].mean()', "it computes something else"),
        ('test["a"].values.mean()', "it still leaks"),
    ],
)
def test_execution_judges_a_fix(edit, fault):
    before, after = (Program(0, IMPORTS + REFIT.format(e)) for e in ('test["a"].mean()', edit))
    assert fault_of(before, after, is_silent=True) == fault
