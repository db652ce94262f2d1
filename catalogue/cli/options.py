"""The options that commands share."""

import functools
import inspect
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..api.sources import Source
from ..errors import BadInputError


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


Db = Annotated[
    str | None,
    Option(metavar="PATH_OR_URL", help="The catalogue. Default: $LIFECAT_DB, or lifecat.db."),
]
UnusedDb = Annotated[str | None, Option(hidden=True)]  # so that every command accepts --db
Rule = Annotated[
    str | None,
    Option("--rule", metavar="RULE", help="Such as B36/S23 or HighLife. Default: B3/S23."),
]
Topology = Annotated[
    str | None, Option(metavar="bounded|torus", help="The edges of the grid. Default: bounded.")
]
OrPlane = Annotated[
    str | None,
    Option(
        metavar="bounded|torus|plane",
        help="The edges of the grid. On the plane it is a box of starts. Default: bounded.",
    ),
]
Sides = Annotated[str, Option(metavar="RANGE", help="A number, or a range such as 2-6.")]
AnySides = Annotated[str | None, Option(metavar="RANGE", help="A number, or a range such as 2-6.")]
Displacement = Annotated[
    str | None,
    Option(metavar="N,N", help="With --spaceships: cells moved in a period, such as 2,0."),
]
Jobs = Annotated[int | None, Option(metavar="N", help="Threads to use. Default: one a core.")]
Scheduler = Annotated[
    str | None, Option(metavar="tcp://HOST:PORT", help="Run on this Dask cluster.")
]
Yes = Annotated[bool, Option("--yes", "-y", help="Start even a huge search without asking.")]
Formatted = Annotated[Format, Option("--format", case_sensitive=False, help="How to print.")]
Sort = Annotated[
    str | None,
    Option(metavar="KEYS", help="Properties to sort by, such as -heat,population; - descends."),
]
Scale = Annotated[int | None, Option(metavar="N", help="Pixels to a cell in a picture.")]
Limit = Annotated[int | None, Option(metavar="N", help="At most so many patterns.")]
Square = Annotated[bool, Option("--square", help="Only the square grids of the range.")]


def _plot_file(path: Path | None) -> Path | None:
    if not path:
        return None
    from ..api.plots import check_plot  # It loads the store.

    return check_plot(path)


Plot = Annotated[
    Path | None,
    Option(metavar="FILE", callback=_plot_file, help="Also draw it, as a PNG, SVG or PDF."),
]


def _range(help: str) -> Any:
    return Annotated[str | None, Option(metavar="RANGE", help=help)]


def _number(help: str) -> Any:
    return Annotated[int | None, Option(metavar="N", help=help)]


_FLAGS = {
    "free": "Needs no wall, so it also lives on the plane.",
    "walled": "Needs a wall.",
    "single": "One object: the same as --kind single.",
    "named": "Has a common name.",
    "distinct_rotors": "Oscillators only, and of those with the same rotor only the smallest.",
    "spaceships": "Spaceships instead. With a grid: those that fit such a box.",
}
_VALUES = {
    "rows": _number("With --cols: occurs on this grid."),
    "cols": _number("With --rows: occurs on this grid."),
    "rule": Rule,
    "topology": OrPlane,
    "period": _range("A number or a range, such as 2, 2-6 or 3-."),
    "population": _range("The least population over the phases."),
    "max_population": _number("The least population is at most N."),
    "greatest_population": _range("The greatest population over the phases."),
    "height": _range("Of the envelope, in either orientation."),
    "width": _range("Of the envelope, in either orientation."),
    "heat": _range("The mean number of cells that change in a generation."),
    "volatility": _range("The share of its cells that change, from 0 to 1."),
    "mod": _range("Generations until it recurs in some orientation."),
    "symmetry": Annotated[
        str | None,
        Option(
            metavar="CLASS",
            help="Its own class, such as D8 or C2_4. With a grid: can be placed with at least "
            "this symmetry about the centre.",
        ),
    ],
    "kind": Annotated[
        str | None, Option("--kind", metavar="KIND", help="single, pseudo or constellation.")
    ],
    "displacement": Displacement,
    "works_in": Annotated[
        str | None, Option(metavar="RULE", help="Runs the same in this other rule.")
    ],
    "name": Annotated[
        str | None, Option(metavar="TEXT", help="Its name, or an alias, contains this.")
    ],
}


def with_filter(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every filter option. It receives them as its `criteria`."""
    flags = {
        name: Annotated[bool, Option(f"--{name}".replace("_", "-"), help=help)]
        for name, help in _FLAGS.items()
    }
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = [p.replace(kind=keyword) for p in inspect.signature(command).parameters.values()]
    filters = [
        inspect.Parameter(name, keyword, default=False if name in flags else None, annotation=kind)
        for name, kind in (_VALUES | flags).items()
        if name not in {p.name for p in own}
    ]

    @functools.wraps(command)
    def run(**options: Any) -> None:
        criteria = {p.name: options.pop(p.name) for p in filters}
        given = {
            key: value
            for key, value in criteria.items()
            if value is not None and value is not False
        }
        command(criteria=given, **options)

    parameters = [*(p for p in own if p.name != "criteria"), *filters]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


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
