"""The patterns that a world shows first, chosen from the data."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from sqlalchemy import Connection

from ..life.pattern import Pattern
from ..life.ranges import Range
from ..store import summaries
from ..store.patterns import find
from .atlas import World

_ROW = 6


@dataclass(frozen=True)
class Highlight:
    heading: str
    reason: str
    query: str  # the search that shows more of the kind, if there is one
    patterns: list[Pattern]


def highlights_of(copy: Connection, world: World) -> list[Highlight]:
    """Rows of patterns. None repeats one of an earlier row, and so a small world has few rows."""
    where, enough, shown = world.filter, 5 * _ROW, set[str]()

    def best(period: int, symmetry: str | None = None) -> Iterator[Pattern]:
        alike = replace(where, period=Range(period, period), symmetry=symmetry)
        return summaries.ranked(copy, [alike], 1)

    def row(patterns: Iterable[Pattern]) -> list[Pattern]:
        chosen = list(islice((p for p in patterns if p.id not in shown), _ROW))
        shown.update(p.id for p in chosen)
        return chosen

    rare = summaries.rarest(copy, where, enough)
    rows = [
        Highlight(
            "The longest periods",
            "One pattern for each, from the slowest down.",
            "sort=-period",
            row(chain.from_iterable(map(best, reversed(world.periods)))),
        ),
        Highlight(
            "Travellers",
            "They leave by one edge and come back by the other.",
            "kind=travels",
            row(list(summaries.ranked(copy, [where], enough, travelling=True))),
        ),
        Highlight(
            "Known by name",
            "The classics, met again by exhaustive search.",
            "kind=named",
            row(list(summaries.ranked(copy, [replace(where, named=True)], enough))),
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
            row(list(find(copy, where, (("population", True), ("kind", True)), enough))),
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
