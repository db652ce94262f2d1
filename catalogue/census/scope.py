"""Censuses, their scopes, and which questions they answer."""

import re
from dataclasses import dataclass, replace

from ..errors import BadInputError, quoted
from ..life.grid import Grid, Topology, World
from ..life.rule import LIFE
from ..life.symmetry import CLASSES, FAMILY, Group, centred_axes, groups_on, orbits
from ..patterns.pattern import Pattern
from ..patterns.ships import BOX_SIDE, box_terms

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
    spaceships: bool = False  # that fit the grid as a box, and not the cycles on it
    displacement: tuple[int, int] | None = None

    def __str__(self) -> str:
        limits = [
            "spaceships" * self.spaceships,
            "free patterns" * self.free,
            f"period {self.period}" * bool(self.period),
            f"population up to {self.max_population}" * bool(self.max_population),
            f"displacement {lengths_text(self.displacement)}" * bool(self.displacement),
            f"{self.symmetry}{' about the centre' * (not self.spaceships)}" * bool(self.symmetry),
        ]
        return ", ".join(filter(None, limits)) or "everything"


EVERYTHING = Scope()


def lengths_text(displacement: tuple[int, int] | None) -> str:
    return ",".join(map(str, displacement or ()))


def parse_displacement(value: str | tuple[int, int]) -> tuple[int, int]:
    """How far a spaceship moves in a period, in any direction: the larger part first."""
    match = re.fullmatch(r"\(?\s*-?(\d{1,6})\s*,\s*-?(\d{1,6})\s*\)?", str(value).strip(), re.ASCII)
    if not match or not (far := max(map(int, match.groups()))):
        raise BadInputError(
            f"a displacement is two numbers of cells, such as 2,0, not {quoted(value)}"
        )
    return far, min(map(int, match.groups()))


def check_spaceships(torus: bool, walled: bool, symmetry: str | None) -> None:
    if torus or walled:
        raise BadInputError("spaceships fly on the plane; drop `topology` and `walled`")
    if CLASSES.get(symmetry or "C1", symmetry) not in ("C1", "D2_+", "D2_x"):
        raise BadInputError("a spaceship can only be mirrored along its flight; use D2_+ or D2_x")


@dataclass(frozen=True)
class Question:
    """What repeats on this grid, within this scope? A census answers one."""

    grid: Grid
    scope: Scope = EVERYTHING

    def __str__(self) -> str:
        return str(self.grid) + f" for {self.scope}" * (self.scope != EVERYTHING)

    def __post_init__(self) -> None:
        if self.scope.spaceships:
            check_spaceships(self.grid.torus, False, self.scope.symmetry)
            return
        if self.grid.torus and (self.scope.free or self.scope.symmetry):
            raise BadInputError(NO_WALLS)
        groups_on(self.scope.symmetry, self.grid.rows, self.grid.cols)

    @property
    def world(self) -> World:
        """Where the patterns that it asks for live."""
        return World(
            self.grid.rule, Topology.PLANE if self.scope.spaceships else self.grid.topology
        )

    def standard(self) -> "Question":
        """The one form that is searched and stored: lying down, without a redundant suffix."""
        grid, symmetry = self.grid.lying(), self.scope.symmetry
        family = CLASSES.get(symmetry or "C1", symmetry)
        if self.scope.spaceships:
            return Question(
                grid, replace(self.scope, free=False, symmetry=None if family == "C1" else family)
            )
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
                max(self.grid.rows, self.grid.cols) <= self._longest_side
                and self.scope.period <= MAX_PERIOD
            )
        return not self.scope.spaceships and self.free_cells <= FULL_CELLS

    @property
    def _longest_side(self) -> int:
        return BOX_SIDE if self.scope.spaceships else PERIOD_SIDE

    def check_reach(self) -> None:
        size, scope = self.grid.size, self.scope
        if self.in_reach:
            return
        if scope.spaceships and not scope.period:
            raise BadInputError("spaceships are searched for by period; give `period`, such as 1-4")
        if scope.period and scope.period > MAX_PERIOD:
            raise BadInputError(
                f"cannot search for period {scope.period}; choose one from 1 to {MAX_PERIOD}"
            )
        if scope.period:
            cause = (
                f"{size} is too large to search by period: no side may pass {self._longest_side}"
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
        if self.scope.spaceships:
            narrow = self.in_reach and not self.scope.displacement
            return "choose a smaller box" + ", or one `displacement`" * narrow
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
            and (
                self._holds_ship(pattern)
                if scope.spaceships
                else pattern.cycles_on(self.grid, scope.symmetry) > 0
            )
        )

    def _holds_ship(self, p: Pattern) -> bool:
        place, most = box_terms(self.grid.rows, self.grid.cols)
        return bool(
            p.boxes
            and p.displacement
            and p.rule == self.grid.rule
            and p.boxes[place - 1] <= most
            and self.scope.displacement in (None, p.displacement.lengths)
            and self.scope.symmetry in (None, "C1", p.symmetry, FAMILY[p.group])
        )

    def answers(self, other: "Question") -> bool:
        """Whether every pattern that `other` asks for is among this question's."""
        mine, theirs = self.scope, other.scope
        return (
            self.world == other.world
            and mine.displacement in (None, theirs.displacement)
            and mine.period in (None, theirs.period)
            and (theirs.free or not mine.free)
            and (
                mine.max_population is None
                or (theirs.max_population or other.grid.cells) <= mine.max_population
            )
            and self._has_room_for(other)
        )

    def _has_room_for(self, other: "Question") -> bool:
        if self.scope.spaceships:
            mine, theirs = self.standard(), other.standard()
            wide = theirs.grid.rows <= mine.grid.rows and theirs.grid.cols <= mine.grid.cols
            return wide and mine.scope.symmetry in (None, theirs.scope.symmetry)
        groups = groups_on(other.scope.symmetry, other.grid.rows, other.grid.cols)
        return all(self._holds(other, group) for group in groups)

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
            + " --spaceships" * scope.spaceships
            + f" --displacement {lengths_text(scope.displacement)}" * bool(scope.displacement)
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
