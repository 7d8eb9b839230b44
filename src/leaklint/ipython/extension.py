"""Follows a shell's cells, and shows what each check finds under the right one."""

from __future__ import annotations

import os
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from leaklint.ipython.checker import Checker
from leaklint.ipython.executions import Execution, earlier_executions, finished_execution, source_of
from leaklint.ipython.jobs import FileScope, Job, Output

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell

_MAGIC = "leaklint"
# After this long, a notebook's kernel moves on and the output follows when it is ready.
_SECONDS_WAITED = 0.035
# `%reload_ext` reloads only the top package, so this outlives it.
_extensions: dict[InteractiveShell, Extension] = {}


def load(shell: InteractiveShell) -> None:
    if shell not in _extensions:
        _extensions[shell] = Extension(shell)
    _extensions[shell].start()


def unload(shell: InteractiveShell) -> None:
    if shell in _extensions:
        _extensions[shell].stop()


class Extension:
    def __init__(self, shell: InteractiveShell) -> None:
        # Much of IPython has no type annotations.
        self._shell: Any = shell
        self._executions: list[Execution] = []
        self._inputs_seen = 0
        self._names: frozenset[str] = frozenset()
        # A magic such as `%%capture` runs its body as a cell within the cell.
        self._depth = 0
        self._scope: FileScope = "session"
        self._is_loaded = False
        self._checker = Checker()

    def start(self) -> None:
        if self._is_loaded:
            return
        self._is_loaded = True
        self._executions += earlier_executions(self._shell, after=self._inputs_seen)
        self._names = self._names.union(self._shell.user_ns)
        self._depth, self._scope = 0, "session"
        self._shell.events.register("pre_run_cell", self._before_cell)
        self._shell.events.register("post_run_cell", self._after_cell)
        self._shell.register_magic_function(self.list_findings, "line", _MAGIC)

    def stop(self) -> None:
        if not self._is_loaded:
            return
        self._is_loaded = False
        self._shell.events.unregister("pre_run_cell", self._before_cell)
        self._shell.events.unregister("post_run_cell", self._after_cell)
        self._shell.magics_manager.magics["line"].pop(_MAGIC, None)
        self._checker.close()

    def list_findings(self, line: str) -> None:
        """List the leaks that the cells run so far still hold."""
        if line.partition("#")[0].strip():
            from IPython.core.error import UsageError

            raise UsageError("%leaklint takes no arguments")
        self._show(self._submit("list", None).result())

    def _before_cell(self, info: ExecutionInfo) -> None:
        self._depth += 1

    def _after_cell(self, result: ExecutionResult | None) -> None:
        # An empty cell has no event before it.
        if result is not None and not source_of(result).strip():
            return
        self._depth = max(self._depth - 1, 0)
        if self._depth or result is None:
            return
        try:
            execution = self._record(result)
            scope, self._scope = self._scope, "cell"
            self._deliver(self._submit(scope, execution.cell_id), at_once=scope == "session")
        except KeyboardInterrupt:
            pass
        except Exception as error:
            self._show(self._checker.complain(f"the cells could not be checked: {error}"))

    def _record(self, result: ExecutionResult) -> Execution:
        names = frozenset(self._shell.user_ns)
        execution = finished_execution(self._shell, result, self._names - names)
        self._names = names
        # The cell that loads the extension was already in IPython's history.
        if self._executions and self._scope == "session":
            if self._executions[-1].count_shown == execution.count_shown:
                self._executions.pop()
        self._executions.append(execution)
        if history := self._shell.history_manager:
            self._inputs_seen = len(history.input_hist_raw) - 1
        return execution

    def _submit(self, scope: FileScope, cell_id: str | None) -> Future[Output]:
        folder = Path.cwd()
        colour = not self._is_kernel and os.isatty(1) and not os.environ.get("NO_COLOR")
        job = Job(scope, tuple(self._executions), self._notebook(folder), folder, colour)
        return self._checker.submit(job, cell_id)

    def _deliver(self, check: Future[Output], *, at_once: bool) -> None:
        try:
            self._show(check.result(None if at_once or not self._is_live else _SECONDS_WAITED))
        except TimeoutError:
            publish, place = self._shell.display_pub.publish, {"display_id": uuid4().hex}
            publish({}, transient=place)

            def fill(done: Future[Output]) -> None:
                if output := done.result():
                    publish(output, transient=place, update=True)

            check.add_done_callback(fill)

    def _show(self, output: Output) -> None:
        if output:
            self._shell.display_pub.publish(output)

    @property
    def _is_kernel(self) -> bool:
        return getattr(self._shell, "kernel", None) is not None

    @property
    def _is_live(self) -> bool:
        """Whether a front end will take output later. A batch run, which allows no input, ends."""
        request = getattr(self._shell, "parent_header", {})
        return self._is_kernel and bool(request.get("content", {}).get("allow_stdin"))

    def _notebook(self, folder: Path) -> Path:
        """The notebook's path if VS Code or Jupyter gives it, else one in the working folder."""
        for name in (self._shell.user_ns.get("__vsc_ipynb_file__"), os.getenv("JPY_SESSION_NAME")):
            if isinstance(name, str) and name.endswith(".ipynb"):
                for path in (folder / name, folder / Path(name).name):
                    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
                        return path
        return folder / "<session>.ipynb"
