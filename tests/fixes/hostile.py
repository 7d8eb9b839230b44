"""Scripts that leak, and that the obvious fix would damage. They are model-written.

They read the oracle's files. `helpers` is in the project, and `vendor` is the same module out of
sight. In each, `print` shows numbers that no fix may change.
"""

TWO = 'train = pd.read_csv("train.csv")\ntest = pd.read_csv("test.csv")\n'
FILL_TRAIN = 'train["g"] = train["g"].fillna(train["g"].mean())\n'
FILL_TEST = 'test["g"] = test["g"].fillna(test["g"].mean())\n'
SCORE_G = 'Ridge().fit(train[["g"]], train["target"]).score(test[["g"]], test["target"])\n'
SIDES = TWO + 'A, B = train[["a", "c"]].copy(), test[["a", "c"]].copy()\n'
SCORE = 'Ridge().fit(A, train["target"]).score(B, test["target"])\n'
REFIT = "step = StandardScaler()\nA = step.fit_transform(A)\nB = step.fit_transform(B)\n"
ONE = 'df = pd.read_csv("table.csv")\nX = df[["a", "b", "c"]].copy()\ny = df["target"]\n'
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, random_state=0)\n"
JUDGE = "Ridge().fit(X_train, y_train).score(X_test, y_test)\n"
FILL_DF = 'df["g"] = df["g"].fillna(df["g"].mean())\n'


def other_units(code):
    """After `code`, the two tables' gaps are filled, each with its own mean."""
    return TWO + code + "\n" + FILL_TEST + FILL_TRAIN + SCORE_G


def refit_after(code):
    return SIDES + code + "\n" + REFIT + SCORE


# Where held-out rows are copies of training rows, a right fix changes nothing in these.
SAME_ON_TWINS = {
    "a global factor changes between the calls": other_units(
        'helpers.stretch(train, "g")\nhelpers.FACTOR = 1\nhelpers.stretch(test, "g")'
    ),
    "a closure counts its calls": other_units(
        "def make():\n    count = [0]\n    def bump(t):\n        count[0] += 1\n"
        '        t["g"] = t["g"] * count[0]\n    return bump\n'
        "bump = make()\nbump(train)\nbump(test)"
    ),
    "a mutable default": other_units(
        'def bump(t, seen=[]):\n    seen.append(1)\n    t["g"] = t["g"] * len(seen)\n'
        "bump(train)\nbump(test)"
    ),
    "factors come from an iterator": other_units(
        'k = iter([12, 1])\ntrain["g"] = train["g"] * next(k)\ntest["g"] = test["g"] * next(k)'
    ),
    "factors are popped": other_units(
        'k = [12, 1]\nfor t in (train, test):\n    t["g"] = t["g"] * k.pop()'
    ),
    "factors are zipped": other_units(
        'for t, k in zip([train, test], [12, 1]):\n    t["g"] = t["g"] * k'
    ),
    "the loop breaks": other_units('for t in [train, test]:\n    t["g"] *= 12\n    break'),
    "the loop's list is cut": other_units(
        'parts = [train, test]\ndel parts[1]\nfor t in parts:\n    t["g"] *= 12'
    ),
    "the loop's list is shortened by a helper": other_units(
        "parts = [train, test]\nparts.remove(train) if False else parts.pop()\n"
        'for t in parts:\n    t["g"] *= 12'
    ),
    "a table is listed twice": other_units('for t in [train, test, train]:\n    t["g"] *= 2'),
    "columns are swapped": other_units('train = train.rename(columns={"g": "h", "h": "g"})'),
    "labels are overwritten": other_units(
        'train.columns = [{"g": "h", "h": "g"}.get(c, c) for c in train.columns]'
    ),
    "an index becomes the column": other_units(
        'train = train.set_index("g", drop=True).assign(g=9.0)'
    ),
    "a decorator doubles one call": other_units(
        "def first_twice(f):\n    state = {'n': 2}\n    def inner(*args):\n"
        "        for _ in range(state['n']):\n            f(*args)\n        state['n'] = 1\n"
        '    return inner\n@first_twice\ndef bump(t):\n    t["g"] = t["g"] * 3\n'
        "bump(train)\nbump(test)"
    ),
    "a context manager changes the table on exit": other_units(
        "class Months:\n    def __init__(self, t):\n        self.t = t\n"
        "    def __enter__(self):\n        return self\n"
        '    def __exit__(self, *_):\n        self.t["g"] *= 12\nwith Months(train):\n    pass'
    ),
    "a property setter changes the table": other_units(
        "class Box:\n    @property\n    def t(self):\n        return self._t\n    @t.setter\n"
        '    def t(self, t):\n        t["g"] *= 12\nbox = Box()\nbox.t = train'
    ),
    "an operator changes the table": other_units(
        'class Months:\n    def __mul__(self, t):\n        t["g"] *= 12\nMonths() * train'
    ),
    "a generator is never consumed": other_units(
        'def bump(t):\n    t["g"] *= 12\n    yield\nlist(bump(train))\nbump(test)'
    ),
    "a lazy comprehension is never consumed": other_units(
        '[helpers.stretch(t, "g") for t in [train]]\n(helpers.stretch(t, "g") for t in [test])'
    ),
    "an exception cuts a helper short": other_units(
        'def bump(t, key):\n    t[key]\n    t["g"] *= 12\ntry:\n    bump(train, "a")\n'
        '    bump(test, "z")\nexcept KeyError:\n    pass'
    ),
    "a bound method is kept": other_units('put = train.__setitem__\nput("g", train["g"] * 12)'),
    "a library's method is called unbound": other_units(
        'pd.DataFrame.update(train, train[["g"]] * 12)'
    ),
    "a walrus makes an alias": other_units('(t := train)["g"] *= 12'),
    "a match makes an alias": other_units('match train:\n    case t:\n        t["g"] *= 12'),
    "a starred target makes an alias": other_units(
        'first, *rest = test, train\nrest[0]["g"] *= 12'
    ),
    "a class attribute makes an alias": other_units(
        'class Store:\n    t = train\nStore.t["g"] *= 12'
    ),
    "a namespace makes an alias": other_units(
        'from types import SimpleNamespace\nSimpleNamespace(t=train).t["g"] *= 12'
    ),
    "a dict's values are looped over": other_units(
        'for t in dict(one=train).values():\n    t["g"] *= 12'
    ),
    "the larger table is chosen": other_units('max([train, test], key=len)["g"] *= 12'),
    "the module is reached by name": other_units(
        'import inspect\ninspect.currentframe().f_globals["train"]["g"] *= 12'
    ),
    "the training file is converted as it is read": other_units(
        'train = pd.read_csv("train.csv").eval("g = g * 12")'
    ),
    "the factor is a row count": other_units(
        'train["g"] = train["g"] * len(train[:10])\ntest["g"] = test["g"] * len(test[:90])'
    ),
    "two moments make the column": TWO
    + 'first, second = pd.Timestamp("2024-01-01"), pd.Timestamp("1990-01-01")\n'
    + 'train["g"] = train["g"] + first.year\ntest["g"] = test["g"] + second.year\n'
    + FILL_TEST
    + FILL_TRAIN
    + SCORE_G,
    "an older alias still has the outliers": other_units(
        'raw = train\ntrain = train[train["site"] < 2].copy()\ntrain["g"] *= 12\n'
        'test = test[test["site"] < 2].copy()'
    ),
    "unseen code drops the outliers": other_units(
        "vendor.drop_site(train)\nhelpers.drop_site(test)"
    ),
    "the training variable is deleted": TWO
    + FILL_TRAIN
    + 'model = Ridge().fit(train[["g"]], train["target"])\ndel train\n'
    + FILL_TEST
    + 'model.score(test[["g"]], test["target"])\n',
    "the scaler is reconfigured": SIDES
    + "step = StandardScaler()\nA = step.fit_transform(A)\nstep.with_std = False\n"
    + "B = step.fit_transform(B)\n"
    + SCORE,
    "the scaler's state is edited": SIDES
    + "step = StandardScaler()\nA = step.fit_transform(A)\nstep.mean_[:] = 0\n"
    + "B = step.fit_transform(B)\n"
    + SCORE,
    "a pipeline refits the scaler": SIDES
    + "step = StandardScaler()\nA = step.fit_transform(A)\n"
    + 'make_pipeline(step).fit(train[["a", "c"]] * 9)\nB = step.fit_transform(B)\n'
    + SCORE,
    "the second scaler has other settings": SIDES
    + "A = MinMaxScaler((0, 1)).fit_transform(A)\nB = MinMaxScaler((0, 9)).fit_transform(B)\n"
    + SCORE,
    "a view of the training array is changed": refit_after(
        "A, B = np.array(A), np.array(B)\nview = A.T\nview[0] *= 12"
    ),
    "a ufunc writes to the training array": refit_after(
        "A, B = np.array(A), np.array(B)\nnp.multiply(A, 12, A)"
    ),
    "rows of the training array are changed in a loop": refit_after(
        "A, B = np.array(A), np.array(B)\nfor row in A:\n    row *= 12"
    ),
    "a callback writes to the training array": refit_after(
        "A, B = np.array(A), np.array(B)\ndef grow(row):\n    row *= 12\n    return row\n"
        "np.apply_along_axis(grow, 1, A)"
    ),
    "the columns are reversed": refit_after("A, B = np.array(A), np.array(B)[:, ::-1]"),
    "the list of columns is reversed in between": TWO
    + 'names = ["a", "c"]\nA = train[names]\nnames.reverse()\nB = test[names]\n'
    + REFIT
    + SCORE,
    "the split's size is taken from the scaled table": ONE
    + "X = PCA(2).fit_transform(X)\nwidth = X.shape[1]\nprint(width)\n"
    + SPLIT
    + JUDGE,
    "the raw table is changed before the split": ONE
    + 'raw = X\nX = StandardScaler().fit_transform(raw)\nraw["a"] = raw["a"] ** 2\n'
    + SPLIT
    + JUDGE,
    "the column list is changed before the split": ONE
    + 'names = ["a", "b"]\nX = StandardScaler().fit_transform(df[names])\nnames += ["c"]\n'
    + SPLIT
    + JUDGE,
    "the scaled table is shown in a message": ONE
    + "X = StandardScaler().fit_transform(X)\n"
    + SPLIT
    + JUDGE
    + 'print(len(f"{len(X[0]):>{len(X[0])}}"))\n',
    "the scaled table is only looked at": ONE
    + "scaled = StandardScaler().fit_transform(X)\nscaled.shape\n"
    + SPLIT.replace("(X,", "(scaled,")
    + JUDGE,
    "the scaled table is a default": ONE
    + "X = StandardScaler().fit_transform(X)\ndef first(t=X):\n    return float(t[0, 0])\n"
    + SPLIT
    + JUDGE
    + "print(first())\n",
    "the scaled table is read in a class body": ONE
    + "X = StandardScaler().fit_transform(X)\nclass Facts:\n    first = float(X[0, 0])\n"
    + SPLIT
    + JUDGE
    + "print(Facts.first)\n",
    "the scaled table is read in a handler": ONE
    + "X = StandardScaler().fit_transform(X)\n"
    + SPLIT
    + JUDGE
    + 'try:\n    df["z"]\nexcept KeyError:\n    print(float(X[0, 0]))\n',
    "a pipeline that holds the scaler is used early": ONE
    + "step = StandardScaler()\nchain = make_pipeline(step)\nraw = X\nX = step.fit_transform(raw)\n"
    + "print(float(chain.transform(raw)[0, 0]))\n"
    + SPLIT
    + JUDGE,
    "the split takes the scaler's name": ONE
    + "step = StandardScaler()\nX = step.fit_transform(X)\nstep = 3\n"
    + SPLIT
    + JUDGE,
    "the scaler's class is rebound": ONE
    + "X = StandardScaler().fit_transform(X)\n"
    + "from sklearn.preprocessing import MaxAbsScaler as StandardScaler\n"
    + SPLIT
    + JUDGE,
    "the raw table is transformed twice": ONE
    + "step = StandardScaler()\nstep.fit(X)\nX *= 12\nX = step.transform(X)\n"
    + SPLIT
    + JUDGE,
    "a function makes the same call for another table": ONE
    + "def study(X):\n    X = StandardScaler().fit_transform(X)\n    "
    + SPLIT
    + "    "
    + JUDGE
    + "    return X\nprint(float(study(X)[0, 0]))\n",
    "a root is taken through a library's transformer": ONE
    + "from sklearn.preprocessing import FunctionTransformer\nX = MinMaxScaler().fit_transform(X)\n"
    + SPLIT
    + "root = FunctionTransformer(lambda v: v**0.5)\n"
    + "X_train, X_test = root.fit_transform(X_train), root.transform(X_test)\n"
    + JUDGE,
    "a root is taken in place": ONE
    + "X = MinMaxScaler().fit_transform(X)\n"
    + SPLIT
    + "X_train **= 0.5\nX_test **= 0.5\n"
    + JUDGE,
    "the range is asserted": ONE
    + "X = MinMaxScaler().fit_transform(X)\n"
    + SPLIT
    + "if X_test.min() < -1e-9 or X_test.max() > 1 + 1e-9:\n    raise ValueError\n"
    + JUDGE,
    "the filled column decides which rows stay": ONE
    + FILL_DF
    + 'df = df.dropna(subset=["g"])\nX, y = df[["g"]], df["target"]\n'
    + SPLIT
    + JUDGE,
    "the filled column is copied by position": ONE
    + FILL_DF
    + 'X = df[["g", "a"]]\nprint(float(df.iloc[:, 4].sum()))\n'
    + SPLIT
    + JUDGE,
    "the filled column goes into the target": ONE
    + FILL_DF
    + 'X = df[["g", "a"]]\ndf["h"] += df["g"]\nprint(float(df["h"].sum()))\n'
    + SPLIT
    + JUDGE,
    "the filled column is read by a query": ONE
    + FILL_DF
    + 'X = df[["g", "a"]]\nprint(len(df.query("g > -99")))\n'
    + SPLIT
    + JUDGE,
    "the filled table is split again": ONE
    + FILL_DF
    + 'X = df[["g", "a"]]\n'
    + SPLIT
    + JUDGE
    + 'print(float(df[::2]["g"].sum()))\n',
    "the stack is reordered": TWO
    + 'both = pd.concat([train, test], ignore_index=True)\nboth = both.sort_values("a")\n'
    + 'both["g"] = both["g"].fillna(both["g"].mean())\nboth = both.sort_index()\n'
    + "train, test = both[: len(train)], both[len(train) :]\n"
    + SCORE_G,
    "the training table shrinks after it is stacked": TWO
    + 'both = pd.concat([train, test], ignore_index=True)\nn = len(train)\nboth["g"] *= 2\n'
    + 'train.dropna(inplace=True)\nboth["g"] = both["g"].fillna(both["g"].mean())\n'
    + "train, test = both[:n], both[n:]\n"
    + SCORE_G,
    "a failed call leaves the helper's table": other_units(
        'def bump(t):\n    t["g"] *= 12\nfor t in (train, None, test):\n    try:\n        bump(t)\n'
        "    except TypeError:\n        break"
    ),
    "an unseen base class changes the table": other_units(
        'class Own(vendor.Holder):\n    pass\nOwn(train).stretch("g")'
    ),
    "a shallow copy of a list is an alias": other_units(
        'import copy\ncopy.copy([train])[0]["g"] *= 12'
    ),
    "lists are added": other_units('for t in [] + [train]:\n    t["g"] *= 12'),
    "a list is repeated": other_units('for t in [train] * 2 + [test]:\n    t["g"] *= 2'),
    "a list is sliced": other_units('for t in [train, test][:1]:\n    t["g"] *= 12'),
    "a list is filtered": other_units(
        'for t in filter(lambda t: t is train, [train, test]):\n    t["g"] *= 12'
    ),
    "a set of passes is counted": other_units(
        'for t in (train, test):\n    for _ in range(1 + (t is train)):\n        t["g"] *= 2'
    ),
    "a while loop consumes its list": other_units(
        'parts = [test, train]\nwhile len(parts) > 1:\n    parts.pop()["g"] *= 12'
    ),
    "a flag is set by unseen code": other_units(
        'flags = {"k": 1}\ntest["g"] = test["g"] * flags["k"]\nvendor.stretch(flags, "k")\n'
        'train["g"] = train["g"] * flags["k"]'
    ),
    "a factor is kept on a function": other_units(
        'def bump(t):\n    t["g"] = t["g"] * bump.k\n'
        "bump.k = 12\nbump(train)\nbump.k = 1\nbump(test)"
    ),
    "a factor is kept on a class": other_units(
        'class Unit:\n    k = 12\ntrain["g"] = train["g"] * Unit.k\nUnit.k = 1\n'
        'test["g"] = test["g"] * Unit.k'
    ),
    "a factor is in the environment": other_units(
        'import os\nos.environ["UNIT"] = "12"\ntrain["g"] = train["g"] * int(os.environ["UNIT"])\n'
        'os.environ["UNIT"] = "1"\ntest["g"] = test["g"] * int(os.environ["UNIT"])\n'
        'del os.environ["UNIT"]'
    ),
    "a lambda's factor changes": other_units(
        'f = lambda v: v * k\nk = 12\ntrain["g"] = train["g"].apply(f)\nk = 1\n'
        'test["g"] = test["g"].apply(f)'
    ),
    "two lambdas have other defaults": other_units(
        'def by(k):\n    return lambda v, k=k: v * k\ntrain["g"] = train["g"].map(by(12))\n'
        'test["g"] = test["g"].map(by(1))'
    ),
    "a mapping is edited in between": other_units(
        'rates = pd.Series([12.0] * 4)\ntrain["g"] = train["g"] * train["kind"].map(rates)\n'
        'rates[:] = 1.0\ntest["g"] = test["g"] * test["kind"].map(rates)'
    ),
    "the masks of two writes differ": other_units(
        'train.loc[train["b"] > 0, "g"] = 90.0\ntest.loc[test["b"] > 9, "g"] = 90.0'
    ),
    "the groups of two statistics differ": other_units(
        'train["g"] = train["g"] + train[train["a"] > 3]["a"].mean()\n'
        'test["g"] = test["g"] + train[train["a"] < 0]["a"].mean()'
    ),
    "the operands are swapped": other_units(
        'train["g"] = 50 - train["g"]\ntest["g"] = test["g"] - 50'
    ),
    "a column is written by position": other_units("train.iloc[:, 4] = train.iloc[:, 4] * 12"),
    "a recursive helper": other_units(
        'def bump(t, n):\n    t["g"] *= 2\n    if n:\n        bump(t, n - 1)\n'
        "bump(train, 3)\nbump(test, 1)"
    ),
    "a finally clause follows the return": other_units(
        'def bump(t):\n    try:\n        return t\n    finally:\n        t["g"] *= 12\nbump(train)'
    ),
    "an await runs later": other_units(
        'import asyncio\nasync def bump(t):\n    t["g"] *= 12\nasyncio.run(bump(train))\n'
        "bump(test).close()"
    ),
    "a helper imports the table's holder": other_units(
        'helpers.KEPT += [train]\nhelpers.stretch_kept("g")'
    ),
    "len is the user's own": TWO
    + 'both = pd.concat([train, test], ignore_index=True)\nn = train.shape[0]\nboth["g"] *= 2\n'
    + 'len = 5\nboth["g"] = both["g"].fillna(both["g"].mean())\ntrain, test = both[:n], both[n:]\n'
    + SCORE_G,
}

SERIES = (
    'df = pd.read_csv("series.csv", parse_dates=["date"]).sort_values("date")\n'
    'X, y = df[["a", "b"]], df["target"]\n'
)
EVENTS = (
    "def recency(events, as_of):\n"
    '    return (as_of - events.groupby("user_id")["ts"].max()).dt.days.to_frame("days")\n'
    'events = pd.read_csv("events.csv", parse_dates=["ts"])\n'
    'labels = pd.read_csv("labels.csv")\nas_of = pd.Timestamp("2024-01-04")\n'
)
CLASSES = (
    ONE + 'from imblearn.over_sampling import RandomOverSampler\ny = (df["a"] > 2.5).astype(int)\n'
)

# A right fix changes these programs' models. They must still run, and print the same.
SAME_OUTPUT = {
    "the folds are counted out": SERIES
    + "folds = KFold(4, shuffle=True, random_state=0)\ncross_val_score(Ridge(), X, y, cv=folds)\n"
    + "print(sum(len(held) for _, held in folds.split(X)))\n",
    "the splitter's seed is read": SERIES
    + "folds = KFold(4, shuffle=True, random_state=7)\ncross_val_score(Ridge(), X, y, cv=folds)\n"
    + "print(folds.random_state)\n",
    "the splitter is in a grid of options": SERIES
    + "from sklearn.model_selection import cross_val_predict\n"
    + 'options = {"cv": KFold(4, shuffle=True)}\ncross_val_score(Ridge(), X, y, **options)\n'
    + "from sklearn.linear_model import Lasso\ncross_val_predict(Lasso(), X, y, **options)\n",
    "the name of the new splitter is taken": SERIES
    + "TimeSeriesSplit = 3\ncross_val_score(Ridge(), X, y, cv=KFold(4, shuffle=True))\n"
    + "print(TimeSeriesSplit)\n",
    "labels are paired by position": EVENTS
    + 'X = recency(events, as_of)\nRidge().fit(X, labels["target"])\n',
    "every user is looked up": EVENTS
    + 'X = recency(events, as_of)\nRidge().fit(X, labels.loc[X.index, "target"])\n'
    + 'for user in range(8):\n    X["days"][user]\n',
    "the users are counted on": EVENTS
    + 'X = recency(events, as_of)\nRidge().fit(X, labels.loc[X.index, "target"])\n'
    + 'labels["days"] = X["days"].values\n',
    "the function pairs two summaries": EVENTS
    + "def features(events, as_of):\n"
    + '    days = (as_of - events.groupby("user_id")["ts"].max()).dt.days\n'
    + '    return pd.DataFrame({"days": days.values, "rank": np.arange(8)})\n'
    + 'X = features(events, as_of)\nRidge().fit(X, labels.loc[X.index, "target"])\n',
    "the moment has a time zone": EVENTS
    + "def features(events, as_of):\n"
    + '    last = events.groupby("user_id")["ts"].max().dt.tz_localize("UTC")\n'
    + '    return (as_of - last).dt.days.to_frame("days")\n'
    + 'as_of = pd.Timestamp("2024-05-01", tz="UTC")\n'
    + 'X = features(events, as_of)\nRidge().fit(X, labels.loc[X.index, "target"])\n',
    "the resampled rows are counted on": CLASSES
    + "X, y = RandomOverSampler(random_state=0).fit_resample(X, y)\n"
    + SPLIT
    + JUDGE
    + "X_test.index = range(231)\n",
    "the scorer is named by a variable": ONE
    + "def depth(model, X, y):\n    return len(model.trained_)\nscorers = [depth]\n"
    + "X = StandardScaler().fit_transform(X)\n"
    + "print(float(cross_val_score(Ridge(), X, y, scoring=scorers[0]).sum()))\n",
    "the width of the components is counted on": ONE
    + "X = PCA(0.99).fit_transform(X)\n"
    + SPLIT
    + JUDGE
    + "p, q, r = X_test.T\n",
}
