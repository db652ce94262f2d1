"""The same questions as the search by period answers, put to the SAT solver CaDiCaL."""

import time
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from pysat.solvers import Solver

from lifecat.life.board import Board
from lifecat.life.grid import Grid


def life_clauses(around: list[int], cell: int, later: int) -> Iterator[list[int]]:
    """The 190 clauses of one step of one cell under B3/S23. They need no further variables."""
    for four in combinations(around, 4):
        yield [-later, *(-x for x in four)]
    for seven in combinations(around, 7):
        yield [-later, *seven]
    for six in combinations(range(8), 6):
        yield [-later, cell, *(around[n] for n in six)]
    for three in combinations(range(8), 3):
        yield [later, *(-x if n in three else x for n, x in enumerate(around))]
    for two in combinations(range(8), 2):
        others = [x for n, x in enumerate(around) if n not in two]
        yield [later, -cell, *(-around[n] for n in two), *others[1:]]


def formula(grid: Grid, period: int, free: bool, move: tuple[int, int]) -> list[tuple[int, ...]]:
    """Clauses for the boards that come back so far up and left. The first phase is numbered first.

    Unless they move, the period must be prime.
    """
    inside = list(product(range(grid.rows), range(grid.cols)))
    numbers = {key: n for n, key in enumerate(product(range(period), inside), 1)}
    dead = len(numbers) + 1
    numbers |= {(period, (r - move[0], c - move[1])): numbers[0, (r, c)] for r, c in inside}
    clauses = {(-dead,)}
    rows, cols = range(-free - move[0], grid.rows + free), range(-free - move[1], grid.cols + free)
    for t, r, c in product(range(period), rows, cols):
        square = [numbers.get((t, (r + i, c + j)), dead) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        cell, later = square.pop(4), numbers.get((t + 1, (r, c)), dead)
        for clause in life_clauses(square, cell, later):
            if -dead not in clause:
                clauses.add(tuple(sorted(set(clause) - {dead})))
    # Neither empty nor a still life: some cell is born or dies in the first step.
    changes = range(dead + 1, dead + 1 + len(inside))
    for change, place in zip(changes, inside, strict=True):
        now, then = numbers[0, place], numbers[1, place]
        clauses |= {(-change, now, then), (-change, -now, -then)}
    return [*sorted(clauses), tuple(changes)]


def cadical(
    grid: Grid, period: int, free: bool, move: tuple[int, int] = (0, 0)
) -> tuple[float, list[Board]]:
    """The CPU seconds of solving and blocking until every board is listed, and the boards."""
    with Solver(name="cadical195", bootstrap_with=formula(grid, period, free, move)) as solver:
        began, models = time.process_time(), []
        while solver.solve():
            models.append(solver.get_model()[: grid.cells])
            solver.add_clause([-literal for literal in models[-1]])
        seconds = time.process_time() - began
    return seconds, list(np.reshape(models, (-1, grid.rows, grid.cols)) > 0)
