"""What the command was given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Arguments:
    paths: tuple[str, ...]
    select: tuple[str, ...]
    extend_select: tuple[str, ...]
    ignore: tuple[str, ...]
    fail_on: str | None
    min_impact: str | None
    output_format: str
    output_file: Path | None
    statistics: bool
    quiet: bool
    fix: bool
    diff: bool
    baseline: Path | None
    no_baseline: bool
    since: str | None
    write_baseline: Path | None
    show_lineage: bool
    stdin_filename: Path | None
    config: Path | None
    exclude: tuple[str, ...]
    force_exclude: bool
    only_python: bool
    no_cache: bool
    cache_dir: Path | None
    jobs: int | None

    @property
    def reads_stdin(self) -> bool:
        return "-" in self.paths or self.stdin_filename is not None
