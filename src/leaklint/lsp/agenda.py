"""Work that waits for its time, and is then done one piece after another."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic


class Agenda:
    """Does `work` for each path that falls due. With `after`, only while that agenda is idle."""

    def __init__(
        self, work: Callable[[Path], Awaitable[None]], after: "Agenda | None" = None
    ) -> None:
        self.idle = asyncio.Event()
        self._work = work
        self._after = after
        self._due: dict[Path, float] = {}
        self._woken = asyncio.Event()

    def add(self, path: Path, delay: float = 0) -> None:
        self._due[path] = monotonic() + delay
        self.idle.clear()
        self._woken.set()

    def discard(self, path: Path) -> None:
        self._due.pop(path, None)

    def __contains__(self, path: Path) -> bool:
        return path in self._due

    async def run(self) -> None:
        while True:
            if self._after:
                await self._after.idle.wait()
            self._woken.clear()
            path = min(self._due, key=self._due.__getitem__, default=None)
            if path is None:
                self.idle.set()
                await self._woken.wait()
            elif (wait := self._due[path] - monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), wait)
            else:
                del self._due[path]
                await self._work(path)
