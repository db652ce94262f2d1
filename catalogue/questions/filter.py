"""The one filter that chooses patterns for `query`, `export`, `stats` and `gallery`."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from itertools import product
from numbers import Real
from typing import Any, NamedTuple, TypedDict, Unpack

from ..errors import BadInputError, quoted
from ..life.grid import (
    Box,
    Grid,
    Place,
    Plane,
    Topology,
    World,
    check_both_sides,
    parse_topology,
    place_of,
    positive,
)
from ..life.rule import LIFE, Rule
from ..life.symmetry import groups_on, parse_symmetry
from ..patterns.pattern import Kind
from .scope import NO_WALLS, Question, Scope, check_spaceships, lengths_text, parse_displacement

RangeLike = int | float | str | range | tuple[float, float]
"""A number, `"2-6"`, `"2-"`, a Python `range`, or a pair of inclusive ends."""

LARGEST = 2**31 - 1
_LONGEST_RANGE = 256
_NUMBER = r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}"


class Range(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return f"{self.low}-{'' if self.high == math.inf else self.high}"

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high


def parse_range(name: str, value: RangeLike, *, whole: bool = True) -> Range:
    """The range that `value` stands for. A range of whole numbers starts from 1 at the least."""
    ends = _ends(value)
    if not ends or not all(isinstance(end, Real) and end == end for end in ends):
        raise BadInputError(f"{name} must be a number or a range such as 2-6, not {quoted(value)}")
    low, high = ends
    if low > high:
        raise BadInputError(
            f"the range of {name}, {quoted(value)}, is reversed; put the low end first"
        )
    if not whole:
        return Range(float(low), float(high))
    if not all(
        1 <= end <= LARGEST and end % 1 == 0 for end in ([low] if high == math.inf else ends)
    ):
        raise BadInputError(
            f"{name} must be a whole number from 1 to {LARGEST}, not {quoted(value)}"
        )
    return Range(int(low), high if high == math.inf else int(high))


def each_in(name: str, value: RangeLike) -> list[int]:
    """Every number of a range that is to be searched."""
    low, high = parse_range(name, value)
    if high - low >= _LONGEST_RANGE:
        raise BadInputError(f"the range of {name} is too long to search; give it a nearer end")
    return list(range(int(low), int(high) + 1))


def is_range(value: RangeLike) -> bool:
    """Whether it is written as a range, even one that holds a single number."""
    return isinstance(value, range | tuple) or bool(re.search("[-–]", str(value)))


def _ends(value: RangeLike) -> tuple[float, float] | None:
    if isinstance(value, range):
        return (value.start, value.stop - 1) if value.step == 1 else None
    if isinstance(value, tuple):
        return value if len(value) == 2 else None
    if not isinstance(value, str):
        return value, value
    match = re.fullmatch(rf"\s*({_NUMBER})(?:\s*([-–])\s*({_NUMBER})?)?\s*", value, re.ASCII)
    if not match:
        return None
    return float(match[1]), float(match[3] or ("inf" if match[2] else match[1]))


WHOLE = ("period", "population", "greatest_population", "height", "width", "mod")
FRACTIONAL = ("heat", "volatility")
SORT_KEYS = (*WHOLE, *FRACTIONAL, "name", "symmetry", "kind", "id", "basin", "times")

_WHICH = (
    "say what is sought on the plane; use `free` or `spaceships`, "
    "or run lifecat fates for a box of `rows` and `cols`, and query that"
)

Order = tuple[tuple[str, bool], ...]
"""Sort keys, each with whether it descends."""


class Properties(TypedDict, total=False):
    """The keywords that choose among the patterns of a grid."""

    rule: str | None
    topology: str | None
    period: RangeLike | None
    population: RangeLike | None
    max_population: int | None
    greatest_population: RangeLike | None
    height: RangeLike | None
    width: RangeLike | None
    heat: RangeLike | None
    volatility: RangeLike | None
    mod: RangeLike | None
    free: bool
    walled: bool
    symmetry: str | None
    kind: str | None
    single: bool
    name: str | None
    named: bool
    distinct_rotors: bool
    works_in: str | None
    spaceships: bool
    displacement: str | tuple[int, int] | None


class Criteria(Properties, total=False):
    """The keywords that choose patterns. Each is the option of the same name."""

    rows: int | None
    cols: int | None


class Sought(Enum):
    CYCLES = auto()  # of a grid
    SPACESHIPS = auto()  # that fit a box
    ASH = auto()  # that the starts of a box leave


@dataclass(frozen=True)
class Filter:
    """Checked criteria. None lets everything through, and so does `Filter()`."""

    rule: Rule | None = None
    topology: Topology | None = None
    sought: Sought | None = None
    place: Place | None = None
    period: Range | None = None
    free: bool | None = None
    max_population: int | None = None
    symmetry: str | None = None
    population: Range | None = None
    greatest_population: Range | None = None
    height: Range | None = None
    width: Range | None = None
    heat: Range | None = None
    volatility: Range | None = None
    mod: Range | None = None
    kind: Kind | None = None
    name: str | None = None
    named: bool | None = None
    displacement: tuple[int, int] | None = None
    distinct_rotors: bool | None = None
    works_in: Rule | None = None

    @classmethod
    def of(cls, world: World) -> "Filter":
        """All that is stored for a world. For the plane that is its spaceships."""
        sought = Sought.SPACESHIPS if world.topology is Topology.PLANE else Sought.CYCLES
        return cls(world.rule, world.topology, sought)

    @classmethod
    def ash_of(cls, box: Place) -> "Filter":
        return cls(box.rule, box.topology, Sought.ASH, box)

    @property
    def spaceships(self) -> bool:
        return self.sought is Sought.SPACESHIPS

    @property
    def box(self) -> Box | None:
        """The box whose ash is sought, if it is. Fates answer for that."""
        return self.place if isinstance(self.place, Box) and self.sought is Sought.ASH else None

    @property
    def census_place(self) -> Place | None:
        """Its place, if censuses answer for it. Without a grid, they may for the whole plane."""
        if self.place:
            return None if self.box else self.place
        finite = self.period and self.period.high < math.inf and self.scope().max_population
        if finite and self.kind in (Kind.SINGLE, Kind.PSEUDO) and (self.free or self.spaceships):
            return Plane(self.topology or Topology.BOUNDED, self.rule or LIFE)
        return None

    @property
    def caveat(self) -> str:
        """What an answer must not be taken for, if anything."""
        if not self.works_in:
            return ""
        return (
            f"These are stored patterns that run the same in {self.works_in.label}. "
            "That proves nothing about that rule's own census."
        )

    def in_one_world(self) -> "Filter":
        """With B3/S23 and the bounded topology, where no other was asked for."""
        return replace(self, rule=self.rule or LIFE, topology=self.topology or Topology.BOUNDED)

    def place_of(self, rows: int, cols: int) -> Place:
        return place_of(rows, cols, self.topology, self.rule or LIFE)

    def on(self, place: Place) -> "Filter":
        sought = self.sought or Filter.of(place.world).sought
        within = None if isinstance(place, Plane) else place
        return replace(self, rule=place.rule, topology=place.topology, sought=sought, place=within)

    def admits(self, world: World) -> bool:
        """Ash is stored in two worlds, since what stands still is a free pattern of grids too."""
        anywhere = self.topology is None or self.sought is Sought.ASH
        return self.rule in (None, world.rule) and (anywhere or self.topology is world.topology)

    def record(self) -> dict[str, object]:
        """What it asks of a pattern besides its grid, by the keywords that ask it."""
        given = {f.name: getattr(self, f.name) for f in fields(self)}
        given |= {
            "spaceships": self.spaceships or None,
            "displacement": lengths_text(self.displacement) or None,
        }
        given |= {"free": self.free or None, "walled": self.free is False or None}
        return {
            key: (value.low if value.low == value.high else str(value))
            if isinstance(value, Range)
            else value
            for key, value in given.items()
            if value is not None and key not in ("rule", "topology", "sought", "place")
        }

    def terms(self) -> list[str]:
        """The same in words."""
        wordings = {
            "max_population": "population up to {}",
            "symmetry": "symmetry {}"
            + (" about the centre" if isinstance(self.place, Grid) else ""),
            "name": "names that contain “{}”",
            "kind": "{}",
        }
        terms = []
        for key, value in self.record().items():
            usual = key.replace("_", " ") + ("" if value is True else " {}")
            terms.append(re.sub("-$", " or more", wordings.get(key, usual).format(value)))
        return terms

    def scope(self, period: int | None = None) -> Scope:
        """The narrowest scope that holds all that it lets through, of one period or of all."""
        limits = [r.high for r in (self.population, self.greatest_population) if r]
        most = min([*limits, self.max_population or LARGEST])
        limit, free = int(most) if most < LARGEST else None, bool(self.free) and not self.spaceships
        return Scope(
            period, free, limit, self.symmetry, self.spaceships, self.displacement, self.kind
        )

    def admits_empty_board(self) -> bool:
        """The empty board is free, symmetric, of period 1 and in every rule, and nothing more."""
        of_scope = ("rule", "topology", "place", "period", "free", "max_population", "symmetry")
        others = {f.name for f in fields(self)} - {*of_scope, "sought", "works_in"}
        return (
            all(getattr(self, name) is None for name in others)
            and self.free is not False
            and isinstance(self.place, Grid)
            and (not self.period or self.period.holds(1))
        )


def filter_of(question: Question) -> Filter:
    """The patterns that answer a question."""
    scope = question.scope
    return Filter(
        period=Range(scope.period, scope.period) if scope.period else None,
        free=scope.free or None,
        max_population=scope.max_population,
        symmetry=scope.symmetry,
        displacement=scope.displacement,
        kind=scope.kind,
    ).on(question.place)


def parse_filter(**criteria: Unpack[Criteria]) -> Filter:
    if unknown := criteria.keys() - Criteria.__annotations__.keys():
        known = ", ".join(Criteria.__annotations__)
        raise BadInputError(f"unknown filter {quoted(min(unknown))}; use {known}")
    given: dict[str, Any] = {key: value for key, value in criteria.items() if value is not None}
    if given.get("free") and given.get("walled"):
        raise BadInputError("no pattern is both free and walled; ask for one of them")
    check_both_sides(given.get("rows"), given.get("cols"))
    parsers: dict[str, Callable[[Any], Any]] = {
        "rule": Rule,
        "works_in": Rule,
        "topology": parse_topology,
        "max_population": lambda most: min(positive("max-population", most), LARGEST),
        "symmetry": parse_symmetry,
        "kind": _parse_kind,
        "displacement": parse_displacement,
        "name": _parse_name,
    }
    values = {key: parse(given[key]) for key, parse in parsers.items() if key in given}
    for key in given.keys() & {*WHOLE, *FRACTIONAL}:
        values[key] = parse_range(key.replace("_", "-"), given[key], whole=key in WHOLE)
    if given.get("single") and values.setdefault("kind", Kind.SINGLE) is not Kind.SINGLE:
        raise BadInputError(f"no pattern is both single and {values['kind']}; ask for one of them")
    if given.get("free") or given.get("walled"):
        values["free"] = bool(given.get("free"))
    if given.get("spaceships"):
        on_a_grid = values.get("topology") is Topology.TORUS or bool(given.get("walled"))
        check_spaceships(on_a_grid, values.get("symmetry"))
        values |= {"topology": Topology.PLANE, "sought": Sought.SPACESHIPS}
    elif values.get("topology") is Topology.PLANE and "rows" in given:
        values["sought"] = Sought.ASH
    elif "displacement" in values:
        raise BadInputError("a `displacement` chooses among spaceships; give `spaceships` too")
    elif values.get("topology") is Topology.PLANE:
        if not values.get("free"):
            raise BadInputError(_WHICH)
        values["topology"] = Topology.BOUNDED  # That is where free patterns are stored.
    values |= {key: True for key in ("named", "distinct_rotors") if given.get(key)}
    where = Filter(**values)
    if "rows" in given:
        where = where.on(where.place_of(given["rows"], given["cols"]))
    _check(where)
    return where


def places_of(rows: RangeLike, cols: RangeLike, where: Filter, square: bool = False) -> list[Place]:
    """Every place of a filter's world with sides in these ranges, smallest first."""
    sizes = product(each_in("rows", rows), each_in("cols", cols))
    places = (where.place_of(r, c) for r, c in sizes if r == c or not square)
    return sorted(places, key=lambda place: place.cells)


def _check(where: Filter) -> None:
    if where.topology is Topology.TORUS and (where.symmetry or where.free is not None):
        raise BadInputError(NO_WALLS)
    if isinstance(where.place, Grid):
        groups_on(where.symmetry, where.place.rows, where.place.cols)


def _parse_kind(text: str) -> Kind:
    try:
        return Kind(str(text).lower())
    except ValueError:
        raise BadInputError(f"unknown kind {quoted(text)}; use {', '.join(Kind)}") from None


def _parse_name(text: str) -> str:
    if not str(text).isprintable():
        raise BadInputError(f"no name is like {quoted(text)}; use printable characters")
    return str(text).strip().lower()


def parse_order(text: str | None) -> Order:
    """Keys such as `"-heat,population"`, where a minus sign means descending."""
    order = []
    for term in str(text).split(",") if text else []:
        key = term.strip().lower().removeprefix("-").replace("-", "_")
        key = "basin" if key == "share" else key  # A share grows with its basin, or its times.
        if key not in SORT_KEYS:
            known = ", ".join(SORT_KEYS).replace("_", "-")
            raise BadInputError(f"cannot sort by {quoted(term)}; use {known}, or -KEY to descend")
        order.append((key, term.strip().startswith("-")))
    return tuple(order)
