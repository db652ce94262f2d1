"""Inserting many rows at once. They go straight to the driver, which is several times faster."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table

_MOST_VALUES = 999  # SQLite binds no more than this before version 3.32.


def insert_columns(
    db: Connection,
    table: Table,
    columns: Mapping[str, Sequence[Any]],
    order: Sequence[int],
    on_conflict: str = "DO NOTHING",
) -> int:
    """Insert the rows at these places of the columns, in this order: how many were written.

    The driver takes the GIL again for each statement, so a statement carries many rows. It is slow
    to bind a null, so a column of nothing else is left out.
    """
    if not order:
        return 0
    given = {name: values for name, values in columns.items() if values.count(None) < len(values)}
    values: list[Any] = [None] * (len(given) * len(order))
    for n, column in enumerate(given.values()):
        values[n :: len(given)] = map(column.__getitem__, order)
    mark = "?" if db.dialect.name == "sqlite" else "%s"
    row = f"({', '.join([mark] * len(given))})"
    names = ", ".join(f'"{name}"' for name in given)
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    written, step = 0, _MOST_VALUES // len(given) * len(given)
    for first in range(0, len(values), step):
        some = tuple(values[first : first + step])
        rows = ", ".join([row] * (len(some) // len(given)))
        sql = f"INSERT INTO {table.name} ({names}) VALUES {rows} ON CONFLICT ({key}) {on_conflict}"
        written += db.exec_driver_sql(sql, some).rowcount
    return written


def order_of(ids: Sequence[str]) -> list[int]:
    """The places of the ids, from the lowest. In this order, rows that lie together go together."""
    return sorted(range(len(ids)), key=ids.__getitem__)
