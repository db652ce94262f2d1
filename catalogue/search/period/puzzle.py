"""A question as the flat tables that the kernel reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...census.scope import Scope
from ...life.grid import Grid
from ...life.symmetry import Group, oriented
from .comparisons import comparisons_of
from .variables import NEVER, STAYS, Move, Variables, depth_of, variables_of
from .verdicts import ALIVE, DEAD, PLACES, SLOTS, needs, verdicts

Indices = NDArray[np.uint32]

_AROUND = [(i, j) for i in range(3) for j in range(3) if (i, j) != (1, 1)]


class Puzzle(NamedTuple):
    verdicts: NDArray[np.uint8]
    needs: NDArray[np.uint8]
    codes: NDArray[np.uint16]  # of each constraint, before any choice
    slots: Indices  # constraint × slot: the variable there; the constraints go phase by phase
    links: Indices  # variable × 3 × 10: its constraints, and what each state adds to their codes
    pairs: Indices  # the comparisons, end to end
    starts: Indices  # the first pair of each
    phases: Indices  # the phase of each variable
    sizes: Indices  # the number of cells that it stands for
    board: Indices  # the variables of the first phase, in reading order on the lying grid
    period: int
    max_population: int  # 0 for no limit
    depth: int  # no solution takes more choices


def puzzle_of(grid: Grid, scope: Scope, period: int, group: Group, move: Move = STAYS) -> Puzzle:
    """The puzzle of a standing grid's cycles, or ships, with this group about its centre."""
    limit = scope.max_population if (scope.max_population or grid.cells) < grid.cells else None
    variables = variables_of(grid, period, group, move)
    free, still = scope.free or scope.spaceships, period == 1 and move == STAYS
    thin = grid.torus and min(grid.rows, grid.cols) < 3
    sizes = np.bincount(variables.ravel())
    phases = np.zeros(len(sizes), np.uint32)
    phases[variables] = np.arange(period)[:, None, None]
    slots = _slots(variables, grid, free, move)
    comparisons = comparisons_of(variables, group, grid.torus, free, move)
    return Puzzle(
        verdicts=verdicts(grid.rule, still),
        # On a thin torus one cell fills several slots, so needs would be overstated.
        needs=needs(grid.rule, still) * (not thin),
        codes=((slots == NEVER) @ (DEAD * PLACES)).astype(np.uint16),
        slots=slots.astype(np.uint32, order="C"),
        links=_links(slots, len(sizes)),
        pairs=np.concatenate(comparisons).astype(np.uint32, order="C"),
        starts=np.cumsum([0, *map(len, comparisons[:-1])]).astype(np.uint32),
        phases=phases,
        sizes=sizes.astype(np.uint32),
        board=variables[0].T.ravel().astype(np.uint32),
        period=period,
        max_population=limit or 0,
        depth=depth_of(variables),
    )


def _slots(variables: Variables, grid: Grid, free: bool, move: Move) -> NDArray[np.intp]:
    """The ten slots of each constraint. A free pattern also keeps the ring around the grid dead."""
    ring = ((0, 0), (1, 1), (1, 1))
    inside = np.pad(variables, ring, constant_values=NEVER) if free else variables
    inside = np.pad(inside, ((0, 0), (move[0], 0), (move[1], 0)), constant_values=NEVER)
    later = np.concatenate([inside[1:], np.roll(inside[:1], (-move[0], -move[1]), (1, 2))])
    wider = (
        np.pad(inside, ring, "wrap") if grid.torus else np.pad(inside, ring, constant_values=NEVER)
    )
    period, rows, cols = inside.shape
    around = np.array([wider[:, i : i + rows, j : j + cols] for i, j in _AROUND])
    around = np.sort(around, axis=0) if grid.rule.counts else _least_turn(around)
    slots = np.stack([*around, inside, later], axis=-1)
    slots = slots.reshape(period, -1, SLOTS)
    # With their neighbours in a standard order, the cells of an orbit have the same constraint.
    alike = slots[0] if move == STAYS else np.hstack([slots[0], slots[-1]])
    distinct = np.unique(alike, axis=0, return_index=True)[1]
    return slots[:, distinct].reshape(-1, SLOTS)


def _least_turn(around: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each cell's neighbours, turned or reflected to come first in dictionary order."""
    least, places = around, np.insert(np.arange(8), 4, 0).reshape(3, 3)
    for way in range(1, 8):
        turned = around[np.delete(oriented(places, way), 4)]
        first = (turned != least).argmax(axis=0)[None]
        least = np.where(np.take_along_axis(turned < least, first, 0), turned, least)
    return least


def _links(slots: NDArray[np.intp], count: int) -> Indices:
    """For each variable, its constraints and the summed worth of its slots in each, dead and alive.

    It has at most ten. Spare columns repeat its first constraint, and add nothing to the code.
    """
    constraint, slot = (slots != NEVER).nonzero()
    links, link = np.unique(slots[constraint, slot] * len(slots) + constraint, return_inverse=True)
    variable, constraint = np.divmod(links, len(slots))
    column = np.arange(len(links)) - np.searchsorted(variable, variable)
    constraints, places = np.zeros((2, count, SLOTS), np.uint32)
    constraints[variable[column == 0]] = constraint[column == 0, None]
    constraints[variable, column] = constraint
    places[variable, column] = np.bincount(link, PLACES[slot])
    return np.stack([constraints, DEAD * places, ALIVE * places], axis=1)
