"""Put a step in a pipeline with the model, so that each fold fits its own."""

from leaklint.core.findings import Fix
from leaklint.domain.values import Const, Items
from leaklint.effects.values.objects import Estimator
from leaklint.fixes import editing
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.moving import Stage, sampler_stage, transformer_stage
from leaklint.fixes.tolerances import settings
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.memory import reach
from leaklint.library.api import Kind

_VALIDATORS = frozenset({"cross_val_predict", "cross_val_score", "cross_validate"})
# Any other option reaches into the model, and would need the name of its step.
_OPTIONS = frozenset({"cv", "groups", "method", "n_jobs", "scoring", "verbose", "y"})


def validate_with_transformer(case: Case) -> Fix:
    return _in_pipeline(case, transformer_stage(case), "sklearn.pipeline")


def validate_with_sampler(case: Case) -> Fix:
    return _in_pipeline(case, sampler_stage(case), "imblearn.pipeline")


def _in_pipeline(case: Case, stage: Stage, module: str) -> Fix:
    program, resamples = case.program, len(stage.readers) > 1
    require(
        not stage.suffix and not any(e.time > stage.runs[-1].end for e in stage.owner.held.uses)
    )
    calls = list(dict.fromkeys(sure(e.consumer) for reads in stage.readers for e in reads))
    require(calls)
    edits = [editing.remove(each) for each in stage.runs]
    for call in map(program.runs_once, calls):
        require(call.name in _VALIDATORS and call.does and call.keywords.keys() <= _OPTIONS)
        require(2 <= len(call.arguments) <= 3 and _is_by_name(call.argument(None, "scoring")))
        model, features, target = *call.arguments[:2], call.argument(2, "y")
        reads = [[each for each in every if each.consumer is call] for every in stage.readers]
        require(reads == [[features], [target]][: len(reads)])
        if resamples:
            require("groups" not in call.keywords and call.name != "cross_val_predict")
            require(_mixes_classes(call.argument(None, "cv")))
        else:
            require(all(e.contents is sure(target).contents for e in stage.call.arguments[1:]))
        # imbalanced-learn refuses a pipeline within a pipeline.
        kinds = (Kind.MODEL,) if resamples else (Kind.MODEL, Kind.PIPELINE)
        require(isinstance(model.value, Estimator) and model.value.kind in kinds)
        require(model.held.escaped is None and "precomputed" not in _constants(model))
        edits += stage.raw_inputs(program, call)
        edits.append(editing.replace(model, f"make_pipeline({stage.owner.code}, {model.code})"))
    edits += editing.imported(
        program.journal, stage.runs[0], module, "make_pipeline", program.words
    )
    return Fix("Fit the step in each fold, with a pipeline", tuple(edits))


def _mixes_classes(folds: Event | None) -> bool:
    """Folds in the rows' own order may leave the sampler a single class."""
    if folds is None or isinstance(folds.value, Const):
        return True
    splitter = sure(folds.value if isinstance(folds.value, Estimator) else None)
    is_mixed = splitter.name.startswith(("Repeated", "Shuffle", "Stratified"))
    return is_mixed or settings(splitter).get("shuffle") is True


def _is_by_name(scoring: Event | None) -> bool:
    """A scorer of the user's is handed the model, and may read what a pipeline lacks."""
    return scoring is None or all(isinstance(e, Const | Items) for e in reach(scoring.value))


def _constants(event: Event) -> list[object]:
    return [each.value for each in reach(event.value) if isinstance(each, Const)]
