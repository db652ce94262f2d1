"""The shape of a gallery: its worlds, their lists, and what the censuses prove of each grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from ..census.coverage import proof_of
from ..census.filter import Filter, filter_of
from ..census.ranges import Range
from ..census.scope import EVERYTHING, Census, Question, Scope
from ..census.spans import merged
from ..life.grid import Grid, Topology, World
from ..life.rule import LIFE
from ..store import summaries
from .addresses import list_address, slug

_USUAL_SIDE = 8  # up to here the table of grids shows the gaps between censuses too


@dataclass(frozen=True)
class GridList:
    """One grid: the patterns within the scopes searched there, and how far the searches got."""

    grid: Grid
    filters: tuple[Filter, ...]
    periods: dict[int, int]
    questions: tuple[Question, ...]  # whose patterns it lists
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
        return list_address(self.grid.world, self.name)


@dataclass(frozen=True)
class Atlas(World):
    """What a gallery has of one world."""

    periods: dict[int, int]
    grids: dict[tuple[int, int], GridList]  # by rows and cols, lying down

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
        return sum(listing.state == "complete" for listing in self.grids.values())

    @property
    def key(self) -> str:
        return f"{slug(self.rule)}-{self.topology}"

    def address(self, name: str = "", page: int = 1) -> str:
        return list_address(self, name, page)

    def sides(self, axis: int) -> list[int]:
        """The rows (0) or cols (1) of its table of grids."""
        searched = {size[axis] for size in self.grids}
        first = max(min(rows for rows, _ in self.grids) - 1, 1)
        return sorted(searched.union(range(first, min(max(searched) + 1, _USUAL_SIDE) + 1)))


def atlases_of(copy: Connection, where: Filter, censuses: Sequence[Census]) -> list[Atlas]:
    """Life first, and bounded before torus. Empty worlds come last, or under a filter go."""
    worlds = summaries.worlds(copy) | {census.grid.world for census in censuses}
    atlases = []
    for world in sorted(worlds, key=lambda world: (world.rule != LIFE, world)):
        grids = {census.grid for census in censuses if census.grid.world == world}
        grids |= {where.grid.lying()} if where.grid else set()
        lists = {(g.rows, g.cols): _list_of(copy, g, censuses) for g in sorted(grids)}
        periods = summaries.by_period(copy, [Filter(world.rule, world.topology)])
        atlases.append(Atlas(world.rule, world.topology, periods, lists))
    filled = [atlas for atlas in atlases if atlas.count]
    return filled + [a for a in atlases if not (a.count or (filled and where != Filter()))]


def _list_of(copy: Connection, grid: Grid, censuses: Sequence[Census]) -> GridList:
    here = [census for census in censuses if census.grid == grid]
    proved = [census.scope for census in here if proof_of(census.question, censuses)]
    scopes = [census.scope for census in here]
    scopes = [EVERYTHING] if EVERYTHING in scopes or not here else scopes
    filters = tuple(
        replace(filter_of(Question(grid, scope)), period=periods)
        for scope, periods in _joined(scopes)
    )
    claims = [f"complete for {_described(*joined)}" for joined in _joined(proved)]
    claims += [census.coverage for census in here if census.scope not in proved]
    claims += ["some of it imported"] * any(census.imported for census in here)
    state = "narrow" if proved else "partial" if here else "unsearched"
    if proof := proof_of(Question(grid), censuses):
        state, claims = "complete", [proof.status]
    periods = summaries.by_period(copy, filters)
    questions = tuple(Question(grid, scope) for scope in scopes)
    return GridList(grid, filters, periods, questions, state, tuple(claims or ["not searched"]))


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
