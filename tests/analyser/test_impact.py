import pytest

from leaklint import Impact, check_source

TABLE = "df = pd.read_csv('a.csv')\nX, y = df.drop(columns='y'), df['y']\n"
SPLIT = "a, b, u, v = train_test_split(X, y)\n"
JUDGE = "print(SVC().fit(a, u).score(b, v))\n"


def before_the_split(step):
    return f"{TABLE}{step}\n{SPLIT}{JUDGE}"


def on_each_side(step):
    return f"{TABLE}{SPLIT}a = {step}(a)\nb = {step}(b)\n{JUDGE}"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (before_the_split("X = StandardScaler().fit_transform(X)"), "LK102"),
        (before_the_split("X = SimpleImputer().fit_transform(X, y)"), "LK102"),
        (before_the_split("X = (X - X.mean()) / X.std()"), "LK102"),
        (before_the_split("X = OneHotEncoder().fit_transform(X)"), "LK107"),
        (on_each_side("MinMaxScaler().fit_transform"), "LK103"),
        (TABLE + "cross_val_score(SVC(), RobustScaler().fit_transform(X), y)", "LK104"),
    ],
)
def test_low(text, code):
    assert [(each.code, each.impact) for each in check_source(text)] == [(code, Impact.LOW)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (before_the_split("X = SelectKBest().fit_transform(X, y)"), "LK102"),
        (
            before_the_split("X = make_pipeline(StandardScaler(), RFE(m)).fit_transform(X, y)"),
            "LK102",
        ),
        (
            before_the_split("X = RFE(m).fit_transform(StandardScaler().fit_transform(X), y)"),
            "LK102",
        ),
        (before_the_split("X['z'] = df.z.fillna(df.groupby('y').z.transform('mean'))"), "LK102"),
        (before_the_split("X, y = SMOTE().fit_resample(X, y)"), "LK201"),
        (on_each_side("PCA().fit_transform"), "LK103"),
        (on_each_side("OrdinalEncoder().fit_transform"), "LK103"),
        (on_each_side("pd.get_dummies"), "LK107"),
        (TABLE + "joblib.load('m').predict(StandardScaler().fit_transform(X))", "LK106"),
    ],
)
def test_high(text, code):
    assert [(each.code, each.impact) for each in check_source(text)] == [(code, Impact.HIGH)]
