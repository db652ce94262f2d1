"""The work units of a search by period: the paths through its tree of choices (`kernel.py`)."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...census.scope import Question
from ...life.grid import Grid
from ...life.symmetry import groups_on
from ..paths import path_of, unit_of
from ..units import Cycles, Part, Plan, Progress
from .kernel import REASONING, search
from .puzzle import Puzzle, puzzle_of

_MOST_BOARDS = 20_000


def plan(question: Question) -> Plan:
    """The search for every pattern of exactly the question's period, within its scope."""
    grid, scope = question.grid, question.scope
    assert scope.period
    # The grid is stood upright, so that the search's frontier is only as wide as its short side.
    upright = replace(grid, rows=grid.cols, cols=grid.rows)
    groups = groups_on(scope.symmetry, upright.rows, upright.cols)
    if grid.rows == grid.cols:  # A quarter turn takes the patterns of one to those of the other.
        groups = groups[:1]
    puzzles = [puzzle_of(upright, scope, scope.period, group) for group in groups]
    parts = [
        part_of(partial(lambda x: x, puzzle), puzzle.depth, grid, upright) for puzzle in puzzles
    ]
    return Plan(parts, [REASONING, *map(_fingerprint, puzzles)])


def part_of(prepared: Callable[[], Puzzle], depth: int, grid: Grid, box: Grid) -> Part:
    """The units of the puzzle that `prepared` gives, whose paths have `depth` bits.

    Its solutions fill the upright `box`. They are transposed, and reported in a corner of `grid`.
    """

    def advance(first: int, end: int, effort: int) -> Progress:
        puzzle = prepared()
        path, last = path_of(first, depth), path_of(end - 1, depth)
        found = np.empty((min(1 + effort // 128, _MOST_BOARDS), box.cells), bool)
        done, count, choices = search(puzzle, path, last, effort, found)
        boards = np.zeros((count, grid.rows, grid.cols), bool)
        boards[:, : box.cols, : box.rows] = found[:count].reshape(count, box.cols, box.rows)
        cycles = Cycles(boards, np.full(count, puzzle.period, np.int64))
        return Progress(end if done else unit_of(path), cycles, choices)

    return Part(1 << depth, advance)


def _fingerprint(puzzle: Puzzle) -> str:
    """A digest of the tables that shape the tree, and so give the units their meaning."""
    tables = (puzzle.slots, puzzle.pairs)
    return hashlib.sha256(b"".join(table.astype("<u4").tobytes() for table in tables)).hexdigest()
