"""Patterns as JSON and CSV, written one at a time so that any number fit in memory."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, TextIO

from more_itertools import spy

from ..life.walls import wall_names
from ..patterns.pattern import Basin, Pattern

_VALUES: dict[str, Callable[[Pattern], object]] = {
    "id": attrgetter("id"),
    "name": attrgetter("name"),
    "rule": lambda p: str(p.rule),
    "topology": lambda p: str(p.topology),
    **{name: attrgetter(name) for name in ("period", "height", "width", "population")},
    **{name: attrgetter(name) for name in ("greatest_population", "free")},
    "walls": lambda p: wall_names(p.walls),
    **{name: attrgetter(name) for name in ("heat", "volatility", "mod", "symmetry")},
    "kind": lambda p: str(p.kind),
    "displacement": lambda p: p.displacement and p.displacement._asdict(),
    "rle": attrgetter("rle"),
    "speed": attrgetter("speed"),
}
FIELDS = tuple(_VALUES)
Record = Mapping[str, Any]


def record_of(pattern: Pattern) -> dict[str, Any]:
    record = {field: value(pattern) for field, value in _VALUES.items()}
    return record | basin_record(pattern.basin) if pattern.basin else record


def basin_record(basin: Basin) -> dict[str, Any]:
    return {"basin": basin.boards, "share": basin.share, "sample": basin.sample}


def write_json(records: Iterable[Record], file: TextIO) -> None:
    """An array with an object on each line."""
    before = "["
    for record in records:
        file.write(f"{before}\n{json.dumps(record)}")
        before = ","
    file.write("[]\n" if before == "[" else "\n]\n")


def write_csv(records: Iterable[Record], file: TextIO, fields: Sequence[str] = FIELDS) -> None:
    """The columns are the first record's keys, or `fields` if there is none."""
    table, (first, records) = csv.writer(file, lineterminator="\n"), spy(records)
    table.writerow(fields := list(first[0]) if first else fields)
    table.writerows([_cell(record[field]) for field in fields] for record in records)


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
