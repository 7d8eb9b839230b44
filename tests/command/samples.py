"""Small programs whose findings the command's tests rely on."""

import json

PREAMBLE = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X_train, X_test = train_test_split(pd.read_csv("rows.csv"))
scaler = StandardScaler()
seen = scaler.fit_transform(X_train)
"""
LEAK_LINE = "unseen = scaler.fit_transform(X_test)\n"
LEAKY = PREAMBLE + LEAK_LINE
CLEAN = PREAMBLE + "unseen = scaler.transform(X_test)\n"

# The leak sits in HELPER, and shows only from CALLER.
HELPER = """\
from sklearn.preprocessing import StandardScaler


def scale(rows):
    return StandardScaler().fit_transform(rows)
"""
CALLER = """\
import pandas as pd
from sklearn.model_selection import train_test_split

from features import scale

X_train, X_test = train_test_split(pd.read_csv("rows.csv"))
seen = scale(X_train)
unseen = scale(X_test)
"""


def notebook(*cells, outputs=()):
    listed = [
        {"cell_type": "code", "metadata": {}, "outputs": [*outputs], "source": c.splitlines(True)}
        for c in cells
    ]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, indent=1) + "\n"
