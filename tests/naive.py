"""A slow, obvious Life on sets of cells. It imports nothing from the product."""

import re
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


def _turns(picture):
    cells = {
        (n // 3 - 1, n % 3 - 1) for n, mark in enumerate(picture.replace("/", "")) if mark == "O"
    }
    for a, b in product((1, -1), repeat=2):
        yield frozenset((a * r, b * c) for r, c in cells)
        yield frozenset((a * c, b * r) for r, c in cells)


CLASSES = dict(map(str.split, (Path(__file__).parent / "data/hensel.txt").read_text().splitlines()))
CLASS_OF = {cells: name for name, picture in CLASSES.items() for cells in _turns(picture)}


@cache
def classes_in(terms):
    return {
        name
        for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", terms)
        for name in CLASSES
        if name[0] == digit and (not letters or (name[1] in letters) != bool(minus))
    }


def step(cells, rows, cols, rule="B3/S23", torus=False):
    return _step(frozenset(cells), rows, cols, rule, torus)


@lru_cache(maxsize=4096)
def _step(cells, rows, cols, rule, torus):
    birth, survival = map(classes_in, rule.split("/"))

    def alive(r, c):
        return ((r % rows, c % cols) if torus else (r, c)) in cells

    return frozenset(
        (r, c)
        for r, c in product(range(rows), range(cols))
        if CLASS_OF[frozenset([(i, j) for i, j in AROUND if alive(r + i, c + j)])]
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
