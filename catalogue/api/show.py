"""All that can be said of one pattern."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from more_itertools import first_true
from sqlalchemy import Connection

from ..life.grid import Grid, Place, Plane, World, by_size
from ..patterns.details import Details, details_of, on_the_plane
from ..patterns.pattern import Basin, Frequency, Kind, Origin, Pattern, with_smallest_start
from ..patterns.wording import occurrence
from ..questions.coverage import Coverage
from ..questions.filter import Filter, Range
from ..questions.scope import Census
from ..store import censuses, fates, origins, patterns, plane


@dataclass(frozen=True)
class Description:
    """`catalogued` is None without a catalogue; `found_on` is the searched grids that hold it."""

    pattern: Pattern
    details: Details
    occurs_on: str
    catalogued: bool | None = None
    found_on: tuple[Grid, ...] = ()
    basins: tuple[Basin, ...] = ()  # on each grid that has fates
    spaceship: Pattern | None = None  # that a torus pattern is, on the plane
    standing: tuple[str, ...] = ()  # what the censuses prove, such as that it is the smallest
    origins: tuple[Origin, ...] = ()  # what has stored it
    frequencies: tuple[Frequency, ...] = ()  # from each box that has fates on the plane
    imported_on: frozenset[Grid] = frozenset()  # those of `found_on` that only an import searched

    @property
    def smallest_start(self) -> str | None:
        """The RLE of the start with the fewest cells, of those that are known to leave it."""
        least = with_smallest_start(self.frequencies)
        return least.smallest_start if least else None

    @property
    def least_box(self) -> tuple[int, int] | None:
        return self.pattern.least_box

    @property
    def min_rule(self) -> str:
        return self.pattern.min_rule

    @property
    def max_rule(self) -> str:
        return self.pattern.max_rule

    def is_within(self, census: Census) -> bool:
        """Whether the pattern is among those that a complete census has found."""
        return census.complete and census.question.includes(self.pattern)

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        return {
            **{key: x for key, x in self.pattern.record().items() if key != "speed"},
            **vars(self.details),
            "parts": [{"id": part.id, "name": part.name} for part in self.details.parts],
            "occurs_on": self.occurs_on,
            "catalogued": self.catalogued,
            "found_on": [
                {"rows": grid.rows, "cols": grid.cols}
                | ({"imported": True} if grid in self.imported_on else {})
                for grid in self.found_on
            ],
            "basins": [
                {"rows": b.grid.rows, "cols": b.grid.cols, **b.record()} for b in self.basins
            ],
            "speed": self.pattern.speed,
            "spaceship": self.spaceship and self.spaceship.id,
            **self.pattern.rule_range.record(),
            "origins": list(map(str, self.origins)),
            "frequencies": [
                {"rows": f.box.rows, "cols": f.box.cols, **f.record()} for f in self.frequencies
            ],
            "smallest_start": self.smallest_start,
            "standing": list(self.standing),
            "least_box": self.least_box and {"rows": self.least_box[0], "cols": self.least_box[1]},
        }


def describe(pattern: Pattern) -> Description:
    return Description(
        pattern, details_of(pattern), occurrence(pattern), spaceship=on_the_plane(pattern)
    )


def with_records(db: Connection, found: Description) -> Description:
    """Add what a catalogue knows of the pattern."""
    pattern, holding = found.pattern, list(filter(found.is_within, censuses.listed(db)))
    grids = frozenset(each.grid for each in holding if not isinstance(each.place, Plane))
    best = fates.RUNS.best(db, World(pattern.rule, pattern.topology))
    stored = [pattern] if patterns.has(db, pattern) else []
    return replace(
        found,
        standing=_standing_of(db, pattern, {each.place for each in holding}),
        catalogued=bool(stored),
        found_on=tuple(sorted(grids)),
        imported_on=grids - {each.grid for each in holding if not each.imported},
        basins=tuple(fates.basins_of(db, pattern, best.values())),
        origins=tuple(each for p in origins.marked(db, stored) for each in p.origins or ()),
        frequencies=tuple(plane.frequencies_of(db, pattern)),
    )


def _standing_of(db: Connection, p: Pattern, grids: set[Place]) -> tuple[str, ...]:
    """Each claim is for the largest of these grids on which it holds. They all have the pattern."""
    largest_first = sorted(grids, key=by_size, reverse=True)
    claims = (
        first_true(claim(db, p, grid) for grid in largest_first) for claim in (_smallest, _longest)
    )
    return tuple(claim for claim in claims if claim)


def _smallest(db: Connection, p: Pattern, grid: Place) -> str | None:
    alike = Filter(period=Range(p.period, p.period), max_population=p.population).on(grid)
    for where, words in _rivals(p, alike, grid):
        smaller = replace(where, population=Range(0, p.population - 1))
        if patterns.count(db, smaller) or not (proof := censuses.coverage(db, where)).complete:
            continue
        ties = patterns.count(db, where) - 1
        tied = f", tied with {ties:,} more" if ties else ""
        return _credited(f"the smallest {words}{tied}", proof)
    return None


def _rivals(p: Pattern, alike: Filter, grid: Place) -> Iterator[tuple[Filter, str]]:
    """Among what it may be the smallest, in words too. The widest comes first."""
    still = p.period == 1 and not p.spaceship
    if isinstance(grid, Plane):
        alike = replace(alike, kind=p.kind, free=not p.spaceship or None)
        kind = f"period-{p.period} {'spaceship' if p.spaceship else 'oscillator'}"
        kind = ("pseudo " if p.kind is Kind.PSEUDO else "") + ("still life" if still else kind)
        yield alike, f"{kind} on the plane"
        if p.displacement:
            yield (
                replace(alike, displacement=p.displacement.lengths),
                f"{p.speed} {kind} on the plane",
            )
        return
    kind = "still life" if still else f"period {p.period}{' spaceship' if p.spaceship else ''}"
    yield alike, f"{kind} that fits {grid.size}" if p.free else f"{kind} on {_name_of(grid)}"
    if p.free and not p.spaceship:
        yield replace(alike, free=True), f"free {kind} that fits {grid.size}"


def _longest(db: Connection, p: Pattern, grid: Place) -> str | None:
    everything = Filter().on(grid)
    longer = replace(everything, period=Range(p.period + 1, math.inf))
    if p.period == 1 or p.spaceship or not everything.place or patterns.count(db, longer):
        return None
    proof = censuses.coverage(db, everything)
    return _credited(f"the longest period on {_name_of(grid)}", proof) if proof.complete else None


def _credited(claim: str, proof: Coverage) -> str:
    return f"{claim} (imported)" if proof.imported else claim


def _name_of(grid: Place) -> str:
    return f"the {grid.size} torus" if grid.torus else grid.size
