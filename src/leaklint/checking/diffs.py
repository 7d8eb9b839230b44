"""A change as a unified diff."""

from collections.abc import Iterator, Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO
from os import fsencode

from leaklint.checking.fixing import Change


def diff_of(change: Change, name: str) -> bytes:
    """For a script, a patch of its very bytes. For a notebook, each edited cell's code."""
    if None in change.cells:
        before, after = (BytesIO(each.data).readlines() for each in (change.before, change.after))
        # A tab ends the name, so that `patch` takes a space in it for a part of it.
        return b"".join(_hunks(before, after, _quoted(name) + "\t" * (" " in name)))
    lines: list[bytes] = []
    for cell in sorted(filter(None, change.cells)):
        before, after = (
            [f"{line}\n".encode(errors="backslashreplace") for line in each.lines(cell)]
            for each in (change.before, change.after)
        )
        lines += _hunks(before, after, f"{_quoted(name)}:cell {cell}")
    return b"".join(lines)


def _quoted(name: str) -> str:
    """A name that cannot drive a terminal or start a line, in the C quoting that `patch` reads."""
    escaped = "".join(
        character
        if character.isprintable() and character not in '"\\'
        else "".join(f"\\{byte:03o}" for byte in fsencode(character))
        for character in name
    )
    return name if escaped == name else f'"{escaped}"'


def _hunks(before: Sequence[bytes], after: Sequence[bytes], name: str) -> Iterator[bytes]:
    label = fsencode(name)
    for line in diff_bytes(unified_diff, before, after, label, label):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
