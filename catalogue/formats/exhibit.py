"""What is written to a file: a pattern, or any start as it was drawn."""

import unicodedata
from dataclasses import dataclass

from ..figures import counted
from ..life.grid import BOTTOM, LEFT, RIGHT, TOP, Topology, Walls
from ..life.start import Start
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
