"""What is still reported in a function with many unknown conditions."""

import pytest

import leaklint

PROGRAM = """\
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from site_options import wanted

def divide(X, y):
    return train_test_split(X, y)

def main():
{conditions}
    X, y = SMOTE().fit_resample(pd.read_csv("a.csv"), pd.read_csv("b.csv"))
    a, b, u, v = {split}(X, y)
    print(SVC().fit(a, u).score(b, v))

main()
"""


@pytest.mark.parametrize(("split", "level"), [("train_test_split", "error"), ("divide", "info")])
def test_level_of_an_oversampler(split, level):
    conditions = "\n".join(f"    if wanted({at}):\n        print({at})" for at in range(50))
    findings = leaklint.check_source(PROGRAM.format(conditions=conditions, split=split))
    assert [(each.code, each.severity) for each in findings] == [("LK201", level)]


def test_a_helper_is_checked_alone_once_its_caller_is_far_fetched():
    conditions = "".join(f"    if options.flag{at}:\n        print({at})\n" for at in range(50))
    findings = leaklint.check_source(
        f"def run(options):\n{conditions}    score(options.a, options.b)\n"
        "def score(X_train, X_test):\n    return StandardScaler().fit_transform(X_test)\n"
    )
    assert [(each.code, each.severity) for each in findings] == [("LK103", "error")]
