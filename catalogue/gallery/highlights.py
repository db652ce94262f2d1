"""The patterns that a world shows first, chosen from the data."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from sqlalchemy import Connection

from ..census.ranges import Range
from ..patterns.pattern import Pattern
from ..store import summaries
from ..store.patterns import find
from .atlas import Atlas

_ROW = 6


@dataclass(frozen=True)
class Highlight:
    heading: str
    reason: str
    query: str  # the search that shows more of the kind, if there is one
    patterns: list[Pattern]


def highlights_of(copy: Connection, world: Atlas) -> list[Highlight]:
    """Rows of patterns. None repeats one of an earlier row, and so a small world has few rows."""
    where, enough, shown = world.filter, 10 * _ROW, set[str]()

    def best(period: int, symmetry: str | None = None) -> Iterator[Pattern]:
        alike = replace(where, period=Range(period, period), symmetry=symmetry)
        return summaries.ranked(copy, [alike], 1)

    def is_new(pattern: Pattern) -> bool:
        label = pattern.name or pattern.id  # a name recurs on tori of different sizes
        new = label not in shown
        shown.add(label)
        return new

    def row(patterns: Iterable[Pattern]) -> list[Pattern]:
        return list(islice(filter(is_new, patterns), _ROW))

    slowest = chain.from_iterable(best(period) for period in reversed(world.periods) if period > 1)
    moving = replace(where, period=Range(2, math.inf))
    rare = summaries.rarest(copy, where, enough)
    rows = [
        Highlight(
            "The longest periods",
            "From the slowest down.",
            "sort=-period",
            row(chain(slowest, summaries.ranked(copy, [moving], enough))),
        ),
        Highlight(
            "Travellers",
            "They leave by one edge and come back by the other.",
            "kind=travels",
            row(summaries.ranked(copy, [where], enough, travelling=True)),
        ),
        Highlight(
            "Known by name",
            "The classics, met again by exhaustive search.",
            "kind=named",
            row(summaries.ranked(copy, [replace(where, named=True)])),
        ),
        Highlight(
            "The rarest",
            "The fewest others share both their period and their symmetry.",
            "",
            row(chain.from_iterable(best(period, symmetry) for period, symmetry, _ in rare)),
        ),
        Highlight(
            "The largest",
            "The most live cells.",
            "sort=-population",
            row(find(copy, where, (("population", True), ("kind", True)), enough)),
        ),
    ]
    return [highlight for highlight in rows if highlight.patterns]


def mosaic_of(rows: Iterable[Highlight]) -> list[Pattern]:
    """A square number of the highlights, for show: the moving, the symmetric and the large."""
    shown = sorted(
        (pattern for row in rows for pattern in row.patterns),
        key=lambda p: (p.period == 1, -p.group.bit_count() * p.period * p.width),
    )
    return shown[: min(math.isqrt(len(shown)), 3) ** 2]
