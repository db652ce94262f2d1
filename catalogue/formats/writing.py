"""The formats that a pattern can be written in."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import BadInputError, quoted
from ..patterns.pattern import Pattern
from .gif import gif_file
from .lif import life106_file
from .plaintext import cells_file
from .rle import rle_file
from .svg import svg_file


class Format(NamedTuple):
    write: Callable[[Pattern], str | bytes]
    extension: str
    picture: bool = False


FORMATS = {
    "rle": Format(rle_file, "rle"),
    "cells": Format(cells_file, "cells"),
    "life106": Format(life106_file, "lif"),
    "svg": Format(svg_file, "svg", picture=True),
    "gif": Format(gif_file, "gif", picture=True),
}


def format_named(name: str) -> Format:
    if (format := FORMATS.get(str(name).lower())) is None:
        raise BadInputError(f"unknown format {quoted(name)}; use {', '.join(FORMATS)}")
    return format
