"""NLTK's classifiers and counts. Any other function keeps the rows that it is given."""

from leaklint.library.api import Better, Does, Framework, Kind, Verb, rows

_FUNCTIONS = {
    **rows(Does.FREQUENCIES, "FreqDist", "samples as data"),
    **rows(
        Kind.MODEL, "SklearnClassifier", verbs={"train": Verb.FIT, "classify_many": Verb.PREDICT}
    ),
}
# `train` is a class method, and `nltk.metrics` has another `accuracy`.
_TRAIN = rows(Does.TRAIN, "train", "labeled_featuresets|train_toks as features, _, _, _")
_ACCURACY = rows(
    Does.SCORE_MODEL, "accuracy", "classifier as model, gold as features", better=Better.HIGHER
)

NLTK = Framework(
    "nltk",
    _FUNCTIONS,
    modules={"Classifier.": _TRAIN, "nltk.classify.": _FUNCTIONS | _ACCURACY},
)
