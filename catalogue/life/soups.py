"""Random boards, and the patterns that they settle into. Plain NumPy: nothing of the search."""

from collections.abc import Iterator

import numpy as np

from .board import Board, generations, step
from .canonical import pattern_of
from .pattern import Pattern
from .scope import Question
from .symmetry import groups_on, members, oriented

_PATIENCE = 1 << 12  # generations; a board that takes longer proves nothing either way


def soup_patterns(question: Question, count: int, seed: int) -> Iterator[Pattern]:
    """The patterns within the question's scope that so many random boards end on."""
    grid, scope = question.grid, question.scope
    for board in _recurring(_soups(question, count, seed), grid.rule, grid.torus):
        phases = cycle_through(board, grid.rule, grid.torus, scope.period or _PATIENCE)
        if phases is None or scope.period not in (None, len(phases)):
            continue
        pattern = pattern_of(phases, grid.rule, grid.torus)
        if (pattern.free or not scope.free) and pattern.population <= (
            scope.max_population or grid.cells
        ):
            yield pattern


def cycle_through(board: Board, rule: str, torus: bool, longest: int) -> Board | None:
    """The phases from this board on; None unless it returns within so many generations."""
    seen: dict[bytes, Board] = {}
    for later in generations(board, rule, torus):
        if later.tobytes() in seen or len(seen) == longest:
            break
        seen[later.tobytes()] = later
    return np.array(list(seen.values())) if np.array_equal(later, board) else None


def _soups(question: Question, count: int, seed: int) -> Board:
    grid, chance = question.grid, np.random.default_rng(seed)
    noise = chance.random((count, grid.rows, grid.cols))
    groups = groups_on(question.scope.symmetry, grid.rows, grid.cols)
    for n, group in enumerate(groups):
        some = noise[n :: len(groups)]
        some[:] = (
            np.max([oriented(some, way) for way in members(group)], axis=0) ** group.bit_count()
        )
    return noise < chance.uniform(0.15, 0.65, (count, 1, 1))


def _recurring(boards: Board, rule: str, torus: bool) -> Iterator[Board]:
    """A board of each cycle that is reached, but the empty one, by Brent's method."""
    seen, marks = set(), boards
    for time in range(1, 2 * _PATIENCE):
        boards = step(boards, rule, torus)
        back = (boards == marks).all(axis=(1, 2))
        for board in boards[back]:
            if board.any() and board.tobytes() not in seen:
                seen.add(board.tobytes())
                yield board
        boards, marks = boards[~back], (marks if time & time - 1 else boards)[~back]
        if not len(boards):
            return
