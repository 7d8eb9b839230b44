"""PyTorch Lightning."""

from leaklint.library.api import Does, Framework, Kind, Pass, Purpose, Routine, rows

_HOOKS = "prepare_data setup"
_FIT = Routine(
    "model, train_dataloaders as training, val_dataloaders as watched, datamodule as provider",
    _HOOKS,
    (
        Pass(Purpose.TRAIN, "training_step", "training", "train_dataloader"),
        Pass(Purpose.WATCH, "validation_step", "watched", "val_dataloader"),
    ),
)


def _one_pass(purpose: Purpose, step: str, loader: str) -> Routine:
    signature = "model, dataloaders, *, datamodule as provider"
    return Routine(signature, _HOOKS, (Pass(purpose, step, "dataloaders", loader),))


_ROUTINES = {
    "fit": _FIT,
    "validate": _one_pass(Purpose.SCORE, "validation_step", "val_dataloader"),
    "test": _one_pass(Purpose.SCORE, "test_step", "test_dataloader"),
    "predict": _one_pass(Purpose.PREDICT, "predict_step", "predict_dataloader"),
}

LIGHTNING = Framework(
    "lightning lightning_fabric pytorch_lightning",
    {
        **rows(Kind.NETWORK, "LightningModule"),
        **rows(
            Kind.TRAINER,
            "Trainer",
            "*, callbacks, limit_val_batches as watches",
            routines=_ROUTINES,
        ),
        **rows(Kind.STOPPER, "EarlyStopping", "monitor", names_own_scores=True),
        **rows(Kind.STOPPER, "ModelCheckpoint", "_, _, monitor", names_own_scores=True),
        **rows(
            Kind.STATELESS,
            "from_datasets",
            """train_dataset as train_dataloader, val_dataset as val_dataloader,
            test_dataset as test_dataloader, predict_dataset as predict_dataloader""",
        ),
        **rows(Does.SAME_LIBRARY, "Fabric"),
        **rows(Does.IDENTITY, "all_gather setup_module to_device"),
        **rows(Does.IDENTITY, "setup setup_dataloaders", variadic=True),
        **rows(Does.BACKPROPAGATE, "backward"),
    },
)
