"""Where a catalogue is: a file, or a database URL whose password is never shown."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from ..errors import BadInputError, path_of
from .passwords import without_passwords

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
