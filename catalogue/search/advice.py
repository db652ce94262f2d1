"""What would complete an answer that a catalogue cannot give, or cannot prove."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from ..errors import BadInputError, IncompleteError
from ..figures import counted
from ..life.grid import Box, Grid, Place, Plane
from ..patterns.parts import BOX_SIDE
from ..questions.coverage import Coverage, proofs_for
from ..questions.fates import Fates, FatesQuestion
from ..questions.filter import Filter, Order
from ..questions.scope import WORD_CELLS, Census, Question, Scope
from ..store import censuses, fates, origins, plane
from . import published
from .table import in_reach, search_for

_BRIEF_CELLS = 36  # Up to here, a census takes less time than merging the published ones.
_QUICK_CELLS = 42  # Up to here, a full census is the simplest way to complete any answer.
_FEASIBLE_CELLS = 50  # Beyond this, a search of every board takes days.
_FEASIBLE_STARTS = 36  # The same for running every start of a grid, or of a box on the plane.
_MOST_PERIODS = 32  # in one command


def coverage_in(db: Connection, where: Filter) -> Coverage:
    """How far a catalogue answers a filter, with advice if it falls short."""
    if where.box:
        return replace(_of_box(db, where.box), caveat=where.caveat)
    coverage = advised(censuses.coverage(db, where), where)
    if not where.place:
        return replace(coverage, others=tuple(origins.recorded(db, where.rule)))
    exact = FatesQuestion(where.place)
    if coverage.command == exact.command() and (row := plane.RUNS.row(db, exact)) and row.lingering:
        advice = "A start still fitted the box at the limit, so a proof needs a `period`."
        return replace(coverage, command=None, advice=advice)
    return coverage


def check_proved(db: Connection, where: Filter) -> None:
    if not (coverage := coverage_in(db, where)).complete:
        raise IncompleteError(str(coverage))


def check_order(db: Connection, where: Filter, order: Order) -> None:
    """Sorting by how common patterns are needs the fates of the filter's place."""
    keys, grid = dict(order), where.place
    if where.box:
        plane.best_for(db, where.box)
    elif "times" in keys:
        raise BadInputError("times are those of a box; give `rows`, `cols` and `topology` plane")
    elif "basin" in keys:
        if not isinstance(grid, Grid):
            raise BadInputError("a basin belongs to a cycle on a grid; give `rows` and `cols`")
        if not fates.RUNS.best_for(db, grid):
            raise IncompleteError(f"{grid} has no fates to sort by; {_way_to_fates(grid)}")


def _way_to_fates(grid: Grid) -> str:
    if grid.cells > WORD_CELLS:
        return "it is too large"
    wanted = FatesQuestion(grid, sample=10**6 if grid.cells > _FEASIBLE_STARTS else None)
    if grid.lying() in published.grids_with_fates():
        return f"run: {wanted.command()}, or: lifecat merge --published"
    return f"run: {wanted.command()}"


def command_for(search: Census | Fates) -> str:
    """The command line that runs it, or resumes it."""
    if isinstance(search, Fates):
        return FatesQuestion(search.place, sample=search.sample, seed=search.seed or 0).command()
    question = search.question
    return (FatesQuestion(search.place) if question.is_by_starts else question).command()


def _of_box(db: Connection, box: Box) -> Coverage:
    question = plane.best_for(db, box)
    if question.sample:
        return Coverage(box.grid, False, (), of_box=f"Drawn from {question}, which proves nothing.")
    row = plane.RUNS.row(db, question)
    imported = " (imported)" if row.imported else ""
    verdict = f"Complete for {box.on_the_plane}: every start was run{imported}."
    if unsettled := plane.unsettled_in(row):
        verdict += f" Nothing is listed for the {counted(unsettled, 'start')} that did not settle."
    return Coverage(box.grid, True, (), of_box=verdict)


def advised(coverage: Coverage, where: Filter) -> Coverage:
    """The coverage of a filter, with the command that completes it or else with other advice."""
    if coverage.complete or not (place := where.census_place):
        return coverage
    if isinstance(place, Plane) or place.cells > _BRIEF_CELLS:
        proofs = proofs_for(where, place, [*coverage.censuses, *published.censuses()])
        coverage = replace(
            coverage, published=bool(proofs) and not any(c.damaged for c in coverage.censuses)
        )
    if command := _command(where, place, coverage.censuses):
        return replace(coverage, command=command)
    if isinstance(place, Plane):
        advice = "It is out of reach; choose a lower `period` or `population`."
    elif where.spaceships:
        advice = f"A proof about spaceships needs a `period`, and sides of at most {BOX_SIDE}."
    else:
        question = Question(place)
        advice = f"It is out of reach; {search_for(question).ask_less(question)}."
    return replace(coverage, advice=advice)


def _command(where: Filter, grid: Place, begun: Sequence[Census]) -> str | None:
    for census in begun:
        finished = replace(census, digest="", damaged=False)
        if proofs_for(where, grid, [finished]):
            return command_for(census)
    if isinstance(grid, Grid) and grid.cells <= _QUICK_CELLS:
        return Question(grid).command()
    periods = where.period
    if (
        periods
        and periods.high - periods.low < _MOST_PERIODS
        and in_reach(Question(grid, where.scope(int(periods.high))))
    ):
        return f"{Question(grid, where.scope()).command()} --period {periods}"
    if isinstance(grid, Plane):
        return None
    if where.spaceships:
        return FatesQuestion(grid).command() if grid.cells <= _FEASIBLE_STARTS else None
    question = Question(grid, Scope(symmetry=where.symmetry))
    return question.command() if question.free_cells <= _FEASIBLE_CELLS else None
