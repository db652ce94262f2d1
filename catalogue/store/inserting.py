"""Inserting many rows at once. They go straight to the driver, which is several times faster."""

import math
import sqlite3
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from more_itertools import sliced
from sqlalchemy import Column, Connection, Table, literal

_MOST_VALUES = 4000  # in one statement


def insert_columns(
    db: Connection,
    table: Table,
    columns: Mapping[str, Sequence[Any]],
    order_by: str,
    on_conflict: str = "DO NOTHING",
) -> int:
    """Insert a row for each place in the columns: how many were written.

    They go in the order of one column, so that rows that are stored together come together. The
    driver takes the GIL again for each statement, so a statement carries many rows. Binding values
    is most of the cost, so a column with only one value is written into the statement instead.
    """
    if not columns[order_by]:
        return 0
    fixed = {
        name: each[0] for name, each in columns.items() if name != order_by and _is_fixed(each)
    }
    bound = {name: each for name, each in columns.items() if name not in fixed}
    driver = db.connection.driver_connection
    verb, mark, most = "INSERT", "%s", _MOST_VALUES
    if isinstance(driver, sqlite3.Connection):
        # A failure undoes the whole transaction, so SQLite need not be able to undo one statement.
        verb, mark = "INSERT OR FAIL", "?"
        most = min(most, driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER))
        bound = {name: _for_sqlite(table.c[name], each) for name, each in bound.items()}
    rows = sorted(zip(*bound.values(), strict=True), key=itemgetter(list(bound).index(order_by)))

    values = ", ".join([_literal(db, value) for value in fixed.values()] + [mark] * len(bound))
    names = ", ".join(f'"{name}"' for name in (*fixed, *bound))
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    written = 0
    for some in sliced(rows, most // len(bound)):
        sql = (
            f"{verb} INTO {table.name} ({names}) VALUES {', '.join([f'({values})'] * len(some))} "
            f"ON CONFLICT ({key}) {on_conflict}"
        )
        written += db.exec_driver_sql(sql, tuple(chain.from_iterable(some))).rowcount
    return written


def _is_fixed(column: Sequence[Any]) -> bool:
    """Whether it has only one value, and one that is written exactly in SQL."""
    first = column[0]
    exact = first.is_integer() if isinstance(first, float) else not isinstance(first, bytes)
    return exact and first == column[-1] and column.count(first) == len(column)


def _literal(db: Connection, value: object) -> str:
    return str(literal(value).compile(db, compile_kwargs={"literal_binds": True}))


def _for_sqlite(column: Column[Any], values: Sequence[Any]) -> Sequence[Any]:
    """Python's driver is slow with `bytes` and `None`, since it looks for an adapter for each.

    It takes a `bytearray` or a float at once, and SQLite stores a NaN as NULL.
    """
    if isinstance(values[0], bytes):
        return list(map(bytearray, values))
    if column.nullable:
        return [math.nan if value is None else value for value in values]
    return values
