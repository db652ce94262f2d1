"""The formats that patterns can be written in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

from ..errors import BadInputError, quoted
from ..life.grid import whole_number
from ..patterns.pattern import Pattern
from ..pictures.scene import Scene
from ..pictures.svg import svg_file
from .gif import gif_file
from .lif import life106_file
from .packing import unpacked_name
from .plaintext import cells_file
from .rle import rle_file
from .scenes import sheet_scene
from .sheet import sheet_rle

PICTURES: dict[str, Callable[[Scene], str | bytes]] = {"svg": svg_file, "gif": gif_file}
TEXTS = {"rle": rle_file, "cells": cells_file, "life106": life106_file}
FORMATS = (*TEXTS, *PICTURES, "census")
EXTENSIONS = {name: name for name in FORMATS} | {"life106": "lif"}


def format_for(name: str | None, file: PurePath | None = None) -> str:
    """The format of this name, or else of the file's extension. The default is RLE."""
    if name is None and file:
        name = format_of(file)
        if not name:
            known = ", ".join(f".{extension}" for extension in EXTENSIONS.values())
            raise BadInputError(
                f"cannot tell the format of {quoted(file.name)}; use {known}, or give `format`"
            )
    if (format := str(name or "rle").lower()) not in FORMATS:
        raise BadInputError(f"unknown format {quoted(name)}; use {', '.join(FORMATS)}")
    return format


def format_of(file: PurePath) -> str | None:
    suffix = unpacked_name(file).suffix.lower()
    return next((name for name, end in EXTENSIONS.items() if suffix == f".{end}"), None)


def file_of(pattern: Pattern, format: str, scale: int | None = None) -> bytes:
    return (
        TEXTS[format](pattern).encode()
        if format in TEXTS
        else picture_of(pattern.scene(), format, scale)
    )


def sheet_of(patterns: Sequence[Pattern], format: str, scale: int | None = None) -> bytes:
    return (
        sheet_rle(patterns).encode()
        if format == "rle"
        else picture_of(sheet_scene(patterns), format, scale)
    )


def picture_of(scene: Scene, format: str, scale: int | None) -> bytes:
    scale = None if scale is None else whole_number("scale", scale, 1, 256)
    written = PICTURES[format](replace(scene, scale=scale))
    return written.encode() if isinstance(written, str) else written
