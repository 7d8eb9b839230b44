"""Write a file wholly or not at all."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_OPEN_STREAMS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file's content, keeping its permissions, its owner and any link to it."""
    try:
        before = path.stat()
    except FileNotFoundError:
        before = None
    if before and (not stat.S_ISREG(before.st_mode) or path.parent in _OPEN_STREAMS):
        with path.open("ab") as stream:
            stream.write(data)
        return
    target = path.resolve()
    if before:
        # Renaming over a file would pass by its write protection.
        target.open("ab").close()
    temporary = target.with_name(f".leaklint-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if before:
                if sys.platform != "win32":
                    with suppress(OSError):
                        os.chown(temporary, before.st_uid, before.st_gid)
                temporary.chmod(stat.S_IMODE(before.st_mode))
            file.write(data)
        temporary.replace(target)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
