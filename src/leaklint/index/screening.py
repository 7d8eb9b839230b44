"""Rules out ordinary software by its words alone, far sooner than it could be outlined."""

from collections import defaultdict
from functools import cache

from leaklint.library import lookup, vocabulary
from leaklint.library.protocol import VERBS
from leaklint.library.vocabulary import FactKind

# A program whose files hold none of these is no data program. Its kinds of fact are not added up
# across files, where any large program has them all: a `max` here, a `test` there.
OF_A_DATA_PROGRAM = (
    FactKind.DATA_LIBRARY
    | FactKind.NETWORK_LIBRARY
    | FactKind.TRAINING
    | FactKind.TRAINING_NAME
    | FactKind.SPLIT
    | FactKind.POINT_IN_TIME
)
# Every need of every rule has a member that only these kinds meet.
RARE = (
    OF_A_DATA_PROGRAM
    | FactKind.BACKPROPAGATION
    | FactKind.FILL
    | FactKind.GROUPING
    | FactKind.PREDICTION
    | FactKind.READ
)
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else ord(" ")
    for byte in range(256)
)
_ordinary_words: set[bytes] = set()


def may_hold_rare_kinds(code: str) -> bool:
    data = code.encode(errors="replace")
    words = set(data.translate(_SEPARATORS).split()) - _ordinary_words
    found = words.intersection(_rare_words())
    if any(use in data for word in found for use in _rare_words()[word]):
        return True
    words -= found
    for word in words:
        # Reading a name is slow, and one that suggests training rows has these letters.
        if b"tr" in (lower := word.lower()) or b"x" in lower:
            if vocabulary.kinds_of_name(word.decode(errors="replace"), False) & RARE:
                return True
    _ordinary_words.update(words)
    return False


@cache
def _rare_words() -> dict[bytes, list[bytes]]:
    """Each with the ways in which code uses it. As prose, "fit" and "over" are common."""
    uses: dict[str, list[str]] = defaultdict(list, as_of=["as_of"])
    for name in {*VERBS, *(name for name, _ in lookup.every_row())}:
        if vocabulary.kinds_of_attribute(name, True, ()) & RARE:
            uses[name] += [f".{name}", f"'{name}'", f'"{name}"']
        if vocabulary.kinds_of_function(lookup.unimported(name, []) or "") & RARE:
            uses[name].append(name)
    for name in (
        *lookup.packages(),
        *(name for each in lookup.FRAMEWORKS for name in each.aliases),
    ):
        if vocabulary.kinds_of_package((lookup.unimported(name, []) or "").partition(".")[0]):
            uses[name] += [name] if lookup.is_library(name) else [f"{name}."]
    return {name.encode(): [use.encode() for use in ways] for name, ways in uses.items()}
