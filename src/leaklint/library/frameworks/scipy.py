"""SciPy."""

from leaklint.library.api import Does, Framework, rows

_FUNCTIONS = {
    **rows(Does.READ_ARRAY, "load_npz loadmat"),
    **rows(Does.SAVE, "save_npz", "file as path, matrix as saved"),
    **rows(Does.ARRAY, "coo_array coo_matrix csc_array csc_matrix csr_array csr_matrix"),
    **rows(Does.STACK, "vstack", "parts, _"),
    **rows(Does.SIDE_BY_SIDE, "hstack", "parts, _"),
    **rows(Does.STATISTIC, "gmean hmean iqr kurtosis median_abs_deviation mode sem skew variation"),
    **rows(Does.STATISTIC, "boxcox_normmax yeojohnson_normmax", "data, _"),
    **rows(Does.STATISTIC, "trim_mean", "data, _, axis"),
    **rows(Does.STATISTIC, "tmean tstd tvar", "data, _, _, axis"),
    **rows(Does.QUANTILE, "scoreatpercentile", "data, per as q, _, *, axis"),
    **rows(Does.RESCALE, "gzscore rankdata whiten"),
    **rows(Does.RESCALE, "zscore", "data, axis"),
    **rows(Does.RESCALE, "winsorize", "data, _, _, _, axis"),
    **rows(Does.SMOOTH, "savgol_filter", "data, window_length as window, _, _, _, axis=-1"),
    **rows(Does.SMOOTH, "filtfilt", "_, _, data, axis=-1"),
    **rows(Does.SMOOTH, "sosfiltfilt", "_, data, axis=-1"),
    **rows(Does.SMOOTH, "detrend", "data, axis=-1"),
    **rows(Does.SMOOTH, "hilbert", "data, _, axis=-1"),
    **rows(Does.SMOOTH, "fftconvolve oaconvolve", "in1 as data, _, mode as sides='full'"),
    **rows(Does.SMOOTH, "gaussian_filter", "input as data, *, axis=-1"),
    **rows(Does.SMOOTH, "medfilt wiener", "volume|im as data, kernel_size|mysize as window"),
    **rows(Does.SMOOTH, "gaussian_filter1d", "input as data, _, axis=-1"),
    # An `origin` moves the window, often so that it trails.
    **rows(
        Does.SMOOTH,
        "maximum_filter1d minimum_filter1d uniform_filter1d",
        "input as data, size as window, axis=-1, _, _, _, origin",
    ),
    **rows(
        Does.SMOOTH,
        "median_filter",
        "input as data, size as window, _, _, _, _, origin, *, axis=-1",
    ),
    **rows(Does.SMOOTH, "lfilter", "_, _, data, axis=-1", sides=1),
    **rows(Does.SMOOTH, "sosfilt", "_, data, axis=-1", sides=1),
    **rows(Does.RESCALE, "boxcox yeojohnson", "data, lmbda as parameters"),
    **rows(Does.ELEMENTWISE, "boxcox1p expit logit softmax"),
    **rows(Does.CORRELATION, "f_oneway kruskal mannwhitneyu pointbiserialr ttest_ind"),
    **rows(Does.CORRELATION, "kendalltau pearsonr spearmanr", may_score=True),
    **rows(Does.OPTIMISE, "basinhopping"),
    **rows(
        Does.OPTIMISE,
        "brute differential_evolution dual_annealing fmin minimize shgo",
        "function, _, extra",
    ),
    **rows(Does.OPTIMISE, "minimize_scalar", "function, _, _, extra"),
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
