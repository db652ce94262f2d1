"""Opening a catalogue: finding it, checking it, upgrading it, and naming what goes wrong."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from ..errors import StoreError, quoted
from ..questions.scope import FIRST_CENSUS
from .engines import (
    file_engine,
    read_only_engine,
    server_engine,
    state_of,
    transaction,
    use_write_ahead_log,
)
from .location import FORBIDDEN, FOREIGN, Location, Target, code_of, explanation, locate
from .schema import METADATA, REVISIONS


class Database:
    """A catalogue's store. It is opened on first use, and only `writing` creates it.

    One that is `borrowed` keeps its schema. If that is old, a copy is upgraded.
    """

    def __init__(self, target: Target | None = None, borrowed: bool = False):
        self.location, self._borrowed = locate(target), borrowed
        self._engines: dict[bool, Engine] = {}  # by whether it is for writing
        self._copies: dict[object, Engine] = {}  # the latest, by the state that it was taken in
        self._held = ExitStack()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._reader() as engine, transaction(engine, write=False) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._explained(), transaction(self._engine(True), write=True) as db:
            yield db

    def exists(self) -> bool:
        """False if there is nothing yet, True for a catalogue, and an error for anything else."""
        try:
            self.require()
        except _AbsentError:
            return False
        return True

    def require(self) -> None:
        with self._explained(), self._reader():
            pass

    def check_writable(self) -> None:
        if not (path := self.location.path):
            return
        self._is_there(path)
        if not path.resolve().parent.is_dir():
            raise StoreError(f"the folder of {self.location} does not exist; create it first")
        if not _writable(path):
            raise StoreError(
                f"{self.location} or its folder is read-only; make it writable, or choose another"
            )

    def close(self) -> None:
        self._engines.clear()
        self._copies.clear()
        self._held.close()

    def _engine(self, write: bool) -> Engine:
        if write not in self._engines:
            self._engines[write] = self._open(write)
        return self._engines[write]

    @contextmanager
    def _reader(self) -> Iterator[Engine]:
        path = self.location.path
        if False in self._engines or not path or (self._is_there(path) and _writable(path)):
            yield self._engine(False)
        elif not self._is_there(path):
            raise _AbsentError(self.location)
        else:
            state = state_of(path)
            with read_only_engine(path, self.location) as engine:
                revision = self._revision(engine)
                if revision is None:
                    raise _AbsentError(self.location)
                yield engine if revision == REVISIONS[-1] else self._copy(engine, revision, state)

    def _open(self, write: bool) -> Engine:
        if write:
            self.check_writable()
        engine = engine_for(self.location, create=write)
        self._held.callback(engine.dispose)
        revision = self._revision(engine)
        if revision is None and not write:
            raise _AbsentError(self.location)
        if write and self.location.path:
            use_write_ahead_log(engine)
        if revision != REVISIONS[-1] and self._borrowed:
            return self._copy(engine, str(revision), None)
        if revision != REVISIONS[-1]:
            try:
                _upgrade(engine)
            except DBAPIError as error:
                if write or code_of(error) not in FORBIDDEN:
                    raise
                return self._copy(engine, str(revision), None)
        return engine

    def _copy(self, engine: Engine, revision: str, state: object) -> Engine:
        """An upgraded copy of a catalogue that may not be changed, as it is in this state."""
        if state not in self._copies:
            folder = self._held.enter_context(tempfile.TemporaryDirectory())
            copy = file_engine(Path(folder, "copy.db"), "mode=rwc")
            self._held.callback(copy.dispose)
            with (
                transaction(engine, write=False) as source,
                transaction(copy, write=True) as target,
            ):
                copy_at_revision(source, target, revision)
            _upgrade(copy)
            self._copies = {state: copy}
        return self._copies[state]

    def _is_there(self, path: Path) -> bool:
        try:
            mode = path.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise StoreError(
                f"cannot open {self.location}: {error.strerror}; check the path"
            ) from None
        if not stat.S_ISREG(mode):
            raise StoreError(f"{self.location} is not a file; give the catalogue's own path")
        return True

    def _revision(self, engine: Engine) -> str | None:
        """The schema's revision; None for an empty database."""
        with transaction(engine, write=False) as db:
            tables, revision = set(inspect(db).get_table_names()), None
            if "alembic_version" in tables:
                revision = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision is None and not tables - {"alembic_version"}:
            return None
        if revision is None or not tables & METADATA.tables.keys():
            raise StoreError(f"{self.location} {FOREIGN}")
        if revision not in REVISIONS:
            raise StoreError(
                f"{self.location} was written by a newer lifecat (schema {quoted(revision)}); "
                "upgrade lifecat to open it"
            )
        return str(revision)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise StoreError(
                explanation(error, self.location, opened=bool(self._engines))
            ) from None


class _AbsentError(StoreError):
    def __init__(self, location: Location):
        super().__init__(
            f"there is no catalogue at {location}; create one with: {FIRST_CENSUS.command()}"
        )


def engine_for(location: Location, *, create: bool) -> Engine:
    if location.path:
        return file_engine(location.path, "mode=rwc" if create else "mode=rw")
    assert location.url
    return server_engine(location.url)


def _writable(path: Path) -> bool:
    """SQLite keeps its log beside the file, so the folder counts too."""
    return os.access(path.resolve().parent, os.W_OK) and (
        os.access(path, os.W_OK) or not path.exists()
    )


def _upgrade(engine: Engine) -> None:
    with transaction(engine, write=True) as db:
        upgrade(db)


def upgrade(db: Connection, revision: str = "head") -> None:
    """Migrate inside the caller's transaction, so that it happens once, whole or not at all."""
    from alembic import command  # It is slow to import, and most catalogues are up to date.
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "lifecat.migrations:")
    command.upgrade(config, revision)


def copy_at_revision(source: Connection, target: Connection, revision: str) -> None:
    """Copy a catalogue that has an old schema into an empty database, as it is."""
    upgrade(target, revision)
    schema = MetaData()
    schema.reflect(target, only=lambda name, _: name != "alembic_version")
    for table in schema.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=10_000))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
