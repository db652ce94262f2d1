"""Censuses, their scopes, and which questions they answer."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from ..errors import BadInputError, quoted
from ..life.grid import Box, Footprint, Grid, Place, Plane, World, placements
from ..life.rule import LIFE
from ..life.start import Displacement
from ..life.symmetry import CLASSES, FAMILY, Group, centred_axes, groups_on, orbits
from ..patterns.columns import Columns
from ..patterns.parts import box_terms
from ..patterns.pattern import Kind, Pattern

WORD_CELLS = 64
"""The most cells of a board that is held in one word."""

NO_WALLS = "a torus has no walls and no centre; drop `free`, `walled` and `symmetry`"


@dataclass(frozen=True)
class Scope:
    """What a census looks for. The default is everything."""

    period: int | None = None
    free: bool = False
    max_population: int | None = None
    symmetry: str | None = None
    spaceships: bool = False  # that fit a box, and not the cycles of a grid
    displacement: tuple[int, int] | None = None
    kind: Kind | None = None  # Only a census of the whole plane keeps to one.

    def __str__(self) -> str:
        return self.up_to(self.period)

    def up_to(self, last: int | None) -> str:
        """In words, together with the like scopes of longer periods up to this one."""
        periods = f"period {last}" if last == self.period else f"periods {self.period} to {last}"
        centre = "" if self.spaceships else " about the centre"
        limits = {
            f"{self.kind or ''} spaceships".lstrip(): self.spaceships,
            f"{self.kind} objects" if self.kind else "free patterns": self.free,
            periods: self.period,
            f"population up to {self.max_population}": self.max_population,
            f"displacement {lengths_text(self.displacement)}": self.displacement,
            f"{self.symmetry}{centre}": self.symmetry,
        }
        return ", ".join(words for words, given in limits.items() if given) or "everything"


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


def check_spaceships(on_a_grid: bool, symmetry: str | None) -> None:
    if on_a_grid:
        raise BadInputError("spaceships fly on the plane; drop `topology` and `walled`")
    if CLASSES.get(symmetry or "C1", symmetry) not in ("C1", "D2_+", "D2_x"):
        raise BadInputError("a spaceship can only be mirrored along its flight; use D2_+ or D2_x")


class _Case(NamedTuple):
    """The properties of a pattern that decide whether it is within a scope, but for population."""

    rule: str
    topology: str
    period: int
    height: int
    width: int
    walls: int
    symmetry_group: int
    images: int
    symmetry: str | None
    moves_rows: int
    moves_cols: int
    boxes: str
    kind: str


@dataclass(frozen=True)
class Question:
    """What repeats in this place, within this scope? A census answers one."""

    place: Place
    scope: Scope = EVERYTHING

    def __str__(self) -> str:
        return str(self.place) if self.scope == EVERYTHING else f"{self.place} for {self.scope}"

    def __post_init__(self) -> None:
        place, scope = self.place, self.scope
        if scope.spaceships:
            check_spaceships(isinstance(place, Grid), scope.symmetry)
        elif place.torus and (scope.free or scope.symmetry):
            raise BadInputError(NO_WALLS)
        else:
            groups_on(scope.symmetry, place.rows, place.cols)

    @property
    def grid(self) -> Grid:
        return self.place.grid

    @property
    def world(self) -> World:
        """Where the patterns that it asks for live."""
        return self.place.world

    @property
    def is_by_starts(self) -> bool:
        """Whether it asks for spaceships of every period, which only running every start finds."""
        return self.scope.spaceships and not self.scope.period

    def standard(self) -> Self:
        """The one form that is searched and stored: lying down, without a redundant suffix."""
        place, symmetry = self.place.lying(), self.scope.symmetry
        if isinstance(place, Plane):
            return replace(self, scope=replace(self.scope, symmetry=None))
        family = CLASSES.get(symmetry or "C1", symmetry)
        if isinstance(place, Box):
            scope = replace(self.scope, free=False, symmetry=None if family == "C1" else family)
            return replace(self, place=place, scope=replace(scope, kind=None))
        if groups_on(symmetry, place.rows, place.cols) == groups_on(family, place.rows, place.cols):
            symmetry = None if family == "C1" else family
        scope = replace(self.scope, symmetry=symmetry, kind=None)
        if scope.period is None:  # only the search by period gains from the other limits
            scope = Scope(symmetry=symmetry)
        return replace(self, place=place, scope=scope)

    @property
    def free_cells(self) -> int:
        """How many cells its symmetry leaves to be chosen."""
        rows, cols = self.place.rows, self.place.cols
        return max(
            orbits(group, rows, cols) for group in groups_on(self.scope.symmetry, rows, cols)
        )

    def includes(self, pattern: Pattern) -> bool:
        """Whether a pattern is among those that it asks for."""
        return self.chooses(Columns.of([pattern]))[0]

    def chooses(self, patterns: Columns) -> list[bool]:
        """The same for each of many. Few differ in what decides it, so each case is tested once."""
        deciding = [patterns[name] for name in _Case._fields]
        chosen = list(map(cache(self._chooses), *deciding))
        if most := self.scope.max_population:
            populations = zip(chosen, patterns["population"], strict=True)
            return [wanted and population <= most for wanted, population in populations]
        return chosen

    def _chooses(self, *values: Any) -> bool:
        p, grid, scope = _Case(*values), self.place, self.scope
        if (p.rule, p.topology) != (grid.rule, grid.topology):
            return False
        if scope.period not in (None, p.period) or scope.kind not in (None, p.kind):
            return False
        if scope.spaceships:
            place, most = box_terms(grid.rows, grid.cols)
            lengths = Displacement(p.moves_rows, p.moves_cols, p.period).lengths
            symmetries = None, "C1", p.symmetry, FAMILY[p.symmetry_group]
            wanted = scope.displacement in (None, lengths) and scope.symmetry in symmetries
            return bool(wanted and (isinstance(grid, Plane) or p.boxes[place - 1] <= most))
        if grid.torus:
            return sorted((grid.rows, grid.cols)) == [p.height, p.width]
        if scope.free and p.walls:
            return False
        if isinstance(grid, Plane):
            return True
        footprint = Footprint(p.height, p.width, p.walls, p.symmetry_group, p.images)
        return placements(footprint, grid.rows, grid.cols, scope.symmetry) > 0

    def answers(self, other: "Question") -> bool:
        """Whether every pattern that `other` asks for is among this question's."""
        mine, theirs = self.scope, other.scope
        return (
            self.world == other.world
            and mine.displacement in (None, theirs.displacement)
            and mine.period in (None, theirs.period)
            and mine.kind in (None, theirs.kind)
            and (theirs.free or not mine.free)
            and (
                mine.max_population is None
                or (theirs.max_population or other.place.cells) <= mine.max_population
            )
            and self._has_room_for(other)
        )

    def _has_room_for(self, other: "Question") -> bool:
        if isinstance(self.place, Plane) or isinstance(other.place, Plane):
            return isinstance(self.place, Plane)
        if isinstance(self.place, Box):
            mine, theirs = self.standard(), other.standard()
            wide = theirs.place.rows <= mine.place.rows and theirs.place.cols <= mine.place.cols
            return wide and mine.scope.symmetry in (None, theirs.scope.symmetry)
        groups = groups_on(other.scope.symmetry, other.place.rows, other.place.cols)
        return all(self._holds(other, group) for group in groups)

    def _holds(self, other: "Question", wanted: Group) -> bool:
        """Whether what stands on the other grid with that symmetry can stand here with ours."""
        for rows, cols in ((self.place.rows, self.place.cols), (self.place.cols, self.place.rows)):
            spare = (rows - other.place.rows, cols - other.place.cols)
            if min(spare) < 0 or (max(spare) > 0 and not other.scope.free):
                continue
            for group in groups_on(self.scope.symmetry, rows, cols):
                odd = any(n % 2 and c for n, c in zip(spare, centred_axes(group), strict=True))
                if group & wanted == group and not odd:
                    return True
        return False

    def command(self) -> str:
        """The command line that searches for it."""
        return f"lifecat populate {self.options()}"

    def options(self) -> str:
        grid, scope, whole = self.place, self.scope, isinstance(self.place, Plane)
        options = {
            f"--rows {grid.rows} --cols {grid.cols}": not whole,
            "--topology torus": grid.torus,
            f"--rule {grid.rule}": grid.rule != LIFE,
            f"--period {scope.period}": scope.period,
            "--spaceships": scope.spaceships,
            f"--displacement {lengths_text(scope.displacement)}": scope.displacement,
            "--free": scope.free and not whole,
            f"--max-population {scope.max_population}": scope.max_population,
            f"--symmetry {scope.symmetry}": scope.symmetry and not whole,
            "--kind pseudo": whole and scope.kind is Kind.PSEUDO,
        }
        return " ".join(option for option, value in options.items() if value)


@dataclass(frozen=True)
class Census:
    """The record of a search. `patterns` and `digest` are set as it finishes.

    It is `imported` if it came by a merge, and `damaged` if the catalogue no longer holds as many
    patterns within its scope as it should.
    """

    place: Place
    scope: Scope
    progress: float
    patterns: int | None = None
    digest: str | None = None
    imported: bool = False
    damaged: bool = False

    @property
    def question(self) -> Question:
        return Question(self.place, self.scope)

    @property
    def grid(self) -> Grid:
        return self.place.grid

    @property
    def complete(self) -> bool:
        return self.digest is not None and not self.damaged

    @property
    def status(self) -> str:
        if self.damaged:
            return "damaged"
        if self.complete:
            return "complete (imported)" if self.imported else "complete"
        return f"{min(self.progress, 0.999):.1%} searched"

    @property
    def coverage(self) -> str:
        """Such as "complete", "complete for period 2" or "12.5% searched"."""
        return self.status if self.scope == EVERYTHING else f"{self.status} for {self.scope}"

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        narrowing = "period", "free", "max_population", "symmetry"
        state = "complete", "progress", "patterns", "digest", "imported", "damaged"
        return {
            **self.place.record(),
            **{key: getattr(self.scope, key) for key in narrowing},
            **{key: getattr(self, key) for key in state},
            "spaceships": self.scope.spaceships,
            "displacement": lengths_text(self.scope.displacement) or None,
            "kind": self.scope.kind,
        }


FIRST_CENSUS = Question(Grid(4, 4))
"""What a newcomer is told to begin with."""
