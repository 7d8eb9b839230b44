"""Path patterns in the syntax of `.gitignore`."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leaklint.core.selection import SettingsError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns(NamedTuple):
    """Patterns, and the folder that they start from."""

    base: Path
    lines: tuple[str, ...] = ()

    def verdict(self, path: Path | str, *, folder: bool = False) -> bool | None:
        """True if the path is matched, False if a `!` pattern spares it, None if none applies."""
        prefix = str(self.base).rstrip(os.sep) + os.sep
        name = str(path)
        if not self.lines or not name.startswith(prefix):
            return None
        relative = name[len(prefix) :] + ("/" if folder else "")
        return _compiled(self.lines).check_file(relative).include

    def sparing(self, folder: Path) -> "Patterns":
        """These patterns, less the ones that would drop the whole of `folder`."""
        if not self.verdict(folder, folder=True):
            return self
        kept = (
            line
            for line in self.lines
            if not Patterns(self.base, (line,)).verdict(folder, folder=True)
        )
        return Patterns(self.base, tuple(kept))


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
    return GitIgnoreSpec.from_lines(filter(_is_valid, lines))


def _is_valid(line: str) -> bool:
    import re

    from pathspec import GitIgnoreSpec

    with suppress(ValueError, re.error):
        GitIgnoreSpec.from_lines([line])
        return True
    return False
