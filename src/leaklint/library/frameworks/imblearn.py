"""imbalanced-learn."""

from leaklint.library.api import Does, Framework, Kind, Verb, rows
from leaklint.library.frameworks.sklearn import PIPELINES

_FUNCTIONS = {
    **rows(
        Kind.OVERSAMPLER,
        """ADASYN BorderlineSMOTE KMeansSMOTE RandomOverSampler SMOTE SMOTEENN SMOTEN SMOTENC
        SMOTETomek SVMSMOTE""",
    ),
    **rows(
        Kind.UNDERSAMPLER,
        """AllKNN ClusterCentroids CondensedNearestNeighbour EditedNearestNeighbours
        FunctionSampler InstanceHardnessThreshold NearMiss NeighbourhoodCleaningRule
        OneSidedSelection RandomUnderSampler RepeatedEditedNearestNeighbours TomekLinks""",
    ),
    **rows(
        Kind.MODEL,
        """BalancedBaggingClassifier BalancedRandomForestClassifier EasyEnsembleClassifier
        RUSBoostClassifier""",
    ),
    **PIPELINES,
    **rows(Does.METRIC, "classification_report_imbalanced geometric_mean_score"),
}

IMBLEARN = Framework(
    "imblearn", _FUNCTIONS, verbs={Verb.RESAMPLE: "fit_resample fit_sample"}, used_unimported=True
)
