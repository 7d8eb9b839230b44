"""Counts each model once, whichever entry files reach it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from leaklint.checking.fingerprints import Digests
from leaklint.checking.scope import FileScope
from leaklint.core.findings import Finding
from leaklint.core.models import Coverage, ModelPlace
from leaklint.core.selection import MODEL_NOT_FOLLOWED
from leaklint.lineage.losses import Model
from leaklint.source.documents import Document


def identified_models(found: list[Model], read: Callable[[str], Document]) -> list[ModelPlace]:
    # A file that is both run and imported has each of its places twice.
    spans = {each.training.site.span for each in found}
    followed = {each.training.site.span for each in found if not each.loss}
    wholes = {each.training.site.span for each in found if not each.is_part}
    digests = Digests(read)
    copies: Counter[tuple[str, str]] = Counter()
    models = []
    for span in sorted(spans, key=lambda span: (span.order, span[4:])):
        digest = digests.of_place(MODEL_NOT_FOLLOWED, span)
        copies[span.path, digest] += 1
        identity = f"{digest}{copies[span.path, digest]}"
        models.append(ModelPlace(span, identity, span in followed, span not in wholes))
    return models


class Census:
    """A model is followed if any entry follows it: a caller knows more than a module alone."""

    def __init__(self, by_entry: Mapping[Path, Iterable[ModelPlace]], scope: FileScope) -> None:
        sightings = [
            ((scope.real(model.span.path), model.identity), model, entry)
            for entry, models in by_entry.items()
            for model in models
        ]
        seen = {
            key
            for key, model, entry in sightings
            if not model.is_part and (scope.holds(key[0]) or scope.holds(str(entry)))
        }
        followed = {key for key, model, _ in sightings if model.followed}
        self.coverage = Coverage(len(seen), len(seen & followed))
        self._followed = {model.span for key, model, _ in sightings if key in followed}

    def upholds(self, finding: Finding) -> bool:
        return finding.code != MODEL_NOT_FOLLOWED or finding.span not in self._followed
