"""Patterns as files for other programs."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

from more_itertools import spy

from ..errors import BadInputError, quoted
from ..formats.writing import EXTENSIONS, PICTURES, file_of, format_of, sheet_of
from ..patterns.pattern import Pattern
from .files import writing_file

Destination = str | PathLike[str] | BinaryIO
"""A folder, or a file that is open for bytes."""

_LONGEST_STEM = 120
_MOST_ON_A_SHEET = 500_000  # more cannot fit

log = logging.getLogger("lifecat")


def export(
    patterns: Pattern | Iterable[Pattern],
    out: Destination,
    format: str = "rle",
    sheet: bool = False,
    scale: int | None = None,
) -> int:
    """Write to an open file, or one file a pattern in a folder, and return how many there were."""
    if scale is not None and format not in PICTURES:
        raise BadInputError("`scale` is for pictures; choose svg or gif")
    first, rest = spy([patterns] if isinstance(patterns, Pattern) else patterns, 2)
    if sheet:
        return _export_sheet(list(islice(rest, _MOST_ON_A_SHEET)), out, format, scale)
    if isinstance(out, str | PathLike):
        _make_folder(Path(out))
    elif format in PICTURES and len(first) > 1:
        raise BadInputError(
            f"one {format} file holds one pattern; make a `sheet`, or give a folder as `out`"
        )
    count = 0
    for count, pattern in enumerate(rest, 1):
        data = file_of(pattern, format, scale)
        if isinstance(out, str | PathLike):
            with writing_file(Path(out, f"{_stem(pattern.id)}.{EXTENSIONS[format]}")) as file:
                file.write(data)
        else:
            out.write(data if count == 1 else b"\n" + data)
    return count


def _export_sheet(patterns: list[Pattern], out: Destination, format: str, scale: int | None) -> int:
    if format != "rle" and format not in PICTURES:
        raise BadInputError("a `sheet` is rle, svg or gif")
    if patterns:
        stream_in(out).write(sheet_of(patterns, format, scale))
    return len(patterns)


def stream_in(out: Destination) -> BinaryIO:
    if isinstance(out, str | PathLike):
        raise BadInputError("this is one file, and `out` is a folder; use `file`")
    return out


@contextmanager
def destination(
    out: Destination | None, file: Path | None, catalogue: Path | None
) -> Iterator[Destination]:
    if (out is None) == (file is None):
        raise BadInputError("give either a `file` or a folder as `out`")
    if file:
        with writing_file(file, catalogue) as stream:
            yield stream
    elif isinstance(out, str | PathLike) or (
        hasattr(out, "write") and not isinstance(out, io.TextIOBase)
    ):
        yield cast("Destination", out)
    else:
        raise BadInputError("`out` must be a folder, or a file that is open for bytes")


def _make_folder(folder: Path) -> None:
    if format_of(folder) and not folder.is_dir():
        log.warning(
            "`out` names a folder; to write the one file %s, use `file`.", quoted(folder.name)
        )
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
