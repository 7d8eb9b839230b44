"""Findings do not depend on the order of a condition's arms, and no arm is lost."""

import random
from itertools import permutations

import pytest

from leaklint import check_source

PRELUDE = """
import sys
import joblib, numpy as np, pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVR
df = pd.read_csv("a.csv")
X, y = df.drop(columns="y"), df["y"]
a, b, u, v = train_test_split(X, y, random_state=0)
class Leaky:
    def prepare(self, rows):
        return StandardScaler().fit_transform(rows)
class Clean:
    def prepare(self, rows):
        return rows
class Logs:
    def prepare(self, rows):
        return np.log(rows)
def unchanged(rows):
    return rows
def centred(rows):
    return rows - rows.mean()
"""
SCALED = "Ridge().fit(s.transform(a), u).score(s.transform(b), v)"
SPLIT = "p, q, r, t = train_test_split(Z, y)\nRidge().fit(p, r).score(q, t)"
TRAINED = "Ridge().fit(p, r).score(q, t)"

# The variables that the arms set, each arm's values with the rule that they break, and the rest.
STUDIES = {
    "rows": (
        "rows",
        {"a": None, "X": "LK102", "a.sample(frac=0.5)": None, "a[a.k > 0]": None},
        f"s = StandardScaler().fit(rows)\n{SCALED}",
    ),
    "steps": (
        "s",
        {"Normalizer()": None, "StandardScaler()": "LK102", "Normalizer('l1')": None},
        f"s.fit(X)\n{SCALED}",
    ),
    "fitted steps": (
        "s",
        {"StandardScaler().fit(a)": None, "StandardScaler().fit(X)": "LK102", "Normalizer()": None},
        SCALED,
    ),
    "objects": (
        "step",
        {"Clean()": None, "Leaky()": "LK102", "Logs()": None},
        f"Z = step.prepare(X)\n{SPLIT}",
    ),
    "functions": (
        "step",
        {"unchanged": None, "centred": "LK102", "np.log": None},
        f"Z = step(X)\n{SPLIT}",
    ),
    "sides that belong together": (
        "p, q, r, t",
        {
            "a, b, u, v": None,
            "train_test_split(X, y, random_state=1)": None,
            "X[:80], X[80:], y[:80], y[80:]": None,
            "X, b, y, v": "LK203",
            "train_test_split(*SMOTE().fit_resample(X, y))": "LK201",
        },
        TRAINED,
    ),
    "rows in a list": (
        "extra",
        {"a.head(5)": None, "b": "LK101", "pd.read_csv('more.csv')": None},
        f"s = StandardScaler().fit(pd.concat([a, extra]))\n{SCALED}",
    ),
}


def conditions(values):
    return [f"sys.argv[1] == 'arm{at}'" for at in range(len(values) - 1)]


def if_chain(targets, values):
    heads = [f"{'el' * bool(at)}if {test}:" for at, test in enumerate(conditions(values))]
    arms = zip([*heads, "else:"], values, strict=True)
    return "".join(f"{head}\n    {targets} = {value}\n" for head, value in arms)


def expression(targets, values):
    arms = zip(values, conditions(values), strict=False)
    return f"{targets} = {''.join(f'({v}) if {test} else ' for v, test in arms)}({values[-1]})\n"


def early_returns(targets, values):
    arms = zip(values, conditions(values), strict=False)
    body = "".join(f"    if {test}:\n        return {value}\n" for value, test in arms)
    return f"def pick():\n{body}    return {values[-1]}\n{targets} = pick()\n"


def attributes(targets, values):
    held = ", ".join(f"box.{name}" for name in targets.split(", "))
    return f"box = Clean()\n{if_chain(held, values)}{targets} = {held}\n"


def entries(targets, values):
    held = ", ".join(f"box['{name}']" for name in targets.split(", "))
    return f"box = {{}}\n{if_chain(held, values)}{targets} = {held}\n"


def failing(text):
    return {each.code for each in check_source(text, fixes=False) if each.severity != "info"}


@pytest.mark.parametrize("form", [if_chain, expression, early_returns, attributes, entries])
@pytest.mark.parametrize("study", STUDIES)
def test_any_order_of_arms_gives_the_leaks_of_each_arm(study, form):
    targets, arms, rest = STUDIES[study]
    orders = [order for size in range(2, len(arms) + 1) for order in permutations(arms, size)]
    for order in random.Random(study).sample(orders, 12):
        text = PRELUDE + form(targets, order) + rest
        assert failing(text) == {arms[value] for value in order} - {None}, text


def test_a_later_test_of_the_same_flag_pairs_up():
    study = (
        "flag = sys.argv[1]\nif flag:\n    p, r = a, u\nelse:\n    p, r = b, v\n"
        "if {}:\n    q, t = b, v\nelse:\n    q, t = a, u\n"
    )
    assert not failing(PRELUDE + study.format("flag") + TRAINED)
    assert failing(PRELUDE + study.format("not flag") + TRAINED) == {"LK203"}


def test_a_file_that_one_arm_saves_is_not_read_by_the_other():
    study = (
        "if sys.argv[1]:\n    joblib.dump(StandardScaler().fit(X), 's.pkl')\n"
        "else:\n    s = joblib.load('s.pkl')\n    " + SCALED
    )
    assert not failing(PRELUDE + study)


@pytest.mark.parametrize("sides", list(permutations(["a", "b"])))
def test_a_condition_inside_code_that_a_library_calls_back(sides):
    study = (
        "def pick(rows):\n    if sys.argv[1]:\n        return {}\n    return {}\n"
        "s = StandardScaler().fit(X.pipe(pick))\n"
    )
    assert failing(PRELUDE + study.format(*sides) + SCALED) == {"LK103"}


def test_the_other_data_set_does_not_excuse_a_choice_on_the_test_set():
    study = (
        "d = df if sys.argv[1] else pd.read_csv('other.csv')\n"
        "p, q, r, t = train_test_split(d.drop(columns='y'), d['y'])\n"
        "print(max([Ridge(k).fit(p, r).score(q, t) for k in range(9)]))\n" + TRAINED
    )
    assert failing(PRELUDE + study) == {"LK501"}


def test_a_leak_survives_a_long_row_of_filters():
    filters = "".join(f"if sys.argv[{n}]:\n    Z = Z[Z.k{n} > 0]\n" for n in range(2000))
    assert failing(f"{PRELUDE}Z = centred(X)\n{filters}{SPLIT}") == {"LK102"}


@pytest.mark.parametrize("place", [0, 5, 9, 13])
def test_a_leak_in_one_of_more_arms_than_are_followed(place):
    tables = [f"pd.read_csv('{n}.csv')" for n in range(14)]
    tables[place] = f"centred({tables[place]})"
    assert failing(PRELUDE + if_chain("Z", tables) + SPLIT) == {"LK102"}

    models = [f"SVR(C={n}).fit(a, u)" for n in range(14)]
    models[place] = "SVR().fit(X, y)"
    assert failing(PRELUDE + if_chain("m", models) + "m.score(b, v)\n") == {"LK203"}
