"""Checking a catalogue.

Patterns are run again in plain NumPy, and not by the kernels that found them. The two share the
rule's table, the prefixes of ids and the names, and a small census describes its patterns with the
very same code.
"""

from collections.abc import Callable, Iterator
from typing import Any

from sqlalchemy import Connection

from ..census.filter import Filter, filter_of
from ..census.scope import Census
from ..census.soups import soup_patterns
from ..errors import BadInputError, quoted
from ..life.board import unpack
from ..life.grid import Grid
from ..life.settle import cycle_through
from ..patterns.canonical import pattern_of
from ..patterns.names import named
from ..store import censuses, patterns

Watch = Callable[[int, int], None]
"""Told how many patterns have been checked, and of how many."""

SOUPS = 1000


def faults_in(db: Connection, soups: int, seed: int, watch: Watch) -> Iterator[str]:
    """A line for each fault."""
    total = patterns.count(db, Filter())
    for done, row in enumerate(patterns.rows(db, Filter()), 1):
        if fault := _pattern_fault(row):
            yield f"pattern {quoted(row.id, 300)} under {quoted(row.rule)}: {fault}"
        watch(done, total)
    for census in censuses.completed(db):
        if fault := digest_fault(db, census):
            yield f"census of {census.question}: {fault}"
        for id in _missed(db, census, soups, seed):
            yield f"census of {census.question}: a random board ends on {id}, which is missing"


def _pattern_fault(row: Any) -> str | None:
    try:
        grid = Grid(row.height, row.width, row.topology, row.rule)
    except BadInputError as error:
        return f"it has no valid grid: {error}"
    cells, period = row.cells, row.period
    if not isinstance(cells, bytes) or len(cells) != (grid.cells + 7) // 8:
        return f"its cells do not make a board of {grid.size}"
    board = unpack(cells, grid.rows, grid.cols)
    if not board.any():
        return "it has no live cell"
    phases = (
        cycle_through(board, grid.rule, grid.torus, period)
        if isinstance(period, int) and period > 0
        else None
    )
    if phases is None:
        return f"its cells do not recur with period {quoted(period)}"
    right = patterns.row_of(named(pattern_of(phases, grid.rule, grid.torus)))
    wrong = [
        f"{name} is {stored!r:.80} but should be {value!r:.80}"
        for name, stored, value in zip(row._fields, row, right, strict=True)
        if stored != value
    ]
    return "; ".join(wrong) or None


def digest_fault(db: Connection, census: Census) -> str | None:
    count, digest = patterns.digest(db, filter_of(census.question))
    if (count, digest) == (census.patterns, census.digest):
        return None
    return (
        f"it finished with {census.patterns} patterns and digest {str(census.digest)[:16]}, "
        f"but {count} are there, with digest {digest[:16]}"
    )


def _missed(db: Connection, census: Census, soups: int, seed: int) -> list[str]:
    reached = set(soup_patterns(census.question, soups, seed))
    return sorted(pattern.id for pattern in reached if not patterns.has(db, pattern))
