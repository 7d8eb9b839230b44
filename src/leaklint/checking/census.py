"""Counts each model once, whichever entry files reach it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from leaklint.checking.fingerprints import Digests
from leaklint.checking.scope import FileScope
from leaklint.core.findings import Finding
from leaklint.core.models import Coverage, ModelPlace
from leaklint.core.selection import MODEL_NOT_FOLLOWED
from leaklint.core.spans import Span
from leaklint.source.documents import Document


def identified_models(
    followed: Mapping[Span, bool], read: Callable[[str], Document]
) -> list[ModelPlace]:
    digests = Digests(read)
    copies: Counter[tuple[str, str]] = Counter()
    models = []
    for span in sorted(followed, key=lambda span: (span.order, span[4:])):
        digest = digests.of_place(MODEL_NOT_FOLLOWED, span)
        copies[span.path, digest] += 1
        models.append(ModelPlace(span, f"{digest}{copies[span.path, digest]}", followed[span]))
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
            key for key, _, entry in sightings if scope.holds(key[0]) or scope.holds(str(entry))
        }
        followed = {key for key, model, _ in sightings if model.followed}
        self.coverage = Coverage(len(seen), len(seen & followed))
        self._followed_elsewhere = {
            model.span for key, model, _ in sightings if key in followed and not model.followed
        }

    def upholds(self, finding: Finding) -> bool:
        return finding.code != MODEL_NOT_FOLLOWED or finding.span not in self._followed_elsewhere
