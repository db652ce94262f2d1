"""The counts of a census."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..life.grid import Grid


class Counts(NamedTuple):
    period: int
    patterns: int
    free: int | None
    cycles: int


@dataclass(frozen=True)
class Tally:
    """What repeats on a grid. The dictionaries are by period, in increasing order."""

    grid: Grid
    cycles: dict[int, int]  # every position and orientation apart, the empty board included
    patterns: dict[int, int]
    free: dict[int, int] | None  # None on a torus

    @property
    def boards(self) -> int:
        """The number of boards that return to themselves."""
        return sum(period * cycles for period, cycles in self.cycles.items())

    def by_period(self) -> list[Counts]:
        return [
            Counts(
                p, self.patterns.get(p, 0), None if self.free is None else self.free.get(p, 0), n
            )
            for p, n in self.cycles.items()
        ]

    def as_dict(self) -> dict[str, Any]:
        """The object that `stats --format json` prints."""
        counts = {"cycles": self.cycles, "patterns": self.patterns, "free": self.free}
        return {
            **self.grid.record(),
            "boards": self.boards,
        } | {
            key: {str(period): number for period, number in by_period.items()}
            for key, by_period in counts.items()
            if by_period is not None
        }
