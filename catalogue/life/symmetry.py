"""The eight orientations of a board, and Catagolue's names for the groups that they form."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError, quoted

Array = TypeVar("Array", bound=NDArray[Any])

MIRROR, FLIP, TRANSPOSE = 1, 2, 4
"""An orientation is a sum of these. The transposition comes first."""

Group = int
"""A set of orientations: bit n is set when orientation n belongs."""


def _group(*orientations: int) -> Group:
    return sum(1 << orientation for orientation in (0, *orientations))


FAMILIES: dict[str, tuple[Group, ...]] = {
    "C1": (_group(),),
    "C2": (_group(3),),
    "C4": (_group(3, 5, 6),),
    "D2_+": (_group(1), _group(2)),
    "D2_x": (_group(4), _group(7)),
    "D4_+": (_group(1, 2, 3),),
    "D4_x": (_group(3, 4, 7),),
    "D8": (_group(*range(1, 8)),),
}
FAMILY = {group: family for family, groups in FAMILIES.items() for group in groups}


def oriented(board: Array, orientation: int) -> Array:
    """A view of a board or stack, turned or reflected."""
    turned = board.swapaxes(-1, -2) if orientation & TRANSPOSE else board
    down, across = (-1 if orientation & way else 1 for way in (FLIP, MIRROR))
    return turned[..., ::down, ::across]  # type: ignore[return-value]


def images_of(board: Array, torus: bool) -> Iterator[Array]:
    """A board or stack under each symmetry of its grid, translations of a torus included."""
    rows, cols = board.shape[-2:]
    for orientation in range(8 if rows == cols else 4):
        for shift in np.ndindex(rows, cols) if torus else [(0, 0)]:
            yield np.roll(oriented(board, orientation), shift, (-2, -1))


def directions(down: int, across: int) -> list[tuple[int, int]]:
    """A move in each of the eight orientations. Some of them may be the same."""
    return [*product((down, -down), (across, -across)), *product((across, -across), (down, -down))]


def keeping(move: tuple[int, int]) -> list[int]:
    """The orientations that keep the direction of a move, which is drawn here as an arrow."""
    arrow = np.zeros((3, 3), int)
    arrow[0, 1], arrow[1, 0] = move
    return [way for way in range(8) if (oriented(arrow, way) == arrow).all()]


def members(group: Group) -> list[int]:
    return [orientation for orientation in range(8) if group >> orientation & 1]


def orbits(group: Group, rows: int, cols: int) -> int:
    """How many sets of cells the group makes equal: the mean number that a member leaves fixed."""
    mirror, flip, centre = rows * (cols % 2), cols * (rows % 2), rows * cols % 2
    fixed = (rows * cols, mirror, flip, centre, rows, centre, centre, rows)
    return sum(fixed[orientation] for orientation in members(group)) // group.bit_count()


def centred_axes(group: Group) -> tuple[bool, bool]:
    """Whether the group pins a pattern to the middle of the rows, and of the columns."""
    return bool(group & (1 << FLIP | 1 << 3)), bool(group & (1 << MIRROR | 1 << 3))


def needs_square(group: Group) -> bool:
    return group >= 1 << TRANSPOSE


@lru_cache(maxsize=4096)
def class_name(group: Group, rows: int, cols: int) -> str:
    """Catagolue's name for this group about the centre of a rows × cols rectangle."""
    family, (down, across) = FAMILY[group], centred_axes(group)
    if not (down or across):
        return family
    around = (2 - rows % 2 if down else 1) * (2 - cols % 2 if across else 1)
    return f"{family}{'' if '_' in family else '_'}{around}"


CLASSES = {
    class_name(group, rows, cols): family
    for group, family in FAMILY.items()
    for rows in (1, 2)
    for cols in (1, 2)
    if rows == cols or not needs_square(group)
}
"""Every full name, with its family."""


def parse_symmetry(text: str) -> str:
    """A family such as D8 or a full name such as D8_1, in its standard spelling."""
    for name in (*FAMILIES, *CLASSES):
        if name.lower() == str(text).lower():
            return name
    raise BadInputError(f"unknown symmetry {quoted(text)}; use one of {', '.join(FAMILIES)}")


def groups_on(symmetry: str | None, rows: int, cols: int) -> tuple[Group, ...]:
    """The ways to have a symmetry about the centre of a grid. Any one of them is enough."""
    symmetry = symmetry or "C1"
    family = FAMILIES[CLASSES.get(symmetry, symmetry)]
    if rows != cols and needs_square(family[0]):
        raise BadInputError(
            f"{symmetry} exchanges rows with columns, which {rows}×{cols} cannot; "
            "use a square grid, or C2, D2_+ or D4_+"
        )
    names = {group: class_name(group, rows, cols) for group in family}
    groups = tuple(group for group in family if symmetry in (FAMILY[group], names[group]))
    if not groups:
        right = " or ".join(sorted(set(names.values())))
        raise BadInputError(f"the centre of {rows}×{cols} does not allow {symmetry}; use {right}")
    return groups


def groups_to_search(symmetry: str | None, rows: int, cols: int) -> tuple[Group, ...]:
    """On a square, a quarter turn takes the patterns of one group to those of the other."""
    groups = groups_on(symmetry, rows, cols)
    return groups[:1] if rows == cols else groups
