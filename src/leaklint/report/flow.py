"""Where a finding's own place lies in its trace."""

from leaklint.core.findings import Finding, Stage, TraceStep

_USUAL_ORDER = (
    Stage.SOURCE,
    Stage.TIME,
    Stage.COMBINE,
    Stage.CALL,
    Stage.STEP,
    Stage.RESAMPLE,
    Stage.SPLIT,
    Stage.TRAIN,
    Stage.SCORE,
    Stage.CHOICE,
)
_OUTCOMES = (Stage.TRAIN, Stage.SCORE, Stage.CHOICE)
# These rules report an operation that comes later than usual: after this stage.
_COMES_AFTER = {
    "LK103": Stage.SPLIT,
    "LK105": Stage.SPLIT,
    "LK202": Stage.SPLIT,
    "LK502": Stage.CHOICE,
}


def flow(finding: Finding) -> tuple[list[TraceStep], int]:
    """The trace with the finding's own place put in, and the index of that place."""
    last_upstream = _COMES_AFTER.get(finding.code, finding.stage)
    upstream = _USUAL_ORDER[: _USUAL_ORDER.index(last_upstream) + 1]
    # A call that both splits and scores is listed early, yet its score comes last.
    steps = sorted(
        finding.evidence,
        key=lambda step: step.stage in _OUTCOMES and step.stage not in upstream,
    )
    index = max((at for at, step in enumerate(steps, 1) if step.stage in upstream), default=0)
    steps.insert(index, TraceStep(finding.span, finding.message, finding.stage))
    return steps, index
