"""Which new files are old ones under another name.

Git cannot be asked: it does not see untracked files, it runs filters to read the work tree, and it
compares notebooks by their outputs too.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from leaklint.checking.fingerprints import bare_code, code_lines
from leaklint.source.documents import Document

# The same share as Git asks for.
_LEAST_SIMILARITY = 0.5


def renames(
    added: Iterable[tuple[str, Document]], deleted: Iterable[tuple[str, Document]]
) -> dict[str, str]:
    """The old name of each added file that has one. A deleted file serves only its best match."""
    new_code = {name: _weighed_lines(document) for name, document in added}
    pairs = []
    for old, document in deleted:
        old_lines = _weighed_lines(document)
        for new, lines in new_code.items():
            similarity = (old_lines & lines).total() / max(old_lines.total(), lines.total(), 1)
            if similarity >= _LEAST_SIMILARITY:
                shared_parts = {*PurePosixPath(old).parts} & {*PurePosixPath(new).parts}
                pairs.append((-similarity, -len(shared_parts), new, old))
    old_names: dict[str, str] = {}
    taken = set()
    for *_, new, old in sorted(pairs):
        if new not in old_names and old not in taken:
            old_names[new] = old
            taken.add(old)
    return old_names


def _weighed_lines(document: Document) -> Counter[str]:
    """The lines of code without their layout, each counted by its length."""
    weights: Counter[str] = Counter()
    for bare in map(bare_code, code_lines(document)):
        weights[bare] += len(bare)
    return weights
