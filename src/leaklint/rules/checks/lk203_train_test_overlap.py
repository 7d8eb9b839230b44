"""LK203. A model scored on held-out rows that it was trained on."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Training, loops_in
from leaklint.domain.rows import (
    Interval,
    Role,
    Segment,
    Style,
    covers,
    overlap,
)
from leaklint.lineage import assumed
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    split_note,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for trial in lineage.trials:
        if not (trial.supervised and trial.reported_scores) or _is_training_score(lineage, trial):
            continue
        shared = tuple(each for each in trial.seen if _is_meant_as_held_out(lineage, trial, each))
        for training in trial.trainings:
            if overlap(training.features.rows, shared) and not _stacks_passes(training):
                held_out = lineage.name(shared, "the held-out rows")
                yield Report(
                    training.site,
                    Stage.TRAIN,
                    f"{training.name} is trained on rows that it is then scored on",
                    f"fit only on the training side of the split that gave {held_out}",
                    [
                        *(split_note(part.split) for part in shared[0].path[-1:]),
                        Note(trial.reported_scores[0].site, "scored here", Stage.SCORE),
                    ],
                    assumptions=assumed.of_roles(lineage.facts, shared)
                    + assumed.between(lineage.facts, training.features.rows, shared),
                )


def _is_meant_as_held_out(lineage: Lineage, trial: Trial, segment: Segment) -> bool:
    if _is_pooled_with_training(lineage, trial, segment) or _monitors(lineage, trial, segment):
        return False
    if lineage.facts.is_held_out(segment):
        # A whole table that some variable calls a test set is simply the data.
        return bool(segment.path or segment.origin.role or segment.origin.summarises)
    if covers(trial.trained, (segment,)) or covers((segment,), trial.trained):
        return False
    part = trial.separator((segment,))
    if part and isinstance(part.side, Interval) and any(map(loops_in, part.side)):
        return False  # a window or a batch, which says little of where all of them lie
    deliberate = part is not None and part.split.style in (Style.RANDOM, Style.POSITION, Style.TIME)
    return deliberate and lineage.facts.role(segment) is not Role.TRAIN and not trial.held_out


def _stacks_passes(training: Training) -> bool:
    """Pieces that a loop cut and that are stacked after it may each come from another pass."""
    parts = {
        part
        for segment in training.features.rows
        for part in segment.path
        if part.split.loop and not part.split.fold
    }
    return training.loop is None and len({part.cut for part in parts}) < len(parts)


def _is_pooled_with_training(lineage: Lineage, trial: Trial, segment: Segment) -> bool:
    """Once tables are stacked and cut anew, the old test table lies on both sides."""
    recut = any(segment.path[:1] == each.path[:1] for each in trial.trained if each.path)
    return recut and any(
        each.origin is not segment.origin
        and each.path == segment.path
        and lineage.facts.role(each) is Role.TRAIN
        for each in trial.seen
    )


def _monitors(lineage: Lineage, trial: Trial, segment: Segment) -> bool:
    """The first few training rows, scored on each pass of a loop, only show progress."""
    side = segment.path[-1].side if segment.path else None
    head = isinstance(side, Interval) and not side.low and side.high and not side.high.terms
    return (
        bool(head)
        and segment.path[-1].split.style is Style.POSITION
        and trial.trained == (segment._replace(path=segment.path[:-1]),)
        and lineage.facts.role(segment) is Role.VALIDATION
        and all(score.loop for score in trial.scores)
        and not _only_chooses(lineage, trial)
    )


def _only_chooses(lineage: Lineage, trial: Trial) -> bool:
    chosen = {score for choice in lineage.facts.choices for score in choice.scores}
    return chosen.issuperset(trial.reported_scores)


def _is_training_score(lineage: Lineage, trial: Trial) -> bool:
    """Whatever they are called, a model's own rows are training rows if others judge it too."""
    if set(trial.seen) != set(trial.trained):
        return False
    validation = all(lineage.facts.role(each) is Role.VALIDATION for each in trial.seen)
    if validation and (_only_chooses(lineage, trial) or trial.sweeps):
        return True  # a second stage, such as a calibration and its threshold
    return not all(map(lineage.facts.is_held_out, trial.seen)) or any(
        other.trainings == trial.trainings
        and any(lineage.facts.named_roles.get(each) is not Role.TRAIN for each in other.held_out)
        for other in lineage.trials
    )
