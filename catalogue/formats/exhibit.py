"""What is written to a file: a pattern, or any start as it was drawn."""

import unicodedata
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..figures import counted
from ..life.board import Board, first_generations
from ..life.grid import BOTTOM, LEFT, RIGHT, TOP, Topology, Walls
from ..life.run_lengths import rle_of_board, setting_on
from ..life.start import Start, bounds, cell_at, history, window
from ..patterns.pattern import Pattern


def one_line(text: str | None) -> str:
    """A user's text, kept to one printable line. An accent is joined to its letter."""
    printable = "".join(c if c.isprintable() else " " for c in text or "")
    return unicodedata.normalize("NFC", printable).strip()


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`pattern` is the cycle that the start is a phase of, if it is known to be one."""

    start: Start
    name: str | None
    pattern: Pattern | None = None
    walls: Walls = 0  # to draw
    fate: str | None = None  # of a start that is no cycle, if it has been run

    @classmethod
    def of(cls, p: Pattern) -> "Exhibit":
        """In its canonical phase and orientation."""
        return cls(
            Start(p.board, Topology.PLANE if p.free else p.topology, p.rule), p.name, p, p.walls
        )

    @classmethod
    def as_drawn(
        cls, start: Start, title: str | None, pattern: Pattern | None, fate: str | None = None
    ) -> "Exhibit":
        walls = TOP | LEFT | RIGHT | BOTTOM if start.topology is Topology.BOUNDED else 0
        return cls(
            start, one_line(title) or (pattern and pattern.name) or None, pattern, walls, fate
        )

    @property
    def label(self) -> str:
        cells = counted(int(self.start.board.sum()), "cell")
        return self.name or (self.pattern.id if self.pattern else f"a start of {cells}")

    @property
    def torus(self) -> bool:
        return self.start.topology is Topology.TORUS

    @property
    def setting(self) -> str:
        rows, cols = self.start.board.shape
        return setting_on(self.start.rule, rows, cols, self.start.topology)

    @property
    def rle(self) -> str:
        return rle_of_board(self.start.board, self.setting)

    def generations(self, count: int, margin: int = 0) -> Board:
        """The first so many. On the plane, their frame holds them all, with a margin."""
        start, (rows, cols) = self.start, self.start.board.shape
        if start.topology is not Topology.PLANE:
            return first_generations(start.board, start.rule, self.torus, count)
        corners, run = (
            np.array([0, cell_at(rows - 1, cols - 1)]),
            list(islice(history(start), count)),
        )
        top, left, (rows, cols) = bounds(chain([corners], run))
        shape = rows + 2 * margin, cols + 2 * margin
        return np.array([window(cells, top - margin, left - margin, shape) for cells in run])
