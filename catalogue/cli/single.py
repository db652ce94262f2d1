"""The options of the commands that run a single board."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Option

from ..api.sources import Source
from ..errors import BadInputError

ANY_PATTERN = (
    "A file, - for standard input, an id, a name, a Catagolue address, or RLE such as '3o!'."
)


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


Shown = Annotated[TableOrJson, Option("--format", case_sensitive=False, help="How to print.")]
Rows = Annotated[int | None, Option(metavar="N", help="With --cols: run it centred on this grid.")]
Cols = Annotated[int | None, Option(metavar="N", help="With --rows: run it centred on this grid.")]
OwnRule = Annotated[
    str | None,
    Option("--rule", metavar="RULE", help="Such as HighLife. Default: the file's, or B3/S23."),
]
OwnTopology = Annotated[
    str | None, Option(metavar="bounded|torus|plane", help="Run it on this, whatever it names.")
]


def source_of(argument: str) -> Source:
    if argument != "-":
        return argument
    if sys.stdin is None:
        raise BadInputError("standard input is closed; name a file instead of -")
    return sys.stdin.buffer


def check_binary(format: str | None) -> None:
    if (format := str(format).lower()) in ("gif", "png", "pdf") and sys.stdout.isatty():
        raise BadInputError(
            f"a {format} would garble the terminal; redirect it to a file, with > name.{format}"
        )
