"""Where a pattern file comes from."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import BadInputError, quoted
from ..formats.drawing import Drawing
from ..formats.lines import MAX_BYTES
from ..formats.reading import read

Source = str | PathLike[str] | bytes | BinaryIO | TextIO
"""A path, an open file, or a file's contents as bytes."""


def drawing_in(source: Source) -> Drawing:
    if isinstance(source, bytes):
        return read(source)
    if not isinstance(source, str | PathLike):
        data = source.read(MAX_BYTES + 1)
        return read(data.encode(errors="replace") if isinstance(data, str) else data)
    try:
        with Path(source).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInputError(f"cannot read {quoted(source)}: {cause}; check the path") from None
    return read(data)
