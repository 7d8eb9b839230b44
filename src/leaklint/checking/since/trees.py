"""The files of a commit, read from Git's objects as they are stored."""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO, FileIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.git import git
from leaklint.checking.since.history import Commit, HistoryError, answer
from leaklint.checking.sources import shown_path
from leaklint.source.limits import MAX_FILE_BYTES

_LINK, _SUBMODULE = "120000", "160000"
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\noid sha256:([0-9a-f]{64})\s")
# A tree that was made by hand can hold names that Git itself would refuse to check out.
_UNSAFE_NAME = re.compile(r"(?:^|/)(?:\.{0,2}|\.git)(?:/|$)" + r"|[\\:]" * (os.name == "nt"), re.I)
_BLOBS_AT_ONCE = 256
_SHA1_DIGITS = 40


class Blob(NamedTuple):
    id: str
    is_link: bool
    # The merge base, or the commit of a submodule that it records.
    commit: Commit

    def read_from(self, path: str) -> bytes | None:
        """The file's bytes, if they are this blob's. Git would run its filters to tell."""
        try:
            status = os.lstat(path)
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
                return None
            with FileIO(path) as file:
                data = file.read()
        except OSError:
            return None
        digest = hashlib.sha1 if len(self.id) == _SHA1_DIGITS else hashlib.sha256
        found = digest(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
        return data if found == self.id and not _LFS_POINTER.match(data) else None


def files_of(commit: Commit, prefix: str = "") -> dict[str, Blob]:
    """By name from the root, with the files of the submodules that are checked out."""
    listing = git(commit.root, "ls-tree", "-r", "-z", "--full-tree", commit.id)
    if listing.returncode:
        raise _lacking(commit)
    files = {}
    for line in os.fsdecode(listing.stdout).split("\0")[:-1]:
        fields, _, name = line.partition("\t")
        mode, _, object_id = fields.split()
        if _UNSAFE_NAME.search(name):
            continue
        if mode != _SUBMODULE:
            files[prefix + name] = Blob(object_id, mode == _LINK, commit)
        elif os.path.lexists(commit.root / name / ".git"):
            files |= files_of(Commit(commit.root / name, object_id), f"{prefix}{name}/")
    return files


def contents(files: dict[str, Blob], names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for commit, group in groupby(sorted(names), lambda name: files[name].commit):
        waiting = list(group)
        for start in range(0, len(waiting), _BLOBS_AT_ONCE):
            batch = waiting[start : start + _BLOBS_AT_ONCE]
            request = "".join(f"{files[name].id}\n" for name in batch).encode()
            done = git(commit.root, "cat-file", "--batch", "--buffer", stdin=request)
            stream = BytesIO(done.stdout)
            for name in batch:
                header = stream.readline().split()
                if done.returncode or header[1:2] != [b"blob"]:
                    raise _lacking(commit)
                yield name, _beyond_lfs(stream.read(int(header[2])), commit.root)
                stream.readline()


def require(files: dict[str, Blob], names: Iterable[str]) -> None:
    """Raise now if Git lacks a file that may be read in the middle of a check."""
    for commit, blobs in groupby((files[name] for name in names), lambda blob: blob.commit):
        request = "".join(f"{blob.id}\n" for blob in blobs).encode()
        done = git(commit.root, "cat-file", "--batch-check=%(objectname)", stdin=request)
        if done.stdout != request:
            raise _lacking(commit)


def _beyond_lfs(data: bytes, root: Path) -> bytes:
    """The file that a Git LFS pointer stands for, if this clone has it."""
    if pointer := _LFS_POINTER.match(data):
        digest, store = pointer[1].decode(), root / answer(root, "rev-parse", "--git-common-dir")
        with suppress(OSError):
            return (store / "lfs/objects" / digest[:2] / digest[2:4] / digest).read_bytes()
    return data


def _lacking(commit: Commit) -> HistoryError:
    folder = shown_path(commit.root)
    command = "git" if folder == "." else f"git -C {folder}"
    if answer(commit.root, "config", "--get-regexp", r"^remote\..*\.promisor$"):
        return HistoryError(
            f"this partial clone lacks files of commit {commit.id[:12]}, and leaklint fetches "
            f"nothing; run `{command} archive {commit.id[:12]} > {os.devnull}` to fetch them"
        )
    return HistoryError(
        f"Git cannot read the files of commit {commit.id[:12]} in {commit.root}; "
        f"run `{command} fetch origin {commit.id}`"
    )
