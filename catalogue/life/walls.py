"""Walls, and the positions that they leave a pattern on a grid."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .board import Board, framed, step
from .rule import Rule
from .symmetry import Group, centred_axes, groups_on, parse_symmetry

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
