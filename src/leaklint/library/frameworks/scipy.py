"""SciPy."""

from leaklint.library.api import (
    Does,
    Framework,
    rows,
)

_FUNCTIONS = {
    **rows(Does.READ_ARRAY, "load_npz loadmat"),
    **rows(Does.ARRAY, "coo_matrix csc_matrix csr_array csr_matrix"),
    **rows(Does.STACK, "vstack"),
    **rows(Does.SIDE_BY_SIDE, "hstack"),
    **rows(Does.STATISTIC, "boxcox_normmax gmean iqr kurtosis mode skew trim_mean"),
    **rows(Does.RESCALE, "rankdata whiten winsorize zscore"),
    **rows(Does.RESCALE, "boxcox yeojohnson", "data, lmbda as parameters"),
    **rows(Does.ELEMENTWISE, "boxcox1p expit logit softmax"),
    **rows(Does.CORRELATION, "f_oneway kendalltau pearsonr spearmanr ttest_ind"),
    **rows(Does.PLOT, "dendrogram probplot"),
}

SCIPY = Framework(
    "scipy",
    _FUNCTIONS,
    keywords="blocks as parts",
    modules={".special.": rows(Does.ELEMENTWISE, "*")},
    aliases={"stats": "scipy.stats"},
    methods=rows(Does.ARRAY, "toarray todense"),
)
