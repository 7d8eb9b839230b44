"""Programs with one leak of a kind that has a fix, and hazards around it."""

from dataclasses import dataclass

from benchmarks.oracle.fixes.hazards import Hazards
from benchmarks.oracle.script import Program, Script

_SCALERS = ("StandardScaler()", "MinMaxScaler()", "MaxAbsScaler()", "PCA(2)")
_SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, random_state=0)"
_SCORE = "Ridge().fit(X_train, y_train).score(X_test, y_test)"
_CUTOFF = "2024-05-01"

_SAMPLERS = {
    "over_sampling import RandomOverSampler": 5,
    "over_sampling import SMOTE": 2,
    "under_sampling import NearMiss": 1,
}


@dataclass(frozen=True)
class Regrouped(Program):
    """A right fix gives this program's model other rows, even where no row leaks."""

    follows_time: bool = False


def generate(seed: int) -> Program:
    script = Script(seed)
    in_function = script.chance(0.25)
    hazards = Hazards(script, in_function=in_function)
    family = script.weighted(
        {_own_statistic: 4, _refit: 4, _stacked: 3, _fill_then_split: 3, _step_then_split: 4}
        | {_uncut_events: 1, _resample_then_split: 3, _shuffled_series: 3}
    )
    cutoff = family(script, hazards)
    hazards.finish()
    program = script.finish(cutoff, in_function=in_function)
    if family in (_resample_then_split, _shuffled_series):
        return Regrouped(seed, program.text, follows_time=family is _shuffled_series)
    return program


def _two_tables(script: Script, hazards: Hazards, *, may_differ: bool = True) -> None:
    if script.chance(0.6):
        script.write('train = pd.read_csv("train.csv")', 'test = pd.read_csv("test.csv")')
    else:
        split = 'train_test_split(pd.read_csv("table.csv"), test_size=0.5, random_state=0)'
        script.write(f"train, test = {split}")
    hazards.maybe_hold(script.pick(("train", "test")))
    if may_differ:
        hazards.maybe_change("train", "test")
    hazards.maybe_drop_rows("train", "test")


def _score_tables(script: Script, columns: str) -> None:
    fitted = f'Ridge().fit(train[{columns}], train["target"])'
    script.write(f'{fitted}.score(test[{columns}], test["target"])')


def _own_statistic(script: Script, hazards: Hazards) -> None:
    _two_tables(script, hazards)
    statistic = script.pick(("mean", "median"))
    template = script.pick(
        (
            f'T["g"] = T["g"].fillna(T["g"].{statistic}())',
            f'T.fillna({{"g": T["g"].{statistic}()}}, inplace=True)',
            'T["a"] = (T["a"] - T["a"].mean()) / T["a"].std()',
            'T["a"] = np.sqrt(T["a"] - T["a"].min())',
        )
    )
    if script.chance(0.2):
        script.write(
            "for part in [train, test]:",
            "    " + template.replace("T[", "part[").replace("T.", "part."),
        )
    else:
        for table in ("train", "test"):
            script.write(template.replace("T[", f"{table}[").replace("T.", f"{table}."))
            hazards.maybe_change(table, probability=0.4)
    _score_tables(script, '["a", "g"]' if "fillna" in template else '["a", "c"]')


def _refit(script: Script, hazards: Hazards) -> None:
    _two_tables(script, hazards)
    clusters = script.chance(0.2)
    made = "KMeans(6, n_init=1, random_state=0)" if clusters else script.pick(_SCALERS)
    method = "fit_predict" if clusters else "fit_transform"
    style = script.pick(("shared", "nameless", "again", "two"))
    for side in ("train", "test"):
        name = {"nameless": made, "two": f"{side}_step"}.get(style, "step")
        if style in ("again", "two") or (style == "shared" and side == "train"):
            script.write(f"{name} = {made}")
        columns = script.weighted({'["a", "c"]': 9, '["c", "a"]': 1})
        result = f"{name}.{method}({side}[{columns}])"
        script.write(f"X_{side} = {result}{'.reshape(-1, 1)' if clusters else ''}")
        script.write(f'y_{side} = {side}["target"]')
        if side == "train":
            hazards.maybe_change("train", "test", probability=0.2)
            if style == "shared" and script.chance(0.15):
                refit = script.pick(("step.fit(X)", "helpers.same(step).fit(X)"))
                script.write(refit.replace("X", 'train[["a", "c"]] * 9'))
    if "MinMax" in made:
        hazards.maybe_count_on_range("X_train", "X_test")
    script.write(_SCORE)


def _stacked(script: Script, hazards: Hazards) -> None:
    # Tables that are stacked are in the same units.
    _two_tables(script, hazards, may_differ=False)
    script.write("both = pd.concat([train, test], ignore_index=True)")
    hazards.maybe_hold("both")
    made, style = script.pick(_SCALERS), script.pick(("fill", "transform", "fit"))
    if style != "fit":
        hazards.maybe_change("both", "train", "test", probability=0.5)
    if style == "fit":
        script.write('X_train, X_test = train[["a", "b", "c", "d"]], test[["a", "b", "c", "d"]]')
        script.write("pool = pd.concat([X_train, X_test])")
        if script.chance(0.3):
            hazards.maybe_change("pool", "X_train", probability=1, columns="ac")
        script.write(f"step = {made}.fit(pool)")
        script.write("X_train, X_test = step.transform(X_train), step.transform(X_test)")
    else:
        if style == "fill":
            script.write('both["g"] = both["g"].fillna(both["g"].mean())', 'X = both[["a", "g"]]')
        else:
            script.write(f'X = {made}.fit_transform(both[["a", "c"]])')
        script.write("X_train, X_test = X[: len(train)], X[len(train) :]")
    if "MinMax" in made and style != "fill":
        hazards.maybe_count_on_range("X_train", "X_test")
    script.write('y_train, y_test = train["target"], test["target"]', _SCORE)


def _one_table(script: Script, hazards: Hazards) -> None:
    script.write('df = pd.read_csv("table.csv").drop(columns="h")')
    hazards.maybe_hold("df")
    hazards.maybe_change("df", probability=0.2)


def _fill_then_split(script: Script, hazards: Hazards) -> None:
    _one_table(script, hazards)
    script.write(f'df["g"] = df["g"].fillna(df["g"].{script.pick(("mean", "median"))}())')
    hazards.maybe_change("df")
    hazards.maybe_drop_rows("df")
    features = script.pick(('df[["a", "g"]]', 'df.drop(columns="target")'))
    script.write(f"X = {features}", 'y = df["target"]')
    hazards.maybe_hold("X")
    script.write(_SPLIT, _SCORE)


def _step_then_split(script: Script, hazards: Hazards) -> None:
    _one_table(script, hazards)
    made, style = script.pick(_SCALERS), script.pick(("one", "named", "two", "after"))
    script.write('raw = df[["a", "b", "c", "d"]]', 'y = df["target"]')
    given = script.pick(("raw", 'df[["a", "c"]]'))
    if style == "after":
        script.write("X = raw", _SPLIT)
        hazards.maybe_change("X", "X_train", "X_test", columns="ac")
        script.write(f"step = {made}.fit(X)")
        script.write("X_train, X_test = step.transform(X_train), step.transform(X_test)", _SCORE)
        return
    script.write(*[] if style == "one" else [f"step = {made}"])
    if style == "two":
        script.write(f"step.fit({given})")
        hazards.maybe_change("raw", "df", columns="ac", probability=0.15)
        script.write(f"X = step.transform({given})")
    else:
        script.write(f"X = {made if style == 'one' else 'step'}.fit_transform({given})")
    hazards.maybe_hold("X")
    hazards.maybe_change("raw", "df", columns="ac")
    if style != "one" and script.chance(0.15):
        script.write(f"print(step.transform({given}).sum())")
    if script.chance(0.25):
        script.write("cross_val_score(Ridge(), X, y, cv=KFold(2))")
        return
    script.write(_SPLIT)
    if "MinMax" in made and style != "two":
        hazards.maybe_count_on_range("X_train", "X_test")
    script.write(_SCORE)


def _resample_then_split(script: Script, hazards: Hazards) -> None:
    _one_table(script, hazards)
    sampler = script.weighted(_SAMPLERS)
    script.define(f"from imblearn.{sampler}")
    # The rare class has six rows, just enough for five neighbours.
    classes = script.pick(('df["kind"].clip(0, 1)', 'df["kind"].where(df.index % 50 > 0, 9)'))
    script.write('X = df[["a", "c", "target"]]', f"y = {classes}")
    seed = "" if "NearMiss" in sampler else "random_state=0"
    script.write(f"X, y = {sampler.split()[-1]}({seed}).fit_resample(X, y)")
    hazards.maybe_hold("X")
    script.write(_SPLIT)
    hazards.maybe_count_on_rows()
    fitted = 'Ridge().fit(X_train[["a", "c"]], X_train["target"])'
    script.write(f'{fitted}.score(X_test[["a", "c"]], X_test["target"])')


def _shuffled_series(script: Script, hazards: Hazards) -> None:
    script.write('df = pd.read_csv("series.csv", parse_dates=["date"]).sort_values("date")')
    script.write('df["month"] = df["date"].dt.month', 'df["late"] = df["month"] // 8')
    hazards.maybe_change("df", columns="ac")
    hazards.maybe_reorder("df")
    script.write('X, y = df[["a", "c", "month", "late"]], df["target"]')
    hazards.maybe_hold("X")
    if script.chance(0.4):
        script.define("from sklearn.preprocessing import OneHotEncoder")
        encoded = "make_pipeline(OneHotEncoder(sparse_output=False), Ridge()), X[['late']]"
        model = script.weighted({"Ridge(), X": 3, encoded: 1})
        folds = script.pick(("KFold(4, shuffle=True, random_state=0)", "ShuffleSplit(3)"))
        script.write(f'cross_val_score({model}, y, cv={folds}, error_score="raise")')
        return
    script.write(_SPLIT)
    hazards.maybe_count_on_mixing()
    script.write(_SCORE)


def _uncut_events(script: Script, hazards: Hazards) -> str:
    marks = '    events["seen"] = 1.0\n' if script.chance(0.3) else ""
    script.define(
        f"def recency(events, as_of):\n{marks}"
        '    return (as_of - events.groupby("user_id")["ts"].max()).dt.days.to_frame("days")'
    )
    script.write('events = pd.read_csv("events.csv", parse_dates=["ts"])')
    script.write('labels = pd.read_csv("labels.csv").set_index("user_id")')
    script.write(f'as_of = pd.Timestamp("{_CUTOFF}")', "X = recency(events, as_of)")
    script.write('Ridge().fit(X, labels.loc[X.index, "target"])', "print(events.shape[1])")
    return _CUTOFF
