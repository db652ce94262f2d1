"""Output whose reader may go away, as `head` does."""

import errno
import os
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
