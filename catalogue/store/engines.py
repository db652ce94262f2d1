"""Engines, and transactions that behave alike on SQLite and PostgreSQL."""

import math
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path, PurePath
from typing import Any

from more_itertools import sliced
from sqlalchemy import URL, Column, Connection, Engine, Table, create_engine, literal
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import NullPool, QueuePool

from ..errors import StoreError
from .location import LOCKED, Location, code_of

PATIENCE = 15.0
"""Seconds to wait for another process's lock."""

_WRITERS_LOCK = int.from_bytes(b"lifecat")


def file_engine(path: Path, mode: str) -> Engine:
    """`mode` is a query string for SQLite, such as `mode=rw`."""
    uri = f"{file_uri(path.absolute())}?{mode}"

    def connect() -> sqlite3.Connection:
        # The driver's own transactions would let DDL survive a rollback. Its wait for a lock is
        # deaf to Ctrl-C, so that is kept short and repeated.
        raw = sqlite3.connect(
            uri, timeout=0.25, isolation_level=None, check_same_thread=False, uri=True
        )
        raw.execute("PRAGMA wal_autocheckpoint = 0")  # See `_checkpoint`.
        return raw

    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a UNC path goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def server_engine(url: URL) -> Engine:
    options = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "30000"}
    options["client_encoding"] = "utf8"  # or a SQL_ASCII database would give bytes
    try:
        return create_engine(url.set(query={**options, **url.query}), poolclass=NullPool)
    except ImportError:
        raise StoreError(
            "PostgreSQL needs the driver psycopg; install lifecat with its extra: [postgres]"
        ) from None


@contextmanager
def transaction(engine: Engine, *, write: bool) -> Iterator[Connection]:
    """Writers take turns. A reader sees one moment's state throughout, and waits for nobody."""
    sqlite = engine.dialect.name == "sqlite"
    with engine.connect() as db, db.begin():
        if sqlite:
            if write:
                _checkpoint(db)
            _patiently(lambda: _begin(db, write))
        elif write:
            db.exec_driver_sql(f"SET LOCAL lock_timeout = {int(PATIENCE * 1000)}")
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
        else:
            db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield db
        if sqlite and write:  # A file without a write-ahead log must wait here for its readers.
            _patiently(lambda: db.exec_driver_sql("COMMIT"))


def _checkpoint(db: Connection) -> None:
    """Move the write-ahead log into the file, while no other writer can commit.

    SQLite would do it by itself after a commit, without the writers' lock. Before 3.51.3, a commit
    by another connection at that instant can corrupt the file (the "WAL-reset bug"). A connection
    cannot checkpoint inside its own transaction, so one holds the lock while another does it.
    """
    _patiently(lambda: _begin(db, write=True))
    if db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal":
        with db.engine.connect() as other:
            _patiently(lambda: other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all())
    db.exec_driver_sql("ROLLBACK")  # The log starts afresh only in a transaction that begins later.


def use_write_ahead_log(engine: Engine) -> None:
    """Let a file be read while it is written. The file remembers this, but a copy may not."""
    with engine.connect() as db:
        _patiently(lambda: db.exec_driver_sql("PRAGMA journal_mode = WAL").all())


def _begin(db: Connection, write: bool) -> None:
    if not db.connection.dbapi_connection.in_transaction:  # type: ignore[union-attr]
        db.exec_driver_sql("PRAGMA cache_size = -32000" if write else "PRAGMA cache_size = -2000")
        db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    db.exec_driver_sql("PRAGMA schema_version").all()  # a reader's lock comes with its first read


def _patiently(attempt: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            attempt()
        except OperationalError as error:
            if code_of(error) not in LOCKED or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


# Inserting many rows at once. They go straight to the driver, which is several times faster.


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


# Reading a SQLite file that we may not write, while its owner may.
#
# SQLite's own locking needs the write-ahead log and its index, which only a writer can create.
# While they are there, it is used. While they are not, the file is read as it stands, and the
# answer counts only if the file has not changed meanwhile.


def state_of(path: Path) -> tuple[object, ...]:
    """A value that changes whenever the file or its log does."""
    return tuple(map(_stamp, _with_log(path)))


@contextmanager
def read_only_engine(path: Path, location: Location) -> Iterator[Engine]:
    """An engine for one answer. It keeps nothing from the last."""
    file, log = _with_log(path)
    with ExitStack() as stack:
        if log.exists() and Path(f"{file}-shm").exists():
            engine = file_engine(file, "mode=ro")
        elif log.exists():  # left without its index, so that only a copy can be recovered
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "copy.db")
            with _unchanged(location, file, log):
                for source, target in zip((file, log), _with_log(copy), strict=True):
                    shutil.copyfile(source, target)
            engine = file_engine(copy, "mode=rw")
        else:
            stack.enter_context(_unchanged(location, file, absent=log))
            engine = file_engine(file, "immutable=1")
        stack.callback(engine.dispose)
        yield engine


@contextmanager
def _unchanged(location: Location, *files: Path, absent: Path | None = None) -> Iterator[None]:
    before = list(map(_stamp, files))
    begun = absent and absent.exists()  # a writer that came just now may be half-way already
    try:
        yield
    finally:
        if begun or before != list(map(_stamp, files)):
            raise StoreError(f"{location} was changed while it was being read; ask again")


def _with_log(path: Path) -> tuple[Path, Path]:
    return path.resolve(), Path(f"{path.resolve()}-wal")


def _stamp(file: Path) -> tuple[int, ...] | None:
    with suppress(FileNotFoundError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
