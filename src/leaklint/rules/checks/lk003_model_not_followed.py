"""LK003. A trained model whose training rows, or the rows that judge it, are out of sight."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.library import lookup
from leaklint.lineage.losses import Loss, Lost, import_behind, leading_name
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report

_AT_A_CALL = (Lost.UNSEEN_SOURCE, Lost.UNSEEN_CALL, Lost.HANDED_OVER)
_BY_HAND = "no setting describes this, so check by hand which rows train and judge the model"
# The cause and the help. Each `{}` is the code at which the rows were lost.
_WORDS = {
    Lost.UNSEEN_SOURCE: ("its rows cannot be traced back past {}", _BY_HAND),
    Lost.UNSEEN_CALL: (
        "its rows pass through {}, which is out of sight",
        "name {} in the `splitters` setting if it splits rows, in `transformers` if it learns "
        "from them, or else in `stateless`",
    ),
    Lost.UNREAD_SELECTION: ("it is not clear which rows {} selects", _BY_HAND),
    Lost.SPLIT_FILE: (
        "its rows were already split in the file that {} reads",
        "check the script that writes the file in the same run, and spell the path alike in both",
    ),
    Lost.PARAMETER: (
        "its rows come from {}, which nothing in sight sets",
        "check the calling script in the same run, with this module's folder in the `src` setting",
    ),
    Lost.UNDEFINED: (
        "its rows come from {}, which is not defined",
        "define or import {}; if `import *` gives it, add its module's folder to the `src` setting",
    ),
    Lost.HANDED_OVER: ("it is passed to {}, and is not scored in sight", _BY_HAND),
    Lost.UNJUDGED: (
        "no prediction or score of it is in sight",
        "if your own code scores it elsewhere, add that code's folder to the `src` setting",
    ),
}


def check(lineage: Lineage) -> Iterator[Report]:
    for training, loss, is_part in lineage.models:
        if loss and not is_part:
            name = leading_name(loss.site) if loss.site != training.site else ""
            cause, advice = (
                each.format(f"`{name}`" if name else "this code") for each in _WORDS[loss.how]
            )
            notes = (
                []
                if loss.how is Lost.UNJUDGED
                else [Note(loss.site, "rows lost here", Stage.SOURCE)]
            )
            if missing := _missing_module(loss):
                module, note = missing
                notes.insert(0, note)
                own = f"if `{module}` is your own code, add its folder to the `src` setting"
                advice = own if advice == _BY_HAND else f"{own}; if not, {advice}"
            message = f"{training.name} was not followed: {cause}"
            yield Report(training.site, Stage.TRAIN, message, advice, notes)


def _missing_module(loss: Loss) -> tuple[str, Note] | None:
    found = import_behind(loss.site) if loss.how in _AT_A_CALL else None
    if found is None or lookup.is_known(found[0]):
        return None
    return found[0], Note(found[1], "imported here", Stage.SOURCE)
