"""Where a choice on the test set is shown, and what it assumes."""

import leaklint

BATCHED = """\
import numpy as np
import torch

rows = torch.tensor(np.load("rows.npy"))
train_rows = rows[train_index]
test_rows = rows[test_index]
net = torch.nn.Linear(8, 8)
lowest = 1e9
for epoch in range(9):
    torch.nn.functional.mse_loss(net(train_rows), train_rows).backward()
    total = 0
    for at in range(0, len(test_rows), 32):
        batch = test_rows[at : at + 32]
        total += torch.nn.functional.mse_loss(net(batch), batch)
    if total < lowest:
        lowest = total
"""
NAMED = """\
from sklearn.linear_model import Ridge

print(max(Ridge(a).fit(X_train, y_train).score(X_test, y_test) for a in (1, 2, 3, 4)))
"""


def only_finding(code, tmp_path):
    (tmp_path / "study.py").write_text(code, encoding="utf-8")
    (finding,) = leaklint.check(tmp_path, select="LK501", fixes=False)
    return finding


def test_the_split_that_is_shown_is_no_batch(tmp_path):
    finding = only_finding(BATCHED, tmp_path)
    assert [each.span.line for each in finding.trace if each.message == "split here"] == [6]


def test_a_test_set_that_is_known_by_name_is_an_assumption(tmp_path):
    finding = only_finding(NAMED, tmp_path)
    assert finding.severity == "warning"
    assert len(finding.assumptions) == 1
    assert "`X_test` is held out" in str(finding.assumptions[0])


def test_a_test_set_that_is_split_off_is_no_assumption(tmp_path):
    split = (
        "from sklearn.model_selection import train_test_split\n"
        "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
    )
    assert not only_finding(split + NAMED, tmp_path).assumptions
