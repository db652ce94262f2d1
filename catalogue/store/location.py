"""Where a catalogue is: a file, or a database URL whose password is never shown."""

import os
import re
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from ..errors import BadInputError, path_of, without_passwords

DEFAULT = "lifecat.db"
Target = str | os.PathLike[str]


@dataclass(frozen=True)
class Location:
    """Exactly one of `path` and `url` is set."""

    path: Path | None = None
    url: URL | None = field(default=None, repr=False)

    def __str__(self) -> str:
        if self.url:
            hosts = {key: self.url.query[key] for key in ("host", "port") if key in self.url.query}
            return self.url.set(query=hosts).render_as_string(hide_password=True)
        return without_passwords(str(self.path))


def locate(target: Target | None) -> Location:
    """The place that a path or URL names; for None, `LIFECAT_DB` or else `lifecat.db`."""
    if target is not None:
        path_of("a catalogue", target)
    text = (os.environ.get("LIFECAT_DB") or DEFAULT) if target is None else os.fspath(target)
    scheme = re.match(r"([a-z][\w+]*)://|(postgres\w*):", text.strip(), re.IGNORECASE)
    if not scheme:
        return _file(text)
    family = (scheme[1] or scheme[2]).lower().split("+")[0]
    if family not in ("sqlite", "postgres", "postgresql"):
        raise BadInputError(f"unsupported database {family}; use a file or a postgresql:// URL")
    try:
        url = make_url(text.strip() if family == "sqlite" else _hosts_in_query(text.strip()))
    except (ArgumentError, ValueError):
        url = None
    if url and family == "sqlite":
        return _file(url.database or "")
    if not url or "@" in f"{url.host}{url.database}":  # such a host is the end of a password
        raise BadInputError(
            "cannot read the database URL; write postgresql://USER@HOST:PORT/NAME, "
            "with any password after USER and a colon, and %40 for an at sign in it"
        )
    return Location(url=url.set(drivername="postgresql+psycopg"))


def _hosts_in_query(url: str) -> str:
    """libpq also takes a socket's folder or several hosts, which SQLAlchemy wants in the query."""
    match = re.fullmatch(r"(\w[\w+]*://(?:[^@?]*@)?)([^/?@]*[,%][^/?@]*)([^?@]*)\??(.*)", url)
    if not match:
        return url
    start, hosts, name, query = match.groups()
    pairs = [re.fullmatch(r"\[?(.*?)\]?(?::(\d+))?", host) for host in hosts.split(",")]
    moved = {"host": ",".join(unquote(pair[1]) for pair in pairs if pair)}
    if any(pair and pair[2] for pair in pairs):
        moved["port"] = ",".join(pair[2] or "5432" for pair in pairs if pair)
    return f"{start}{name}?{urlencode(moved)}&{query}"


def _file(text: str) -> Location:
    if text in ("", ":memory:") or "\0" in text:
        raise BadInputError("a catalogue needs a file of its own; give a path such as lifecat.db")
    return Location(path=Path(os.path.expanduser(text)))  # noqa: PTH111 (Path raises for ~unknown)


# What a database's errors mean to a user. They are told apart by SQLite's code or the SQLSTATE.


FOREIGN = "is not a lifecat catalogue; choose another"
FORBIDDEN = ("25006", "42501")  # a server that is read-only, or a user who may not write
LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, "55P03")
TOO_LONG = "54000"  # for a key of PostgreSQL's, and an id is part of one
LONG_ID = (
    "cannot hold so long an id, as PostgreSQL takes about 2,700 bytes once it is compressed; "
    "keep that pattern in a catalogue that is a file"
)

_RESUME = "what was saved is safe, and the same command resumes"
_DAMAGED = "is damaged or truncated; restore a copy, or populate a new catalogue"
_UNREADABLE = f"cannot be written or read; check that the disk is not full: {_RESUME}"
# SQLite has no code of their own for these kinds of damage.
_SIGNS_OF_DAMAGE = re.compile("no such (table|column)|has no column named|Could not decode")
_FAULTS: dict[tuple[object, ...], str] = {
    (sqlite3.SQLITE_NOTADB,): FOREIGN,
    (sqlite3.SQLITE_CORRUPT, "42P01", "42703"): _DAMAGED,  # the last two: no such table or column
    (sqlite3.SQLITE_FULL, "53100"): f"is on a full disk; make room: {_RESUME}",
    (sqlite3.SQLITE_IOERR,): _UNREADABLE,
    (TOO_LONG,): LONG_ID,
    LOCKED: f"is locked by another program; close that: {_RESUME}",
    (sqlite3.SQLITE_READONLY, "25006"): "is read-only; make it writable, or choose another",
}


def code_of(error: DBAPIError) -> int | str | None:
    """SQLite's primary code, or the SQLSTATE. A failure to connect has neither."""
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return getattr(error.orig, "sqlstate", None)


def explanation(error: DBAPIError, location: Location, opened: bool) -> str:
    code, cause = code_of(error), without_passwords(str(error.orig).strip().partition("\n")[0])
    for codes, fault in _FAULTS.items():
        if code in codes:
            return f"{location} {fault}"
    if isinstance(error.orig, sqlite3.Error):
        if _SIGNS_OF_DAMAGE.search(cause):
            return f"{location} {_DAMAGED}"
        if code == sqlite3.SQLITE_ERROR:
            version = sqlite3.sqlite_version
            return f"SQLite {version} cannot use {location} ({cause}); lifecat needs 3.30 or later"
    if error.connection_invalidated or (
        opened and isinstance(error, OperationalError) and not code
    ):
        return f"lost the connection to {location} ({cause}); {_RESUME}"
    return f"cannot use {location} ({cause}); check its address, and your right to use it"
