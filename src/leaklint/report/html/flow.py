"""A finding's flow as a small SVG: one box for each stage, with the leaking edge marked."""

from html import escape
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from leaklint.core.findings import Finding, Stage, TraceStep
from leaklint.report.flow import flow
from leaklint.report.places import within_file
from leaklint.report.text import printable

_TITLES = {
    Stage.SOURCE: "Data",
    Stage.COMBINE: "Combine",
    Stage.TIME: "Time",
    Stage.SPLIT: "Split",
    Stage.STEP: "Step",
    Stage.RESAMPLE: "Resample",
    Stage.CALL: "Call",
    Stage.TRAIN: "Model",
    Stage.SCORE: "Score",
    Stage.CHOICE: "Choice",
}


class _Leak(NamedTuple):
    """What travels along the leaking edge, and whether it leaves or enters the finding's place."""

    cargo: str
    leaves: bool = False


# By code, or else by family. A finding about the check itself has neither, and no picture.
_LEAKS = {
    "LK1": _Leak("held-out rows"),
    "LK106": _Leak("inference rows"),
    "LK2": _Leak("copies of rows", leaves=True),
    "LK202": _Leak("held-out rows"),
    "LK203": _Leak("held-out rows"),
    "LK204": _Leak("shared entities", leaves=True),
    "LK206": _Leak("training rows"),
    "LK3": _Leak("later rows", leaves=True),
    "LK302": _Leak("later events"),
    "LK4": _Leak("the target"),
    "LK402": _Leak("held-out targets"),
    "LK5": _Leak("held-out scores"),
    "LK501": _Leak("the test set"),
    "LK502": _Leak("tuning folds"),
}

_BOX_WIDTH, _BOX_HEIGHT, _GAP, _LEAK_GAP, _MARGIN = 108, 44, 30, 124, 2
_LONGEST_CAPTION = 16


class _Box(NamedTuple):
    title: str
    caption: str
    kind: str


def stage_title(stage: Stage, finding: Finding) -> str:
    learned = stage is Stage.STEP and finding.code.startswith(("LK1", "LK402"))
    return "Learned step" if learned else _TITLES[stage]


def picture(finding: Finding) -> str:
    leak = _LEAKS.get(finding.code) or _LEAKS.get(finding.code[:3])
    if leak is None:
        return ""
    boxes, leak_target = _boxes(finding, leak)
    shapes, x = [], _MARGIN
    for index, box in enumerate(boxes):
        if index == leak_target:
            shapes.append(_arrow(x, _LEAK_GAP, "leak", leak.cargo))
            x += _LEAK_GAP
        elif index:
            shapes.append(_arrow(x, _GAP, "edge"))
            x += _GAP
        shapes.append(_box(x, box))
        x += _BOX_WIDTH
    titles = [box.title for box in boxes]
    description = f"{', '.join(titles)}. Leaking into {titles[leak_target]}: {leak.cargo}."
    return (
        f'<svg class="flow" role="img" aria-label="{description}" width="{x + _MARGIN}" '
        f'viewBox="0 {-_MARGIN} {x + _MARGIN} {_BOX_HEIGHT + 2 * _MARGIN}">{"".join(shapes)}</svg>'
    )


def _boxes(finding: Finding, leak: _Leak) -> tuple[list[_Box], int]:
    """The boxes, and the index of the one that the leaking edge points at."""
    steps, own = flow(finding)
    before, after = _merged(steps[:own], finding), _merged(steps[own + 1 :], finding)
    if not before or before[0].title != _TITLES[Stage.SOURCE]:
        before.insert(0, _Box(_TITLES[Stage.SOURCE], "", "implied"))
    if leak.leaves and not after:
        after.append(_Box(_TITLES[Stage.TRAIN], "", "implied"))
    place = _Box(stage_title(finding.stage, finding), within_file(finding.span), "own")
    feeds_a_choice = bool(after) and after[0].title == _TITLES[Stage.CHOICE]
    return [*before, place, *after], len(before) + (leak.leaves or feeds_a_choice)


def _merged(steps: list[TraceStep], finding: Finding) -> list[_Box]:
    """Calls only carry the data along, and a run of steps in one stage is one box."""
    staged = (step for step in steps if step.stage is not Stage.CALL)
    firsts = (next(run) for _, run in groupby(staged, key=lambda step: step.stage))
    return [
        _Box(stage_title(step.stage, finding), _caption(step, finding), "box") for step in firsts
    ]


def _caption(step: TraceStep, finding: Finding) -> str:
    if step.span.path == finding.path:
        return within_file(step.span)
    name = printable(PurePath(step.span.path).name)
    return name if len(name) <= _LONGEST_CAPTION else name[: _LONGEST_CAPTION - 1] + "\u2026"


def _box(x: int, box: _Box) -> str:
    centre = x + _BOX_WIDTH // 2
    caption = f'<text class="where" x="{centre}" y="34">{escape(box.caption)}</text>'
    return (
        f'<g class="{box.kind}"><rect x="{x}" width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="7"/>'
        f'<text x="{centre}" y="{19 if box.caption else 26}">{box.title}</text>'
        f"{caption if box.caption else ''}</g>"
    )


def _arrow(x: int, length: int, kind: str, label: str = "") -> str:
    y, tip = _BOX_HEIGHT // 2, x + length - 4
    text = f'<text x="{x + length // 2 - 2}" y="{y - 8}">{label}</text>' if label else ""
    return f'<g class="{kind}"><path d="M{x + 4} {y}H{tip}m-6-4 6 4-6 4"/>{text}</g>'
