"""The command line: parse options, call the API, print."""

import functools
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Annotated, Any, NoReturn

import typer

from ..life.errors import LifecatError, without_passwords
from .bruteforce import bruteforce
from .evolve import evolve
from .export import export
from .gallery import gallery
from .identify import identify
from .output import note
from .populate import populate
from .query import query
from .show import show
from .stats import stats
from .trust import merge, verify

COMMANDS: tuple[Callable[..., None], ...] = (
    populate,
    query,
    stats,
    show,
    identify,
    export,
    gallery,
    evolve,
    bruteforce,
    verify,
    merge,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def lifecat(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """The complete catalogue of what repeats in Conway's Game of Life on small grids.

    \b
    Start with:
      lifecat populate --rows 4 --cols 4
      lifecat query --period 2
      lifecat gallery --out site
    """
    if version or not context.invoked_subcommand:
        print(f"lifecat {metadata.version('lifecat')}" if version else context.get_help())
        raise typer.Exit


def _quiet_on_closed_pipe(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**options: Any) -> None:
        try:
            command(**options)
            sys.stdout.flush()
        except BrokenPipeError:
            _drop_output()

    return run


for _command in COMMANDS:
    app.command()(_quiet_on_closed_pipe(_command))


def main() -> NoReturn:
    """Run a command. Whatever a user can cause ends in one line, and no traceback."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` would ignore it
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = app(prog_name="lifecat", standalone_mode=False)
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except (LifecatError, OSError) as error:
        _fail(_cause(error), 1)
    except MemoryError:
        _fail("out of memory; try a smaller grid, or fewer --jobs", 1)
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    if status == 130:
        _leave(status)
    sys.exit(status)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _fail(message: str, status: int) -> NoReturn:
    note(f"error: {without_passwords(' '.join(message.splitlines()))}")
    _leave(status)


def _leave(status: int) -> NoReturn:
    """Exit now: a thread may be in a long compile, and holds nothing that needs saving."""
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    os._exit(status)


def _drop_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
