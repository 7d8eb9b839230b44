"""Runs every rule, and keeps the most specific report of each cause."""

from collections.abc import Callable, Hashable, Iterator

from leaklint.core.catalogue import BEATS, RULES
from leaklint.core.findings import Stage
from leaklint.lineage import assumed, doubts
from leaklint.lineage.record import Lineage
from leaklint.rules.causes import as_one
from leaklint.rules.checks import (
    lk101_fit_on_combined,
    lk102_fit_before_split,
    lk103_fit_on_test,
    lk104_fit_outside_cv,
    lk105_cluster_refit,
    lk106_refit_at_inference,
    lk107_categories_from_test,
    lk201_resample_before_split,
    lk202_resample_test,
    lk203_train_test_overlap,
    lk204_group_overlap,
    lk205_duplicates_across_split,
    lk206_scored_on_train_only,
    lk301_shuffled_time_split,
    lk302_unfiltered_events,
    lk303_future_feature,
    lk304_overlapping_windows,
    lk305_unsorted_time_split,
    lk401_target_in_features,
    lk402_target_encoding_leak,
    lk501_tuned_on_test,
    lk502_non_nested_cv,
    lk503_best_fold_reported,
    lk504_test_set_reused,
)
from leaklint.rules.impact import with_impacts
from leaklint.rules.levels import level
from leaklint.rules.report import Report

CHECKS: dict[str, Callable[[Lineage], Iterator[Report]]] = {
    "LK101": lk101_fit_on_combined.check,
    "LK102": lk102_fit_before_split.check,
    "LK103": lk103_fit_on_test.check,
    "LK104": lk104_fit_outside_cv.check,
    "LK105": lk105_cluster_refit.check,
    "LK106": lk106_refit_at_inference.check,
    "LK107": lk107_categories_from_test.check,
    "LK201": lk201_resample_before_split.check,
    "LK202": lk202_resample_test.check,
    "LK203": lk203_train_test_overlap.check,
    "LK204": lk204_group_overlap.check,
    "LK205": lk205_duplicates_across_split.check,
    "LK206": lk206_scored_on_train_only.check,
    "LK301": lk301_shuffled_time_split.check,
    "LK302": lk302_unfiltered_events.check,
    "LK303": lk303_future_feature.check,
    "LK304": lk304_overlapping_windows.check,
    "LK305": lk305_unsorted_time_split.check,
    "LK401": lk401_target_in_features.check,
    "LK402": lk402_target_encoding_leak.check,
    "LK501": lk501_tuned_on_test.check,
    "LK502": lk502_non_nested_cv.check,
    "LK503": lk503_best_fold_reported.check,
    "LK504": lk504_test_set_reused.check,
}


def run_rules(lineage: Lineage) -> list[tuple[str, Report]]:
    judged = (
        (code, _levelled(code, report, lineage))
        for code, check in CHECKS.items()
        for report in check(lineage)
    )
    reports = [(code, report) for code, report in judged if report.severity]
    beaten = {
        (loser, cause)
        for code, report in reports
        for loser in BEATS.get(code, ())
        for cause in _causes(report)
    }
    standing = [
        (code, report)
        for code, report in reports
        if not (report.is_too_doubtful or any((code, each) in beaten for each in _causes(report)))
    ]
    return list(as_one(with_impacts(standing, lineage)))


def _causes(report: Report) -> list[Hashable]:
    if report.operation and report.cause == report.operation.place:
        return [report.cause]  # each statistic of a step competes at its own place
    return [report.site.place, *([report.cause] if report.cause else [])]


def _levelled(code: str, report: Report, lineage: Lineage) -> Report:
    """The report with all that its evidence assumes, and with the level that this leaves it."""
    operation = report.operation or report.site
    sites = [report.site, operation, *(note.site for note in report.notes)]
    splits = [note.site for note in report.notes if note.stage is Stage.SPLIT]
    found = [
        *report.assumptions,
        *(each for note in report.notes for each in note.assumptions),
        *assumed.across(lineage.facts, sites, splits and [report.site, *splits]),
        *doubts.of_path(lineage.facts, operation, sites),
    ]
    distinct = {(each.basis, each.subject): each for each in reversed(found)}
    assumptions = tuple(reversed(distinct.values()))
    proven, in_helper = report.severity or RULES[code].severity, bool(operation.caller)
    severity, is_doubtful = level(code, proven, assumptions, in_helper=in_helper)
    return report._replace(assumptions=assumptions, severity=severity, is_too_doubtful=is_doubtful)
