"""Patterns as files for other programs."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from ..errors import BadInputError, quoted
from ..formats.writing import format_named
from ..patterns.pattern import Pattern

Destination = str | PathLike[str] | BinaryIO
"""A folder, or a file that is open for bytes."""


_LONGEST_STEM = 120


def export(patterns: Pattern | Iterable[Pattern], out: Destination, format: str = "rle") -> int:
    """Write to an open file, or one file a pattern in a folder, and return how many there were."""
    chosen = format_named(format)
    rest = iter([patterns] if isinstance(patterns, Pattern) else patterns)
    first = list(islice(rest, 2))
    if isinstance(out, str | PathLike):
        _make_folder(Path(out))
    elif chosen.picture and len(first) > 1:
        raise BadInputError(
            f"one {format} file holds one pattern; write several to a folder with `out`"
        )
    count = 0
    for count, pattern in enumerate(chain(first, rest), 1):
        written = chosen.write(pattern)
        data = written.encode() if isinstance(written, str) else written
        if isinstance(out, str | PathLike):
            Path(out, f"{_stem(pattern.id)}.{chosen.extension}").write_bytes(data)
        else:
            out.write(b"\n" * (count > 1) + data)
    return count


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"cannot make the folder {quoted(folder)}: {error.strerror}; choose another `out`"
        ) from None


def _stem(id: str) -> str:
    """The id, or if that is too long for a file name, its beginning and its digest."""
    if len(id) <= _LONGEST_STEM:
        return id
    return f"{id[: _LONGEST_STEM - 17]}-{sha256(id.encode()).hexdigest()[:16]}"
