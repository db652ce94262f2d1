"""What the censuses prove about an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..life.grid import Grid
from .filter import Filter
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
                "Other grids may hold more; give `rows` and `cols` for a proved answer."
            )
        if self.complete:
            return f"Complete for {self.grid}: proved by the census of {_listed(self.censuses)}."
        states = [census.coverage for census in self.censuses]
        state = f"is only {'; '.join(states)}" if states else "has not been searched"
        cure = f"To complete it: {self.command}" if self.command else NARROWER
        return f"Incomplete: {self.grid} {state}. {cure}"


NARROWER = "A full census is out of reach; `period` or `symmetry` asks a question that is not."


def coverage_of(where: Filter, censuses: Sequence[Census]) -> Coverage:
    """How far the censuses answer a filter that has a rule and a topology."""
    ours = [c for c in censuses if where.admits(c.grid.world)]
    if not where.grid:
        first = Question(where.grid_of(4, 4))
        return Coverage(None, False, tuple(ours), None if ours else first.command())
    if proof := _proofs(where, where.grid, ours):
        return Coverage(where.grid, True, proof)
    here = tuple(census for census in ours if census.grid == where.grid.lying())
    return Coverage(where.grid, False, here, _command(where, where.grid, here))


def proof_of(question: Question, censuses: Iterable[Census]) -> Census | None:
    """The smallest census that proves the answer to a question, if any does."""
    proofs = (c for c in censuses if c.complete and c.question.answers(question))
    return min(proofs, key=lambda census: census.grid.cells, default=None)


def _proofs(where: Filter, grid: Grid, censuses: Sequence[Census]) -> tuple[Census, ...]:
    """One census that holds the whole answer, or one for each period; none if any is missing."""
    if whole := proof_of(Question(grid, where.scope()), censuses):
        return (whole,)
    proofs: list[Census] = []
    while where.period and where.period.holds(period := int(where.period.low) + len(proofs)):
        if not (proof := proof_of(Question(grid, where.scope(period)), censuses)):
            return ()
        proofs.append(proof)
    return tuple(proofs)


def _command(where: Filter, grid: Grid, begun: Sequence[Census]) -> str | None:
    for census in begun:
        if _proofs(where, grid, [replace(census, digest="")]):  # were it finished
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
