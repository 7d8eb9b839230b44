import importlib
import sys

import pytest


@pytest.mark.parametrize("missing", ["pandas", "sklearn"])
def test_a_missing_extra_says_how_to_install_it(monkeypatch, missing):
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.delitem(sys.modules, "leaklint.runtime", raising=False)
    with pytest.raises(ImportError, match=r"pip install pandas scikit-learn$"):
        importlib.import_module("leaklint.runtime")
