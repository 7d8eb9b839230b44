"""Path patterns in the syntax of `.gitignore`."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leaklint.core.selection import SettingsError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# pathspec lets a pattern match everything below its match, which defeats a later `!` pattern. With
# a last segment that no name can hold, on both the pattern and the path, it matches the path alone.
_FOLDER_END, _FILE_END, _EITHER_END = "/\0d", "/\0f", "/\0?"
_TRAILING_SPACES = re.compile(r"(?<![\\ ]) +$|(?<=\\ ) +$")


class Patterns(NamedTuple):
    """Patterns, and the folder that they start from."""

    base: Path
    lines: tuple[str, ...] = ()

    def verdict(self, path: Path | str, *, folder: bool = False) -> bool:
        """Whether the path is matched. As in Git, no `!` pattern reaches into a matched folder."""
        if not self.lines:
            return False
        above = (self.last_match(parent, folder=True) for parent in Path(path).parents)
        return self.last_match(path, folder=folder) or any(above)

    def last_match(self, path: Path | str, *, folder: bool = False) -> bool | None:
        """For the path itself: True if matched, False if `!` spares it, None if nothing applies."""
        prefix = str(self.base).rstrip(os.sep) + os.sep
        name = str(path)
        if not self.lines or not name.startswith(prefix) or name == prefix:
            return None
        end = _FOLDER_END if folder else _FILE_END
        return _compiled(self.lines).check_file(name[len(prefix) :] + end).include

    def sparing(self, folder: Path) -> "Patterns":
        """These patterns, less the ones that would drop the whole of `folder`."""

        def drop_it(*lines: str) -> bool:
            whole = tuple(re.sub(r"(?<=/)\*\*$", "", _anchored(line)) for line in lines)
            return Patterns(self.base, whole).verdict(folder, folder=True)

        if not drop_it(*self.lines):
            return self
        return Patterns(self.base, tuple(line for line in self.lines if not drop_it(line)))


def user_patterns(base: Path, written: Iterable[str]) -> Patterns:
    """Patterns from settings or options, where `\\`, `./` and absolute paths are accepted too."""
    lines = []
    for pattern in written:
        line = portable_path(pattern)
        inside = base.as_posix().rstrip("/") + "/"
        for start in ("./", inside):
            if line.startswith(start):
                line = "/" + line.removeprefix(start)
                break
        if not _is_valid(line):
            raise SettingsError(f"`{pattern}` is not a valid path pattern")
        lines.append(line)
    return Patterns(base, tuple(lines))


def portable_path(written: str) -> str:
    if any(character < " " for character in written):
        raise SettingsError(
            f"the path {written!r} holds a control character, because a backslash in double "
            "quotes starts an escape; write `/` instead"
        )
    return written.replace("\\", "/")


@lru_cache(maxsize=1024)
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    # Git passes over a malformed line in a .gitignore.
    return GitIgnoreSpec.from_lines(map(_exact, filter(_is_valid, lines)))


def _anchored(line: str) -> str:
    """The pattern from the base folder on. One without an inner slash matches at any depth."""
    negation, glob = "!" * line.startswith("!"), _TRAILING_SPACES.sub("", line.removeprefix("!"))
    if line.startswith("#") or not glob.strip("/"):
        return ""
    return f"{negation}/{glob.removeprefix('/')}" if "/" in glob[:-1] else f"{negation}/**/{glob}"


def _exact(line: str) -> str:
    anchored = _anchored(line)
    glob = anchored.removesuffix("/")
    if glob.endswith("/**"):  # That is what a folder holds, and not the folder.
        glob += "/*"
    return glob and glob + (_FOLDER_END if anchored.endswith("/") else _EITHER_END)


def _is_valid(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    with suppress(ValueError, re.error):
        GitIgnoreSpec.from_lines([line])
        return True
    return False
