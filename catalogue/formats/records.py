"""Patterns as JSON and CSV, written one at a time so that any number fit in memory."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from ..life.pattern import Pattern
from ..life.walls import wall_names
from .rle import to_rle

FIELDS = (
    *("id", "name", "rule", "topology", "period", "height", "width", "population"),
    *("greatest_population", "free", "walls", "heat", "volatility", "mod", "symmetry", "kind"),
    *("displacement", "rle"),
)
Record = Mapping[str, Any]


def record_of(p: Pattern) -> dict[str, Any]:
    values = (
        *(p.id, p.name, p.rule, str(p.topology), p.period, p.height, p.width, p.population),
        *(p.greatest_population, p.free, wall_names(p.walls), p.heat, p.volatility, p.mod),
        *(p.symmetry, str(p.kind), p.displacement and p.displacement._asdict(), to_rle(p)),
    )
    return dict(zip(FIELDS, values, strict=True))


def write_json(records: Iterable[Record], file: TextIO) -> None:
    """An array with an object on each line."""
    before = "["
    for record in records:
        file.write(f"{before}\n{json.dumps(record)}")
        before = ","
    file.write("[]\n" if before == "[" else "\n]\n")


def write_csv(records: Iterable[Record], file: TextIO, fields: Sequence[str] = FIELDS) -> None:
    table = csv.writer(file, lineterminator="\n")
    table.writerow(fields)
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
