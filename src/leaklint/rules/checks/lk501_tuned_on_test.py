"""LK501. A choice that is made on the test set, with no untouched set left for the score."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Evaluation
from leaklint.domain.scores import Better, Choice, Chosen, Score
from leaklint.lineage import choices, doubts
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, assessment_notes, held_out_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    reports: dict[Evaluation, Report] = {}
    # A choice whose winner is only printed gives way to a later one.
    settled: set[Evaluation] = set()
    for decision in choices.decisions(lineage):
        found = choices.deciding_test(lineage, decision)
        if found and choices.has_candidates(lineage.facts, decision.choice):
            score, assessment = found
            if score.evaluation not in settled and not choices.has_final_test(
                lineage, assessment, assessment.held_out
            ):
                report = _report(lineage, decision.choice, score, assessment)
                shown = choices.only_shown(lineage, decision.choice)
                reports[score.evaluation] = report._replace(assumptions=report.assumptions + shown)
                settled.update(() if shown else [score.evaluation])
    yield from reports.values()
    for search in lineage.facts.searches:
        for assessment, tests in choices.searched_tests(lineage, search):
            if not choices.has_final_test(lineage, assessment, search.data.rows):
                test = lineage.name(tests, "the test set")
                message = f"{search.name} tunes on {test}, which also gives the score"
                notes = assessment_notes(assessment, tests)
                yield Report(search.site, Stage.CHOICE, message, _advice(test), notes)
                break


def _report(lineage: Lineage, choice: Choice, score: Score, assessment: Assessment) -> Report:
    stops = choice.how is Chosen.EARLY_STOP
    test = lineage.name(assessment.held_out, "the test set")
    judged = {each.evaluation for each in choice.scores}
    # Models, epochs or thresholds are chosen among once, by however many scores or lines.
    among = frozenset(
        (each.evaluation.trainings or each.evaluation.built, each.loop, each.better is Better.CURVE)
        for each in choice.scores
    )
    return Report(
        choice.scored_at[choice.scores.index(score)],
        Stage.CHOICE if stops else Stage.SCORE,
        f"{test} chooses {'when training stops' if stops else 'the winner'}, "
        "and also gives the score",
        _advice(test),
        [
            *held_out_notes(assessment.held_out, assessment),
            Note(choice.site, "chosen here", Stage.CHOICE),
        ],
        cause=choice.site.place,
        operation=choice.site,
        assumptions=choices.role_assumptions(lineage.facts, assessment)
        + tuple(doubts.of_choice(lineage.facts, choice, assessment)),
        former_sites=[each.site for each in lineage.facts.scores if each.evaluation in judged],
        works=[] if stops else [(choice.site.body, choice.site.line), (assessment.held_out, among)],
    )


def _advice(test: str) -> str:
    return f"choose on a validation set or by cross-validation, and score {test} once, at the end"
