"""The pattern: a cycle up to position, rotation, reflection and phase."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from math import gcd, prod
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..errors import BadInputError, quoted
from ..figures import counted, percent
from ..life.board import Board, drawn, first_generations, repeats, unpack
from ..life.grid import Footprint, Grid, Topology, Walls, placements, wall_names
from ..life.rule import Rule
from ..life.run_lengths import rle_of, setting_on
from ..life.start import Displacement
from ..life.symmetry import Group, class_name
from ..life.transitions import RuleRange, range_of
from ..pictures.scene import Outline, Scene, most_frames, note_of_cut, svg_file


class Kind(StrEnum):
    SINGLE = "single"
    PSEUDO = "pseudo"
    CONSTELLATION = "constellation"


class Origin(StrEnum):
    """What has stored a pattern."""

    CENSUS = "census"
    SAMPLE = "sample"
    START = "start"  # exact fates of a box on the plane
    ADD = "add"


class Basin(NamedTuple):
    """How many boards of a grid end as a pattern: of all of them, or of a `sample` of so many."""

    grid: Grid
    boards: int
    sample: int | None = None
    imported: bool = False  # The fates came by a merge.

    @property
    def share(self) -> float:
        return self.boards / (self.sample or 1 << self.grid.cells)

    def in_words(self) -> str:
        """Such as "12.5% of the boards of 5×5"."""
        boards = f"a sample of {self.sample:,} boards" if self.sample else "the boards"
        imported = " (imported)" if self.imported else ""
        return f"{percent(self.share)} of {boards} of {self.grid.size}{imported}"

    def record(self) -> dict[str, Any]:
        record = {"basin": self.boards, "share": self.share, "sample": self.sample}
        return record | ({"imported": True} if self.imported else {})


class Frequency(NamedTuple):
    """How often the starts of a box leave an object on the plane: all, or a `sample` of so many."""

    box: Grid
    times: int
    objects: int  # that those starts leave in all
    sample: int | None
    smallest_start: str  # as RLE
    smallest_population: int
    imported: bool = False  # The fates came by a merge.

    @property
    def share(self) -> float:
        return self.times / self.objects

    def in_words(self) -> str:
        """Such as "168 times by the starts of 3×3 (14.8% of their objects)"."""
        starts = f"a sample of {counted(self.sample, 'start')}" if self.sample else "the starts"
        share = f"{percent(self.share)} of their objects{', imported' if self.imported else ''}"
        return f"{counted(self.times, 'time')} by {starts} of {self.box.size} ({share})"

    def record(self) -> dict[str, Any]:
        keys = "times", "share", "sample", "smallest_start"
        record = {key: getattr(self, key) for key in keys}
        return record | ({"imported": True} if self.imported else {})


def with_smallest_start(frequencies: Iterable[Frequency]) -> Frequency | None:
    """The one whose start has the fewest cells; of two alike, that of the smaller box."""
    return min(frequencies, key=lambda f: (f.smallest_population, f.box.cells), default=None)


@dataclass(frozen=True, slots=True)
class Pattern:
    """One pattern in its canonical orientation, with all that the catalogue knows of it.

    `population` is the least over the phases. A spaceship has the topology `plane`. `basin` is set
    when the pattern answers a query about a grid that has fates, and `frequency` when it answers
    one about a box on the plane. A query sets `origins` unless censuses found all that is stored.
    """

    id: str
    rule: Rule
    topology: Topology
    period: int
    height: int
    width: int
    population: int
    cells: bytes = field(repr=False)  # the first phase, packed
    walls: Walls = field(repr=False)
    group: Group = field(repr=False)  # the orientations that leave every phase as it is
    images: int = field(repr=False)  # how many cycles its orientations (and torus shifts) make
    greatest_population: int
    heat: float
    volatility: float
    mod: int
    kind: Kind
    displacement: Displacement | None = None
    name: str | None = None
    basin: Basin | None = field(default=None, compare=False, repr=False)
    boxes: str | None = field(default=None, repr=False)  # that a spaceship fits; see `parts.py`
    frequency: Frequency | None = field(default=None, compare=False, repr=False)
    origins: tuple[Origin, ...] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if type(self.rule) is not Rule:
            object.__setattr__(self, "rule", Rule(self.rule))

    def __hash__(self) -> int:
        return hash(self.id)  # This is much quicker than hashing every field.

    @property
    def apgcode(self) -> str | None:
        """Its id if it lives on the plane. Catagolue has no code for walls or a torus."""
        return self.id if self.free else None

    @property
    def torus(self) -> bool:
        return self.topology is Topology.TORUS

    @property
    def spaceship(self) -> bool:
        return self.topology is Topology.PLANE

    @property
    def speed(self) -> str | None:
        """As people write it, such as "c/4 diagonal"; None if it does not travel."""
        moves = self.displacement
        return speed_of(*moves.lengths, moves.generations) if moves else None

    @property
    def rule_range(self) -> RuleRange:
        """The rules in which it runs the same. It is worked out at each request."""
        return range_of(self.board, self.rule, self.period, self.walls, self.torus)

    @property
    def min_rule(self) -> str:
        return self.rule_range.min_rule

    @property
    def max_rule(self) -> str:
        return self.rule_range.max_rule

    @property
    def free(self) -> bool | None:
        """Whether it needs no wall; None on a torus."""
        return None if self.torus else not self.walls

    @property
    def symmetry(self) -> str | None:
        """Catagolue's name for the symmetry of its phases; None on a torus, which has no centre."""
        return None if self.torus else class_name(self.group, self.height, self.width)

    @property
    def rotor(self) -> int:
        """How many cells change. For a spaceship, they are all that it visits in one period."""
        return _activity_of(self).rotor

    @property
    def stator(self) -> int:
        return _activity_of(self).stator

    @property
    def strict_volatility(self) -> float:
        return _activity_of(self).at_full_period / (self.rotor + self.stator)

    @property
    def temperature(self) -> float:
        return self.heat / (self.rotor + self.stator)

    @property
    def populations(self) -> tuple[int, ...]:
        return _activity_of(self).populations

    @property
    def least_box(self) -> tuple[int, int] | None:
        """The rows and columns of the smallest box that a spaceship fits, with sides up to 32."""
        listed = enumerate(self.boxes or "", 1)
        sides = [(short, int(long, 36)) for short, long in listed if long != "z"]
        return min(sides, key=prod, default=None)

    @property
    def board(self) -> Board:
        """The first phase, height × width."""
        return unpack(self.cells, self.height, self.width)

    @property
    def phases(self) -> Board:
        """Every phase, period × height × width."""
        return self.first_phases(self.period)

    @property
    def setting(self) -> str:
        """Its rule as a file gives it: with the grid, if it is walled or on a torus."""
        topology = Topology.PLANE if self.free else self.topology
        return setting_on(self.rule, self.height, self.width, topology)

    @property
    def rle(self) -> str:
        """The first phase, for Golly."""
        return rle_of(self.cells, self.height, self.width, self.setting)

    def first_phases(self, most: int) -> Board:
        return first_generations(self.board, self.rule, self.torus, min(most, self.period))

    def cycles_on(self, grid: Grid, symmetry: str | None = None) -> int:
        """How many of the grid's cycles it accounts for: 0 if it does not occur there."""
        if not isinstance(grid, Grid):
            raise BadInputError(f"{quoted(grid)} is no grid; make one with Grid(rows, cols)")
        if (grid.rule, grid.topology) != (self.rule, self.topology):
            return 0
        if self.torus:
            return self.images if sorted((grid.rows, grid.cols)) == [self.height, self.width] else 0
        footprint = Footprint(self.height, self.width, self.walls, self.group, self.images)
        return placements(footprint, grid.rows, grid.cols, symmetry)

    def record(self) -> dict[str, Any]:
        """Its properties as plain values, fit for JSON."""
        record = {name: value(self) for name, value in _RECORDED.items()}
        if common := self.basin or self.frequency:
            record |= common.record()
        if self.origins:
            record["origins"] = list(map(str, self.origins))
        return record

    def scene(self) -> Scene:
        """A picture of every phase; of a long or large cycle, only the first ones."""
        frames = self.first_phases(most_frames(self.height * self.width))
        outline = Outline(0, 0, self.height, self.width, self.walls, self.torus)
        return Scene(frames, self.caption(note_of_cut(len(frames), self.period)), [outline])

    def caption(self, note: str) -> str:
        """For a picture of it."""
        notes = (", torus" if self.torus else "") + note
        if self.basin:
            notes += f"; {self.basin.in_words()}"
        return f"{self.name or self.id} ({self.rule}{notes})"

    def __str__(self) -> str:
        label = f"{self.name} ({self.id})" if self.name else self.id
        return "\n".join([f"{label}, period {self.period}", *drawn(self.board, ".", "O")])

    def _repr_svg_(self) -> str:
        """The animated picture that Jupyter shows."""
        return svg_file(self.scene())


class _Activity(NamedTuple):
    rotor: int
    stator: int
    at_full_period: int  # the cells that oscillate, and at no shorter period than the whole
    populations: tuple[int, ...]


@lru_cache(maxsize=1)  # Several properties of one pattern then take only one run.
def _activity_of(p: Pattern) -> _Activity:
    phases = first_generations(p.board, p.rule, p.torus, p.period + p.spaceship)
    active, stator = int(phases.any(axis=0).sum()), int(phases.all(axis=0).sum())
    populations = tuple(phases[: p.period].sum(axis=(1, 2)).tolist())
    if p.spaceship:
        return _Activity(active, 0, active, populations)
    sooner = [cells for time, cells in repeats(phases) if time < p.period]
    slowest = int((~np.any(sooner, axis=0)).sum()) if sooner else 0
    return _Activity(active - stator, stator, slowest, populations)


def speed_of(far: int, near: int, time: int) -> str:
    """The speed of a move along two axes in so many generations, the larger part first."""
    if 0 < near < far:
        return f"({far},{near})c/{time}"
    far, time = far // gcd(far, time), time // gcd(far, time)
    way = "diagonal" if near else "orthogonal"
    return f"{far if far > 1 else ''}c{f'/{time}' if time > 1 else ''} {way}"


_RECORDED: dict[str, Callable[[Pattern], object]] = {
    "id": attrgetter("id"),
    "name": attrgetter("name"),
    "rule": lambda p: str(p.rule),
    "topology": lambda p: str(p.topology),
    **{name: attrgetter(name) for name in ("period", "height", "width", "population")},
    **{name: attrgetter(name) for name in ("greatest_population", "free")},
    "walls": lambda p: wall_names(p.walls),
    **{name: attrgetter(name) for name in ("heat", "volatility", "mod", "symmetry")},
    "kind": lambda p: str(p.kind),
    "displacement": lambda p: p.displacement and p.displacement._asdict(),
    "rle": attrgetter("rle"),
    "speed": attrgetter("speed"),
}
FIELDS = tuple(_RECORDED)
"""The keys of a pattern's record, which are also the columns of the CSV."""
