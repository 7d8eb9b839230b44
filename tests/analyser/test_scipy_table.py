"""SciPy's rows, against the installed library's own signatures."""

import inspect

import pytest
from scipy import ndimage, signal, stats

from leaklint.library.api import Does
from leaklint.library.lookup import find

FUNCTIONS = [
    pytest.param(getattr(module, name), api, id=name)
    for module in (ndimage, signal, stats)
    for name in module.__all__
    if (api := find(f"{module.__name__}.{name}")) and api.does is Does.SMOOTH
]


@pytest.mark.parametrize(("function", "api"), FUNCTIONS)
def test_a_filter_is_given_its_series_where_the_row_says(function, api):
    real = inspect.signature(function).parameters
    for role in ("data", "window"):
        if role in api.parameters:
            position, keywords, _ = api.parameters[role]
            assert list(real)[position] in keywords
    if "axis" in real and api.fixed.get("sides") != 1:
        assert api.parameters["axis"].default == real["axis"].default
