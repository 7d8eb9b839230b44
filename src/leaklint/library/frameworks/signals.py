"""Wavelets, mode decompositions and Kalman smoothers."""

from leaklint.library.api import Does, Framework, rows

# Coefficients may only describe a series. What is rebuilt from them has read both sides of a row.
PYWAVELETS = Framework(
    "pywt",
    {
        **rows(Does.SMOOTH, "wavedec", "data, _, _, _, axis=-1", sides=1),
        **rows(Does.SMOOTH, "dwt", "data, _, _, axis=-1", sides=1, components=2),
        **rows(Does.SAME, "threshold"),
        **rows(Does.SMOOTH, "waverec", "coeffs as data, _, _, axis=-1"),
        **rows(Does.SMOOTH, "idwt", "cA as data, _, _, _, axis=-1"),
        **rows(Does.SMOOTH, "iswt", "coeffs as data, _, _, axis=-1"),
        **rows(Does.SMOOTH, "mra", "data, _, _, axis=-1", components_first=True),
    },
)
# Mode decompositions take one signal, so they run along its rows whatever shape it came from.
PYEMD = Framework(
    "PyEMD",
    rows(Does.SAME_LIBRARY, "CEEMDAN EEMD EMD", module="decomposers"),
    modules={".decomposers.": rows(Does.SMOOTH, "*", "S as data", axis=0, components_first=True)},
)
VMD = Framework(
    "vmdpy",
    rows(Does.SMOOTH, "VMD", "f as data", axis=0, components=3, components_first=True),
)
EWT = Framework("ewtpy", rows(Does.SMOOTH, "EWT1D", "f as data", axis=0, components=3))
PYKALMAN = Framework(
    "pykalman",
    {
        **rows(Does.SAME_LIBRARY, "KalmanFilter em"),
        **rows(Does.SMOOTH, "smooth", "X as data", components=2),
        **rows(Does.SMOOTH, "filter", "X as data", sides=1, components=2),
    },
)
