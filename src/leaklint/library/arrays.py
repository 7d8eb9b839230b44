"""NumPy and SciPy."""

from leaklint.library.api import Does, Table, rows

NUMPY: Table = {
    **rows(Does.READ_ARRAY, "fromfile genfromtxt load loadtxt memmap"),
    **rows(Does.SAVE, "save savetxt savez savez_compressed"),
    **rows(Does.ALLOCATE, "empty full ndarray ones zeros"),
    **rows(Does.SYNTHESISE, "eye linspace logspace meshgrid"),
    **rows(Does.POSITIONS, "arange"),
    **rows(
        Does.ARRAY,
        """array asanyarray asarray ascontiguousarray atleast_2d copy expand_dims float32 float64
        int32 int64 matrix ravel reshape squeeze uint8""",
    ),
    **rows(Does.TRANSPOSE, "transpose"),
    **rows(
        Does.ELEMENTWISE,
        """abs absolute add around ceil clip cos digitize divide equal exp expm1 floor isclose
        isfinite isinf log log10 log1p log2 logical_and logical_not logical_or maximum minimum
        multiply power rint round select sign sin sqrt square subtract tanh""",
    ),
    **rows(Does.FILL, "nan_to_num"),
    **rows(Does.REMAKE, "dot matmul"),
    **rows(Does.ALLOCATE, "empty_like full_like ones_like zeros_like"),
    **rows(Does.IS_MISSING, "isnan"),
    **rows(Does.IS_IN, "in1d isin"),
    **rows(Does.WHERE, "flatnonzero nonzero where"),
    **rows(Does.TAKE, "take"),
    **rows(Does.DELETE, "delete"),
    **rows(Does.OTHER_POSITIONS, "setdiff1d"),
    **rows(Does.ARG_SORT, "argsort"),
    **rows(Does.UNIQUE, "unique"),
    **rows(Does.CONCATENATE, "concat concatenate"),
    **rows(Does.STACK, "row_stack stack vstack"),
    **rows(Does.SIDE_BY_SIDE, "column_stack dstack hstack"),
    **rows(Does.APPEND, "append"),
    **rows(Does.SPLIT_AT_POSITIONS, "array_split split vsplit"),
    **rows(Does.REPEAT, "repeat"),
    **rows(Does.TILE, "tile"),
    **rows(
        Does.STATISTIC,
        """amax amin average cov max mean median min nanmax nanmean nanmedian nanmin nanstd
        nanvar ptp std var""",
    ),
    **rows(Does.QUANTILE, "nanpercentile nanquantile percentile quantile"),
    **rows(Does.TOTAL, "all any count_nonzero nansum norm prod sum"),
    **rows(Does.ARG_EXTREME, "argmax argmin nanargmax nanargmin"),
    **rows(Does.CORRELATION, "corrcoef"),
    **rows(Does.CUMULATE, "cumprod cumsum"),
    **rows(Does.WINDOWS, "sliding_window_view"),
    **rows(Does.SHUFFLE_IN_PLACE, "shuffle"),
    **rows(Does.PERMUTATION, "permutation"),
    **rows(Does.CHOICE, "choice"),
    **rows(
        Does.RANDOM_NUMBERS,
        """beta binomial exponential gamma integers lognormal normal poisson rand randint randn
        random random_sample standard_normal uniform""",
    ),
    **rows(Does.SAME_LIBRARY, "RandomState default_rng"),
    **rows(Does.TO_TIME, "datetime64"),
    **rows(Does.DURATION, "timedelta64"),
    **rows(Does.NOTHING, "array_equal ndim seed set_printoptions shape size"),
}

SCIPY: Table = {
    **rows(Does.READ_ARRAY, "load_npz loadmat"),
    **rows(Does.ARRAY, "coo_matrix csc_matrix csr_array csr_matrix"),
    **rows(Does.STACK, "vstack"),
    **rows(Does.SIDE_BY_SIDE, "hstack"),
    **rows(Does.STATISTIC, "boxcox_normmax gmean iqr kurtosis mode skew trim_mean"),
    **rows(Does.RESCALE, "boxcox rankdata whiten winsorize yeojohnson zscore"),
    **rows(Does.ELEMENTWISE, "boxcox1p expit logit softmax"),
    **rows(Does.CORRELATION, "f_oneway kendalltau pearsonr spearmanr ttest_ind"),
    **rows(Does.PLOT, "dendrogram probplot"),
}
