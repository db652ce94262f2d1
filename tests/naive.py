"""A slow, obvious Life on sets of cells. It imports nothing from the product."""

from functools import cache
from itertools import product

AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


def step(cells, rows, cols, rule="B3/S23", torus=False):
    birth, survival = rule.split("/")

    def alive(r, c):
        return ((r % rows, c % cols) if torus else (r, c)) in cells

    return frozenset(
        (r, c)
        for r, c in product(range(rows), range(cols))
        if str(sum(alive(r + i, c + j) for i, j in AROUND))
        in (survival if (r, c) in cells else birth)
    )


def cycle_reached(cells, rows, cols, rule="B3/S23", torus=False):
    """The phases, in order, of the cycle that a board ends on."""
    seen, cells = {}, frozenset(cells)
    while cells not in seen:
        seen[cells] = len(seen)
        cells = step(cells, rows, cols, rule, torus)
    return list(seen)[seen[cells] :]


@cache
def cycles(rows, cols, rule="B3/S23", torus=False):
    """Every cycle of a grid, the empty one included, as a list of phases."""
    places = list(product(range(rows), range(cols)))
    found, seen = [], set()
    for states in product((0, 1), repeat=len(places)):
        cells, path = frozenset(p for p, on in zip(places, states, strict=True) if on), []
        while cells not in seen:
            seen.add(cells)
            path.append(cells)
            cells = step(cells, rows, cols, rule, torus)
        if cells in path:
            found.append(path[path.index(cells) :])
    return found


def cells_of(board):
    return frozenset((r, c) for r, row in enumerate(board) for c, on in enumerate(row) if on)


def board_of(cells, rows, cols):
    return [[(r, c) in cells for c in range(cols)] for r in range(rows)]
