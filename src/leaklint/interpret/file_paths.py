"""Whether the path that one program saves to is the one that another loads from."""

import posixpath
import re
from fnmatch import fnmatchcase
from pathlib import Path

from leaklint.domain import names
from leaklint.effects.tables.saved import tidied
from leaklint.source.modules import Producer

# Unrelated programs use such names for different files.
_COMMON_WORDS = frozenset(
    """all best csv data dataset datasets df file final gz input kaggle label labels model new npy
    npz out output pickle pkl pred prediction predictions preds result results sample set sub
    submission submit temp tmp txt working x y""".split()
)
_ABSOLUTE = re.compile(r"/|\w+:|~")


def file_name(path: str) -> str:
    return tidied(path).rpartition("/")[2]


def is_same_file(saved: str, producer: Producer, loaded: str, consumer: Path) -> bool:
    """Each path has a `*` for any part that is not known."""
    saved, loaded = tidied(saved), tidied(loaded)
    first, second = _known_end(saved), _known_end(loaded)
    shared = min(first, second, key=len)
    if not shared or first[-len(shared) :] != second[-len(shared) :]:
        return False
    # The project's own folders say nothing about a file.
    shared = (
        shared[len(Path(producer.root).parts) :]
        if saved.startswith(producer.root) and loaded.startswith(producer.root)
        else shared
    )
    if all(map(_is_common, shared)) and not producer.shares_a_module:
        return False
    programs = Path(producer.path), consumer
    tops = {_top_folder(each, producer.root) for each in programs}
    are_together = producer.shares_a_module or len(tops - {""}) < 2
    if "*" in saved + loaded:
        return are_together
    if _ends_in(saved, loaded, producer) or _ends_in(loaded, saved, producer):
        return are_together
    # A notebook runs in its own folder. A script runs there, or in the project's.
    places = []
    for program, path in zip(programs, (saved, loaded), strict=True):
        near = _within(program.parent, path)
        places.append(
            (near, _within(Path(producer.root), path) if program.suffix == ".py" else near)
        )
    return (
        places[0][0] in places[1]
        or places[1][0] in places[0]
        or (are_together and places[0][1] == places[1][1])
    )


def is_one_of_a_kind(pattern: str) -> bool:
    """Whether a built name, such as `*_features.csv`, says what its files are."""
    stem = pattern.partition(".")[0]
    return "*" in stem and not _is_common(stem)


def with_the_name(saved: str, loaded: str) -> tuple[str, str]:
    """Both paths with one plain name, if the loaded one's fits the built name of the saved one."""
    pattern = file_name(saved)
    if not (is_one_of_a_kind(pattern) and fnmatchcase(file_name(loaded), pattern)):
        return saved, loaded
    first, second = (posixpath.dirname(tidied(each)) for each in (saved, loaded))
    name = pattern.replace("*", "")
    return posixpath.join(first, name), posixpath.join(second, name)


def _ends_in(absolute: str, relative: str, producer: Producer) -> bool:
    """Whether a path on the author's own machine leads to a folder of the project."""
    is_elsewhere = bool(_ABSOLUTE.match(absolute)) and not absolute.startswith(producer.root)
    return is_elsewhere and "/" in relative and absolute.endswith(f"/{relative}")


def _known_end(path: str) -> list[str]:
    parts = path.split("/")
    unknown = [at for at, part in enumerate(parts, 1) if "*" in part or part == ".."]
    return parts[max(unknown, default=0) :]


def _is_common(part: str) -> bool:
    words = names.words(part.partition(".")[0])
    return all(word in _COMMON_WORDS or word == "val" or names.role_in(word) for word in words)


def _top_folder(program: Path, root: str) -> str:
    return program.parent.as_posix()[len(root) :].lstrip("/").partition("/")[0]


def _within(folder: Path, path: str) -> str:
    return path if _ABSOLUTE.match(path) else posixpath.normpath(f"{folder.as_posix()}/{path}")
