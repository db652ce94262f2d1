"""Writing a file whole or not at all, and never over a catalogue."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import BadInputError, quoted
from ..formats.packing import packing

_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def writing_file(path: Path, catalogue: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose contents replace the file once the block has ended well.

    `catalogue` is the one in use, if it is a file.
    """
    try:
        with _replacing(path, catalogue) as file, packing(file, path) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInputError(
            f"cannot write {quoted(path)}: {error.strerror}; choose another place"
        ) from None


@contextmanager
def _replacing(path: Path, catalogue: Path | None) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # A device or a pipe has no contents to lose.
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))  # A link stays a link.
    if _is_part_of_a_catalogue(target, catalogue):
        raise BadInputError(f"{quoted(path)} is a catalogue, which no output replaces; rename one")
    if target.exists() and not os.access(target, os.W_OK):
        raise BadInputError(f"{quoted(path)} is read-only; make it writable, or choose another")
    draft = target.with_name(f".lifecat-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_part_of_a_catalogue(path: Path, in_use: Path | None) -> bool:
    """Whether it is a SQLite file, or one of the logs that SQLite keeps beside one."""
    for file in {path, Path(re.sub("-(wal|shm|journal)$", "", str(path)))}:
        if not file.is_file():
            continue
        # The catalogue in use is not opened, since closing it would release SQLite's locks.
        if in_use and in_use.exists() and file.samefile(in_use):
            return True
        with file.open("rb") as contents:
            if contents.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                return True
    return False
