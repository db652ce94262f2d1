"""Places (the grids, the plane and its boxes) and the walls that hold a pattern on a grid."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self, assert_never

import numpy as np

from ..errors import BadInputError, quoted
from .board import Board, framed, step
from .rule import LIFE, Rule
from .symmetry import Group, centred_axes, groups_on, parse_symmetry

MAX_SIDE = 4096


class Topology(StrEnum):
    BOUNDED = "bounded"
    TORUS = "torus"
    PLANE = "plane"


def parse_topology(text: str) -> Topology:
    try:
        return Topology(str(text).lower())
    except ValueError:
        raise BadInputError(f"unsupported topology {quoted(text)}; use bounded or torus") from None


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """`value` as a plain int within these limits."""
    if not isinstance(value, Integral) or int(value) < least or (most and int(value) > most):
        limits = f"from {least} to {most}" if most else f"of at least {least}"
        raise BadInputError(f"{name} must be a whole number {limits}, not {quoted(value)}")
    return int(value)


def positive(name: str, value: object) -> int:
    return whole_number(name, value, 1)


def check_both_sides(rows: object, cols: object) -> None:
    if (rows is None) != (cols is None):
        raise BadInputError("a grid needs both sides; give `rows` and `cols` together")


@dataclass(frozen=True, order=True)
class World:
    """One rule on one topology."""

    rule: Rule
    topology: Topology

    @property
    def torus(self) -> bool:
        """Every kernel asks this, so a new topology must be taught to them before it is here."""
        match self.topology:
            case Topology.TORUS:
                return True
            case Topology.BOUNDED | Topology.PLANE:
                return False
        assert_never(self.topology)


@dataclass(frozen=True, order=True)
class Place:
    """Where a search runs: a `Grid`, a `Box` or the `Plane`. The rule has its standard spelling."""

    rows: int
    cols: int
    topology: Topology
    rule: Rule

    TOPOLOGIES: ClassVar[tuple[Topology, ...]]  # the usual one first

    def __init__(self, rows: int, cols: int, topology: str | None = None, rule: str = LIFE):
        vars(self).update(
            rows=positive("rows", rows),
            cols=positive("cols", cols),
            topology=self.TOPOLOGIES[0] if topology is None else parse_topology(topology),
            rule=Rule(rule),
        )
        if self.topology not in self.TOPOLOGIES:
            others = " or ".join(self.TOPOLOGIES)
            raise BadInputError(f"the {self.topology} has no rows or cols; use {others}")
        if max(self.rows, self.cols) > MAX_SIDE:
            raise BadInputError(f"a grid of {self.size} is too large; a side is at most {MAX_SIDE}")

    def __str__(self) -> str:
        return self.described(" torus" if self.torus else "")

    def described(self, where: str) -> str:
        """Such as "5×5 on the plane under B36/S23", with some words after its size."""
        return self.size + where + (f" under {self.rule}" if self.rule != LIFE else "")

    @property
    def size(self) -> str:
        return f"{self.rows}×{self.cols}"

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def torus(self) -> bool:
        return self.world.torus

    @property
    def world(self) -> World:
        return World(self.rule, self.topology)

    @property
    def grid(self) -> "Grid":
        """As answers name it, where a box is the bounded grid of its size."""
        return self if isinstance(self, Grid) else Grid(self.rows, self.cols, rule=self.rule)

    def lying(self) -> Self:
        """The same place with rows ≤ cols, as it is stored."""
        return replace(self, rows=min(self.rows, self.cols), cols=max(self.rows, self.cols))

    def record(self) -> dict[str, Any]:
        """The keys that name it in JSON, and in the store."""
        return {
            "rule": str(self.rule),
            "topology": str(self.topology),
            "rows": self.rows,
            "cols": self.cols,
        }


class Grid(Place):
    """A size, a topology and a rule. It is bounded unless it is a torus."""

    TOPOLOGIES = Topology.BOUNDED, Topology.TORUS


class Box(Place):
    """A rectangle of the plane, with no walls: where starts are drawn, or what spaceships fit."""

    TOPOLOGIES = (Topology.PLANE,)

    @property
    def on_the_plane(self) -> str:
        return self.described(" on the plane")


class Plane(Place):
    """The whole plane, which has no rows or cols.

    Its topology is that of the patterns sought there. Spaceships belong to the plane alone, but
    whatever stays in place is a free pattern of bounded grids too.
    """

    def __init__(self, topology: str = Topology.BOUNDED, rule: str = LIFE):
        vars(self).update(rows=0, cols=0, topology=parse_topology(topology), rule=Rule(rule))

    @property
    def size(self) -> str:
        return "the plane"

    @property
    def grid(self) -> Any:
        return self

    def lying(self) -> Self:
        return self

    def record(self) -> dict[str, Any]:
        return {"rule": str(self.rule), "topology": str(Topology.PLANE), "rows": None, "cols": None}


def by_size(place: Place) -> tuple[bool, int, int]:
    """A key that sorts places, the smallest first."""
    return isinstance(place, Plane), place.cells, place.rows


def place_of(rows: int, cols: int, topology: str | None = None, rule: str = LIFE) -> Place:
    on_the_plane = topology is not None and parse_topology(topology) is Topology.PLANE
    return (Box if on_the_plane else Grid)(rows, cols, topology, rule)


Walls = int
"""Where births would spill out of an envelope: bit n stands for `COMPASS[n]`."""

COMPASS = (
    *("top left", "top", "top right"),
    *("left", "", "right"),
    *("bottom left", "bottom", "bottom right"),
)
TOP, LEFT, RIGHT, BOTTOM = 0b000_000_111, 0b001_001_001, 0b100_100_100, 0b111_000_000
CORNERS = (TOP | BOTTOM) & (LEFT | RIGHT)
_BANDS = (slice(0, 1), slice(1, -1), slice(-1, None))
_REGIONS = {3 * i + j: (_BANDS[i], _BANDS[j]) for i in range(3) for j in range(3) if i * j != 1}


def walls_of(phases: Board, rule: Rule) -> Walls:
    """Where the phases, cropped to their envelope, would spill on the plane."""
    born = step(framed(phases), rule).max(axis=0)
    return sum(1 << bit for bit, region in _REGIONS.items() if born[region].any())


def wall_names(walls: Walls) -> list[str]:
    """The sides that are walls, and the corners that spill without either of their sides."""
    spills = [name for bit, name in enumerate(COMPASS) if walls >> bit & 1]
    return [name for name in spills if " " not in name or not set(name.split()) & set(spills)]


def beyond_walls(walls: Walls, shape: tuple[int, int]) -> Board:
    """The cells of a framed envelope of this shape that do not exist, as walls hide them."""
    hidden = framed(np.zeros(shape, bool))
    for bit, region in _REGIONS.items():
        hidden[region] = walls >> bit & 1
    return hidden


@lru_cache(maxsize=1 << 16)
def offsets(
    walls: Walls, spare_rows: int, spare_cols: int, groups: tuple[Group, ...] = (1,)
) -> tuple[tuple[int, int], ...]:
    """The positions, on a grid with so much room to spare, that put every spill outside it.

    Only those count at which one of `groups`, which the pattern has, is about the grid's centre.
    """
    return tuple(
        (row, col)
        for row in range(spare_rows + 1)
        for col in range(spare_cols + 1)
        if not walls & ~hidden_at(row, col, spare_rows, spare_cols)
        and any(_about_centre(group, row, col, spare_rows, spare_cols) for group in groups)
    )


def hidden_at(row: int, col: int, spare_rows: int, spare_cols: int) -> Walls:
    """The spills that fall outside the grid when an envelope has this position."""
    down = TOP * (row == 0) | BOTTOM * (row == spare_rows)
    return down | LEFT * (col == 0) | RIGHT * (col == spare_cols)


def _about_centre(group: Group, row: int, col: int, spare_rows: int, spare_cols: int) -> bool:
    down, across = centred_axes(group)
    return (
        (not down or 2 * row == spare_rows)
        and (not across or 2 * col == spare_cols)
        and (not group >> 4 & 1 or row == col)  # on the main diagonal
        and (not group >> 7 & 1 or row + col == spare_cols)  # on the other one
    )


class Footprint(NamedTuple):
    """All that decides where a bounded pattern can stand."""

    height: int
    width: int
    walls: Walls
    group: Group
    images: int


@lru_cache(maxsize=1 << 16)
def placements(footprint: Footprint, rows: int, cols: int, symmetry: str | None = None) -> int:
    """A pattern's number of cycles on a bounded grid: orientations × positions."""
    positions, symmetry = 0, symmetry and parse_symmetry(symmetry)
    for down, across in ((rows, cols), (cols, rows)):
        held = tuple(g for g in groups_on(symmetry, down, across) if g & footprint.group == g)
        spare = down - footprint.height, across - footprint.width
        positions += len(offsets(footprint.walls, *spare, held))
    return footprint.images * positions // 2  # half of the eight orientations lie each way
