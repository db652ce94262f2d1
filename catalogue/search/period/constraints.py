"""A question as a constraint problem, in the flat tables that the kernel reads."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...life.grid import Grid
from ...life.rule import ALIVE as CENTRE_ALIVE
from ...life.rule import Rule
from ...life.symmetry import TRANSPOSE, Group, centred_axes, keeping, members, oriented
from ...questions.scope import Scope
from ..backtracking import (
    ALIVE,
    AROUND,
    DEAD,
    SLOTS,
    WEIGHTS,
    Table,
    needs_table,
    propagation_table,
)

# The unknowns of a search by period, numbered in the order in which they are chosen.
#
# There is a variable for each cell in each phase. The cells that a symmetry makes equal, an
# *orbit*, share one. The grid stands upright, so that its rows are short.
#
# The *frontier* is the boundary between the variables that are chosen and the rest. The time grows
# exponentially with its size, so each order here tries to keep it small.


Variables = NDArray[np.intp]
"""The variable of each cell: [phase, row, col]."""

ALWAYS_DEAD, ALWAYS_ALIVE = 0, 1
"""Two variables are constants. The cells outside the grid are all the first."""

FIRST_VARIABLE = 2

Move = tuple[int, int]
"""How far up and left a spaceship flies in a period."""

STAYS = (0, 0)


def variables_of(grid: Grid, period: int, group: Group, move: Move = STAYS) -> Variables:
    """The variables of a grid's cycles, or ships, that have this symmetry about its centre.

    Cells are taken diagonal by diagonal from a corner, which keeps the frontier short for longest.
    Rows do better on a torus, which has no corner.
    """
    if move != STAYS:
        return _ship_variables(grid, period, group, move)
    row, col = np.indices((grid.rows, grid.cols))
    line = row if grid.torus else row + col
    orbits = _numbered(line * grid.cells + row * grid.cols + col, group)
    if _phase_by_phase(grid, period, group):
        return _in_every_phase(orbits, period)
    return FIRST_VARIABLE + orbits * period + np.arange(period)[:, None, None]


def _ship_variables(grid: Grid, period: int, group: Group, move: Move) -> Variables:
    """A ship's cells are taken from its front backwards, as a wrong guess fails soonest there."""
    # Every phase has its cells in the same order. So if whole phases go first, one is enough.
    phases = 1 if _phase_by_phase(grid, period, group) else period
    time, row, col = np.indices((phases, grid.rows, grid.cols))
    # These positions are seen by one who flies with the ship, in steps of 1 / period of a cell.
    down, across = row * period + time * move[0], col * period + time * move[1]
    # The frontier leans towards the short rows, unless the ship flies along them faster than c/3.
    from_front = (1 if 3 * move[1] > period else 2) * down + across
    orbits = _numbered((from_front * (down.max() + 1) + down) * period + time, group)
    if phases == period:
        return FIRST_VARIABLE + orbits
    return _in_every_phase(orbits, period)


def _numbered(sort_keys: NDArray[np.intp], group: Group) -> NDArray[np.intp]:
    """Each cell's orbit, where orbits are numbered from 0 in the order of their least keys."""
    least = np.min([oriented(sort_keys, orientation) for orientation in members(group)], axis=0)
    return np.unique(least, return_inverse=True)[1].reshape(sort_keys.shape)


def _in_every_phase(orbits: NDArray[np.intp], period: int) -> Variables:
    """Variables for the orbits of one phase, then for those of the next, and so on."""
    return FIRST_VARIABLE + np.arange(period)[:, None, None] * (int(orbits.max()) + 1) + orbits


def _phase_by_phase(grid: Grid, period: int, group: Group) -> bool:
    """Whether to choose one whole phase and let the rest follow, or each cell in every phase.

    The frontier is about cols × rows in the first case and cols × period in the second, or twice
    that on a torus, where the last rows must also fit the first.
    """
    rows = (grid.rows + 1) // 2 if centred_axes(group)[0] else grid.rows
    return 2 * period > rows if grid.torus else period > rows + 1


def depth_of(variables: Variables) -> int:
    """The most choices that a solution takes. Once the first phase is known, the rest is forced."""
    return int(variables[0].max()) + 1 - FIRST_VARIABLE


# Symmetry breaking: searching for only one of a pattern's many placements.
#
# A pattern stands on the grid in many orientations, positions and phases, and each is a solution.
# Order the solutions lexicographically, variable by variable, with alive above
# dead. One placement is then the greatest. A *comparison* is a condition that the greatest always
# meets, so no pattern is lost by demanding it.
#
# A comparison is a list of pairs of variables. It holds if the first pair that differs is
# (alive, dead). Its last pair is of constants, and so says whether a tie is enough.


Comparison = NDArray[np.intp]

_MOST_PAIRS = 1 << 20
"""Images beyond this are left out, which only lets duplicates through."""


def comparisons_of(
    variables: Variables, group: Group, torus: bool, free: bool, move: Move
) -> list[Comparison]:
    # `cells` has one cell for each variable. Reading an image there gives the pairs to compare.
    own, cells = np.unique(variables, return_index=True)
    # A solution is no less than any image of it, which is a placement of the same pattern. It also
    # differs from its shift in time by a divisor of the period, or its own period would be shorter.
    shifts = []
    if move == STAYS:  # A ship may fit its box from only one of its phases.
        period = len(variables)
        shifts = [np.roll(variables, -n, axis=0) for n in range(1, period) if period % n == 0]
    strict = {shifted.take(cells).tobytes() for shifted in shifts}
    others = islice(_images(variables, cells, torus, move), _MOST_PAIRS // len(own))
    images = {image.tobytes(): image for image in (x.take(cells) for x in (*shifts, *others))}
    del images[own.tobytes()]
    edges = _occupied_edges(variables, group, free)
    return [
        *(_comparison(np.unique(edge), ALWAYS_DEAD, strict=True) for edge in edges),
        *(_comparison(own, image, strict=key in strict) for key, image in images.items()),
    ]


def _comparison(left: NDArray[np.intp], right: NDArray[np.intp] | int, strict: bool) -> Comparison:
    """The demand that `left` be greater than `right` or, unless it is `strict`, equal."""
    pairs = np.stack(np.broadcast_arrays(left, right), axis=1)
    on_a_tie = (ALWAYS_DEAD, ALWAYS_ALIVE) if strict else (ALWAYS_ALIVE, ALWAYS_DEAD)
    return np.vstack([pairs[left != right], on_a_tie])


def _images(
    variables: Variables, cells: NDArray[np.intp], torus: bool, move: Move
) -> Iterator[Variables]:
    """The variables under each symmetry of space and time that takes solutions to solutions."""
    period, rows, cols = variables.shape
    # A rotation or reflection must keep a ship's direction.
    turns = [oriented(variables, way) for way in keeping(move) if rows == cols or way < TRANSPOSE]
    # It must also take orbits to orbits. A quarter turn does not if there is just one mirror axis.
    turns = [x for x in turns if np.array_equal(x.take(cells)[variables - FIRST_VARIABLE], x)]
    translations = product(range(rows), range(cols)) if torus else [(0, 0)]
    times = range(period) if move == STAYS else [0]
    tilings = [np.tile(turn, (2, 2, 2)) for turn in turns]
    for (down, across), time, tiling in product(translations, times, tilings):
        yield tiling[time : time + period, down : down + rows, across : across + cols]


def _occupied_edges(variables: Variables, group: Group, free: bool) -> Iterator[Variables]:
    """For each axis, some variables that are not all dead. They also rule out the empty board.

    A pattern that can slide up or left is greater there, as its first live cell comes earlier. It
    can if that edge is empty, unless the opposite edge is its wall or its symmetry pins it to the
    middle. With a diagonal mirror both edges are empty at once, and it slides both ways.
    """
    for axis, centred in enumerate(centred_axes(group), 1):
        yield variables if centred else variables.take([0] if free else [0, -1], axis)


# The problem itself.


Indices = NDArray[np.uint32]


class Problem(NamedTuple):
    propagation: NDArray[np.uint8]  # what each code implies
    needs: NDArray[np.uint8]  # how many more live cells each code needs
    codes: NDArray[np.uint16]  # the code of each constraint before any choice
    slots: Indices  # [constraint, slot]: the variable there; constraints go phase by phase
    occurrences: Indices  # the constraints of each variable; see `_occurrences`
    pairs: Indices  # the pairs of all comparisons, end to end
    first_pairs: Indices  # where each comparison begins among them
    phases: Indices  # the phase of each variable
    orbit_sizes: Indices  # the number of cells that each variable stands for
    board: Indices  # the variables of the first phase, column by column, as boards are reported
    period: int
    max_population: int  # 0 for no limit
    depth: int  # the most choices that a solution takes


def problem_of(grid: Grid, scope: Scope, period: int, group: Group, move: Move = STAYS) -> Problem:
    """The problem of an upright grid's cycles, or ships, with this symmetry about its centre."""
    variables = variables_of(grid, period, group, move)
    free = scope.free or scope.spaceships
    still = period == 1 and move == STAYS
    limit = scope.max_population or 0
    propagation, needs = _tables(grid.rule, still)
    if grid.torus and min(grid.rows, grid.cols) < 3:
        needs = np.zeros_like(needs)  # One cell fills several slots, so they would be overstated.
    orbit_sizes = np.bincount(variables.ravel())
    phases = np.zeros(len(orbit_sizes), np.uint32)
    phases[variables] = np.arange(period)[:, None, None]
    slots = _slots(variables, grid, free, move)
    comparisons = comparisons_of(variables, group, grid.torus, free, move)
    return Problem(
        propagation=propagation,
        needs=needs,
        codes=((slots == ALWAYS_DEAD) @ (DEAD * WEIGHTS)).astype(np.uint16),
        slots=slots.astype(np.uint32, order="C"),
        occurrences=_occurrences(slots, len(orbit_sizes)),
        pairs=np.concatenate(comparisons).astype(np.uint32, order="C"),
        first_pairs=np.cumsum([0, *map(len, comparisons[:-1])]).astype(np.uint32),
        phases=phases,
        orbit_sizes=orbit_sizes.astype(np.uint32),
        board=variables[0].T.ravel().astype(np.uint32),
        period=period,
        max_population=limit if limit < grid.cells else 0,
        depth=depth_of(variables),
    )


@lru_cache(maxsize=16)
def _tables(rule: Rule, still: bool) -> tuple[Table, Table]:
    """In a still life the last two slots are one variable, so no cell may change."""
    needs = needs_table(rule, (rule.table == CENTRE_ALIVE) | (not still))
    return propagation_table(needs), needs


def _slots(variables: Variables, grid: Grid, free: bool, move: Move) -> NDArray[np.intp]:
    """The variables in the ten slots of each constraint."""
    ring = ((0, 0), (1, 1), (1, 1))
    # The dead cells around a free pattern must obey the rule too, as must those in a ship's path.
    cells = np.pad(variables, ring, constant_values=ALWAYS_DEAD) if free else variables
    cells = np.pad(cells, ((0, 0), (move[0], 0), (move[1], 0)), constant_values=ALWAYS_DEAD)
    # The last phase is followed by the first, which for a ship has moved.
    later = np.concatenate([cells[1:], np.roll(cells[:1], (-move[0], -move[1]), (1, 2))])
    if grid.torus:
        padded = np.pad(cells, ring, "wrap")
    else:
        padded = np.pad(cells, ring, constant_values=ALWAYS_DEAD)
    period, rows, cols = cells.shape
    around = np.array([padded[:, 1 + i :, 1 + j :][:, :rows, :cols] for i, j in AROUND])
    # With their neighbours in a standard order, the cells of an orbit have the same constraint,
    # and only one is kept. A ship's last phase is unlike the others, so it must agree as well.
    around = np.sort(around, axis=0) if grid.rule.counts else _least_orientation(around)
    slots = np.stack([*around, cells, later], axis=-1).reshape(period, -1, SLOTS)
    telling = slots[0] if move == STAYS else np.hstack([slots[0], slots[-1]])
    distinct = np.unique(telling, axis=0, return_index=True)[1]
    return slots[:, distinct].reshape(-1, SLOTS)


def _least_orientation(around: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each cell's neighbours, turned or reflected to come first in lexicographic order."""
    square = np.insert(np.arange(8), 4, 0).reshape(3, 3)
    least = around
    for orientation in range(1, 8):
        turned = around[np.delete(oriented(square, orientation), 4)]
        first_difference = (turned != least).argmax(axis=0)[None]
        least = np.where(np.take_along_axis(turned < least, first_difference, 0), turned, least)
    return least


def _occurrences(slots: NDArray[np.intp], variables: int) -> Indices:
    """For each variable, the constraints that it occurs in, and how it changes their codes.

    `[variable, 0, n]` is its nth constraint, and `[variable, state, n]` is what that state adds to
    the code. It has at most ten constraints. Spare columns repeat its first, and add nothing.
    """
    constraint, slot = (slots != ALWAYS_DEAD).nonzero()
    # A variable can fill several slots of one constraint. Their weights are then added up.
    keys, key_of_slot = np.unique(
        slots[constraint, slot] * len(slots) + constraint, return_inverse=True
    )
    variable, constraint = np.divmod(keys, len(slots))
    column = np.arange(len(keys)) - np.searchsorted(variable, variable)
    constraints, weights = np.zeros((2, variables, SLOTS), np.uint32)
    constraints[variable[column == 0]] = constraint[column == 0, None]
    constraints[variable, column] = constraint
    weights[variable, column] = np.bincount(key_of_slot, WEIGHTS[slot])
    return np.stack([constraints, DEAD * weights, ALIVE * weights], axis=1)
