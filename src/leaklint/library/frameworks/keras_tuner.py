"""KerasTuner. A tuner stands for its best model."""

from leaklint.library.api import Attribute, Does, Framework, Kind, Verb, rows

KERAS_TUNER = Framework(
    "keras_tuner kerastuner",
    {
        **rows(
            Kind.NETWORK,
            "BayesianOptimization GridSearch Hyperband RandomSearch",
            "_, objective as monitor",
            verbs={"search": Verb.FIT, "get_best_models": Verb.GIVE_WINNERS, "build": Verb.BUILD},
            selects=True,
        ),
        **rows(Does.IDENTITY, "Objective", "name as data"),
    },
    attributes={Attribute.PARTS: "hypermodel"},
)
