"""Which models were followed from data to score, and where the rows of the others were lost."""

import re
from collections import defaultdict
from collections.abc import Hashable
from enum import Enum, auto
from typing import NamedTuple

from leaklint.domain.assumptions import Basis
from leaklint.domain.facts import Facts, Training
from leaklint.domain.relations import Relation, relate, separator
from leaklint.domain.rows import Origin, Segment, Source, Style
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.source.documents import Document
from leaklint.source.imports import take_imports

_LEADING_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")


class Lost(Enum):
    UNSEEN_SOURCE = auto()
    UNSEEN_CALL = auto()
    UNREAD_SELECTION = auto()
    SPLIT_FILE = auto()
    PARAMETER = auto()
    UNDEFINED = auto()
    HANDED_OVER = auto()
    UNJUDGED = auto()


class Loss(NamedTuple):
    how: Lost
    site: Site


class Model(NamedTuple):
    """A place that trains, however often it runs. It has no loss if any run was followed."""

    training: Training
    loss: Loss | None
    # It only goes on with a model that another place began, or trains a part of it.
    is_part: bool


def models_of(facts: Facts, assessments: list[Assessment]) -> list[Model]:
    first_of = _firsts(facts)
    judged: dict[Training, dict[Assessment, None]] = defaultdict(dict)
    for assessment in assessments:
        for training in assessment.trainings:
            judged[first_of.get(training, training)][assessment] = None
    runs: dict[object, list[Training]] = defaultdict(list)
    for training in first_of:
        runs[training.site.place].append(training)
    # An object of unknown class that is fitted with a target may turn out to be a transformer.
    transformers = {step.site.place for step in facts.steps if step.is_learned}
    beginnings = {each.site.place for each in first_of.values()}
    models = []
    for place, trainings in runs.items():
        firsts = dict.fromkeys(first_of[each] for each in trainings)
        training = trainings[0]
        losses = [_loss(facts, assessment) for each in firsts for assessment in judged[each]]
        if losses:
            loss = losses[0] if all(losses) else None
        elif call := facts.handed_over.get(place):
            loss = Loss(Lost.HANDED_OVER, call)
        elif place in transformers:
            continue
        else:
            loss = Loss(Lost.UNJUDGED, training.site)
        models.append(Model(training, loss, place not in beginnings))
    return models


def _firsts(facts: Facts) -> dict[Training, Training]:
    """For each supervised training, the earliest that is tied to it, directly or through others."""
    trainings = [each for each in facts.trainings if each.supervised]
    tied: dict[Hashable, list[Hashable]] = defaultdict(list)
    for training in trainings:
        for tie in training.ties:
            tied[training].append(tie)
            tied[tie].append(training)
    firsts: dict[Hashable, Training] = {}
    for training in trainings:
        waiting: list[Hashable] = [training]
        while waiting:
            if (each := waiting.pop()) not in firsts:
                firsts[each] = training
                waiting += tied[each]
    return {each: firsts[each] for each in trainings}


def leading_name(site: Site) -> str:
    """Such as `pd.read_csv` or `self.rows`. Empty if the code starts with no name."""
    found = _LEADING_NAME.match(site.statement.code(site.node))
    return found[0] if found else ""


def import_behind(site: Site) -> tuple[str, Site] | None:
    """The module that the code at a site comes from, and the statement that imports it."""
    variable = leading_name(site).partition(".")[0]
    document = site.statement.document
    for statement in document.statements if isinstance(document, Document) else ():
        if statement.text.startswith(("import", "from")):
            for each in take_imports(statement.text)[0]:
                if each.variable == variable and statement.parse():
                    return each.module, Site(statement, statement.parse()[0])
    return None


def _loss(facts: Facts, assessment: Assessment) -> Loss | None:
    losses = [_loss_of(facts, assessment, each) for each in assessment.evaluation.features.rows]
    losses = losses or [Loss(Lost.UNSEEN_SOURCE, assessment.evaluation.site)]
    return losses[0] if all(losses) else None


def _loss_of(facts: Facts, assessment: Assessment, judging: Segment) -> Loss | None:
    """Sides of one table are followed wherever it came from. Separate tables must be in sight."""
    related = [each for each in assessment.trained if each.origin is judging.origin]
    if not related:
        ours, theirs = _root(judging.origin), [_root(each.origin) for each in assessment.trained]
        if unseen := next(filter(None, map(_out_of_sight, (*theirs, ours))), None):
            return unseen
        together = any(each is not ours and each.site == ours.site for each in theirs)
        # A piece of a file is named by a variable or a key, and a whole file by its path.
        is_whole = ours.role and not (ours.named or "").isidentifier()
        is_split_file = together and ours.source is Source.FILE and not is_whole
        return Loss(Lost.SPLIT_FILE, ours.site) if is_split_file else None
    relation, cut = relate((judging,), assessment.trained), separator(judging, assessment.trained)
    if relation is Relation.OVERLAP:
        return None
    cuts = [part.split for each in (judging, *related) for part in each.path]
    if cut and relation is Relation.DISJOINT:
        cuts = [cut.split] if Basis.UNSEEN_CODE in facts.assumed.get(cut.split.site, ()) else []
    vague = [each.site for each in cuts if each.style is Style.OPAQUE and not each.fold]
    unseen_calls = [site for site in vague if Basis.UNSEEN_CODE in facts.assumed.get(site, ())]
    if unseen_calls:
        return Loss(Lost.UNSEEN_CALL, unseen_calls[-1])
    return Loss(Lost.UNREAD_SELECTION, vague[-1]) if vague else None


def _root(origin: Origin) -> Origin:
    return _root(origin.summarises[0].origin) if origin.summarises else origin


def _out_of_sight(origin: Origin) -> Loss | None:
    if origin.source is Source.PARAMETER:
        return Loss(Lost.PARAMETER, origin.site)
    if origin.source is Source.UNDEFINED:
        return Loss(Lost.UNDEFINED, origin.site)
    unknown = origin.source is Source.UNKNOWN and not origin.has_stated_role
    return Loss(Lost.UNSEEN_SOURCE, origin.site) if unknown or origin.placeholder else None
