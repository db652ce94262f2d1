"""Patterns as files for other programs."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..formats.gif import gif_file
from ..formats.lif import life106_file
from ..formats.plaintext import cells_file
from ..formats.rle import rle_file
from ..formats.svg import svg_file
from ..life.errors import BadInputError, quoted
from ..life.pattern import Pattern

Destination = str | PathLike[str] | BinaryIO
"""A folder, or a file that is open for bytes."""


class _Format(NamedTuple):
    write: Callable[[Pattern], str | bytes]
    extension: str
    picture: bool = False


FORMATS = {
    "rle": _Format(rle_file, "rle"),
    "cells": _Format(cells_file, "cells"),
    "life106": _Format(life106_file, "lif"),
    "svg": _Format(svg_file, "svg", picture=True),
    "gif": _Format(gif_file, "gif", picture=True),
}
_LONGEST_STEM = 120


def export(patterns: Pattern | Iterable[Pattern], out: Destination, format: str = "rle") -> int:
    """Write to an open file, or one file a pattern in a folder, and return how many there were."""
    if (chosen := FORMATS.get(str(format).lower())) is None:
        raise BadInputError(f"unknown format {quoted(format)}; use {', '.join(FORMATS)}")
    rest = iter([patterns] if isinstance(patterns, Pattern) else patterns)
    first = list(islice(rest, 2))
    if isinstance(out, str | PathLike):
        _make_folder(Path(out))
    elif chosen.picture and len(first) > 1:
        raise BadInputError(f"one {format} file holds one pattern; write several with --out DIR")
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
            f"cannot make the folder {quoted(folder)}: {error.strerror}; choose another --out"
        ) from None


def _stem(id: str) -> str:
    """The id, or if that is too long for a file name, its beginning and its digest."""
    if len(id) <= _LONGEST_STEM:
        return id
    return f"{id[: _LONGEST_STEM - 17]}-{sha256(id.encode()).hexdigest()[:16]}"
