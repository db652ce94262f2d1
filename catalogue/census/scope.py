"""Censuses, their scopes, and which questions they answer."""

from dataclasses import dataclass, replace

from ..errors import BadInputError
from ..life.grid import Grid
from ..life.rule import LIFE
from ..life.symmetry import CLASSES, Group, centred_axes, groups_on, orbits
from ..patterns.pattern import Pattern

FULL_CELLS = 64
"""The most cells that a full census can take, or a symmetry leave free: a board is one word."""

PERIOD_SIDE, MAX_PERIOD = 16, 1000
"""The longest side, and the longest period, in a search by period."""

NO_WALLS = "a torus has no walls and no centre; drop `free`, `walled` and `symmetry`"


@dataclass(frozen=True)
class Scope:
    """What a census looks for. The default is everything."""

    period: int | None = None
    free: bool = False
    max_population: int | None = None
    symmetry: str | None = None

    def __str__(self) -> str:
        limits = [
            "free patterns" * self.free,
            f"period {self.period}" * bool(self.period),
            f"population up to {self.max_population}" * bool(self.max_population),
            f"{self.symmetry} about the centre" * bool(self.symmetry),
        ]
        return ", ".join(filter(None, limits)) or "everything"


EVERYTHING = Scope()


@dataclass(frozen=True)
class Question:
    """What repeats on this grid, within this scope? A census answers one."""

    grid: Grid
    scope: Scope = EVERYTHING

    def __str__(self) -> str:
        return str(self.grid) + f" for {self.scope}" * (self.scope != EVERYTHING)

    def __post_init__(self) -> None:
        if self.grid.torus and (self.scope.free or self.scope.symmetry):
            raise BadInputError(NO_WALLS)
        groups_on(self.scope.symmetry, self.grid.rows, self.grid.cols)

    def standard(self) -> "Question":
        """The one form that is searched and stored: lying down, without a redundant suffix."""
        grid, symmetry = self.grid.lying(), self.scope.symmetry
        family = CLASSES.get(symmetry or "C1", symmetry)
        if groups_on(symmetry, grid.rows, grid.cols) == groups_on(family, grid.rows, grid.cols):
            symmetry = None if family == "C1" else family
        scope = replace(self.scope, symmetry=symmetry)
        if scope.period is None:  # only the search by period gains from the other limits
            scope = Scope(symmetry=symmetry)
        return Question(grid, scope)

    @property
    def free_cells(self) -> int:
        """How many cells its symmetry leaves to be chosen."""
        rows, cols = self.grid.rows, self.grid.cols
        return max(
            orbits(group, rows, cols) for group in groups_on(self.scope.symmetry, rows, cols)
        )

    @property
    def in_reach(self) -> bool:
        """Whether the kind of search that the scope needs can take it, given time."""
        if self.scope.period:
            return (
                max(self.grid.rows, self.grid.cols) <= PERIOD_SIDE
                and self.scope.period <= MAX_PERIOD
            )
        return self.free_cells <= FULL_CELLS

    def check_reach(self) -> None:
        size, scope = self.grid.size, self.scope
        if self.in_reach:
            return
        if scope.period and scope.period > MAX_PERIOD:
            raise BadInputError(
                f"cannot search for period {scope.period}; choose one from 1 to {MAX_PERIOD}"
            )
        if scope.period:
            cause = (
                f"{size} is too large to search by period, where a side is at most {PERIOD_SIDE}"
            )
        elif scope.symmetry:
            cause = (
                f"{scope.symmetry} leaves {self.free_cells} free cells on {size}, "
                f"and a search by symmetry holds at most {FULL_CELLS}"
            )
        else:
            cause = (
                f"{size} has {self.grid.cells} cells and a full census takes at most {FULL_CELLS}"
            )
        raise BadInputError(f"{cause}; {self.how_to_ask_less()}")

    def how_to_ask_less(self) -> str:
        """The narrower searches that its grid allows."""
        grid, ways = self.grid, []
        if not self.scope.period and Question(grid, Scope(1)).in_reach:
            ways.append("`period`")
        if not grid.torus and (self.in_reach or not self.scope.period):
            highest = Question(grid, Scope(symmetry="D8" if grid.rows == grid.cols else "D4_+"))
            if highest.in_reach and highest.free_cells < self.free_cells:
                ways.append("a higher `symmetry`" if self.scope.symmetry else "`symmetry`")
        return "choose a smaller grid" + f", or narrow the search with {' or '.join(ways)}" * bool(
            ways
        )

    def includes(self, pattern: Pattern) -> bool:
        """Whether a pattern is among those that it asks for."""
        scope = self.scope
        return (
            scope.period in (None, pattern.period)
            and bool(pattern.free or not scope.free)
            and pattern.population <= (scope.max_population or pattern.population)
            and pattern.cycles_on(self.grid, scope.symmetry) > 0
        )

    def answers(self, other: "Question") -> bool:
        """Whether every pattern that `other` asks for is among this question's."""
        mine, theirs = self.scope, other.scope
        return (
            self.grid.world == other.grid.world
            and mine.period in (None, theirs.period)
            and (theirs.free or not mine.free)
            and (
                mine.max_population is None
                or (theirs.max_population or other.grid.cells) <= mine.max_population
            )
            and all(
                self._holds(other, group)
                for group in groups_on(theirs.symmetry, other.grid.rows, other.grid.cols)
            )
        )

    def _holds(self, other: "Question", wanted: Group) -> bool:
        """Whether what stands on the other grid with that symmetry can stand here with ours."""
        for rows, cols in ((self.grid.rows, self.grid.cols), (self.grid.cols, self.grid.rows)):
            spare = (rows - other.grid.rows, cols - other.grid.cols)
            if min(spare) < 0 or (max(spare) > 0 and not other.scope.free):
                continue
            for group in groups_on(self.scope.symmetry, rows, cols):
                odd = any(n % 2 and c for n, c in zip(spare, centred_axes(group), strict=True))
                if group & wanted == group and not odd:
                    return True
        return False

    def command(self) -> str:
        """The command line that searches for it."""
        grid, scope = self.grid, self.scope
        return (
            f"lifecat populate --rows {grid.rows} --cols {grid.cols}"
            + " --topology torus" * grid.torus
            + f" --rule {grid.rule}" * (grid.rule != LIFE)
            + f" --period {scope.period}" * bool(scope.period)
            + " --free" * scope.free
            + f" --max-population {scope.max_population}" * bool(scope.max_population)
            + f" --symmetry {scope.symmetry}" * bool(scope.symmetry)
        )


@dataclass(frozen=True)
class Census:
    """The record of a search. `patterns` and `digest` are set as it finishes.

    It is `imported` if it came by a merge, and `damaged` if the catalogue no longer holds as many
    patterns within its scope as it should.
    """

    grid: Grid
    scope: Scope
    progress: float
    patterns: int | None = None
    digest: str | None = None
    imported: bool = False
    damaged: bool = False

    @property
    def question(self) -> Question:
        return Question(self.grid, self.scope)

    @property
    def complete(self) -> bool:
        return self.digest is not None and not self.damaged

    @property
    def status(self) -> str:
        if self.damaged:
            return "damaged"
        if self.complete:
            return "complete" + " (imported)" * self.imported
        return f"{min(self.progress, 0.999):.1%} searched"

    @property
    def coverage(self) -> str:
        """Such as "complete", "complete for period 2" or "12.5% searched"."""
        return self.status + f" for {self.scope}" * (self.scope != EVERYTHING)


FIRST_CENSUS = Question(Grid(4, 4))
"""What a newcomer is told to begin with."""
