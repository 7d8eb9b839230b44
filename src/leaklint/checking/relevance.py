"""Whether a document's own text could take part in a leak."""

from contextlib import suppress
from functools import lru_cache

from leaklint.core.hints import Hints
from leaklint.source.documents import Document
from leaklint.source.notebooks import read_cells
from leaklint.source.problems import UnreadableError


@lru_cache(maxsize=64)
def hinted_words(hints: Hints) -> tuple[str, ...]:
    """In-house APIs add to the vocabulary. Each is called, or imported, by its last name."""
    apis = hints.point_in_time_functions | hints.splitters | hints.transformers
    return tuple(sorted({api.rpartition(".")[2] for api in apis} | hints.time_columns))


def clues_of(document: Document, extra: tuple[str, ...]) -> int:
    from leaklint.library.vocabulary import Clue, clues_in

    code = _code(document)
    return Clue.DECISIVE if may_hold_any(code, extra) else clues_in(code)


def holds_vocabulary(document: Document, extra: tuple[str, ...]) -> bool:
    from leaklint.library.vocabulary import may_leak

    return may_leak(clues_of(document, extra))


def may_hold_any(data: bytes, words: tuple[str, ...]) -> bool:
    # The bytes of a word that is not ASCII depend on the file's encoding.
    return any(not word.isascii() or word.encode() in data for word in words)


def _code(document: Document) -> bytes:
    """A notebook's outputs and prose say nothing of what it runs."""
    if document.path.suffix.lower() == ".ipynb":
        with suppress(UnreadableError, UnicodeDecodeError):
            cells = read_cells(document.data.decode("utf-8-sig"))
            code = "\n".join(cell.source for cell in cells if cell.is_python)
            return code.encode(errors="replace")
    return document.data
