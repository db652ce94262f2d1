"""Fates: how the boards of a grid end, and what the starts of a box leave on the plane."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from ..figures import counted
from ..life.board import Board, cropped
from ..life.grid import Box, Grid, Place
from ..life.run_lengths import board_on, rle_of_board, rle_on
from ..patterns.columns import Row
from ..patterns.engines import Growth
from ..patterns.ids import prefix_of
from .filter import Range
from .scope import Question, Scope

GARDEN_CELLS = 42
"""The most cells for which Gardens of Eden are counted."""

Interval = tuple[float, float]
"""Where a true share lies, with 95% confidence."""


def wilson_interval(share: float, draws: float) -> Interval:
    """It stays honest for a share near 0 or 1, and for few draws."""
    doubt = 1.96**2 / draws
    middle = (share + doubt / 2) / (1 + doubt)
    reach = math.sqrt(doubt * share * (1 - share) + doubt**2 / 4) / (1 + doubt)
    return (middle - reach if share else 0.0), min(middle + reach, 1.0)


@dataclass(frozen=True)
class FatesQuestion(Question):
    """How do a grid's boards or a box's starts end: all of them, or a `sample` of so many?"""

    sample: int | None = None
    seed: int = 0
    commonest: int | None = field(default=None, compare=False)  # the most basins in the answer

    def __str__(self) -> str:
        place = self.place
        noun, where = ("start", place.on_the_plane) if isinstance(place, Box) else ("board", place)
        if self.sample:
            return f"a sample of {counted(self.sample, noun)} of {where} (seed {self.seed})"
        return f"the fates of {where}"

    @property
    def boards(self) -> int:
        return self.sample or 1 << self.grid.cells

    @property
    def has_gardens(self) -> bool:
        return isinstance(self.place, Grid) and not self.sample and self.place.cells <= GARDEN_CELLS

    @property
    def ship_census(self) -> Question:
        """The census that the exact fates of a box take as they go."""
        return Question(self.place.lying(), Scope(spaceships=True))

    def command(self) -> str:
        sample = f" --sample {self.sample} --seed {self.seed}" if self.sample else ""
        plane = " --topology plane" if isinstance(self.place, Box) else ""
        return f"lifecat fates {self.options()}{sample}{plane}"


class Longest(NamedTuple):
    """The longest transient, and the first board that has it with the grid lying and standing.

    The boards are numbers, the top left cell highest.
    """

    transient: int = -1
    lying: int = 0
    standing: int = 0

    def joined(self, other: "Longest") -> "Longest":
        if self.transient != other.transient:
            return max(self, other)
        return Longest(*map(min, self, other))


@dataclass
class FateCounts:
    """The fates of some of a grid's boards. Those of different boards add up."""

    basins: Counter[Row] = field(default_factory=Counter)
    transients: Counter[int] = field(default_factory=Counter)
    die_out: int = 0
    gardens: int = 0
    longest: Longest = field(default_factory=Longest)

    def add(self, other: "FateCounts") -> None:
        self.basins.update(other.basins)
        self.transients.update(other.transients)
        self.die_out += other.die_out
        self.gardens += other.gardens
        self.longest = self.longest.joined(other.longest)


@dataclass(frozen=True, kw_only=True)
class Fates:
    """How the starts of a place end. With a `sample`, every count is of the starts in it."""

    place: Place
    die_out: int
    transients: dict[int, int]
    longest_rle: str
    sample: int | None
    seed: int | None
    imported: bool = field(compare=False)
    patterns: int  # that they end as or leave, even if only the commonest are given

    @property
    def grid(self) -> Grid:
        return self.place.grid

    @property
    def boards(self) -> int:
        return self.sample or 1 << self.grid.cells

    @property
    def longest_transient(self) -> int:
        """For a sample, the grid's is at least this."""
        return max(self.transients, default=0)

    @property
    def boards_at_longest(self) -> int:
        return self.transients.get(self.longest_transient, 0)

    @property
    def transient_sum(self) -> int:
        return sum(transient * boards for transient, boards in self.transients.items())

    def interval_of(self, boards: int) -> Interval:
        """Where the true share lies, if so many boards of the sample have it."""
        share = boards / self.boards
        return wilson_interval(share, self.sample) if self.sample else (share, share)

    @property
    def die_out_interval(self) -> Interval | None:
        return self.interval_of(self.die_out) if self.sample else None

    def histogram(self, most: int) -> dict[Range, int]:
        """The boards by their transients, in at most so many equal ranges."""
        width, longest = self.longest_transient // most + 1, self.longest_transient
        bins = Counter[int]()
        for transient, boards in self.transients.items():
            bins[transient - transient % width] += boards
        return {
            Range(n, min(n + width - 1, longest)): bins[n] for n in range(0, longest + 1, width)
        }

    def summary(self) -> dict[str, Any]:
        """Its row in a table of many grids. What is not known, or does not apply, is None."""
        settled, (low, high) = sum(self.transients.values()), self.die_out_interval or (None, None)
        return {
            **self.place.record(),
            **{key: getattr(self, key) for key in ("sample", "seed", "boards", "die_out")},
            "die_out_share": self.die_out / self.boards,
            "die_out_low": low,
            "die_out_high": high,
            "gardens_of_eden": None,
            "unsettled": None,
            "longest_transient": self.longest_transient if settled else None,
            "mean_transient": self.transient_sum / settled if settled else None,
            "longest_period": None,
            "commonest": None,
            "imported": self.imported,
        }

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON. Those of another kind of place are null."""
        return {
            **self.place.record(),
            "sample": self.sample,
            "seed": self.seed,
            "die_out": self.die_out,
            "ends": None,
            "longest_transient": self.longest_transient if self.transients else None,
            "boards_at_longest": self.boards_at_longest,
            "transient_sum": self.transient_sum,
            "gardens_of_eden": None,
            "basins": None,
            "transients": {str(time): boards for time, boards in self.transients.items()},
            "longest_rle": self.longest_rle or None,
            "standard_errors": None,
            "intervals": None,
            "die_out_interval": self.die_out_interval,
            "imported": self.imported,
            "smallest_garden_rle": None,
        }


@dataclass(frozen=True, kw_only=True)
class GridFates(Fates):
    """The patterns that the boards of a grid end as."""

    ends: dict[int, int]  # the boards that do not die out, by the period that they end in
    basins: dict[str, int]  # by id, the commonest first
    gardens_of_eden: int | None
    smallest_garden_cells: bytes | None = field(compare=False, repr=False)

    @property
    def smallest_garden(self) -> Board | None:
        """A Garden of Eden with the fewest cells, if they were counted and there is any."""
        cells = self.smallest_garden_cells
        return None if cells is None else board_on(self.grid, cells)

    @property
    def smallest_garden_rle(self) -> str | None:
        board = self.smallest_garden
        return None if board is None else rle_on(self.grid, board)

    @property
    def standard_errors(self) -> dict[str, float] | None:
        """Of each pattern's share; None unless it is a sample."""
        shares = ((id, boards / self.boards) for id, boards in self.basins.items())
        return (
            {id: math.sqrt(x * (1 - x) / self.boards) for id, x in shares} if self.sample else None
        )

    @property
    def intervals(self) -> dict[str, Interval] | None:
        interval_of = cache(self.interval_of)  # A million basins have few different sizes.
        return {id: interval_of(n) for id, n in self.basins.items()} if self.sample else None

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "gardens_of_eden": self.gardens_of_eden,
            "longest_period": max(self.ends, default=1),  # The empty board has period 1.
            "commonest": next(iter(self.basins), None),
        }

    def record(self) -> dict[str, Any]:
        keys = "gardens_of_eden", "basins", "standard_errors", "intervals", "smallest_garden_rle"
        ends = {str(period): boards for period, boards in self.ends.items()}
        return super().record() | {"ends": ends} | {key: getattr(self, key) for key in keys}


MOST_LONGEST, MOST_UNSETTLED = 10, 100
"""How many different starts of each kind are kept."""


class Cause(StrEnum):
    """Why a start was given up."""

    GROWTH = "growth"  # It has an engine, or gains cells steadily in some other way.
    EXPLODED = "exploded"
    LIMIT = "limit"


class Packed(NamedTuple):
    """A start, packed as the whole lying box. Of two, the lesser is the smaller."""

    population: int
    cells: bytes

    @classmethod
    def of(cls, cells: bytes) -> "Packed":
        return cls(int.from_bytes(cells).bit_count(), cells)

    def rle(self, box: Place) -> str:
        """Its live cells, turned to fit the box the way round that it is asked."""
        return rle_of_board(cropped(board_on(box, self.cells)), box.rule)


class Notable(NamedTuple):
    """A start that is among the longest-lived or does not settle. The least is the most notable."""

    rank: int  # minus its transient, or 0 if it has a cause
    start: Packed
    cause: Cause | None = None


def most_notable(starts: Iterable[Notable]) -> list[Notable]:
    ranked = sorted(set(starts))
    return [
        *islice((each for each in ranked if not each.cause), MOST_LONGEST),
        *islice((each for each in ranked if each.cause), MOST_UNSETTLED),
    ]


class Left(NamedTuple):
    """How some starts have left an object. Each sum is over the starts."""

    times: int
    squares: int  # of how many of it a start leaves
    products: int  # of that, and how many objects in all the start leaves
    smallest: Packed

    def joined(self, other: "Left") -> "Left":
        return Left(
            self.times + other.times,
            self.squares + other.squares,
            self.products + other.products,
            min(self.smallest, other.smallest),
        )


@dataclass
class AshCounts:
    """The fates of some of a box's starts. Those of different starts add up."""

    objects: dict[Row, Left] = field(default_factory=dict)
    wholes: set[Row] = field(default_factory=set)  # the starts that come back as they were
    transients: Counter[int] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)  # by their columns in the store
    notable: list[Notable] = field(default_factory=list)

    def add(self, other: "AshCounts") -> None:
        for row, left in other.objects.items():
            self.objects[row] = left.joined(self.objects[row]) if row in self.objects else left
        self.wholes |= other.wholes
        self.transients.update(other.transients)
        self.totals.update(other.totals)
        self.notable = most_notable(self.notable + other.notable)


class LongLived(NamedTuple):
    rle: str
    transient: int


class Unsettled(NamedTuple):
    rle: str
    cause: Cause


@dataclass(frozen=True, kw_only=True)
class PlaneFates(Fates):
    """What the starts of a box leave on the plane."""

    objects: dict[str, int]  # how often each was left, by id, the commonest first
    smallest_starts: dict[str, str]  # the RLE of the smallest start that leaves each
    all_objects: int  # how many were left in all, even if `objects` has only some
    standard_errors: dict[str, float] | None  # of each object's share of them, in a sample
    causes: dict[Cause, int]  # how many starts were given up for each
    lingering: int  # those of them that still fitted the box at the limit
    longest_starts: tuple[LongLived, ...]  # the longest first
    unsettled_starts: tuple[Unsettled, ...]  # the smallest first
    # The store keeps no engines, so whoever answers a question gives a way to run a start again.
    growth_of: Callable[[Unsettled], Growth | None] = field(
        default=lambda _: None, compare=False, repr=False
    )

    ends = basins = gardens_of_eden = smallest_garden_rle = None  # as in the JSON

    @property
    def unsettled(self) -> int:
        return sum(self.causes.values())

    @property
    def proves_spaceships(self) -> bool:
        """Whether every spaceship that fits the box, of any period, has been stored."""
        return not (self.sample or self.lingering)

    @property
    def intervals(self) -> dict[str, Interval] | None:
        """Objects come in groups, so each share counts as so many draws as would give its error."""
        if self.standard_errors is None:
            return None
        intervals = {}
        for id, error in self.standard_errors.items():
            share = self.objects[id] / self.all_objects
            draws = share * (1 - share) / error**2 if error else self.boards - self.die_out
            intervals[id] = wilson_interval(share, min(draws, self.all_objects))
        return intervals

    def summary(self) -> dict[str, Any]:
        periods = [prefix.period for prefix in map(prefix_of, self.objects) if prefix]
        known = self.transients and len(periods) == self.patterns
        return super().summary() | {
            "unsettled": self.unsettled,
            "longest_period": max(periods, default=1) if known else None,
            "commonest": next(iter(self.objects), None),
        }

    def record(self) -> dict[str, Any]:
        return {
            **super().record(),
            "standard_errors": self.standard_errors,
            "intervals": self.intervals,
            "unsettled": self.unsettled,
            "objects": self.objects,
            "smallest_starts": self.smallest_starts,
            "longest_starts": [each._asdict() for each in self.longest_starts],
            "unsettled_starts": [
                each._asdict() | {"growth": (growth := self.growth_of(each)) and growth.record()}
                for each in self.unsettled_starts
            ],
            "causes": self.causes,
            "proves_spaceships": self.proves_spaceships,
        }
