"""The formats that patterns can be written in."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, TextIO
from urllib.parse import quote

from more_itertools import consume, spy

from ..errors import BadInputError, quoted
from ..figures import counted
from ..life.rule import Rule
from ..patterns.pattern import FIELDS, Pattern
from ..patterns.wording import type_of
from ..pictures.pixels import gif_file, pdf_file, png_file
from ..pictures.scene import Scene, svg_file
from .exhibit import Exhibit, one_line
from .lines import unpacked_name
from .reading import life106_file
from .rle import rle_file
from .scenes import Style, pages_of, scene_of
from .stamps import key_of, rows_of, sheet_rle
from .textgrid import cells_file

_NO_TAGS = str.maketrans("[]", "()")


def post_file(exhibit: Exhibit) -> str:
    lines = [f"[b]{exhibit.name.translate(_NO_TAGS)}[/b]"] if exhibit.name else []
    if p := exhibit.pattern:
        facts = [type_of(p).removeprefix("free ").capitalize(), f"period {p.period}", p.speed]
        lines.append(", ".join(filter(None, facts)))
        lines.append(f"{'apgcode' if p.free else 'lifecat id'}: {p.id}")
        lines.append(f"Works in: {p.rule_range}")
    elif exhibit.fate:
        lines.append(exhibit.fate)
    lines.append(f"[code]\n{exhibit.start.rle}\n[/code]")
    if p and (address := catagolue_address(p)):
        lines.append(f"[url]{address}[/url]")
    return "\n".join([*lines, ""])


def stamp_post(exhibits: Sequence[Exhibit], title: str) -> str:
    rows = rows_of(exhibits, by_period=True)
    title = title or f"{counted(len(exhibits), 'pattern')} of {exhibits[0].start.rule.label}"
    key = "\n".join(key_of(rows)).translate(_NO_TAGS)
    return f"[b]{title.translate(_NO_TAGS)}[/b]\n[code]\n{sheet_rle(rows)}\n[/code]\n{key}\n"


def slug(rule: Rule) -> str:
    """The rule as Catagolue spells it: b3s23."""
    return rule.lower().replace("/", "")


def catagolue_address(pattern: Pattern) -> str | None:
    if not pattern.free:
        return None
    return f"https://catagolue.hatsya.com/object/{quote(pattern.id)}/{slug(pattern.rule)}"


SCREENS: dict[str, Callable[[Scene], bytes]] = {
    "svg": lambda scene: svg_file(scene).encode(),
    "gif": gif_file,
    "png": png_file,
}
"""The pictures that are not in pages."""

PICTURES = (*SCREENS, "pdf")
TEXTS = {"rle": rle_file, "cells": cells_file, "life106": life106_file, "post": post_file}
FORMATS = (*TEXTS, *PICTURES, "census")
EXTENSIONS = {name: name for name in FORMATS} | {"life106": "lif"}


def format_for(name: str | None, file: PurePath | None = None) -> str:
    """The format of this name, or else of the file's extension. The default is RLE."""
    if name is None and file and file.suffix:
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


def file_of(exhibit: Exhibit, format: str, style: Style) -> bytes:
    return (
        TEXTS[format](exhibit).encode() if format in TEXTS else sheet_of([exhibit], format, style)
    )


def sheet_of(exhibits: Sequence[Exhibit], format: str, style: Style) -> bytes:
    title = one_line(style.title)
    if format == "post":
        return stamp_post(exhibits, title).encode()
    if format == "rle":
        comments = [f"#N {title}"] if title else []
        comments.append(f"#C {counted(len(exhibits), 'pattern')}")
        return "\n".join([*comments, sheet_rle(rows_of(exhibits)), ""]).encode()
    if format == "pdf":
        return pdf_file(pages_of(exhibits, style))
    return SCREENS[format](scene_of(exhibits, style))


Record = Mapping[str, Any]


def write_json(records: Iterable[Record], file: TextIO) -> None:
    """An array with an object on each line."""
    before = "["
    for record in records:
        file.write(f"{before}\n{json.dumps(record)}")
        before = ","
    file.write("[]\n" if before == "[" else "\n]\n")


def write_one_or_many(records: Sequence[Record], file: TextIO) -> None:
    """One record is written as a JSON object, and any other number as an array."""
    if len(records) == 1:
        json.dump(records[0], file)  # This writes it piece by piece.
        file.write("\n")
    else:
        write_json(records, file)


def write_csv(records: Iterable[Record], file: TextIO, fields: Sequence[str] = FIELDS) -> None:
    """The columns are the first record's keys, or `fields` if there is none."""
    consume(tabulated(records, file, fields))


def tabulated(
    records: Iterable[Record], file: TextIO, fields: Sequence[str] = FIELDS
) -> Iterator[Record]:
    """The records, each of which is written as CSV as it passes."""
    table, (first, records) = csv.writer(file, lineterminator="\n"), spy(records)
    table.writerow(fields := list(first[0]) if first else fields)
    for record in records:
        cells = map(record.__getitem__, fields)
        table.writerow([x if type(x) in _PLAIN else _cell(x) for x in cells])
        yield record


_PLAIN = {int, float, type(None)}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        value = ", ".join(value)
    elif isinstance(value, dict):
        value = " ".join(f"{key}={number}" for key, number in value.items())
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"  # a spreadsheet would run it as a formula
    return value
