"""The tiles, as the `faster` of a `Runner`: cells go in, and cells come out."""

import threading
from functools import cache

import numpy as np

from ...jit.compiling import address_of, call_at, is_compiled, kernel
from ...jit.selfcheck import self_check
from ...life.rule import Rule
from ...life.runner import Runner, Stretch
from ...life.start import Cells, Start, cell_at
from .tiles import (
    PLANE,
    Tiles,
    begin,
    is_full,
    list_unsorted,
    list_watched,
    stepper_for,
    tidy,
    watch,
)

_ORIGIN = cell_at(1 << 28, 1 << 28)  # It is as far from any edge as the numbers of cells allow.
_MOST_LISTED = 1 << 24

_own = threading.local()


def stretch_of(rule: Rule, cells: Cells, generations: int, most: int, ever: bool) -> Stretch | None:
    """None if it needs more room than the kernel has."""
    if not hasattr(_own, "plane"):
        _own.plane, _own.out = np.zeros(1, PLANE)[0], np.empty((2, _MOST_LISTED), np.int64)
    plane, (alive, marks) = _own.plane, _own.out
    cells = cells.copy()  # An array that is read-only or has gaps would be compiled for again.
    marked = _run(plane, _stepper(rule), cells, generations, most, ever, alive, marks)
    if marked == _MOST_LISTED:
        return None
    populations = plane["populations"][1 : plane["now"] + 1].copy()
    last, seen = np.sort(alive[: populations[-1]]), np.sort(marks[:marked] >> 1)
    return Stretch(last - _ORIGIN, populations, seen - _ORIGIN)


@cache
def _stepper(rule: Rule) -> int:
    return address_of(stepper_for(rule), _own.plane, 1)


@kernel("the run of a pattern on the plane")
def _run(
    plane: Tiles,
    stepper: int,
    cells: Cells,
    generations: int,
    most: int,
    ever: bool,
    alive: Cells,
    marks: Cells,
) -> int:
    """How many marks were written; all of them if there was no room for the run."""
    begin(plane, cells, _ORIGIN)
    if ever:
        watch(plane)
    for _ in range(generations):
        tidy(plane)
        call_at(stepper, plane, 1)
        if plane.populations[plane.now] > most or is_full(plane):
            break
    if is_full(plane) or plane.populations[plane.now] > len(alive):
        return len(marks)
    list_unsorted(plane, alive)
    return list_watched(plane, marks) if ever else 0


def is_ready(rule: Rule) -> bool:
    """Whether there is nothing to compile."""
    return is_compiled(_run) and is_compiled(stepper_for(rule))


_SIDE, _GENERATIONS = 96, 24


def check(rule: Rule) -> None:
    self_check("the run of a pattern on the plane", [rule], _steps_alike)


def _steps_alike(rule: Rule) -> bool:
    """The start lies across several tiles, and its density varies to meet every neighbourhood."""
    board = np.random.default_rng(0).random((_SIDE, _SIDE)) < np.linspace(0.1, 0.9, _SIDE)
    asked = Start(board).cells, _GENERATIONS, _MOST_LISTED, True
    ours = stretch_of(rule, *asked)
    return ours is not None and all(map(np.array_equal, ours, Runner(rule).run(*asked)))
