"""Where a catalogue is: a file, or a database URL whose password is never shown."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from ..errors import BadInputError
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
            return self.url.set(query={}).render_as_string(hide_password=True)
        return without_passwords(str(self.path))


def locate(target: Target | None) -> Location:
    """The place that a path or URL names; for None, `LIFECAT_DB` or else `lifecat.db`."""
    text = (os.environ.get("LIFECAT_DB") or DEFAULT) if target is None else os.fspath(target)
    scheme = re.match(r"([a-z][\w+]*)://|(postgres\w*):", text.strip(), re.IGNORECASE)
    if not scheme:
        return _file(text)
    family = (scheme[1] or scheme[2]).lower().split("+")[0]
    if family not in ("sqlite", "postgres", "postgresql"):
        raise BadInputError(f"unsupported database {family}; use a file or a postgresql:// URL")
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if url and family == "sqlite":
        return _file(url.database or "")
    if not url or "@" in f"{url.host}{url.database}":  # such a host is the end of a password
        raise BadInputError(
            "cannot read the database URL; write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with %40 for an @ in the password"
        )
    return Location(url=url.set(drivername="postgresql+psycopg"))


def _file(text: str) -> Location:
    if text in ("", ":memory:") or "\0" in text:
        raise BadInputError("a catalogue needs a file of its own; give a path such as lifecat.db")
    return Location(path=Path(os.path.expanduser(text)))  # noqa: PTH111 (Path raises for ~unknown)
