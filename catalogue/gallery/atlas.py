"""The shape of a gallery: its worlds, their lists, boxes and counts, and what is proved."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import compress, product
from operator import attrgetter
from typing import NamedTuple, TypeVar

from more_itertools import chunked, map_reduce
from sqlalchemy import Connection

from ..figures import counted
from ..formats.writing import slug
from ..life.grid import Grid, Place, Plane, Topology, World
from ..life.rule import LIFE
from ..patterns.columns import Columns
from ..patterns.pattern import Frequency, Kind, Pattern
from ..questions.counts import A_NUMBERS, Count, CountQuestion
from ..questions.coverage import claims_of, joined_periods, proof_of
from ..questions.fates import FatesQuestion, GridFates, PlaneFates
from ..questions.filter import Filter, filter_of
from ..questions.scope import Census, Question, Scope
from ..store import fates, plane, summaries
from ..store.counts import listed, proved
from ..store.patterns import find
from .addresses import list_address


@dataclass(frozen=True)
class BoxOfStarts:
    """A box with its best fates. `left` has those of its objects that the gallery has, by id."""

    question: FatesQuestion
    fates: PlaneFates
    left: dict[str, Frequency]

    def __str__(self) -> str:
        return f"{self.grid.size} on the plane"

    @property
    def grid(self) -> Grid:
        return self.question.grid

    @cached_property
    def filter(self) -> Filter:
        return Filter.ash_of(self.question.place)

    def address(self, page: int = 1) -> str:
        return list_address(self.question.world, f"fates-{self.grid.rows}x{self.grid.cols}", page)


def boxes_in(copy: Connection) -> list[BoxOfStarts]:
    """Life's first, and then by rule and size."""
    rules = {question.grid.rule for question in plane.RUNS.finished(copy)}
    boxes = []
    for rule in sorted(rules, key=lambda rule: (rule != LIFE, rule)):
        for grid, question in plane.RUNS.best(copy, World(rule, Topology.PLANE)).items():
            left = {p.id: p.frequency for p in find(copy, Filter.ash_of(grid)) if p.frequency}
            boxes.append(
                BoxOfStarts(question, plane.get(copy, replace(question, commonest=0)), left)
            )
    return boxes


class Column(NamedTuple):
    heading: str
    oeis: str | None
    counts: dict[Grid, Count]


class Table(NamedTuple):
    world: World
    squares: bool
    grids: list[Grid]
    columns: list[Column]


def counts_in(db: Connection, where: Filter, censuses: Sequence[Census]) -> list[Count]:
    """Each that is stored or that one of the censuses proves, in the worlds of a filter."""
    grids = {count.grid for count in listed(db) if where.admits(count.grid.world)}
    for grid in (census.place for census in censuses if isinstance(census.place, Grid)):
        # A census also has the free cycles of every square that fits its grid.
        grids |= {grid, *(replace(grid, rows=n, cols=n) for n in range(1, grid.rows + 1))}
    questions = (
        CountQuestion(grid, Scope(period, free))
        for grid, period, free in product(grids, (1, 2), (False, True))
        if not (free and grid.torus)
    )
    return [count for question in questions if (count := proved(db, question, censuses))]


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


_USUAL_SIDE = 8  # up to here the table of grids shows the gaps between censuses too
_BATCH = 4000
_ORDER = list(Topology)
_PROPERTIES = attrgetter(*(f.name for f in fields(Pattern) if f.name not in ("id", "cells")))

Shared = TypeVar("Shared")


class State(StrEnum):
    """How far a grid has been searched. It is also the name of a style."""

    COMPLETE = auto()
    NARROW = auto()
    PARTIAL = auto()
    SAMPLED = auto()
    UNSEARCHED = auto()


@dataclass(frozen=True, eq=False)
class GridList:
    """One grid, or one box for spaceships: what was searched there, and how far."""

    world: World
    where: Place
    periods: dict[int, int]
    questions: tuple[Question, ...]  # whose patterns it lists; if there are none, its sample's
    state: State
    claims: tuple[str, ...]
    fates: GridFates | None
    sampled: int  # how many of the gallery's patterns a sample of its boards ended as
    imported: bool  # Its claims rest on what came by a merge.

    @cached_property
    def grid(self) -> Grid:
        return self.where.grid

    @property
    def count(self) -> int:
        return sum(self.periods.values())

    @cached_property
    def size(self) -> str:
        return f"{self.grid.rows}x{self.grid.cols}"

    @cached_property
    def name(self) -> str:
        return f"grid-{self.size}"

    @property
    def address(self) -> str:
        return list_address(self.world, self.name)

    def holds(self, patterns: Columns) -> list[bool]:
        """For each, whether it is on this grid's list."""
        if self.fates and not self.questions:
            return [id in self.fates.basins for id in patterns["id"]]
        chosen = (question.chooses(patterns) for question in self.questions)
        return list(map(any, zip(*chosen, strict=True)))

    @property
    def sample_list(self) -> str:
        """The name of the list of its sample's patterns, the commonest first."""
        return f"{self.name}-{'sample' if self.questions else 'commonest'}"


class Objects(NamedTuple):
    """The plane's patterns of one kind and period, and the censuses that searched for them."""

    kind: Kind
    period: int
    populations: dict[int, int]
    censuses: list[Census]

    def proof(self, population: int) -> Census | None:
        """The census that proves the list of so many cells complete, if any does."""
        place, scope = self.censuses[0].place, self.censuses[0].scope
        scope = replace(scope, max_population=population, displacement=None)
        return proof_of(Question(place, scope), self.censuses)

    @property
    def furthest(self) -> Census | None:
        """The proof that reaches the most cells."""
        reaches = sorted((c.scope.max_population or 0 for c in self.censuses), reverse=True)
        return next(filter(None, map(self.proof, reaches)), None)

    def name(self, population: int) -> str:
        return f"{self.kind}-period-{self.period}-cells-{population}"


class Listing(NamedTuple):
    """A list of patterns: of a grid, a period or both, a grid's sample, or the plane's objects."""

    number: int
    place: GridList | None = None
    period: int | None = None
    commonest: bool = False  # in the order of their basins
    sample: bool = False
    objects: Objects | None = None
    population: int | None = None


@dataclass(frozen=True)
class Atlas(World):
    """What a gallery has of one world."""

    periods: dict[int, int]
    grids: dict[tuple[int, int], GridList]  # by rows and cols, lying down
    censuses: tuple[Census, ...]
    objects: list[Objects]

    def __str__(self) -> str:
        if self.spaceships:
            return f"Spaceships of {self.rule_name}"
        return f"{self.rule_name} on {'tori' if self.torus else 'bounded grids'}"

    @property
    def rule_name(self) -> str:
        return self.rule.name or self.rule

    @property
    def spaceships(self) -> bool:
        return self.topology is Topology.PLANE

    @property
    def filter(self) -> Filter:
        return Filter.of(self)

    @property
    def count(self) -> int:
        return sum(self.periods.values())

    @property
    def complete(self) -> list[GridList]:
        """Its grids that have had a full census."""
        places = () if self.spaceships else self.grids.values()
        return [place for place in places if place.state is State.COMPLETE]

    @cached_property
    def key(self) -> str:
        return f"{slug(self.rule)}-{self.topology}"

    @cached_property
    def fates(self) -> dict[str, GridFates]:
        """By size, the largest grid last."""
        places = sorted(self.grids.values(), key=lambda place: place.grid.cells)
        return {place.size: place.fates for place in places if place.fates}

    @cached_property
    def lists(self) -> dict[str, Listing]:
        """By the names that their addresses have."""
        lists = {f"period-{p}": Listing(number, period=p) for p, number in self.periods.items()}
        for some in self.objects:
            for cells, number in some.populations.items():
                lists[some.name(cells)] = Listing(
                    number, None, some.period, objects=some, population=cells
                )
        for place in self.grids.values():
            own = {place.name: Listing(place.count, place, sample=not place.questions)}
            for period, number in place.periods.items():
                name = f"{place.name}-period-{period}"
                own[name] = Listing(number, place, period, sample=not place.questions)
            lists |= own
            if place.fates:
                lists |= {f"{name}-commonest": own[name]._replace(commonest=True) for name in own}
            if place.fates and place.fates.sample:
                lists[place.sample_list] = Listing(place.sampled, place, None, True, True)
        return lists

    def described(
        self, patterns: Iterable[Pattern], describe: Callable[[Pattern, list[GridList]], Shared]
    ) -> Iterator[tuple[Pattern, Shared]]:
        """Each pattern with what `describe` makes of its properties and the grids that list it.

        Most patterns differ from many others only in their ids and cells, and of those just one is
        described. A pattern that has a basin is like no other.
        """
        places, fates = self.grids.values(), self.fates.values()
        for batch in chunked(patterns, _BATCH):
            apart = {p.id for ends in fates for p in batch if p.id in ends.basins}
            keys = [p.id if p.id in apart else _PROPERTIES(p) for p in batch]
            unlike = dict(zip(keys, batch, strict=True))
            columns = Columns.of(unlike.values())
            held = zip(unlike, *(place.holds(columns) for place in places), strict=True)
            shared = {key: describe(unlike[key], list(compress(places, on))) for key, *on in held}
            yield from zip(batch, map(shared.__getitem__, keys), strict=True)

    def lists_of(self, p: Pattern, places: list[GridList]) -> list[str]:
        """The names of the lists that hold it, but for those that go by basin."""
        period = f"period-{p.period}"
        names = [period, *(place.name + end for place in places for end in ("", f"-{period}"))]
        alike = (x for x in self.objects if p.free and (x.kind, x.period) == (p.kind, p.period))
        return names + [objects.name(p.population) for objects in alike]

    def address(self, name: str = "", page: int = 1) -> str:
        return list_address(self, name, page)

    def period_name(self, period: int) -> str:
        return "Still lifes" if period == 1 and not self.spaceships else f"Period {period}"

    def period_label(self, period: int) -> str:
        return "still" if period == 1 and not self.spaceships else f"p{period}"

    def sides(self, axis: int) -> list[int]:
        """The rows (0) or cols (1) of its table of grids."""
        searched = {size[axis] for size in self.grids}
        first = max(min(rows for rows, _ in self.grids) - 1, 1)
        return sorted(searched.union(range(first, min(max(searched) + 1, _USUAL_SIDE) + 1)))


def atlases_of(copy: Connection, where: Filter, censuses: Sequence[Census]) -> list[Atlas]:
    """Life first; bounded, torus, spaceships. Empty worlds come last, or under a filter go."""
    worlds = summaries.worlds(copy) | {census.question.world for census in censuses}
    atlases = []
    for world in sorted(worlds, key=lambda w: (w.rule != LIFE, w.rule, _ORDER.index(w.topology))):
        own = [census for census in censuses if census.question.world == world]
        ends = {grid: fates.get(copy, q) for grid, q in fates.RUNS.best(copy, world).items()}
        grids = {census.place for census in own} | ends.keys()
        grids |= {where.census_place.lying()} if where.census_place else set()
        grids = {grid for grid in grids if not isinstance(grid, Plane)}
        lists = {
            (g.rows, g.cols): _list_of(copy, world, g, own, ends.get(g)) for g in sorted(grids)
        }
        periods = summaries.numbers(copy, [Filter.of(world)])
        objects = list(_objects_of(copy, own))
        atlases.append(Atlas(world.rule, world.topology, periods, lists, tuple(own), objects))
    filled = [atlas for atlas in atlases if atlas.count]
    return filled + [a for a in atlases if not (a.count or (filled and where != Filter()))]


def _objects_of(copy: Connection, censuses: Sequence[Census]) -> Iterator[Objects]:
    """Single ones first."""
    alike = map_reduce(censuses, lambda c: (c.scope.kind, c.scope.period))
    for kind, period in product(Kind, sorted({period for _, period in alike if period})):
        if own := alike.get((kind, period)):
            where = replace(filter_of(own[0].question), max_population=None, displacement=None)
            yield Objects(kind, period, summaries.numbers(copy, [where], "population"), own)


def _list_of(
    copy: Connection, world: World, grid: Place, censuses: Sequence[Census], ends: GridFates | None
) -> GridList:
    here = [census for census in censuses if census.place == grid]
    met = summaries.by_basin(copy, grid) if ends and ends.sample else ()
    sampled = dict(sorted(Counter(pattern.period for pattern in met).items()))
    if ends and ends.sample and not here:
        claim = f"only sampled, with {counted(ends.sample, 'board')}"
        claim += " (imported)" if ends.imported else ""
        count, state = sum(sampled.values()), State.SAMPLED
        return GridList(world, grid, sampled, (), state, (claim,), ends, count, ends.imported)
    proved = {c.scope: proof for c in here if (proof := proof_of(c.question, censuses))}
    imported = any(proof.imported for proof in proved.values())
    scopes = [census.scope for census in here]
    whole = Scope(spaceships=world.topology is Topology.PLANE)
    scopes = [whole] if whole in scopes or not here else scopes
    filters = [
        replace(filter_of(Question(grid, scope)), period=periods)
        for scope, periods in joined_periods(scopes)
    ]
    claims = claims_of(list(proved))
    claims += [census.coverage for census in here if census.scope not in proved]
    claims += ["some of it imported"] if imported else []
    state = State.NARROW if proved else State.PARTIAL if here else State.UNSEARCHED
    if proof := proof_of(Question(grid, whole), censuses):
        state, claims, imported = State.COMPLETE, [proof.status], proof.imported
    return GridList(
        world,
        grid,
        periods=summaries.numbers(copy, filters),
        questions=tuple(Question(grid, scope) for scope in scopes),
        state=state,
        claims=tuple(claims or ["not searched"]),
        fates=ends,
        sampled=sum(sampled.values()),
        imported=imported,
    )
