"""Opening a catalogue: finding it, checking it, upgrading it, and naming what goes wrong."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DBAPIError

from ..census.scope import FIRST_CENSUS
from ..errors import StoreError, quoted
from .engines import file_engine, server_engine, transaction, use_write_ahead_log
from .faults import FORBIDDEN, FOREIGN, code_of, explanation
from .location import Location, Target, locate
from .schema import METADATA, REVISIONS


class Database:
    """A catalogue's store. It is opened on first use, and only `writing` creates it."""

    def __init__(self, target: Target | None = None):
        self.location = locate(target)
        self._engines: dict[bool, Engine] = {}  # by whether it is for writing
        self._held = ExitStack()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), transaction(self._engine(False), write=False) as db:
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
        with self._explained():
            self._engine(False)

    def check_writable(self) -> None:
        if not (path := self.location.path):
            return
        if not path.resolve().parent.is_dir():
            raise StoreError(f"the folder of {self.location} does not exist; create it first")
        if not _writable(path):
            raise StoreError(
                f"{self.location} or its folder is read-only; make it writable, or choose another"
            )

    def close(self) -> None:
        self._engines.clear()
        self._held.close()

    def _engine(self, write: bool) -> Engine:
        if write not in self._engines:
            self._engines[write] = self._open(write)
        return self._engines[write]

    def _open(self, write: bool) -> Engine:
        path = self.location.path
        if path and path.exists() and not path.is_file():
            raise StoreError(f"{self.location} is not a file; give the catalogue's own path")
        if write:
            self.check_writable()
        elif path and not path.exists():
            raise _AbsentError(self.location)
        elif path and not _writable(path):
            return self._read_only(path)
        engine = self._kept(engine_for(self.location, create=write))
        revision = self._revision(engine)
        if revision is None and not write:
            raise _AbsentError(self.location)
        if revision is None and path:
            use_write_ahead_log(engine)
        if revision != REVISIONS[-1]:
            try:
                _upgrade(engine)
            except DBAPIError as error:
                if write or code_of(error) not in FORBIDDEN:
                    raise
                return self._server_copy(engine, str(revision))
        return engine

    def _read_only(self, path: Path) -> Engine:
        """The file itself if it can be read as it is; else a copy to recover and upgrade."""
        log = Path(f"{path.resolve()}-wal")
        if not (log.exists() and log.stat().st_size):
            engine = self._kept(file_engine(path, "immutable=1"))
            if self._revision(engine) == REVISIONS[-1]:
                return engine
        copy = self._scratch()
        shutil.copyfile(path, copy)
        if log.exists():
            shutil.copyfile(log, f"{copy}-wal")
        engine = self._kept(file_engine(copy, "mode=rw"))
        if self._revision(engine) is None:
            raise _AbsentError(self.location)
        _upgrade(engine)
        return engine

    def _server_copy(self, server: Engine, revision: str) -> Engine:
        from .upgrade import copy_at_revision

        engine = self._kept(file_engine(self._scratch(), "mode=rwc"))
        with transaction(server, write=False) as source, transaction(engine, write=True) as target:
            copy_at_revision(source, target, revision)
        _upgrade(engine)
        return engine

    def _scratch(self) -> Path:
        return Path(self._held.enter_context(tempfile.TemporaryDirectory())) / "copy.db"

    def _kept(self, engine: Engine) -> Engine:
        self._held.callback(engine.dispose)
        return engine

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
        except OSError as error:
            if not self._engines:  # afterwards it is the caller's own, such as a closed pipe
                raise StoreError(f"cannot open {self.location}: {error.strerror}") from None
            raise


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
    from .upgrade import upgrade  # Alembic takes most of a second to import

    with transaction(engine, write=True) as db:
        upgrade(db)
