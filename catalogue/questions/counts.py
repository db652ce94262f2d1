"""Counts of cycles and objects that were made without listing them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..life.board import Board
from ..life.grid import Grid
from ..life.run_lengths import board_on, rle_on
from ..patterns.pattern import Kind
from .scope import Question

A_NUMBERS = {1: "A136278", 2: "A136279"}
"""By period: where the OEIS has the free cycles of n×n under B3/S23."""


@dataclass(frozen=True)
class CountQuestion(Question):
    """How many cycles of one period does this grid have, in all or of each population?"""

    by_population: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        free = "free " if self.scope.free else ""
        return f"the count of {free}period {self.scope.period} on {self.grid}"


@dataclass(frozen=True)
class ParentCount(Question):
    """How many boards of this place become one that fills it? Nothing may spill out of a box."""

    board: tuple[tuple[int, ...], ...] = field(default=(), repr=False)  # It may be a sketch.

    def __str__(self) -> str:
        if any(map(any, self.board)):
            return f"the count of parents in {self.place}"
        return f"the count of the starts of {self.place} that vanish"


@dataclass(frozen=True)
class ObjectCount(Question):
    """How many objects of one period does the plane have, of each population up to a limit?"""

    def __str__(self) -> str:
        scope = self.scope
        return f"the count of period {scope.period} to {scope.max_population} cells on {self.place}"


@dataclass(frozen=True)
class ObjectTotals:
    """For single and for pseudo objects, how many have each number of cells from 0."""

    numbers: dict[Kind, list[int]]
    imported: bool = False

    @property
    def most(self) -> int:
        return len(self.numbers[Kind.SINGLE]) - 1

    def agrees_with(self, other: "ObjectTotals") -> bool:
        """As far as both go."""
        end = min(self.most, other.most) + 1
        return all(ours[:end] == other.numbers[kind][:end] for kind, ours in self.numbers.items())


@dataclass(frozen=True)
class Count:
    """The cycles of one period, each position and orientation apart. The empty board is one.

    The population of a cycle is the least over its phases.
    """

    question: CountQuestion
    cycles: int
    by_population: dict[int, int] | None = None
    densest_cells: bytes | None = field(default=None, compare=False, repr=False)  # lying, packed
    imported: bool = field(default=False, compare=False)

    @property
    def grid(self) -> Grid:
        return self.question.grid

    @property
    def densest(self) -> Board | None:
        """A phase of one of the cycles with the highest population, if they were counted by it."""
        return None if self.densest_cells is None else board_on(self.grid, self.densest_cells)

    @property
    def densest_rle(self) -> str | None:
        return None if self.densest is None else rle_on(self.grid, self.densest)

    def answering(self, question: CountQuestion) -> "Count":
        """With the grid the way round that it is asked, and no more than is asked."""
        if question.by_population:
            return replace(self, question=question)
        return Count(question, self.cycles, imported=self.imported)

    def differences(self, new: "Count") -> Iterator[str]:
        """How a new count is unlike it, in all that both have counted."""
        stored = f"the catalogue has {self.cycles:,}, but a new count"
        if self.cycles != new.cycles:
            yield f"{stored} gives {new.cycles:,}"
        elif self.by_population and new.by_population not in (None, self.by_population):
            yield f"{stored} divides them otherwise by population"

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        populations = self.by_population
        return {
            **self.grid.record(),
            "period": self.question.scope.period,
            "free": self.question.scope.free,
            "cycles": self.cycles,
            "by_population": populations and {str(cells): n for cells, n in populations.items()},
            "densest": max(populations) if populations else None,
            "densest_rle": self.densest_rle,
            "imported": self.imported,
        }
