"""The report that the rules about a learned step share."""

from collections.abc import Hashable

from leaklint.core.findings import Severity, Stage
from leaklint.domain.facts import Learns
from leaklint.lineage.exposures import Exposure, is_blind
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import exposure_notes
from leaklint.rules.repeats import continuation
from leaklint.rules.report import Report

# These are fitted for one group of columns after another. Each refit on held-out rows stands alone.
_BY_COLUMN = (Learns.SCALE, Learns.TARGET_MEANS)


def step_report(
    lineage: Lineage,
    exposure: Exposure,
    message: str,
    advice: str,
    severity: Severity | None = None,
) -> Report:
    """A step that is made of several statistics is reported on the first."""
    site, own = exposure.site, exposure.step.site
    notes = [*continuation(site, (each.site for each in exposure.parts)), *exposure_notes(exposure)]
    work = work_of(lineage, exposure)
    return Report(site, Stage.STEP, message, advice, notes, severity, own.place, own, work=work)


def work_of(lineage: Lineage, exposure: Exposure) -> Hashable:
    """What is done to which rows. A training in between starts another experiment."""
    step = exposure.parts[0] if exposure.parts else exposure.step
    is_unnamed = (step.data.series or step.data.array) and not isinstance(step.data.name, str)
    does: Hashable
    if step.fills_gaps:
        does = ("fills", is_blind(step, exposure.assessment))
    elif step.is_statistic and step.keys:
        does = ("describes groups", step.keys)
    elif step.is_statistic and is_unnamed:
        does = ("describes values", step.data.taints)
    elif step.is_statistic or (exposure.saw_training and step.learns in _BY_COLUMN):
        does = step.name
    else:
        return None
    return (does, step.rows, sum(each.order < step.order for each in lineage.facts.trainings))
