"""Optuna."""

from leaklint.library.api import Framework, Kind, Verb, rows

_FUNCTIONS = {
    **rows(Kind.STUDY, "create_study load_study", verbs={"tell": Verb.TELL}),
    **rows(Kind.SEARCH, "OptunaSearchCV"),
}

OPTUNA = Framework("optuna", _FUNCTIONS, verbs={Verb.OPTIMISE: "optimize"})
