"""A finding says what it assumed, and one table turns that into its level."""

import pytest

from leaklint import Severity, check_source
from leaklint.domain.assumptions import Basis
from leaklint.domain.names import role_in
from leaklint.domain.rows import Role
from leaklint.rules.levels import CEILINGS, Ceiling, level

IMPORTS = """
import pandas as pd
import inhouse
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
"""
STUDY = """
df = pd.read_csv("a.csv")
X = {scaler}.fit_transform(df.drop(columns="y"))
a, b, u, v = train_test_split({rows}, df["y"])
print(Ridge().fit(a, u).score(b, v))
"""
PROVEN = STUDY.format(scaler="StandardScaler()", rows="X")


def assumed(code):
    (finding,) = check_source(IMPORTS + code, fixes=False)
    assert set(finding.assumptions) <= set(finding.trace)
    return [each.message for each in finding.assumptions]


def test_a_proven_finding_assumes_nothing():
    assert assumed(PROVEN) == []


@pytest.mark.parametrize(
    ("code", "basis", "subject"),
    [
        (STUDY.format(scaler="inhouse.Whitener()", rows="X"), Basis.METHOD_NAMES, "this"),
        (
            STUDY.format(scaler="StandardScaler()", rows="inhouse.tidy(X)"),
            Basis.UNSEEN_CODE,
            "`tidy`",
        ),
        ("def run():" + PROVEN.replace("\n", "\n    "), Basis.UNCALLED_FUNCTION, "`run`"),
        ("StandardScaler().fit(X_test)", Basis.CONVENTIONAL_NAME, "`X_test`"),
        (
            "train_test_split(pd.read_csv('a.csv').sort_values('date'))",
            Basis.TIME_IN_NAME,
            "`date`",
        ),
    ],
)
def test_each_guess_is_named(code, basis, subject):
    assert assumed(code) == [basis.value.format(subject)]


OPTIONS = """
def run(args):
{tests}
    train, test = train_test_split(pd.read_csv("a.csv"))
    model = Ridge().fit(train[["a"]] - train[["a"]].mean(), train["y"])
    print(model.score({step}, test["y"]))
run(inhouse.args())
"""


@pytest.mark.parametrize(
    ("count", "step", "level"),
    [
        (40, "test[['a']] - test[['a']].mean()", Severity.ERROR),
        (41, "test[['a']] - test[['a']].mean()", Severity.INFO),
        (41, "StandardScaler().fit_transform(test[['a']])", Severity.ERROR),
    ],
)
def test_a_path_through_many_conditions_is_assumed(count, step, level):
    tests = "".join(f"    if args.flag{n}:\n        print({n})\n" for n in range(count))
    (finding,) = check_source(IMPORTS + OPTIONS.format(tests=tests, step=step), fixes=False)
    assert (finding.code, finding.severity) == ("LK103", level)


@pytest.mark.parametrize(("count", "codes"), [(40, ["LK106"]), (41, [])])
def test_a_finding_that_such_a_path_hides_still_beats_others(count, codes):
    tests = "".join(f"    if args.flag{n}:\n        print({n})\n" for n in range(count))
    code = f"""
import joblib
def run(args):
{tests}
    X_test = pd.read_csv("test.csv")
    print(joblib.load("model.pkl").predict(X_test - X_test.mean()))
run(inhouse.args())
"""
    assert [each.code for each in check_source(IMPORTS + code, fixes=False)] == codes


def test_such_a_path_through_code_that_nobody_calls_is_not_reported():
    tests = "".join(f"    if args.flag{n}:\n        print({n})\n" for n in range(41))
    code = OPTIONS.format(tests=tests, step="test[['a']] - test[['a']].mean()")
    code = code.replace("run(inhouse.args())", "def spare():\n    run(inhouse.args())")
    assert check_source(IMPORTS + code, fixes=False) == []


CHOOSES = """
def tune(fit_rows, rest):
    errors = {}
    for alpha in (1, 2, 3):
        model = Ridge(alpha).fit(fit_rows[["a"]], fit_rows["y"])
        errors[alpha] = model.score(rest[["a"]], rest["y"])
    return max(errors, key=errors.get)

df = pd.read_csv("a.csv")
"""


@pytest.mark.parametrize(
    ("call", "assumption"),
    [
        ("train, test = df[:80], df[80:]\ntune(train, test)", Basis.CONVENTIONAL_NAME),
        ("tune(df[:80], df[80:])", Basis.LONE_HOLD_OUT),
        ("a, df_test = train_test_split(df)\ntune(*train_test_split(a))", Basis.LAST_SCORE),
    ],
)
def test_a_helper_may_choose_on_validation_rows(call, assumption):
    (finding,) = check_source(IMPORTS + CHOOSES + call, fixes=False)
    is_doubted = assumption is not Basis.CONVENTIONAL_NAME
    assert (finding.code, finding.severity is Severity.INFO) == ("LK501", is_doubted)
    said = [each.message for each in finding.assumptions]
    assert not is_doubted or said == [assumption.value.format("`df_test`")]


@pytest.mark.parametrize(
    ("name", "fails"), [("X_valid", True), ("valid_features", False), ("target_valid", False)]
)
def test_valid_may_mean_that_rows_passed_a_check(name, fails):
    found = check_source(f"{IMPORTS}StandardScaler().fit({name})", fixes=False)
    assert any(each.severity is Severity.ERROR for each in found) == fails


def test_rows_for_training_and_validation_together_are_training_rows():
    code = "X_trval, X_test = inhouse.load()\nStandardScaler().fit(np.vstack([X_trval, X_test]))"
    (finding,) = check_source(IMPORTS + code, fixes=False)
    assert finding.code == "LK101"
    assert role_in("df_trainval") is Role.TRAIN


def test_unseen_code_before_the_step_is_not_assumed():
    assert assumed(PROVEN.replace('pd.read_csv("a.csv")', "inhouse.tidy(pd.read_csv('a'))")) == []


@pytest.mark.parametrize(
    ("heading", "level"),
    [("def run():", "info"), ("def main():", "error"), ("@inhouse.task\ndef run():", "error")],
)
def test_dead_code_does_not_fail_a_build(heading, level):
    code = IMPORTS + heading + PROVEN.replace("\n", "\n    ")
    assert [each.severity for each in check_source(code, fixes=False)] == [level]


@pytest.mark.parametrize(
    ("use", "level"),
    [
        ("inhouse.parser().set_defaults(func=run)", "error"),
        ("inhouse.serve({'train': run})", "error"),
        ("inhouse.serve([('train', run)])", "error"),
        ("def main():\n    inhouse.launch(run)", "error"),
        ("__all__ = ['run']", "info"),
        ("def main(run):\n    inhouse.launch(run)", "info"),
    ],
)
def test_a_function_that_is_handed_on_is_taken_to_run(use, level):
    code = f"{IMPORTS}def run():" + PROVEN.replace("\n", "\n    ") + f"\n{use}\n"
    assert [each.severity for each in check_source(code, fixes=False)] == [level]


def test_a_fragment_with_conventional_names_keeps_its_level():
    code = IMPORTS + "def scale(X_train, X_test):\n    StandardScaler().fit(X_test)"
    assert [each.severity for each in check_source(code, fixes=False)] == ["error"]


def test_a_name_inside_a_function_proves_less_than_one_at_the_top_level():
    study = """
df = pd.read_csv("a.csv")
train, test = df.sample(frac=0.8), df.sample(frac=0.2)
print(Ridge().fit(train[["a"]], train["y"]).score(test[["a"]], test["y"]))
"""
    inside = "def run():" + study.replace("\n", "\n    ") + "\nrun()"
    found = [check_source(IMPORTS + code, fixes=False) for code in (study, inside)]
    assert [(each.code, each.severity) for (each,) in found] == [
        ("LK203", "error"),
        ("LK203", "info"),
    ]


def test_an_info_bears_one_doubt():
    def levels(scaler, rows, heading="if True:"):
        study = STUDY.format(scaler=scaler, rows=rows).replace("\n", "\n    ")
        code = f"{IMPORTS}from sklearn.preprocessing import OneHotEncoder\n{heading}{study}"
        return [(each.code, each.severity) for each in check_source(code, fixes=False)]

    assert levels("StandardScaler()", "inhouse.tidy(X)") == [("LK102", "info")]
    assert levels("StandardScaler()", "inhouse.tidy(X)", "def spare():") == []
    assert levels("OneHotEncoder()", "X") == [("LK107", "info")]
    assert levels("OneHotEncoder()", "X", "def spare():") == []


def test_the_table_sets_the_level(monkeypatch):
    code = IMPORTS + STUDY.format(scaler="inhouse.Whitener()", rows="X")
    assert CEILINGS.keys() == set(Basis)
    for ceiling, levels in ((Severity.ERROR, ["error"]), (Severity.INFO, ["info"]), (None, [])):
        monkeypatch.setitem(CEILINGS, Basis.METHOD_NAMES, [Ceiling(ceiling)])
        assert [each.severity for each in check_source(code, fixes=False)] == levels


def test_more_doubt_does_not_bring_back_a_rule_that_was_beaten(monkeypatch):
    encoded = """df.assign(m=df.groupby("shop")["y"].transform("mean"))[["m"]]"""
    code = IMPORTS + STUDY.format(scaler="StandardScaler()", rows=encoded)
    assert [each.code for each in check_source(code, fixes=False)] == ["LK402"]

    def doubting_lk402(code, *args, **kwargs):
        return level(code, *args, **kwargs)._replace(is_too_doubtful=code == "LK402")

    monkeypatch.setattr("leaklint.rules.registry.level", doubting_lk402)
    assert check_source(code, fixes=False) == []
