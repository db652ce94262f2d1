"""`lifecat bruteforce`."""

from typing import Annotated

from typer import Argument

import lifecat

from ..life.board import drawn
from .options import Jobs, Rule, Topology, UnusedDb, Yes
from .searching import ask


def bruteforce(
    rows: Annotated[int, Argument(help="The grid's rows.")],
    cols: Annotated[int, Argument(help="The grid's columns.")],
    rule: Rule = None,
    topology: Topology = None,
    yes: Yes = False,
    jobs: Jobs = None,
    db: UnusedDb = None,
) -> None:
    """Print every board that returns to itself. It needs no catalogue.

    Boards are rows of @ (alive) and x (dead), in increasing binary order.

    \b
    Example:
      lifecat bruteforce 3 4
    """
    for board in lifecat.bruteforce(
        rows, cols, rule=rule, topology=topology, jobs=jobs, yes=yes or ask
    ):
        print("\n".join(drawn(board)), end="\n\n")
