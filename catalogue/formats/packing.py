"""Compressed files: gzip, xz and bzip2."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath
from typing import Any, BinaryIO

from ..errors import BadInputError

_BY_FIRST_BYTES = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", b"BZh": "bz2"}
_BY_SUFFIX = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}


def is_packed(start: bytes) -> bool:
    return start.startswith(tuple(_BY_FIRST_BYTES))


@contextmanager
def unpacking(file: BinaryIO) -> Iterator[BinaryIO]:
    """The contents of a file as a stream, whether it is compressed or not."""
    start = file.read(8)
    file.seek(0)
    if start.startswith(b"PK\3\4"):
        raise BadInputError("the file is a zip archive; unpack it first")
    name = next((name for mark, name in _BY_FIRST_BYTES.items() if start.startswith(mark)), None)
    if not name:
        yield file
        return
    library = _library(name)
    damage = (OSError, EOFError, _library("zlib").error, getattr(library, "LZMAError", OSError))
    try:
        with library.open(file) as contents:
            yield contents
    except damage:
        raise BadInputError("the compressed file is damaged or cut short; copy it again") from None


@contextmanager
def packing(file: BinaryIO, name: PurePath) -> Iterator[BinaryIO]:
    """A stream into the file, which compresses if the name ends in .gz, .xz or .bz2."""
    if library := _BY_SUFFIX.get(name.suffix.lower()):
        with _library(library).open(file, "wb") as contents:
            yield contents
    else:
        yield file


def unpacked_name(name: PurePath) -> PurePath:
    """Such as `x.census` for `x.census.xz`."""
    return name.with_suffix("") if name.suffix.lower() in _BY_SUFFIX else name


def _library(name: str) -> Any:
    """Python can be built without these modules, so each is imported only when a file needs it."""
    try:
        return import_module(name)
    except ImportError:
        raise BadInputError(
            f"this Python was built without {name}; use a file that is not compressed"
        ) from None
