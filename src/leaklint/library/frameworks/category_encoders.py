"""Category Encoders."""

from leaklint.library.api import (
    Framework,
    Kind,
    rows,
)

_FUNCTIONS = {
    **rows(
        Kind.TARGET_ENCODER,
        """CatBoostEncoder GLMMEncoder JamesSteinEncoder LeaveOneOutEncoder MEstimateEncoder
        QuantileEncoder SummaryEncoder TargetEncoder WOEEncoder""",
    ),
    **rows(
        Kind.ENCODER,
        """BackwardDifferenceEncoder BaseNEncoder BinaryEncoder GrayEncoder HelmertEncoder
        OneHotEncoder OrdinalEncoder PolynomialEncoder RankHotEncoder SumEncoder""",
    ),
    **rows(Kind.SCALER, "CountEncoder"),
    **rows(Kind.STATELESS, "HashingEncoder"),
}

CATEGORY_ENCODERS = Framework("category_encoders", _FUNCTIONS, aliases={"ce": "category_encoders"})
