"""The rules' own cases that have a fix keep it, however many conditions a fix gains."""

from pathlib import Path

import pytest

from leaklint.source.documents import read_document
from tests.fixes.harness import findings_in

CASES = Path(__file__).parents[2] / "fixtures" / "cases"
FIXABLE = """
    LK101/leak_kaggle_median LK102/leak_fit_all_after_split LK102/leak_scaler_then_split
    LK103/leak_class_refits_in_evaluate LK103/leak_fragment_fit_transform
    LK103/leak_indonesian_names LK103/leak_loop_own_median LK103/leak_partial_fit
    LK104/leak_scaler_before_cross_val LK105/leak_fragment_second_kmeans LK105/leak_later_snapshot
    LK105/leak_neutral_names LK301/leak_class_shuffle_split LK301/leak_fragment_event_log
    LK301/leak_neutral_names LK301/leak_unshuffled_kfold LK302/leak_class_inline_recency
    LK302/leak_cut_at_later_time LK302/leak_italian_function
"""


@pytest.mark.parametrize("name", FIXABLE.split())
def test_the_case_has_a_fix(name):
    assert any(each.fixable for each in findings_in(read_document(CASES / f"{name}.py")))
