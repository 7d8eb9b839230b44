"""Hugging Face: `datasets`, `transformers` and the libraries that train and score its models."""

from leaklint.library.api import (
    Attribute,
    Does,
    Framework,
    Kind,
    Pass,
    Purpose,
    Routine,
    Verb,
    rows,
)

DATASETS = Framework(
    "datasets",
    {
        **rows(Does.READ_SPLITS, "load_dataset"),
        **rows(Does.NAME_SPLITS, "DatasetDict"),
        **rows(Does.SAME, "from_dict from_list from_pandas from_polars", library="datasets"),
        **rows(Does.LOAD_OBJECT, "load_from_disk", "dataset_path|dataset_dict_path as path"),
        **rows(Does.CONCATENATE, "concatenate_datasets", "dsets as parts, _, _, axis"),
    },
    methods=rows(Does.SPLIT_IN_TWO, "train_test_split", "data, held_out, kept, shuffle"),
    own_methods={
        **rows(
            Does.SAME,
            """cast cast_column class_encode_column flatten_indices remove_columns rename_column
            rename_columns select_columns set_format set_transform to_tf_dataset with_format
            with_transform""",
        ),
        **rows(Does.SAVE, "save_to_disk", "saved, dataset_path|dataset_dict_path as path"),
        **rows(Does.SHUFFLED, "shuffle", "data, seed"),
        **rows(Does.MAP_ROWS, "map"),
        **rows(Does.FILTER_ROWS, "filter"),
        **rows(Does.GATHER, "select"),
        **rows(Does.SORT, "sort", "data, column_names as by, descending"),
    },
    may_be_own=True,
)

_TRAINING = Pass(Purpose.TRAIN, "", "training", "")
_ROUTINES = {
    "train": Routine("", "", (_TRAINING, Pass(Purpose.WATCH, "", "watched", ""))),
    "hyperparameter_search": Routine("", "", (_TRAINING, Pass(Purpose.TUNE, "", "watched", ""))),
    "evaluate": Routine("eval_dataset as watched", "", (Pass(Purpose.SCORE, "", "watched", ""),)),
    "predict": Routine("test_dataset", "", (Pass(Purpose.PREDICT, "", "test_dataset", ""),)),
}
_MODELS = rows(Kind.NETWORK, "from_config from_pretrained", verbs={"generate": Verb.PREDICT})

TRANSFORMERS = Framework(
    "transformers",
    {
        **rows(
            Kind.TRAINER,
            "Seq2SeqTrainer Trainer",
            """model, args as settings, _, train_dataset as training, eval_dataset as watched, *,
            model_init as model_factory, callbacks""",
            routines=_ROUTINES,
        ),
        **rows(
            Kind.STOPPER,
            "Seq2SeqTrainingArguments TrainingArguments",
            "*, load_best_model_at_end as selects=False",
        ),
        **rows(Kind.STOPPER, "EarlyStoppingCallback"),
    },
    attributes={Attribute.LOSS: "loss"},
    modules={"Model": _MODELS, "For": _MODELS},
)
TRL = Framework(
    "trl",
    {
        **dict.fromkeys(("RewardTrainer", "SFTTrainer"), TRANSFORMERS.functions["Trainer"]),
        **dict.fromkeys(("RewardConfig", "SFTConfig"), TRANSFORMERS.functions["TrainingArguments"]),
    },
)
PEFT = Framework(
    "peft", rows(Does.IDENTITY, "get_peft_model prepare_model_for_kbit_training", "model as data")
)
ACCELERATE = Framework(
    "accelerate",
    {
        **rows(Does.SAME_LIBRARY, "Accelerator"),
        **rows(Does.IDENTITY, "prepare", variadic=True),
        **rows(
            Does.IDENTITY,
            """gather gather_for_metrics pad_across_processes prepare_data_loader prepare_model
            reduce unwrap_model""",
        ),
        **rows(Does.BACKPROPAGATE, "backward"),
    },
)
EVALUATE = Framework(
    "evaluate",
    rows(Kind.LOSS, "combine load", verbs=dict.fromkeys(("add", "add_batch"), Verb.GATHER)),
    may_be_own=True,
)
