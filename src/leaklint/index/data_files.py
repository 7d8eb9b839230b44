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
_END_OF_BUILT_NAME = re.compile(r"""(?:\}|%\w)([\w. -]*)\Z|['"]((?:[_-][\w. -]*)?)\Z""")
_NUMPY_SAVE = re.compile(r"\b(?:np|numpy)\.save(z?)\w*\((?!.*\.np[yz])")
_CONFIGURATION = re.compile(
    r"^\s*(?:import|from) .*\b(?:yaml|toml\w*|hydra|omegaconf|kedro)\b", re.M
)
_JSON_SETTINGS = re.compile(r"""(?:conf|cfg|param|setting)[\w/.]*\.json['"]""", re.I)
# It stands for the names that a configuration file gives.
CONFIGURED = "*"
_CALL = re.compile(r"(\w+)\(")
_LONGEST_LINE = 300


def data_files_in(document: Document) -> dict[str, bool]:
    """Each name, without its folder, and whether the code may save it or only reads it.

    A name that the code builds is a pattern, such as `*_scaled.csv`.
    """
    found: dict[str, bool] = {}
    code = document.code
    for end in _END.finditer(code):
        before = code[max(end.start() - _LONGEST_LINE, 0) : end.start()].rpartition("\n")[2]
        line = before + code[end.end() : end.end() + _LONGEST_LINE].partition("\n")[0]
        if not before.lstrip().startswith(("#", ">>>", "...")) and (stem := _stem(before)):
            name = stem + end[0]
            found[name] = found.get(name, False) or not _only_reads(line)
    for archive in _NUMPY_SAVE.findall(code) if ".save" in code else ():
        found["*.npz" if archive else "*.npy"] = True
    if _loads_configuration(code):
        found[CONFIGURED] = True
    return found


def _stem(before: str) -> str | None:
    if built := _END_OF_BUILT_NAME.search(before):
        return None if "endswith" in before else f"*{built[1] or built[2] or ''}"
    whole = _STEM.search(before)
    return whole and whole[1]


def _loads_configuration(code: str) -> bool:
    if any(word in code for word in ("yaml", "toml", "hydra", "omegaconf", "kedro")):
        if _CONFIGURATION.search(code):
            return True
    return ".json" in code and _JSON_SETTINGS.search(code) is not None


def resource_suffixes_in(document: Document) -> list[str]:
    """The kinds of file other than code that the interpreter may read for this code."""
    code = document.code
    suffixes = [".yaml", ".yml", ".toml"] * _loads_configuration(code)
    return suffixes + [each for each in (".json", ".sql") if each[1:] in code]


def _only_reads(line: str) -> bool:
    directions = set(map(_saves, _CALL.findall(line)))
    return True not in directions and (False in directions or "'rb'" in line or '"rb"' in line)


@lru_cache(maxsize=4096)
def _saves(function: str) -> bool | None:
    kinds = kinds_of_attribute(function, True, lookup.packages())
    if kinds & (FactKind.SAVE | FactKind.READ | FactKind.LOADED_OBJECT):
        return bool(kinds & FactKind.SAVE)
    return None
