"""Patterns as JSON and CSV, written one at a time so that any number fit in memory."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from more_itertools import spy

from ..patterns.pattern import FIELDS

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
