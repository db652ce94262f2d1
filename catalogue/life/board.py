"""Boards as NumPy arrays, and how they evolve on a grid."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .rule import Rule

Board = NDArray[np.bool_]
"""rows × cols cells; where a function says so, also a stack of boards."""

UNKNOWN = 2
"""The state of a cell that a *sketch* leaves open. Only such a board is of bytes, not Booleans."""


def framed(board: Board) -> Board:
    """A board or stack with a ring of dead cells around it."""
    *stack, rows, cols = board.shape
    wider = np.zeros((*stack, rows + 2, cols + 2), bool)
    wider[..., 1:-1, 1:-1] = board
    return wider


def neighbourhoods(board: Board, torus: bool = False) -> NDArray[Any]:
    """The neighbourhood of each cell of a board or stack."""
    cells = framed(board).astype(np.uint16)
    if torus:
        cells[..., 0, :], cells[..., -1, :] = cells[..., -2, :], cells[..., 1, :]
        cells[..., 0], cells[..., -1] = cells[..., -2], cells[..., 1]
    across = cells[..., :-2] | cells[..., 1:-1] << 1 | cells[..., 2:] << 2
    return across[..., :-2, :] | across[..., 1:-1, :] << 3 | across[..., 2:, :] << 6


def step(board: Board, rule: Rule, torus: bool = False) -> Board:
    """The next generation of a board or stack."""
    return rule.table.take(neighbourhoods(board, torus))


def generations(board: Board, rule: Rule, torus: bool = False) -> Iterator[Board]:
    """The board itself, and then all that follow it."""
    while True:
        yield board
        board = step(board, rule, torus)


def first_generations(board: Board, rule: Rule, torus: bool, count: int) -> Board:
    """The board and those that follow it, so many in all, as a stack."""
    return np.fromiter(generations(board, rule, torus), np.dtype((bool, board.shape)), count)


def repeats(phases: Board) -> Iterator[tuple[int, Board]]:
    """Each divisor of the period, with the cells that repeat after so many generations."""
    for time in range(1, len(phases) + 1):
        if len(phases) % time == 0:
            yield time, (phases[time:] == phases[:-time]).all(axis=0)


def extent(board: Board) -> tuple[slice, slice]:
    """The rows and the columns of the smallest rectangle around the live cells."""
    rows, cols = np.flatnonzero(board.any(axis=1)), np.flatnonzero(board.any(axis=0))
    if not len(rows):
        return slice(0, 0), slice(0, 0)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(cols[0]), int(cols[-1]) + 1)


def cropped(board: Board) -> Board:
    return board[extent(board)]


def pack(board: Board) -> bytes:
    """The cells in reading order, eight to a byte, the first most significant."""
    return np.packbits(board).tobytes()


def unpack(cells: bytes, rows: int, cols: int) -> Board:
    bits = np.unpackbits(np.frombuffer(cells, np.uint8), count=rows * cols)
    return bits.view(bool).reshape(rows, cols)


def unpack_each(packed: Sequence[bytes], rows: int, cols: int) -> Board:
    """Some boards of one size, as a stack."""
    bits = unpack(b"".join(packed), len(packed), 8 * len(packed[0]))
    return bits[:, : rows * cols].reshape(-1, rows, cols)


def drawn(board: Board, dead: str = "x", alive: str = "@") -> list[str]:
    """One line of text a row; each state is one ASCII character."""
    text = board.tobytes().translate(bytes.maketrans(b"\0\1", (dead + alive).encode())).decode()
    cols = board.shape[1]
    return [text[first : first + cols] for first in range(0, len(text), cols or 1)]
