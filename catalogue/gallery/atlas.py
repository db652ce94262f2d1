"""The shape of a gallery: its worlds, their lists, and what the censuses prove of each grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from ..life.filter import Filter, filter_of
from ..life.grid import Grid, Topology
from ..life.ranges import Range
from ..life.rule import LIFE
from ..life.scope import EVERYTHING, Census, Question, Scope
from ..life.spans import merged
from ..store import summaries
from .addresses import list_address, slug

_USUAL_SIDE = 8  # up to here the table of grids shows the gaps between censuses too


@dataclass(frozen=True)
class Survey:
    """One grid: the patterns within the scopes searched there, and how far the searches got."""

    grid: Grid
    filters: tuple[Filter, ...]
    periods: dict[int, int]
    state: str  # complete, narrow, partial or unsearched
    claims: tuple[str, ...]

    @property
    def count(self) -> int:
        return sum(self.periods.values())

    @property
    def name(self) -> str:
        return f"grid-{self.grid.rows}x{self.grid.cols}"

    @property
    def address(self) -> str:
        return list_address(self.grid.rule, self.grid.topology, self.name)


@dataclass(frozen=True)
class World:
    """One rule on one topology."""

    rule: str
    topology: Topology
    periods: dict[int, int]
    surveys: dict[tuple[int, int], Survey]  # by rows and cols, lying down

    def __str__(self) -> str:
        rule = "Conway’s Life" if self.rule == LIFE else self.rule  # noqa: RUF001
        return f"{rule} on {'tori' if self.topology is Topology.TORUS else 'bounded grids'}"

    @property
    def filter(self) -> Filter:
        return Filter(self.rule, self.topology)

    @property
    def count(self) -> int:
        return sum(self.periods.values())

    @property
    def complete(self) -> int:
        """How many of its grids have had a full census."""
        return sum(survey.state == "complete" for survey in self.surveys.values())

    @property
    def key(self) -> str:
        return f"{slug(self.rule)}-{self.topology}"

    def address(self, name: str = "", page: int = 1) -> str:
        return list_address(self.rule, self.topology, name, page)

    def sides(self, axis: int) -> list[int]:
        """The rows (0) or cols (1) of its table of grids."""
        searched = {size[axis] for size in self.surveys}
        first = max(min(rows for rows, _ in self.surveys) - 1, 1)
        return sorted(searched.union(range(first, min(max(searched) + 1, _USUAL_SIDE) + 1)))


def worlds_of(copy: Connection, where: Filter, censuses: Sequence[Census]) -> list[World]:
    """Life first, and bounded before torus. Empty worlds come last, or under a filter go."""
    keys = summaries.worlds(copy) | {(c.grid.rule, c.grid.topology) for c in censuses}
    worlds = []
    for rule, topology in sorted(keys, key=lambda key: (key[0] != LIFE, key)):
        grids = {c.grid for c in censuses if (c.grid.rule, c.grid.topology) == (rule, topology)}
        grids |= {where.grid.lying()} if where.grid else set()
        surveys = {(g.rows, g.cols): _survey(copy, g, censuses) for g in sorted(grids)}
        periods = summaries.by_period(copy, [Filter(rule, topology)])
        worlds.append(World(rule, topology, periods, surveys))
    filled = [world for world in worlds if world.count]
    return filled + [
        world for world in worlds if not (world.count or (filled and where != Filter()))
    ]


def _survey(copy: Connection, grid: Grid, censuses: Sequence[Census]) -> Survey:
    here = [census for census in censuses if census.grid == grid]
    done = [census.scope for census in here if census.complete]
    scopes = [census.scope for census in here]
    filters = tuple(
        replace(filter_of(Question(grid, scope)), period=periods)
        for scope, periods in _joined([EVERYTHING] if EVERYTHING in scopes or not here else scopes)
    )
    claims = [f"complete for {_described(*joined)}" for joined in _joined(done)] + [
        census.status + f" for {census.scope}" * (census.scope != EVERYTHING)
        for census in here
        if not census.complete
    ]
    state = "narrow" if done else "partial" if here else "unsearched"
    if EVERYTHING in done:
        state, claims = "complete", ["complete"]
    periods = summaries.by_period(copy, filters)
    return Survey(grid, filters, periods, state, tuple(claims or ["not searched"]))


def _joined(scopes: Sequence[Scope]) -> Iterator[tuple[Scope, Range | None]]:
    """The scopes, with those that differ only in consecutive periods made one."""
    spans = defaultdict(list)
    for scope in scopes:
        if scope.period:
            spans[replace(scope, period=None)].append((scope.period, scope.period + 1))
        else:
            yield scope, None
    for scope, periods in spans.items():
        for first, end in merged(periods):
            yield replace(scope, period=first), Range(first, end - 1)


def _described(scope: Scope, periods: Range | None) -> str:
    if not periods or periods.low == periods.high:
        return str(scope)
    return str(scope).replace(f"period {periods.low}", f"periods {periods.low} to {periods.high}")
