"""Steps that are fitted anew on the rows that a loaded model is asked about."""

from collections.abc import Iterator

from leaklint.domain.facts import Evaluation, Learns, Step, in_order
from leaklint.domain.rows import Role, Source
from leaklint.lineage import doubts
from leaklint.lineage.record import Lineage


def refits(lineage: Lineage) -> Iterator[tuple[Step, Evaluation]]:
    asked = [
        assessment.evaluation for assessment in lineage.assessments if assessment.evaluation.loaded
    ]
    for evaluation in asked:
        rows = evaluation.features.rows
        for step in in_order(evaluation.features.taints, Step):
            if set(step.rows) == set(rows) and _learns_from_a_table(step):
                if not _is_the_training_fit(lineage, step, asked):
                    yield step, evaluation


def _learns_from_a_table(step: Step) -> bool:
    """Rows that come from no file may be one image or one signal, whose statistics are its own."""
    if step.by_hand:
        from_files = all(each.origin.source is Source.FILE for each in step.rows)
        is_statistic = step.learns is Learns.STATISTIC and step.is_applied
        return is_statistic and from_files and not step.keys
    return step.is_learned


def _is_the_training_fit(lineage: Lineage, step: Step, asked: list[Evaluation]) -> bool:
    """A fit that a model trains on, or that is rebuilt from the training rows for other rows."""
    facts = lineage.facts
    return (
        any(each.supervised and step in each.features.taints for each in facts.trainings)
        or all(facts.role(each) is Role.TRAIN for each in step.rows)
        or bool(doubts.against_names(facts, step))
        or any(
            step in each.features.taints and set(each.features.rows) != set(step.rows)
            for each in asked
        )
    )
