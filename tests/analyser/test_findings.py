"""What a finding says: its level, its help and its trace, and what the settings change."""

import pytest

from leaklint import check_source

TABLE = "df = pd.read_csv('a.csv')\n"
DATED = "df = pd.read_csv('a.csv', parse_dates=['day']).sort_values('day')\n"
SPLIT = "a, b, u, v = train_test_split(df.drop(columns='y'), df['y'])\n"
JUDGE = "print(SVC().fit(a, u).score(b, v))\n"
EVENTS = "log = pd.read_csv('log.csv')\ncutoff = pd.Timestamp('2024-01-01')\n"


def levels(text, **options):
    return [(each.code, each.severity) for each in check_source(text, fixes=False, **options)]


def test_the_trace_leads_from_the_call_to_the_score():
    (finding,) = check_source(
        "def prepare(rows):\n"
        "    return StandardScaler().fit_transform(rows)\n"
        "X = prepare(pd.read_csv('a.csv'))\n"
        "seen, unseen, u, v = train_test_split(X, labels)\n"
        "model = SVC().fit(seen, u)\n"
        "print(model.score(unseen, v))\n"
    )
    assert (finding.code, finding.line, finding.column) == ("LK102", 2, 12)
    assert [(step.span.line, step.stage) for step in finding.trace] == [
        (3, "call"),
        (4, "split"),
        (5, "train"),
        (6, "score"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TABLE + "cross_val_score(SVC(), PCA().fit_transform(df), y)", ("LK104", "warning")),
        (TABLE + "cross_val_score(SVC(), RFE(m).fit_transform(df, y), y)", ("LK104", "error")),
        (
            TABLE + SPLIT + "p = PCA()\na, b = p.fit_transform(a), p.transform(b)\n"
            "cross_val_score(SVC(), a, u)\n" + JUDGE,
            ("LK104", "info"),
        ),
        (DATED + "cross_val_score(SVC(), df[['x']], df.y, cv=5)", ("LK301", "warning")),
        (
            DATED + "old, new = df[:900], df[900:]\n"
            "GridSearchCV(SVC(), grid).fit(old[['x']], old.y).score(new[['x']], new.y)",
            ("LK301", "info"),
        ),
        (EVENTS + "compute_rfm(log[log.ts <= cutoff], as_of=cutoff)", ("LK302", "info")),
        ("profile(events, as_of=t)", ("LK302", "info")),
        (
            DATED + "y = df.x.shift(-5)\nSVC().fit(df[:900], y[:900]).score(df[900:], y[900:])",
            ("LK304", "info"),
        ),
        (TABLE + "df.groupby('shop_id').size()\n" + SPLIT + JUDGE, ("LK204", "info")),
    ],
)
def test_level_follows_the_evidence(text, expected):
    assert levels(text) == [expected]


@pytest.mark.parametrize(
    ("setting", "text", "without", "configured"),
    [
        ("time-columns = ['t']", TABLE + "df = df.drop(columns='t')\n" + SPLIT, [], ["LK301"]),
        ("group-columns = ['who']", TABLE + "df.pop('who')\n" + SPLIT + JUDGE, [], ["LK204"]),
        ("forbidden-features = ['z']", TABLE + "SVC().fit(df[['x', 'z']], df.y)", [], ["LK401"]),
        (
            "point-in-time-functions = ['house.profile']",
            "import house\n" + EVENTS + "house.profile(log, cutoff)",
            [],
            ["LK302"],
        ),
        (
            "event-filters = ['known']",
            EVENTS + "compute_rfm(known(log), as_of=cutoff)",
            ["LK302"],
            [],
        ),
        (
            "splitters = ['carve']",
            TABLE + "df = df / df.max()\na, b = carve(df)\n" + JUDGE,
            [],
            ["LK102"],
        ),
        ("transformers = ['whiten']", TABLE + "df = whiten(df)\n" + SPLIT + JUDGE, [], ["LK102"]),
        (
            "stateless = ['Hasher']",
            TABLE + SPLIT + "b = Hasher().fit_transform(b)\n" + JUDGE,
            ["LK103"],
            [],
        ),
    ],
)
def test_setting(tmp_path, setting, text, without, configured):
    (tmp_path / "leaklint.toml").write_text(setting)
    assert [code for code, _ in levels(text)] == without
    assert [code for code, _ in levels(text, config=tmp_path / "leaklint.toml")] == configured
