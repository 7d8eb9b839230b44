"""leaklint agrees with execution on generated pipelines, and execution judges known ones right."""

import pytest

from benchmarks.oracle.comparison import REQUIRED_SHARE, Outcome, Tally, compare
from benchmarks.oracle.execution import Verdict, verdict
from benchmarks.oracle.fixes.trial import fault_of, try_fixes
from benchmarks.oracle.generator import FAMILIES
from benchmarks.oracle.script import Program

FROM_HELD_OUT = {Verdict.TRAINED_ON_HELD_OUT, Verdict.FITTED_ON_HELD_OUT}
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


PREPARE = """
import pandas as pd
df = pd.read_csv("table.csv")
df["a"] -= df["a"]{}.mean()
df.to_{}("prepared")
"""
TRAIN = """
df = pd.read_{}("prepared")
Ridge().fit(df[["a"]][:200], df["target"][:200]).score(df[["a"]][200:], df["target"][200:])
"""


@pytest.mark.parametrize("kind", ["csv", "parquet", "pickle"])
@pytest.mark.parametrize(
    ("rows", "expected"), [("[:200]", Verdict.CLEAN), ("", Verdict.TRAINED_ON_HELD_OUT)]
)
def test_execution_follows_a_saved_file(kind, rows, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = Program(0, IMPORTS + TRAIN.format(kind), earlier=(PREPARE.format(rows, kind),))
    assert verdict(program) == expected
    assert not any(tmp_path.iterdir())


STUDY = """
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
X = pd.read_csv("classes.csv")
y = X.pop("label")
trees = [DecisionTreeClassifier(max_depth=n, random_state=0).fit(X[:150], y[:150]) for n in (1, 9)]
val = [tree.score(X[150:220], y[150:220]) for tree in trees]
test = [tree.score(X[220:], y[220:]) for tree in trees]
print({})
"""


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("test[0]", Verdict.CLEAN),
        ("test[val.index(max(val))]", Verdict.CLEAN),
        ("val[test.index(max(test))]", Verdict.CLEAN),
        ("max(test)", Verdict.CHOSEN_ON_HELD_OUT),
        ("test[test.index(max(test))]", Verdict.CHOSEN_ON_HELD_OUT),
        ("max(v + t for v, t in zip(val, test))", Verdict.CHOSEN_ON_HELD_OUT),
    ],
)
def test_execution_judges_a_choice(result, expected):
    assert verdict(Program(0, STUDY.format(result), chooses=True)) == expected


@pytest.mark.parametrize("generate", FAMILIES.values(), ids=FAMILIES)
def test_a_seed_names_one_program(generate):
    first, again = ([str(generate(seed).files) for seed in range(100)] for _ in range(2))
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


@pytest.mark.parametrize(
    ("family", "programs", "verdicts"),
    [
        ("pipelines", 250, {*FROM_HELD_OUT, Verdict.TRAINED_ON_FUTURE}),
        ("files", 80, FROM_HELD_OUT),
        ("choices", 60, {Verdict.CHOSEN_ON_HELD_OUT}),
    ],
)
def test_leaklint_agrees_with_execution(family, programs, verdicts):
    tally = Tally(compare(seed, family) for seed in range(programs))
    assert {outcome.verdict for outcome in tally.leaky} == verdicts
    assert min(len(tally.leaky), len(tally.clean)) > programs / 3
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
