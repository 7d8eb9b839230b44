"""Ways to cut a table in two. In the templates, WHOLE is cut into FIRST and SECOND."""

RANDOM = [
    "FIRST, SECOND = train_test_split(WHOLE, test_size=0.3, random_state=SEED)",
    "FIRST = WHOLE.sample(frac=0.7, random_state=SEED)\nSECOND = WHOLE.drop(FIRST.index)",
    "mask = np.random.default_rng(SEED).random(len(WHOLE)) < 0.7\n"
    "FIRST, SECOND = WHOLE[mask].copy(), WHOLE[~mask].copy()",
    "order = np.random.default_rng(SEED).permutation(len(WHOLE))\n"
    "FIRST, SECOND = WHOLE.iloc[order[:200]].copy(), WHOLE.iloc[order[200:]].copy()",
    "left, right = next(ShuffleSplit(test_size=0.3, random_state=SEED).split(WHOLE))\n"
    "FIRST, SECOND = WHOLE.iloc[left].copy(), WHOLE.iloc[right].copy()",
    "FIRST, _ = train_test_split(WHOLE, test_size=0.3, random_state=SEED)\n"
    "_, SECOND = train_test_split(WHOLE, test_size=0.3, random_state=SEED)",
]

POSITIONAL = [
    "FIRST, SECOND = WHOLE[:200].copy(), WHOLE[200:].copy()",
    "FIRST, SECOND = WHOLE.iloc[:-90].copy(), WHOLE.iloc[-90:].copy()",
    "edge = int(len(WHOLE) * 0.7)\n"
    "FIRST, SECOND = WHOLE.iloc[:edge].copy(), WHOLE.iloc[edge:].copy()",
    "FIRST, SECOND = train_test_split(WHOLE, test_size=0.3, shuffle=False)",
]

BY_VALUE = [
    "FIRST = WHOLE[WHOLE['site'] != 2].copy()\nSECOND = WHOLE[WHOLE['site'] == 2].copy()",
    "mask = WHOLE['site'] < 2\nFIRST, SECOND = WHOLE.loc[mask].copy(), WHOLE.loc[~mask].copy()",
]

BY_DATE = [
    "FIRST = WHOLE[WHOLE['date'] < '2024-07-20'].copy()\n"
    "SECOND = WHOLE[WHOLE['date'] >= '2024-07-20'].copy()",
    "mask = WHOLE['date'] < pd.Timestamp('2024-07-20')\n"
    "FIRST, SECOND = WHOLE[mask].copy(), WHOLE[~mask].copy()",
]

CARELESS = [
    "FIRST, SECOND = WHOLE[:220].copy(), WHOLE[200:].copy()",
    "FIRST = WHOLE.sample(frac=0.7, random_state=SEED)\n"
    "SECOND = WHOLE.sample(frac=0.3, random_state=100)",
    "FIRST, _ = train_test_split(WHOLE, test_size=0.3, random_state=SEED)\n"
    "_, SECOND = train_test_split(WHOLE, test_size=0.3, random_state=100)",
    "_, SECOND = train_test_split(WHOLE, test_size=0.3, random_state=SEED)\nFIRST = WHOLE.copy()",
]

STACKS = [
    (
        "size = len(FIRST)\nWHOLE = pd.concat([FIRST, SECOND], ignore_index=True)",
        "WHOLE.iloc[:size]",
        "WHOLE.iloc[size:]",
    ),
    (
        "WHOLE = pd.concat([FIRST, SECOND], ignore_index=True)",
        "WHOLE[: FIRST.shape[0]]",
        "WHOLE[FIRST.shape[0] :]",
    ),
    (
        "WHOLE = pd.concat([FIRST.assign(side=0), SECOND.assign(side=1)], ignore_index=True)",
        "WHOLE[WHOLE['side'] == 0].drop(columns='side')",
        "WHOLE[WHOLE['side'] == 1].drop(columns='side')",
    ),
]
"""How to stack two sides into WHOLE, and the expressions that take each back out."""
