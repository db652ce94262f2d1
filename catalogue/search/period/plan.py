"""The work units of a search by period: the paths through its tree of choices."""

import hashlib
from dataclasses import replace

import numpy as np

from ...census.scope import Question
from ...life.symmetry import groups_on
from ..running.units import Cycles, Part, Plan, Progress
from .kernel import Path, search
from .puzzle import Puzzle, puzzle_of

_MOST_BOARDS = 20_000


def plan(question: Question) -> Plan:
    """The search for every pattern of exactly the question's period, within its scope."""
    grid, scope = question.grid, question.scope
    assert scope.period
    # The grid stands up, so that the front of the search is as wide as its short side.
    standing = replace(grid, rows=grid.cols, cols=grid.rows)
    # On a square, a quarter turn takes the patterns of one group to those of the other.
    groups = groups_on(scope.symmetry, grid.cols, grid.rows)[: 1 if grid.rows == grid.cols else 2]
    puzzles = [puzzle_of(standing, scope, scope.period, group) for group in groups]
    parts = [_part(puzzle, grid.rows, grid.cols) for puzzle in puzzles]
    return Plan(parts, [_fingerprint(puzzle) for puzzle in puzzles])


def _part(puzzle: Puzzle, rows: int, cols: int) -> Part:
    def advance(first: int, end: int, effort: int) -> Progress:
        path, last = _path_of(first, puzzle.depth), _path_of(end - 1, puzzle.depth)
        found = np.empty((min(1 + effort // 128, _MOST_BOARDS), rows * cols), bool)
        done, count, choices = search(puzzle, path, last, effort, found)
        boards = found[:count].reshape(count, rows, cols).copy()
        cycles = Cycles(boards, np.full(count, puzzle.period, np.int64))
        return Progress(end if done else _unit_of(path), cycles, choices)

    return Part(1 << puzzle.depth, advance)


def _path_of(unit: int, depth: int) -> Path:
    return np.unpackbits(np.frombuffer(unit.to_bytes(-(-depth // 8)), np.uint8))[-depth:]


def _unit_of(path: Path) -> int:
    return int.from_bytes(np.packbits(path).tobytes()) >> -len(path) % 8


def _fingerprint(puzzle: Puzzle) -> str:
    """A digest of the tables that shape the tree, and so give the units their meaning."""
    tables = (puzzle.slots, puzzle.pairs)
    return hashlib.sha256(b"".join(table.astype("<u4").tobytes() for table in tables)).hexdigest()
