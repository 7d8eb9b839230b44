"""TorchMetrics and TorchEval. A metric object gathers batches, and scores them when asked."""

from leaklint.library.api import Better, Framework, Kind, Table, Verb, metrics, rows

_VERBS = {"update": Verb.GATHER, "reset": Verb.RESET}
_OF_CLASSES = """AUROC Accuracy AveragePrecision CohenKappa F1Score FBetaScore JaccardIndex
    MatthewsCorrCoef Precision Recall Specificity"""


def _objects(better: Better, names: str) -> Table:
    return rows(Kind.LOSS, names, better=better, verbs=_VERBS)


TORCHMETRICS = Framework(
    "torchmetrics torcheval",
    {
        **_objects(
            Better.HIGHER,
            " ".join(
                task + name
                for task in ("", "Binary", "Multiclass", "Multilabel")
                for name in _OF_CLASSES.split()
            ),
        ),
        **_objects(
            Better.HIGHER,
            """Dice DiceScore ExplainedVariance MeanIoU PeakSignalNoiseRatio PearsonCorrCoef R2Score
            SpearmanCorrCoef StructuralSimilarityIndexMeasure""",
        ),
        **_objects(
            Better.LOWER,
            """MeanAbsoluteError MeanAbsolutePercentageError MeanSquaredError MeanSquaredLogError
            SymmetricMeanAbsolutePercentageError""",
        ),
        **_objects(Better.EITHER, "MetricCollection"),
        **metrics(Better.HIGHER, "accuracy auroc dice f1_score precision r2_score recall"),
        **metrics(Better.LOWER, "mean_absolute_error mean_squared_error"),
    },
)
