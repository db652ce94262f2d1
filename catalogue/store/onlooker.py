"""Reading a SQLite file that we may not write, while its owner may.

SQLite's own locking needs the write-ahead log and its index, which only a writer can create. While
they are there, it is used. While they are not, the file is read as it stands, and the answer counts
only if the file has not changed meanwhile.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine

from ..errors import StoreError
from .engines import file_engine
from .location import Location


def state_of(path: Path) -> tuple[object, ...]:
    """A value that changes whenever the file or its log does."""
    return tuple(map(_stamp, _with_log(path)))


@contextmanager
def onlooker(path: Path, location: Location) -> Iterator[Engine]:
    """An engine for one answer. It keeps nothing from the last."""
    file, log = _with_log(path)
    with ExitStack() as stack:
        if log.exists() and Path(f"{file}-shm").exists():
            engine = file_engine(file, "mode=ro")
        elif log.exists():  # left without its index, so that only a copy can be recovered
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "copy.db")
            with _unchanged(location, file, log):
                for source, target in zip((file, log), _with_log(copy), strict=True):
                    shutil.copyfile(source, target)
            engine = file_engine(copy, "mode=rw")
        else:
            stack.enter_context(_unchanged(location, file, absent=log))
            engine = file_engine(file, "immutable=1")
        stack.callback(engine.dispose)
        yield engine


@contextmanager
def _unchanged(location: Location, *files: Path, absent: Path | None = None) -> Iterator[None]:
    before = list(map(_stamp, files))
    begun = absent and absent.exists()  # a writer that came just now may be half-way already
    try:
        yield
    finally:
        if begun or before != list(map(_stamp, files)):
            raise StoreError(f"{location} was changed while it was being read; ask again")


def _with_log(path: Path) -> tuple[Path, Path]:
    return path.resolve(), Path(f"{path.resolve()}-wal")


def _stamp(file: Path) -> tuple[int, ...] | None:
    with suppress(FileNotFoundError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
