"""Messages, which go to standard error, and pipes whose reader may go away."""

import errno
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def while_read(stream: TextIO) -> Iterator[None]:
    """End the block quietly if the stream's pipe is closed, and drop all later output to it.

    A command that stores something puts only its printing in the block, and so finishes its job.
    """
    try:
        yield
        stream.flush()
    except OSError as error:
        closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        if error.errno != errno.EPIPE and not closed_on_windows:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


_KEYWORDS = (
    "rows cols rule topology period symmetry free walled spaceships displacement sort limit steps "
    "jobs scheduler gpu yes search sample seed out file format sheet scale size "
    "generations margin count timeout cnf between labels grid_lines blank first stator "
    "single kind population max_population published square title"
)
_KEYWORD = re.compile(f"`({_KEYWORDS.replace(' ', '|')})`")


def plain(text: object) -> str:
    """Text that cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def note(message: object) -> None:
    """Print a message, with the API's keywords as options."""
    text = _KEYWORD.sub(lambda word: f"--{word[1].replace('_', '-')}", plain(message))
    with while_read(sys.stderr):
        print(text, file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def notes_from_the_log() -> Iterator[None]:
    """Pass on what the package logs, such as that it is compiling."""
    log, handler = logging.getLogger("lifecat"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
