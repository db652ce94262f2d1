"""The stored counts, laid out so that each column of the square grids is a sequence."""

from collections.abc import Sequence
from typing import NamedTuple

from more_itertools import map_reduce

from ..census.counts import A_NUMBERS, Count
from ..life.grid import Grid, World
from ..life.rule import LIFE


class Column(NamedTuple):
    heading: str
    oeis: str | None
    counts: dict[Grid, Count]


class Table(NamedTuple):
    world: World
    squares: bool
    grids: list[Grid]
    columns: list[Column]


def tables_of(counts: Sequence[Count]) -> list[Table]:
    """For each world, Life's first, a table of its square grids and then one of any others."""
    groups = map_reduce(
        counts, lambda count: (count.grid.world, count.grid.rows != count.grid.cols)
    )
    return [
        _table(world, not oblong, groups[world, oblong])
        for world, oblong in sorted(groups, key=lambda key: (key[0].rule != LIFE, key))
    ]


def _table(world: World, squares: bool, counts: Sequence[Count]) -> Table:
    groups = map_reduce(counts, lambda c: (c.question.scope.period or 1, c.question.scope.free))
    columns = [
        Column(
            ("Still lifes" if period == 1 else f"Period {period}") + (", free" if free else ""),
            A_NUMBERS.get(period) if free and squares and world.rule == LIFE else None,
            {count.grid: count for count in groups[period, free]},
        )
        for period, free in sorted(groups)
    ]
    return Table(world, squares, sorted({count.grid for count in counts}), columns)
