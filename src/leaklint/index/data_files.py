"""The names of the data files that some code mentions."""

import re
from functools import lru_cache

from leaklint.library import lookup
from leaklint.library.vocabulary import FactKind, kinds_of_attribute
from leaklint.source.documents import Document

_EXTENSIONS = """arrow csv dat feather gz h5 hdf hdf5 ipc joblib json jsonl npy npz orc p
    parquet pickle pkl pq pt pth sav tsv txt xls xlsx zip"""
_END = re.compile(rf"""\.(?:{"|".join(_EXTENSIONS.split())})(?=\\?['"])""")
_STEM = re.compile(r"""['"/\\]([\w. -]+)\Z""")
_CALL = re.compile(r"(\w+)\(")
_LONGEST_LINE = 300


def is_data_file(name: str) -> bool:
    return _END.search(name + "'") is not None


def data_files_in(document: Document) -> dict[str, bool]:
    """Each name, without its folder, and whether the code may save it or only reads it."""
    found: dict[str, bool] = {}
    code = document.code
    for end in _END.finditer(code):
        before = code[max(end.start() - _LONGEST_LINE, 0) : end.start()].rpartition("\n")[2]
        if not before.lstrip().startswith(("#", ">>>", "...")) and (stem := _STEM.search(before)):
            line = before + code[end.end() : end.end() + _LONGEST_LINE].partition("\n")[0]
            name = stem[1] + end[0]
            found[name] = found.get(name, False) or not _only_reads(line)
    return found


def _only_reads(line: str) -> bool:
    directions = set(map(_saves, _CALL.findall(line)))
    return True not in directions and (False in directions or "'rb'" in line or '"rb"' in line)


@lru_cache(maxsize=4096)
def _saves(function: str) -> bool | None:
    kinds = kinds_of_attribute(function, True, lookup.packages())
    if kinds & (FactKind.SAVE | FactKind.READ | FactKind.LOADED_OBJECT):
        return bool(kinds & FactKind.SAVE)
    return None
