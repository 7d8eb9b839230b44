"""NumPy and its look-alikes."""

from leaklint.library.api import Attribute, Does, Framework, Takes, rows, statistics

ARRAYS = {
    **rows(Does.READ_ARRAY, "fromfile genfromtxt load loadtxt memmap"),
    **rows(Does.SAVE, "savetxt", "fname as path, X as saved"),
    **rows(Does.SAVE, "save", "path, arr as saved", suffix=".npy"),
    **rows(Does.SAVE, "savez savez_compressed", "path, _", saves_keywords=True, suffix=".npz"),
    **rows(Does.ALLOCATE, "empty full ndarray ones zeros"),
    **rows(Does.SYNTHESISE, "eye linspace logspace meshgrid"),
    **rows(Does.POSITIONS, "arange"),
    **rows(
        Does.ARRAY,
        """array asanyarray asarray ascontiguousarray atleast_2d copy expand_dims float32 float64
        frombuffer int32 int64 matrix ravel squeeze uint8""",
    ),
    **rows(Does.ARRAY, "reshape", reshapes=True),
    **rows(Does.TRANSPOSE, "moveaxis swapaxes transpose"),
    **rows(
        Does.ELEMENTWISE,
        """abs absolute add around ceil clip cos digitize equal exp expm1 floor isclose
        interp isfinite isinf log log10 log1p log2 logical_and logical_or multiply power rint
        round searchsorted select sign sin sqrt square subtract tanh""",
    ),
    **rows(Does.ELEMENTWISE, "fmax maximum", takes=Takes.HIGHEST),
    **rows(Does.ELEMENTWISE, "fmin minimum", takes=Takes.LOWEST),
    **rows(Does.ELEMENTWISE, "invert logical_not", operator="~"),
    **rows(Does.ELEMENTWISE, "divide true_divide", operator="/"),
    **rows(Does.ELEMENTWISE, "greater", operator=">"),
    **rows(Does.ELEMENTWISE, "greater_equal", operator=">="),
    **rows(Does.ELEMENTWISE, "less", operator="<"),
    **rows(Does.ELEMENTWISE, "less_equal", operator="<="),
    **rows(Does.FILL, "nan_to_num"),
    **rows(Does.REMAKE, "dot matmul"),
    **rows(Does.ALLOCATE, "empty_like full_like ones_like zeros_like", "a|prototype as shape"),
    **rows(Does.IS_MISSING, "isnan"),
    **rows(Does.IS_IN, "in1d isin"),
    **rows(Does.WHERE, "flatnonzero"),
    **rows(Does.WHERE, "nonzero where", per_axis=True),
    **rows(Does.TAKE, "take"),
    **rows(Does.RESCALE, "svd"),
    **rows(Does.DELETE, "delete"),
    **rows(Does.OTHER_POSITIONS, "setdiff1d"),
    **rows(Does.ARG_SORT, "argsort"),
    **rows(Does.UNIQUE, "unique"),
    **rows(Does.CONCATENATE, "concat concatenate r_"),
    **rows(Does.STACK, "row_stack vstack"),
    **rows(Does.STACK, "stack", adds_axis=True),
    **rows(Does.SIDE_BY_SIDE, "c_ column_stack dstack hstack"),
    **rows(Does.APPEND, "append"),
    **rows(Does.SPLIT_AT_POSITIONS, "array_split split vsplit"),
    **rows(Does.REPEAT, "repeat"),
    **rows(Does.TILE, "tile"),
    **rows(Does.STATISTIC, "nanstd nanvar ptp std var"),
    **rows(Does.STATISTIC, "cov", "m as data, _", may_score=True),
    **rows(Does.STATISTIC, "average mean median nanmean nanmedian", takes=Takes.AVERAGE),
    **statistics(
        Does.STATISTIC, {Takes.HIGHEST: "amax max nanmax", Takes.LOWEST: "amin min nanmin"}
    ),
    **rows(Does.QUANTILE, "nanpercentile nanquantile percentile quantile", takes=Takes.QUANTILE),
    **statistics(Does.TOTAL, {Takes.SUM: "nansum sum", None: "all any count_nonzero prod"}),
    **rows(Does.TOTAL, "norm", "data, _, axis"),
    **rows(Does.ARG_EXTREME, "argmax nanargmax", takes=Takes.HIGHEST),
    **rows(Does.ARG_EXTREME, "argmin nanargmin", takes=Takes.LOWEST),
    **rows(Does.CORRELATION, "corrcoef", may_score=True),
    **rows(Does.CUMULATE, "cumprod cumsum"),
    **rows(Does.SHIFT, "roll", "data, shift as periods, axis", wraps_around=True),
    **rows(Does.SMOOTH, "convolve", "data, _, mode as sides='full'"),
    # A spectrum may only describe a series. What is rebuilt from it has read both sides of a row.
    **rows(Does.SMOOTH, "fft rfft", "a as data, _, axis=-1", sides=1),
    **rows(Does.SMOOTH, "ifft irfft", "a as data, _, axis=-1"),
    **rows(Does.SMOOTH, "gradient", "f as data"),
    **rows(Does.REVERSE, "flip flipud", "m as data"),
    **rows(Does.WINDOWS, "sliding_window_view", "x as data, _, axis"),
    **rows(Does.WINDOWS, "as_strided", "x as data"),
    **rows(Does.SHUFFLE_IN_PLACE, "shuffle"),
    **rows(Does.PERMUTATION, "permutation"),
    **rows(Does.CHOICE, "choice"),
    **rows(
        Does.RANDOM_NUMBERS,
        """beta binomial exponential gamma lognormal poisson rand randn random random_sample
        standard_normal uniform""",
    ),
    **rows(Does.RANDOM_NUMBERS, "laplace normal", "loc as centre"),
    **rows(Does.RANDOM_NUMBERS, "integers randint", "_, _, size", integers=True),
    **rows(Does.SAME_LIBRARY, "RandomState default_rng"),
    **rows(Does.TO_TIME, "datetime64"),
    **rows(Does.DURATION, "timedelta64"),
    **rows(Does.NOTHING, "array_equal ndim seed set_printoptions shape size"),
}

NUMPY = Framework(
    "numpy cupy jax",
    ARRAYS,
    keywords="fname as path",
    aliases={"np": "numpy"},
    methods=rows(Does.ARRAY, "flatten ravel tolist")
    | rows(Does.TRANSPOSE, "swapaxes")
    | rows(Does.ARRAY, "reshape", reshapes=True),
    attributes={
        Attribute.SHAPE: "shape",
        Attribute.SIZE: "size",
        Attribute.TRANSPOSE: "T",
        Attribute.METADATA: "dtype nbytes ndim",
        Attribute.ACCESSOR: "data",
        Attribute.VALUES: "real",
    },
)
