"""A single board on a grid or on the plane, how it evolves there, and when it repeats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from .board import Board, drawn, first_generations, generations, step
from .grid import Grid, Topology
from .rule import LIFE, Rule
from .run_lengths import rle_of_board, setting_on

Cells = NDArray[np.int64]
"""Live cells in reading order, each as row × 2²⁹ + column. Adding a cell translates them."""

_ROW = 1 << 29
SQUARE = np.array([[i * _ROW + j] for i in (1, 0, -1) for j in (1, 0, -1)])
_BITS = np.arange(9)[:, None]  # of a cell, in the neighbourhood of each of its square


@dataclass(frozen=True, eq=False)
class Start:
    """Generation 0. Except on the plane, the board is the whole grid."""

    board: Board
    topology: Topology = Topology.PLANE
    rule: Rule = LIFE

    @classmethod
    def empty(cls, rule: Rule) -> "Start":
        """The plane under a rule, for other cells to run on."""
        return cls(np.zeros((0, 0), bool), rule=rule)

    @property
    def grid(self) -> Grid | None:
        if self.topology is Topology.PLANE:
            return None
        return Grid(self.board.shape[0], self.board.shape[1], self.topology, self.rule)

    @property
    def torus(self) -> bool:
        return self.topology is Topology.TORUS

    @property
    def cells(self) -> Cells:
        rows, cols = self.board.nonzero()
        return rows.astype(np.int64) * _ROW + cols

    @property
    def setting(self) -> str:
        return setting_on(self.rule, len(self.board), self.board.shape[1], self.topology)

    @property
    def rle(self) -> str:
        return rle_of_board(self.board, self.setting)

    def generations(self, count: int, margin: int = 0) -> Board:
        """The first so many. On the plane, their frame holds them all, with a margin."""
        if self.topology is not Topology.PLANE:
            return first_generations(self.board, self.rule, self.torus, count)
        corners = np.array([0, cell_at(len(self.board) - 1, self.board.shape[1] - 1)])
        run = list(islice(history(self), count))
        top, left, (rows, cols) = bounds([corners, *run])
        shape = rows + 2 * margin, cols + 2 * margin
        return np.array([window(cells, top - margin, left - margin, shape) for cells in run])


def places(cells: Cells) -> tuple[Cells, Cells]:
    """The rows and the columns of the cells."""
    rows = (cells + _ROW // 2) >> 29
    return rows, cells - rows * _ROW


def cell_at(row: int, col: int) -> int:
    return row * _ROW + col


def union(boards: Sequence[Cells]) -> Cells:
    """`np.unique` gives the same, but takes many times as long."""
    cells = np.sort(np.concatenate(boards))
    return cells[np.diff(cells, prepend=cells[:1] - 1) > 0]


def among(cells: Cells, board: Cells) -> NDArray[np.bool_]:
    """Which of the cells are on the board."""
    return np.asarray(board.searchsorted(cells, "right") > board.searchsorted(cells))


def clusters(cells: Cells, reach: int) -> NDArray[np.intp]:
    """A label for each cell, shared by those that chains of steps of at most `reach` join.

    The cells of each row are first joined into strips, and then each strip to those below it.
    """
    begins = np.diff(cells, prepend=cells[:1] - _ROW) > reach
    lefts, rights = cells[begins], cells[np.roll(begins, -1)]
    below, labels = np.arange(1, reach + 1)[:, None] * _ROW, np.arange(len(lefts))
    firsts = rights.searchsorted(lefts + below - reach).ravel()
    counts = lefts.searchsorted(rights + below + reach, "right").ravel() - firsts
    lower = np.arange(counts.sum()) + np.repeat(firsts + counts - counts.cumsum(), counts)
    ends = np.array([np.repeat(np.tile(labels, reach), counts), lower])
    while (ends := labels[ends][:, labels[ends[0]] != labels[ends[1]]]).size:
        np.minimum.at(labels, ends.max(axis=0), ends.min(axis=0))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return np.asarray(labels[begins.cumsum() - 1])


def history(start: Start, cells: Cells | None = None) -> Iterator[Cells]:
    """The start's cells, or others in their stead, and then every later generation.

    The work goes with the population, so escaping gliders and empty space cost nothing.
    """
    cells = start.cells if cells is None else cells
    while True:
        yield cells
        marks = _marks(cells, start)
        marks.sort(kind="stable")  # It gains from the nine runs that are in order already.
        touched = marks >> 4
        lasts = np.flatnonzero(touched != np.concatenate((touched[1:], touched[-1:] + 1)))
        neighbourhoods = (1 << (marks & 15)).cumsum().take(lasts)
        neighbourhoods[1:] -= neighbourhoods[:-1].copy()
        cells = touched.take(lasts[start.rule.table.take(neighbourhoods)])


def _marks(cells: Cells, start: Start) -> Cells:
    """For each cell around a live one: 16 × that cell + the bit that its neighbourhood gains."""
    around, inside = cells + SQUARE, None
    if start.topology is not Topology.PLANE:
        (row, col), (rows, cols) = places(around), start.board.shape
        if start.torus:
            around = row % rows * _ROW + col % cols
        else:
            inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
    marks: Cells = around << 4 | _BITS
    return marks.ravel() if inside is None else marks[inside]


def window(cells: Cells, top: int, left: int, shape: tuple[int, ...]) -> Board:
    """What is seen of the cells in a rectangle."""
    row, col = places(cells - (top * _ROW + left))
    seen = (row >= 0) & (row < shape[0]) & (col >= 0) & (col < shape[1])
    board = np.zeros(shape, bool)
    board[row[seen], col[seen]] = True
    return board


def bounds(generations: Iterable[Cells]) -> tuple[int, int, tuple[int, int]]:
    """The top, left and shape of the smallest rectangle around all these generations."""
    boxes = (places(cells) for cells in generations if len(cells))
    extremes = [(row[0], col.min(), row[-1], col.max()) for row, col in boxes]
    corners = np.array(extremes or [(0, 0, 0, 0)])
    top, left = corners[:, :2].min(axis=0).tolist()
    bottom, right = corners[:, 2:].max(axis=0).tolist()
    return top, left, (bottom - top + 1, right - left + 1)


def grouped(cells: Cells, labels: NDArray[Any]) -> list[Cells]:
    """The cells of each label, still in reading order."""
    order = labels.argsort(kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)


State = TypeVar("State", bound=NDArray[Any])

MAX_POPULATION = 20_000
"""A run is given up when it has more cells than this, and twice as many as it began with."""


class Displacement(NamedTuple):
    """The same cells appear `rows` further down and `cols` further right after `generations`."""

    rows: int
    cols: int
    generations: int

    @property
    def lengths(self) -> tuple[int, int]:
        """How far along each axis, whatever the direction, the larger part first."""
        return max(abs(self.rows), abs(self.cols)), min(abs(self.rows), abs(self.cols))


@dataclass(frozen=True, eq=False)
class Ending:
    """Where a run stopped. `transient` and `period` are None if nothing had repeated."""

    generations: int
    cells: Cells
    exploded: bool = False
    transient: int | None = None
    period: int | None = None
    displacement: Displacement | None = None  # on the plane


def until_repeat(
    states: Iterable[State], form: Callable[[State], State] = lambda state: state
) -> Iterator[tuple[int, int, State]]:
    """Each state after its time and the time when its form was first seen, up to a repeat."""
    seen: dict[bytes, int] = {}
    for now, state in enumerate(states):
        then = seen.setdefault(digest_of(form(state)), now)
        yield now, then, state
        if then < now:
            return


def digest_of(state: NDArray[Any]) -> bytes:
    return blake2b(state.tobytes(), digest_size=16).digest()


def cycle_through(board: Board, rule: Rule, torus: bool, longest: int) -> Board | None:
    """The phases from this board on; None unless it returns within so many generations."""
    *run, (now, then, _) = islice(until_repeat(generations(board, rule, torus)), longest + 1)
    return np.array([phase for *_, phase in run]) if then == 0 < now else None


def settle(
    start: Start,
    max_generations: int,
    enough: Callable[[int, Cells], bool] = lambda *_: False,
    first: Cells | None = None,
) -> Ending:
    """Run until a generation repeats an earlier one: on the plane, in any position.

    `enough` is shown each new generation after its number, and can stop the run. `first` can
    stand in for the start's own.
    """
    plane = start.topology is Topology.PLANE
    first = start.cells if first is None else first
    most, leaders = max(MAX_POPULATION, 2 * len(first)), []
    for now, then, cells in until_repeat(history(start, first), lambda x: x - x[:1] * plane):
        leaders.append(cells[:1].sum())
        if then == now and (enough(now, cells) or now >= max_generations or len(cells) > most):
            return Ending(now, cells, exploded=len(cells) > most)
    down, across = map(int, places(leaders[now] - leaders[then]))
    moved = Displacement(down, across, now - then) if down or across else None
    return Ending(now, cells, False, then, now - then, moved)


class Life:
    """A board to set by hand and run: `board[r][c]` is 1 for alive and 0 for dead."""

    def __init__(self, rows: int, columns: int, *, rule: str = LIFE, topology: str = "bounded"):
        self.grid = Grid(rows, columns, topology, rule)
        self.rows, self.columns = self.grid.rows, self.grid.cols
        self.board = [[0] * self.columns for _ in range(self.rows)]

    def get(self, r: int, c: int) -> int:
        """The state of a cell: 0 outside a bounded grid, wrapped on a torus."""
        if self.grid.torus:
            r, c = r % self.rows, c % self.columns
        return int(0 <= r < self.rows and 0 <= c < self.columns and bool(self.board[r][c]))

    def add(self, r: int, c: int) -> int:
        """The number of live neighbours of a cell."""
        return sum(self.get(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)

    def next(self) -> None:
        """Advance one generation."""
        after = step(self._cells(), self.grid.rule, self.grid.torus)
        self.board = after.astype(int).tolist()

    def show(self) -> None:
        """Print the board as rows of `@` (alive) and `x` (dead)."""
        print(self)

    def __str__(self) -> str:
        return "\n".join(drawn(self._cells()))

    def _cells(self) -> Board:
        with suppress(TypeError, ValueError):
            if (cells := np.array(self.board, bool)).ndim == 2:
                return cells
        raise BadInputError("the board must be rows of 0 and 1, all of one length")
