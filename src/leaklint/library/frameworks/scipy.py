"""SciPy."""

from leaklint.library.api import (
    Does,
    Framework,
    rows,
)

_FUNCTIONS = {
    **rows(Does.READ_ARRAY, "load_npz loadmat"),
    **rows(Does.SAVE, "save_npz", "file as path, matrix as saved"),
    **rows(Does.ARRAY, "coo_array coo_matrix csc_array csc_matrix csr_array csr_matrix"),
    **rows(Does.STACK, "vstack"),
    **rows(Does.SIDE_BY_SIDE, "hstack"),
    **rows(
        Does.STATISTIC,
        "boxcox_normmax gmean hmean iqr kurtosis median_abs_deviation mode skew yeojohnson_normmax",
    ),
    **rows(Does.STATISTIC, "trim_mean", "data, _, axis"),
    **rows(Does.RESCALE, "gzscore rankdata whiten winsorize zscore"),
    **rows(Does.SMOOTH, "savgol_filter", "data, window_length as window, *, axis=-1"),
    **rows(Does.SMOOTH, "filtfilt", "_, _, data, axis=-1"),
    **rows(Does.SMOOTH, "sosfiltfilt", "_, data, axis=-1"),
    **rows(Does.SMOOTH, "detrend hilbert", "*, axis=-1"),
    **rows(Does.SMOOTH, "medfilt wiener", "volume|im as data, kernel_size|mysize as window"),
    **rows(Does.SMOOTH, "gaussian_filter1d", "input as data, _, axis=-1"),
    # An `origin` moves the window, often so that it trails.
    **rows(
        Does.SMOOTH,
        "maximum_filter1d median_filter minimum_filter1d uniform_filter1d",
        "input as data, size as window, *, axis=-1, origin",
    ),
    **rows(Does.SMOOTH, "lfilter", "_, _, data", sides=1),
    **rows(Does.SMOOTH, "sosfilt", "_, data", sides=1),
    **rows(Does.RESCALE, "boxcox yeojohnson", "data, lmbda as parameters"),
    **rows(Does.ELEMENTWISE, "boxcox1p expit logit softmax"),
    **rows(
        Does.CORRELATION,
        "f_oneway kendalltau kruskal mannwhitneyu pearsonr pointbiserialr spearmanr ttest_ind",
    ),
    **rows(Does.PLOT, "dendrogram probplot"),
}

SCIPY = Framework(
    "scipy",
    _FUNCTIONS,
    keywords="blocks as parts",
    modules={
        ".special.": rows(Does.ELEMENTWISE, "*"),
        ".wavfile.": rows(Does.READ_ITEM, "read"),
    },
    aliases={"stats": "scipy.stats"},
    methods=rows(Does.ARRAY, "toarray todense"),
)
