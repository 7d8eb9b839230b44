"""Run wrong and right programs on scikit-learn's bundled data, and compare their scores.

python -m benchmarks.impact [--seeds N]

Each pair runs on three data sets, as they are and with 500 columns of noise, on 200 random rows
for each seed. The effect is the mean of the wrong AUC less the right one. The rule and the impact
beside it are what leaklint reports for the wrong program.
"""

import warnings
from itertools import product
from statistics import fmean
from typing import NamedTuple

import click
import numpy as np
import pandas as pd
from sklearn import datasets

import leaklint

ROWS, NOISE_COLUMNS = 200, 500
# Each with the test that makes its target binary.
DATA_SETS = {
    "breast cancer": (datasets.load_breast_cancer, lambda target: target == 0),
    "diabetes": (datasets.load_diabetes, lambda target: target > 140),
    "digits": (datasets.load_digits, lambda target: target % 2 == 1),
}

START = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, SelectPercentile
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

df = load()
X, y = df.drop(columns="y"), df["y"]
model = KNeighborsClassifier()
"""
SPLIT = "a, b, u, v = train_test_split(X, y, test_size=0.3, random_state=seed)\n"
SCORE = "auc = roc_auc_score(v, model.predict_proba(b)[:, 1])\n"
JUDGE = "model.fit(a, u)\n" + SCORE
SCALED = "model = make_pipeline(StandardScaler(), model)\n"
GAPS = "X = X.mask(gaps)\n"
CATEGORIES = "X = categories(X)\n"
SEARCH = "search = GridSearchCV(model, {'n_neighbors': [1, 3, 5, 9, 15, 25]}, scoring='roc_auc')\n"
FOLDS = "scores = cross_val_score(model, X, y, scoring='roc_auc')\n"
SCALER, SELECTOR, COMPONENTS = "StandardScaler()", "SelectKBest(k=5)", "PCA(5, random_state=0)"
TENTH = "SelectPercentile(percentile=10)"
ENCODER = "OneHotEncoder(handle_unknown='ignore', sparse_output=False)"


class Pair(NamedTuple):
    name: str
    wrong: str
    right: str


def fitted_on_training(step):
    return f"{SPLIT}step = {step}.fit(a, u)\na, b = step.transform(a), step.transform(b)\n{JUDGE}"


def before_the_split(name, step, setup=""):
    wrong = f"{setup}X = {step}.fit_transform(X, y)\n{SPLIT}{JUDGE}"
    return Pair(f"{name} before the split", wrong, setup + fitted_on_training(step))


def on_both_sides(name, step):
    fit = f"step = {step}.fit(pd.concat([a, b]), pd.concat([u, v]))\n"
    wrong = f"{SPLIT}{fit}a, b = step.transform(a), step.transform(b)\n{JUDGE}"
    return Pair(f"{name} on both sides stacked", wrong, fitted_on_training(step))


def refitted(name, step):
    wrong = f"{SPLIT}step = {step}\na = step.fit_transform(a)\nb = step.fit_transform(b)\n{JUDGE}"
    return Pair(f"{name} refitted on the test set", wrong, fitted_on_training(step))


def outside_the_folds(name, step):
    mean = f"{FOLDS}auc = scores.mean()\n"
    return Pair(
        f"{name} outside the folds",
        f"X = {step}.fit_transform(X, y)\n{mean}",
        f"model = make_pipeline({step}, model)\n{mean}",
    )


def target_means(rows, target, sides):
    means = f"means = {target}.groupby({rows}['group']).mean()\n"
    return means + "".join(f"{x} = {x}['group'].map(means).fillna(0.5).to_frame()\n" for x in sides)


PAIRS = [
    on_both_sides("scaler", SCALER),
    on_both_sides("best five", SELECTOR),
    on_both_sides("best tenth", TENTH),
    before_the_split("scaler", SCALER),
    Pair(
        "mean imputation before the split",
        f"{GAPS}X = X.fillna(X.mean())\n{SPLIT}{SCALED}{JUDGE}",
        f"{GAPS}{SPLIT}a, b = a.fillna(a.mean()), b.fillna(a.mean())\n{SCALED}{JUDGE}",
    ),
    before_the_split("PCA", COMPONENTS),
    before_the_split("best five", SELECTOR),
    before_the_split("best tenth", TENTH),
    refitted("scaler", SCALER),
    refitted("PCA", COMPONENTS),
    outside_the_folds("scaler", SCALER),
    outside_the_folds("best five", SELECTOR),
    outside_the_folds("best tenth", TENTH),
    refitted("k-means", "KMeans(8, n_init=1, random_state=0)"),
    before_the_split("one-hot encoder", ENCODER, CATEGORIES),
    Pair(
        "oversampling before the split",
        f"{SCALED}X, y = RandomOverSampler(sampling_strategy={{1: 300}}, random_state=0)"
        f".fit_resample(X, y)\n{SPLIT}{JUDGE}",
        f"{SCALED}{SPLIT}a, u = RandomOverSampler(sampling_strategy={{1: 210}}, random_state=0)"
        f".fit_resample(a, u)\n{JUDGE}",
    ),
    Pair("trained on all rows", f"{SCALED}{SPLIT}model.fit(X, y)\n{SCORE}", SCALED + SPLIT + JUDGE),
    Pair(
        "rows doubled before the split",
        f"{SCALED}X, y = pd.concat([X, X]), pd.concat([y, y])\n{SPLIT}{JUDGE}",
        f"{SCALED}{SPLIT}a, u = pd.concat([a, a]), pd.concat([u, u])\n{JUDGE}",
    ),
    Pair(
        "scored on the training rows",
        f"{SCALED}auc = roc_auc_score(y, model.fit(X, y).predict_proba(X)[:, 1])\n",
        SCALED + SPLIT + JUDGE,
    ),
    Pair(
        "the target among the features", f"X = df\n{SCALED}{SPLIT}{JUDGE}", SCALED + SPLIT + JUDGE
    ),
    Pair(
        "target encoding before the split",
        CATEGORIES + target_means("X", "y", ["X"]) + SPLIT + JUDGE,
        CATEGORIES + SPLIT + target_means("a", "u", ["a", "b"]) + JUDGE,
    ),
    Pair(
        "neighbours chosen on the test set",
        f"{SPLIT}auc = 0\nfor k in [1, 3, 5, 9, 15, 25]:\n"
        "    chances = KNeighborsClassifier(k).fit(a, u).predict_proba(b)\n"
        "    score = roc_auc_score(v, chances[:, 1])\n"
        "    if score > auc:\n        auc, best = score, k\n",
        f"{SPLIT}{SEARCH}model = search\n{JUDGE}",
    ),
    Pair(
        "a search's best score",
        f"{SEARCH}auc = search.fit(X, y).best_score_\n",
        f"{SEARCH}auc = cross_val_score(search, X, y, scoring='roc_auc').mean()\n",
    ),
    Pair("the best fold", f"{FOLDS}auc = scores.max()\n", f"{FOLDS}auc = scores.mean()\n"),
]


def sample(name, noise_columns, seed):
    load, is_positive = DATA_SETS[name]
    X, target = load(return_X_y=True)
    random = np.random.default_rng(seed)
    rows = random.choice(len(X), ROWS, replace=False)
    noise = random.normal(scale=np.median(X.std(axis=0)), size=(ROWS, noise_columns))
    table = pd.DataFrame(np.hstack([X[rows], noise])).add_prefix("x")
    return table.assign(y=is_positive(target[rows]).astype(int))


def categories(X):
    """One column of 50 categories, cut from the column that varies most."""
    return pd.qcut(X[X.std().idxmax()].rank(method="first"), 50, labels=False).to_frame("group")


def auc(program, table, seed):
    gaps = np.random.default_rng(seed).random((ROWS, table.shape[1] - 1)) < 0.2
    names = {"load": table.copy, "seed": seed, "gaps": gaps, "categories": categories}
    exec(START + program, names)
    return names["auc"]


def reported(program):
    found = leaklint.check_source(START + program, "program.py", fixes=False)
    return sorted({(each.code, str(each.impact)) for each in found})


def effect(pair, tables):
    return fmean(
        auc(pair.wrong, table, seed) - auc(pair.right, table, seed)
        for seed, table in enumerate(tables)
    )


@click.command(help=__doc__)
@click.option("--seeds", default=20, show_default=True)
def main(seeds):
    warnings.simplefilter("ignore")  # The digits have constant columns.
    settings = [
        [sample(name, noise, seed) for seed in range(seeds)]
        for name, noise in product(DATA_SETS, (0, NOISE_COLUMNS))
    ]
    click.echo(f"{'':46}largest  {', '.join(DATA_SETS)}: each plain, then with noise")
    for pair in PAIRS:
        effects = [effect(pair, tables) for tables in settings]
        verdict = ", ".join(map(" ".join, reported(pair.wrong)))
        each = " ".join(f"{value:+.3f}" for value in effects)
        click.echo(f"{verdict:11}{pair.name:35}{max(effects, key=abs):+.3f}   {each}")


if __name__ == "__main__":
    main()
