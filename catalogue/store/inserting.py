"""Inserting many rows at once. They go straight to the driver, which is several times faster."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from more_itertools import sliced
from sqlalchemy import Connection, Table

_MOST_VALUES = 999  # SQLite binds no more than this before version 3.32.


def insert_columns(
    db: Connection,
    table: Table,
    columns: Mapping[str, Sequence[Any]],
    order_by: str,
    on_conflict: str = "DO NOTHING",
) -> int:
    """Insert a row for each place in the columns: how many were written.

    They go in the order of one column, so that rows that are stored together come together. The
    driver takes the GIL again for each statement, so a statement carries many rows. It is slow to
    bind a null, so a column of nothing else is left out.
    """
    given = {name: each for name, each in columns.items() if _has_a_value(each)}
    if not given:
        return 0
    rows = sorted(zip(*given.values(), strict=True), key=itemgetter(list(given).index(order_by)))
    # A failure undoes the whole transaction, so SQLite need not keep a way to undo one statement.
    verb, mark = ("INSERT OR FAIL", "?") if db.dialect.name == "sqlite" else ("INSERT", "%s")
    marks = f"({', '.join([mark] * len(given))})"
    names = ", ".join(f'"{name}"' for name in given)
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    written = 0
    for some in sliced(rows, _MOST_VALUES // len(given)):
        sql = (
            f"{verb} INTO {table.name} ({names}) VALUES {', '.join([marks] * len(some))} "
            f"ON CONFLICT ({key}) {on_conflict}"
        )
        written += db.exec_driver_sql(sql, tuple(chain.from_iterable(some))).rowcount
    return written


def _has_a_value(column: Sequence[Any]) -> bool:
    return bool(column) and (column[0] is not None or column.count(None) < len(column))
