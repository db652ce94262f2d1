"""The work units of a search by period: the paths through its tree of choices (`kernel.py`)."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product

import numpy as np

from ...census.scope import Question
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from ...life.symmetry import FAMILIES, Group, groups_on
from ..running.units import Cycles, Part, Plan, Progress
from .kernel import REASONING, Path, search
from .puzzle import Puzzle, puzzle_of
from .variables import STAYS, Move, depth_of, variables_of

_MOST_BOARDS = 20_000
_MOST_KEPT = 500_000  # variables, in all the prepared puzzles


def plan(question: Question) -> Plan:
    """The search for every pattern of exactly the question's period, within its scope."""
    grid, scope = question.grid, question.scope
    assert scope.period
    if scope.spaceships:
        return _ship_plan(question)
    # The grid is stood upright, so that the search's frontier is only as wide as its short side.
    upright = replace(grid, rows=grid.cols, cols=grid.rows)
    groups = groups_on(scope.symmetry, upright.rows, upright.cols)
    if grid.rows == grid.cols:  # A quarter turn takes the patterns of one to those of the other.
        groups = groups[:1]
    puzzles = [puzzle_of(upright, scope, scope.period, group) for group in groups]
    parts = [_part(partial(lambda x: x, puzzle), puzzle.depth, grid, upright) for puzzle in puzzles]
    return Plan(parts, [REASONING, *map(_fingerprint, puzzles)])


def _ship_plan(question: Question) -> Plan:
    """A search for each way to fly. There can be hundreds, so each is prepared on demand."""
    grid, scope, parts, order = question.grid, question.scope, [], []
    period = scope.period or 1

    @lru_cache(maxsize=max(1, min(16, _MOST_KEPT // (period * grid.cells))))
    def puzzle(box: Grid, group: Group, move: Move) -> Puzzle:
        raise_if_stopped()
        return puzzle_of(box, scope, period, group, move)

    for box, group, move in _flights(question):
        variables = variables_of(box, period, group, move)
        parts.append(_part(partial(puzzle, box, group, move), depth_of(variables), grid, box))
        order.append((move, hashlib.sha256(variables.astype("<u4").tobytes()).hexdigest()))
    none = Cycles(np.zeros((0, grid.rows, grid.cols), bool), np.zeros(0, np.int64))
    return Plan(parts or [Part(1, lambda *_: Progress(1, none, 0))], [REASONING, *order])


def _flights(question: Question) -> Iterator[tuple[Grid, Group, Move]]:
    """Each standing box, mirror and move. Any ship can be reflected to fly up and to the left."""
    grid, scope, period = question.grid, question.scope, question.scope.period or 1
    rows, cols = grid.cols, grid.rows
    # Nothing is faster than light, and a ship's next period begins within a cell of its box.
    for move in product(range(min(period, rows) + 1), range(min(period, cols) + 1)):
        up, left = move
        wanted = scope.displacement in (None, (max(move), min(move)))
        if move == STAYS or not wanted or (rows == cols and up < left):
            continue
        sizes, group = [(rows, cols)], FAMILIES["C1"][0]
        if scope.symmetry == "D2_x":
            sizes, group = [(cols, cols)] * (up == left), FAMILIES["D2_x"][0]
        elif scope.symmetry:  # the mirror runs through cells in one box, between them in the other
            sizes = [(rows - n * (not up), cols - n * (not left)) for n in (0, 1)] * (not up * left)
            group = FAMILIES["D2_+"][not up]
        yield from ((Grid(*size, rule=grid.rule), group, move) for size in sizes if min(size))


def _part(prepared: Callable[[], Puzzle], depth: int, grid: Grid, box: Grid) -> Part:
    """The units of the puzzle that `prepared` gives, whose paths have `depth` bits.

    Its solutions fill the upright `box`. They are transposed, and reported in a corner of `grid`.
    """

    def advance(first: int, end: int, effort: int) -> Progress:
        puzzle = prepared()
        path, last = _path_of(first, depth), _path_of(end - 1, depth)
        found = np.empty((min(1 + effort // 128, _MOST_BOARDS), box.cells), bool)
        done, count, choices = search(puzzle, path, last, effort, found)
        boards = np.zeros((count, grid.rows, grid.cols), bool)
        boards[:, : box.cols, : box.rows] = found[:count].reshape(count, box.cols, box.rows)
        cycles = Cycles(boards, np.full(count, puzzle.period, np.int64))
        return Progress(end if done else _unit_of(path), cycles, choices)

    return Part(1 << depth, advance)


def _path_of(unit: int, depth: int) -> Path:
    """The bits of a unit's number, the highest first."""
    return np.unpackbits(np.frombuffer(unit.to_bytes((depth + 7) // 8), np.uint8))[-depth:]


def _unit_of(path: Path) -> int:
    padding = -len(path) % 8
    return int.from_bytes(np.packbits(path).tobytes()) >> padding


def _fingerprint(puzzle: Puzzle) -> str:
    """A digest of the tables that shape the tree, and so give the units their meaning."""
    tables = (puzzle.slots, puzzle.pairs)
    return hashlib.sha256(b"".join(table.astype("<u4").tobytes() for table in tables)).hexdigest()
