"""What a rule returns."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from leaklint.core.findings import Impact, Severity, Stage
from leaklint.domain.assumptions import Assumptions
from leaklint.domain.facts import Learns, Step
from leaklint.domain.sites import Site
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note


class Report(NamedTuple):
    """Reports at one place, or with one `cause`, compete under the precedence table."""

    site: Site
    stage: Stage
    message: str
    help: str
    notes: Sequence[Note] = ()
    severity: Severity | None = None
    cause: Hashable = None
    # What leaks, if that is not at `site`. Baselines know the finding by it, so a release that
    # moves a finding must keep its operation.
    operation: Site | None = None
    # Where 0.1.0 may have put the finding, besides its notes and the calls that lead to it.
    former_sites: Sequence[Site] = ()
    # A rule gives those that its notes do not. The registry then completes them.
    assumptions: Assumptions = ()
    # Reports of one rule that have any of these in common are one finding.
    works: Sequence[Hashable] = ()
    # The registry sets these.
    impact: Impact = Impact.HIGH
    is_too_doubtful: bool = False


def called(step: Step) -> str:
    return f"`{step.name}`" if step.by_hand else step.name


def sides(lineage: Lineage, exposure: Exposure) -> tuple[str, str]:
    """The author's names for the training rows and the held-out rows."""
    trained = (exposure.assessment.trained if exposure.assessment else ()) or lineage.training_rows
    training = lineage.name(trained, "the training rows")
    return training, lineage.name(exposure.held_out, "the held-out rows")


def reuse_advice(lineage: Lineage, exposure: Exposure) -> str:
    training, held_out = sides(lineage, exposure)
    if exposure.step.learns is Learns.STATISTIC:
        return f"compute it on {training} alone and apply that value to {held_out}"
    return f"fit on {training} and only transform {held_out}"
