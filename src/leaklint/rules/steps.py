"""The report that the rules about a learned step share."""

from collections.abc import Hashable, Iterator, Sequence

from leaklint.core.findings import Severity, Stage
from leaklint.domain.facts import Learns, Step
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.traces import Note, exposure_notes
from leaklint.rules.report import Report

# These are fitted for one group of columns after another.
_BY_COLUMN = (Learns.SCALE, Learns.TARGET_MEANS, Learns.CATEGORIES, Learns.DUMMIES)


def step_report(step: Step, message: str, advice: str, notes: Sequence[Note]) -> Report:
    """A user's own transformer is treated as a library's: its leak is in the call that fits it."""
    site = step.own_fit or step.site
    inside = [Note(step.site, "learned here", Stage.STEP)] if step.own_fit else []
    notes = [*inside, *notes]
    return Report(
        site, Stage.STEP, message, advice, notes, cause=step.site.place, operation=step.site
    )


def exposure_report(
    exposure: Exposure, message: str, advice: str, severity: Severity | None = None
) -> Report:
    step = exposure.step
    scope = (step.rows, step.saw_target, exposure.assessment, step.site.statement.document.path)
    works = [] if step.own_fit else [step.site, *((each, scope) for each in _works(exposure))]
    report = step_report(step, message, advice, exposure_notes(exposure))
    return report._replace(severity=severity, works=works)


def _works(exposure: Exposure) -> Iterator[Hashable]:
    """What a step has in common with the other parts of the same job.

    A statistic serves many ends, so only those of one call, or of a top level, go together.
    """
    step, data, (call, document, _) = exposure.step, exposure.step.data, exposure.step.site.body
    body = call, document
    if step.fills_gaps:
        yield "fills", exposure.is_blind
    elif step.is_first_stage:
        yield "first stage"
    elif not step.is_statistic:
        # Each refit on held-out rows stands alone.
        if exposure.saw_training and step.learns in _BY_COLUMN:
            yield step.name
    elif step.keys:
        yield body, step.keys
        yield body, step.name, "by key", exposure.is_blind
    else:
        # Each read of a column that we cannot name gives a new value.
        is_named = isinstance(data.name, str | int)
        yield body, (data.name, data.whole) if is_named else data.taints
        yield body, step.name
