"""Category Encoders."""

from leaklint.library.api import Framework, Kind, rows

_FUNCTIONS = {
    **rows(
        Kind.TARGET_ENCODER,
        """CatBoostEncoder CountTargetEncoder GLMMEncoder JamesSteinEncoder LeaveOneOutEncoder
        MEstimateEncoder NestedCVWrapper PolynomialWrapper QuantileEncoder SummaryEncoder
        TargetEncoder WOEEncoder""",
    ),
    **rows(
        Kind.ENCODER,
        """BackwardDifferenceEncoder BaseNEncoder BinaryEncoder GrayEncoder HelmertEncoder
        MultiHotEncoder OneHotEncoder PolynomialEncoder RankHotEncoder SumEncoder""",
    ),
    **rows(Kind.ENCODER, "OrdinalEncoder", "_, mapping as preset"),
    **rows(Kind.SCALER, "CountEncoder"),
    **rows(Kind.STATELESS, "HashingEncoder"),
}

CATEGORY_ENCODERS = Framework("category_encoders", _FUNCTIONS, aliases={"ce": "category_encoders"})
