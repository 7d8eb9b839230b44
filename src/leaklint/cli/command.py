"""The command's options."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from leaklint.cli import console
from leaklint.cli.arguments import Arguments
from leaklint.core.catalogue import RULES
from leaklint.core.pages import rule_page
from leaklint.core.selection import codes_for
from leaklint.core.settings import FAIL_LEVELS, IMPACTS, SettingsError
from leaklint.core.version import VERSION
from leaklint.report import FORMATS
from leaklint.report.tables import render_rules

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_EXCLUSIVE = ("fix", "diff", "write_baseline", "show_lineage")


_selectors = partial(click.option, multiple=True, metavar="RULES")


@click.command(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0, nothing at or above --fail-on; 1, something is; 2, an error.",
)
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@_selectors("--select", help="Check only these: codes, prefixes, names or ALL, comma-separated.")
@_selectors("--extend-select", help="Check these as well.")
@_selectors("--ignore", help="Do not check these.")
@click.option(
    "--fail-on",
    type=click.Choice(FAIL_LEVELS, case_sensitive=False),
    help="The lowest level that fails the run.  [default: warning]",
)
@click.option(
    "--min-impact",
    type=click.Choice(IMPACTS, case_sensitive=False),
    help="The lowest impact that fails the run.  [default: low]",
)
@click.option(
    "--output-format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="full",
    show_default=True,
    help="The form of the report.",
)
@click.option("-o", "--output-file", type=_FILE, help="Write the report to this file.")
@click.option("--statistics", is_flag=True, help="Show how many findings each rule has.")
@click.option("-q", "--quiet", is_flag=True, help="Print findings and errors, and nothing else.")
@click.option("--fix", is_flag=True, help="Apply fixes, and report what remains.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--baseline", type=_FILE, help="Leave out the findings that this file records.")
@click.option("--no-baseline", is_flag=True, help="Report the findings in the baseline too.")
@click.option("--write-baseline", type=_FILE, help="Record the present findings in this file.")
@click.option(
    "--since",
    metavar="REVISION",
    help="Leave out the findings that were there at the merge base with this Git revision.",
)
@click.option("--explain", metavar="RULE", help="Print a rule's page.")
@click.option("--list-rules", is_flag=True, help="Print the table of rules.")
@click.option("--show-lineage", is_flag=True, help="Show the splits, steps and models understood.")
@click.option("--stdin-filename", type=_FILE, help="Read standard input as if it were this file.")
@click.option("--config", type=_FILE, help="Use this settings file for every file.")
@click.option("--exclude", multiple=True, metavar="PATTERNS", help="Leave out matching paths.")
@click.option("--force-exclude", is_flag=True, help="Apply exclusions to named files too.")
@click.option(
    "--only-python",
    is_flag=True,
    help="Pass over named files that are not code, configuration or SQL.",
)
@click.option("-n", "--no-cache", is_flag=True, envvar="LEAKLINT_NO_CACHE", help="Use no cache.")
@click.option(
    "--cache-dir",
    type=click.Path(readable=False, path_type=Path),
    envvar="LEAKLINT_CACHE_DIR",
    help="Keep the cache here.  [default: .leaklint_cache]",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=0),
    metavar="N",
    help="Use this many processes.  [default: 0, as many as pay]",
)
@click.version_option(VERSION, "-V", "--version", message="leaklint %(version)s")
def command(explain: str | None, list_rules: bool, **given: Any) -> None:
    """Find data leakage in the scripts and notebooks at PATHS (default: the working folder).

    The path - stands for standard input.
    """
    arguments = Arguments(**given)
    _refuse_conflicts(arguments)
    status = console.ERROR
    try:
        if explain is not None or list_rules:
            console.show(render_rules() if explain is None else _pages(explain))
            status = console.PASSED
        else:
            from leaklint.cli.session import Session

            status = Session(arguments).run()
    except SettingsError as error:
        console.error(str(error))
    except OSError as error:
        # Asking for a working folder that was deleted fails without naming a file.
        place = error.filename or ("working folder" if isinstance(error, FileNotFoundError) else "")
        console.error(f"{place}: {error.strerror}" if place else str(error))
    except Exception as error:
        from leaklint.checking.workers import internal_error

        console.error(internal_error(error))
    raise SystemExit(status)


def _pages(selector: str) -> str:
    codes = codes_for(selector)
    return "\n".join(rule_page(code) for code in RULES if code in codes)


def _refuse_conflicts(arguments: Arguments) -> None:
    chosen = [f"--{name.replace('_', '-')}" for name in _EXCLUSIVE if getattr(arguments, name)]
    if len(chosen) > 1:
        raise click.UsageError(f"{chosen[0]} cannot be used with {chosen[1]}")
    if arguments.reads_stdin and set(arguments.paths) - {"-"}:
        raise click.UsageError("standard input cannot be checked together with paths")
    if arguments.since is not None:
        if arguments.write_baseline or arguments.show_lineage:
            raise click.UsageError(f"--since cannot be used with {chosen[0]}")
        if arguments.reads_stdin and not arguments.stdin_filename:
            raise click.UsageError("--since needs --stdin-filename to find the input's old version")
    if "" in arguments.paths:
        raise click.UsageError("a path is empty")
