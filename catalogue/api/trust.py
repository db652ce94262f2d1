"""Checking a catalogue, and merging one into another.

Patterns are re-simulated in plain NumPy, which shares no code with the kernels that found them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection

from ..life.board import unpack
from ..life.canonical import pattern_of
from ..life.errors import BadInputError, StoreError, quoted
from ..life.filter import Filter, filter_of
from ..life.grid import Grid
from ..life.names import named
from ..life.scope import Census
from ..life.soups import cycle_through, soup_patterns
from ..store import censuses, patterns
from ..store.database import Database

Watch = Callable[[int, int], None]
"""Told how many patterns have been checked, and of how many."""

SOUPS = 1000
_BATCH = 10_000


@dataclass(frozen=True)
class Merged:
    """How many patterns and complete censuses a merge added."""

    patterns: int
    censuses: int


def faults_in(db: Connection, soups: int, seed: int, watch: Watch) -> Iterator[str]:
    """A line for each fault."""
    total = patterns.count(db, Filter())
    for done, row in enumerate(patterns.rows(db, Filter()), 1):
        stored = dict(zip(patterns.NAMES, row, strict=True))
        if fault := _pattern_fault(stored):
            yield f"pattern {quoted(stored['id'], 300)} under {quoted(stored['rule'])}: {fault}"
        watch(done, total)
    for census in _complete(db):
        if fault := _digest_fault(db, census):
            yield f"census of {census.question}: {fault}"
        for id in _missed(db, census, soups, seed):
            yield f"census of {census.question}: a random board ends on {id}, which is missing"


def merge(database: Database, other: Database, watch: Watch) -> Merged:
    database.exists()  # whatever is wrong with the target is said before the long check
    database.check_writable()
    with other.reading() as source:
        if fault := next(faults_in(source, SOUPS, 0, watch), None):
            raise StoreError(f"{other.location} fails its check, so nothing was merged: {fault}")
        with database.writing() as db:
            return _add(db, source)


def _add(db: Connection, source: Connection) -> Merged:
    ours, theirs = _complete(db), _complete(source)
    before, incoming = patterns.count(db, Filter()), patterns.find(source, Filter())
    while batch := list(islice(incoming, _BATCH)):
        patterns.save(db, batch)
    for census in (*ours, *theirs):  # each must be exactly what the union holds within its scope
        if fault := _digest_fault(db, census):
            raise StoreError(
                f"the catalogues disagree on the census of {census.question} ({fault}), "
                "so nothing was merged; run lifecat verify on each"
            )
    for census in theirs:
        censuses.complete(db, census.question, census.patterns or 0, census.digest or "")
    return Merged(patterns.count(db, Filter()) - before, len(_complete(db)) - len(ours))


def _complete(db: Connection) -> list[Census]:
    return [census for census in censuses.listed(db) if census.complete]


def _pattern_fault(stored: dict[str, object]) -> str | None:
    try:
        grid = Grid(*(stored[key] for key in ("height", "width", "topology", "rule")))  # type: ignore[arg-type]
    except BadInputError as error:
        return f"it has no valid grid: {error}"
    cells, period = stored["cells"], stored["period"]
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
        f"{name} is {stored[name]!r:.80} but should be {value!r:.80}"
        for name, value in zip(patterns.NAMES, right, strict=True)
        if stored[name] != value
    ]
    return "; ".join(wrong) or None


def _digest_fault(db: Connection, census: Census) -> str | None:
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
