"""What the censuses prove about an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from .filter import Filter
from .grid import Grid
from .scope import EVERYTHING, FULL_CELLS, PERIOD_SIDE, Census, Question

_QUICK_CELLS = 42  # up to here a full census is the simplest way to complete any answer
_LISTED = 8


@dataclass(frozen=True)
class Coverage:
    """Whether an answer is proved whole, by which censuses, and else what would complete it."""

    grid: Grid | None
    complete: bool
    censuses: tuple[Census, ...]
    command: str | None = None

    def __str__(self) -> str:
        if not self.grid:
            if not self.censuses:
                return f"No census has been taken. Start with: {self.command}"
            return (
                f"Drawn from the censuses of {_listed(self.censuses)}. "
                "Other grids may hold more; give --rows and --cols for a proved answer."
            )
        if self.complete:
            return f"Complete for {self.grid}: proved by the census of {_listed(self.censuses)}."
        states = [census.coverage for census in self.censuses]
        state = f"is only {'; '.join(states)}" if states else "has not been searched"
        cure = f"To complete it: {self.command}" if self.command else NARROWER
        return f"Incomplete: {self.grid} {state}. {cure}"


NARROWER = "A full census is out of reach; --period or --symmetry asks a question that is not."


def coverage_of(where: Filter, censuses: Sequence[Census]) -> Coverage:
    """How far the censuses answer a filter that has a rule and a topology."""
    ours = [c for c in censuses if (c.grid.rule, c.grid.topology) == (where.rule, where.topology)]
    if not where.grid:
        first = Question(where.grid_of(4, 4))
        return Coverage(None, False, tuple(ours), None if ours else first.command())
    if proof := _proof(where, where.grid, [census for census in ours if census.complete]):
        return Coverage(where.grid, True, proof)
    here = tuple(census for census in ours if census.grid == where.grid.lying())
    return Coverage(where.grid, False, here, _command(where, where.grid, here))


def _proof(where: Filter, grid: Grid, censuses: Sequence[Census]) -> tuple[Census, ...]:
    """One census that holds the whole answer, or one for each period; none if any is missing."""
    nearest = sorted(censuses, key=lambda census: census.grid.cells)

    def answering(period: int | None) -> list[Census]:
        question = Question(grid, where.scope(period))
        return list(islice((c for c in nearest if c.question.answers(question)), 1))

    proof = answering(None)
    if not proof and where.period:
        for period in count(int(where.period.low)):
            if period > where.period.high:
                break
            if not (found := answering(period)):
                return ()
            proof += found
    return tuple(proof)


def _command(where: Filter, grid: Grid, begun: Sequence[Census]) -> str | None:
    for census in begun:
        if _proof(where, grid, [census]):
            return census.question.command()
    if grid.cells <= _QUICK_CELLS:
        return Question(grid).command()
    if (
        where.period
        and where.period.high - where.period.low < _LISTED
        and max(grid.rows, grid.cols) <= PERIOD_SIDE
    ):
        command = Question(grid, replace(where.scope(), period=None)).command()
        return f"{command} --period {where.period}"
    question = Question(grid, replace(EVERYTHING, symmetry=where.symmetry))
    return question.command() if where.symmetry or grid.cells <= FULL_CELLS else None


def _listed(censuses: Sequence[Census]) -> str:
    names = [f"{c.question}{'' if c.complete else f' ({c.status})'}" for c in censuses]
    return ("; " if any("," in name for name in names) else ", ").join(names)
