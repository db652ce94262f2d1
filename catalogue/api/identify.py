"""Running a single pattern: its generations, what it is, and what it settles into."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from ..errors import BadInputError, quoted
from ..formats.drawing import TEXT_GRID, start_of
from ..life.board import Board, generations
from ..life.grid import Grid, Topology, check_both_sides, parse_topology, positive, whole_number
from ..life.rule import LIFE, Rule
from ..life.runner import ANY_POPULATION, Runner
from ..life.start import Cells, Displacement, Start, bounds, digest_of, settle, window
from ..life.transitions import RuleRange
from ..patterns.ash import Ash
from ..patterns.endings import GenerationWatch, run_out
from ..patterns.engines import Growth
from ..patterns.ids import EMPTY, is_id, prefix_of
from ..patterns.names import advice, code_and_rule, entries, id_of
from ..patterns.pattern import Pattern
from ..patterns.reached import MAX_VOLUME, apgcode_reached, displacement_as_given, pattern_reached
from ..search.plane.runners import runner_for
from .sources import ID, Source, Where, drawing_in

_NO_RANGE = dict.fromkeys(RuleRange().record())


class Outcome(StrEnum):
    SETTLED = "settled"
    DIED_OUT = "died out"
    NOT_REPEATED = "not repeated"
    EXPLODED = "exploded"


class RunOptions(Where, total=False):
    """The keywords of `identify`."""

    max_generations: int | None
    watch: GenerationWatch


@dataclass(frozen=True)
class Identification:
    """A file, where it was run, and how the run ended.

    `transient` and `period` are None if nothing repeated. `pattern` is None then too, and when
    the outcome is "died out" or the cycle is too large to be made a pattern. Such a cycle can
    still have an `apgcode`.
    """

    format: str
    title: str | None
    rule: str
    grid: Grid | None  # None on the plane
    grid_from: str  # "file", "options" or "default"
    population: int  # of the file
    outcome: Outcome
    generations: int
    last_population: int
    transient: int | None
    period: int | None
    displacement: Displacement | None
    pattern: Pattern | None
    catalogued: bool | None = None  # None if there is no catalogue, or no pattern to look for
    ash: Ash | None = None  # what a run on the plane has settled into
    ash_catalogued: tuple[Pattern, ...] | None = None  # those of its objects that are stored
    growth: Growth | None = None  # of a run on the plane that keeps growing
    large_apgcode: str | None = None  # of a cycle that is too large to be made a pattern

    @property
    def topology(self) -> Topology:
        return self.grid.topology if self.grid else Topology.PLANE

    @property
    def apgcode(self) -> str | None:
        """Catagolue's code, which is for the plane only."""
        if self.grid:
            return None
        if self.pattern:
            return self.pattern.id
        return EMPTY if self.outcome is Outcome.DIED_OUT else self.large_apgcode

    @property
    def min_rule(self) -> str | None:
        """This and `max_rule` are those of the pattern, and not of the way to it."""
        return self.pattern.min_rule if self.pattern else None

    @property
    def max_rule(self) -> str | None:
        return self.pattern.max_rule if self.pattern else None

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        return {
            "format": self.format,
            "title": self.title,
            "rule": self.rule,
            "topology": str(self.topology),
            "rows": self.grid and self.grid.rows,
            "cols": self.grid and self.grid.cols,
            "grid_from": self.grid_from,
            "population": self.population,
            "outcome": str(self.outcome),
            "generations": self.generations,
            "last_population": self.last_population,
            "transient": self.transient,
            "period": self.period,
            "displacement": self.displacement and self.displacement._asdict(),
            "apgcode": self.apgcode,
            "id": self.pattern and self.pattern.id,
            "name": self.pattern and self.pattern.name,
            "catalogued": self.catalogued,
            "pattern": self.pattern and self.pattern.record(),
            "ash": self.ash and self.ash.record(),
            "ash_objects": self.ash
            and [
                {
                    "id": p.id,
                    "name": p.name,
                    "count": count,
                    "escapes": p.spaceship,
                    "catalogued": None if self.ash_catalogued is None else p in self.ash_catalogued,
                }
                for p, count in self.ash.objects.items()
            ],
            "growth": self.growth and self.growth.record(),
            **(self.pattern.rule_range.record() if self.pattern else _NO_RANGE),
        }


def identify(
    source: Source,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
    max_generations: int | None = None,
    watch: GenerationWatch = lambda *_: None,
) -> Identification:
    """Run a start on the grid that it names, or on the plane, until it repeats or settles."""
    if max_generations is not None:
        max_generations = positive("max_generations", max_generations)
    drawing = drawing_in(source)
    start = start_of(drawing, rows, cols, topology, rule)
    ending, ash, growth = run_out(start, runner_for(start.rule), max_generations, watch)
    pattern = pattern_reached(start, ending)
    if ending.period:
        outcome = Outcome.SETTLED if len(ending.cells) else Outcome.DIED_OUT
    else:
        outcome = Outcome.EXPLODED if ending.exploded else Outcome.NOT_REPEATED
    return Identification(
        format=drawing.format,
        title=drawing.title,
        rule=str(start.rule),
        grid=start.grid,
        grid_from="options" if rows or topology else "file" if drawing.setting.grid else "default",
        population=int(start.board.sum()),
        outcome=outcome,
        generations=ending.generations,
        last_population=len(ending.cells),
        transient=ending.transient,
        period=ending.period,
        displacement=displacement_as_given(start, ending, pattern),
        pattern=pattern,
        ash=ash,
        growth=growth,
        large_apgcode=None if pattern else apgcode_reached(start, ending),
    )


_LONGEST_ON_PLANE = 20_000

log = logging.getLogger("lifecat")


class EngineError(BadInputError):
    """A pattern was asked for, but the source has engines, and this is their `growth`."""

    def __init__(self, growth: Growth):
        super().__init__(growth)
        self.growth = growth

    def __str__(self) -> str:
        return "the pattern keeps growing, and so does not repeat; lifecat identify tells more"


def lookup(
    id_or_name: Source,
    *,
    rule: str | None = None,
    topology: str | None = None,
    rows: int | None = None,
    cols: int | None = None,
) -> Pattern:
    """The pattern that a source stands for or settles into, under a rule and perhaps on a grid."""
    if isinstance(id_or_name, Pattern):
        if (rule, topology, rows, cols) == (None,) * 4:
            return id_or_name
        rule, id_or_name = rule or id_or_name.rule, id_or_name.id
    drawing = drawing_in(id_or_name, names_first=True)
    if not (isinstance(id_or_name, str) and drawing.format == ID):
        return _settled(start_of(drawing, rows, cols, topology, rule))
    id_or_name = code_and_rule(id_or_name)[0]
    id = id_of(id_or_name) or id_or_name
    rule = drawing.setting.rule if rule is None else Rule(rule)
    wanted = None if topology is None else parse_topology(topology)
    pattern = _drawn(id, start_of(drawing, rule=rule), id_or_name)
    if pattern.free and wanted is Topology.TORUS:
        return _on_torus(pattern, start_of(drawing, rows, cols, wanted, rule))
    if wanted not in (None, pattern.topology) and not pattern.free:
        raise BadInputError(
            f"{quoted(id_or_name)} is a {pattern.topology} pattern; leave out `topology` {wanted}"
        )
    check_both_sides(rows, cols)
    if rows is not None and cols is not None:
        grid = Grid(rows, cols, Topology.TORUS if pattern.torus else Topology.BOUNDED, rule)
        if not pattern.cycles_on(_near(grid, pattern)):
            raise BadInputError(
                f"{quoted(id_or_name)} does not occur on {grid}; leave out `rows` and `cols`"
            )
    return pattern


def _settled(start: Start) -> Pattern:
    ending, _, growth = run_out(start, runner_for(start.rule))
    if growth and growth.engines:
        raise EngineError(growth)
    if pattern := pattern_reached(start, ending):
        if ending.transient:
            label = pattern.name or pattern.id
            log.info(
                "It is no cycle, but settles into %s at generation %d.", label, ending.transient
            )
        return pattern
    how = "is too large to describe" if ending.period else "does not repeat as a whole"
    raise BadInputError(
        f"the pattern {how if len(ending.cells) else 'dies out'}; lifecat identify tells more"
    )


def _drawn(id: str, start: Start, asked: str) -> Pattern:
    """The pattern that the id draws, provided that it is what the id says."""
    prefix = prefix_of(id)
    assert prefix
    longest = MAX_VOLUME // start.board.size if start.grid else _LONGEST_ON_PLANE
    ending = settle(start, max(min(prefix.period, longest), 1))
    pattern = pattern_reached(start, ending) if ending.transient == 0 else None
    if pattern and prefix_of(pattern.id) == prefix and (pattern.name or is_id(asked.lower())):
        return pattern
    if pattern and is_id(asked.lower()):
        raise BadInputError(f"{quoted(asked)} is mislabelled; its cells are {quoted(pattern.id)}")
    if ending.transient == 0 and len(ending.cells) and not pattern:
        raise BadInputError(f"{quoted(asked)} is too large to describe; run it with evolve")
    known = id in entries() and start.rule != LIFE
    raise BadInputError(
        f"{quoted(asked)} does not repeat as it should under {start.rule}; "
        + ("it is a pattern of B3/S23" if known else advice(id, "check the id and `rule`"))
    )


def _on_torus(free: Pattern, start: Start) -> Pattern:
    """A pattern of the plane, wrapped on a torus that leaves it room to evolve as it did."""
    rows, cols = start.board.shape
    ending = settle(start, min(free.period * rows * cols, MAX_VOLUME // (rows * cols)) or 1)
    pattern, label = pattern_reached(start, ending), quoted(free.name or free.id)
    if not pattern and len(ending.cells) and not ending.transient:
        raise BadInputError(
            f"{label} on {start.grid} is too large to describe; use a smaller torus"
        )
    if ending.transient or not pattern or (pattern.heat, pattern.name) != (free.heat, free.name):
        raise BadInputError(f"{label} meets itself on {start.grid}; use a larger torus")
    return pattern


def _near(grid: Grid, pattern: Pattern) -> Grid:
    """A small grid on which the pattern occurs if and only if it does on this one."""
    most = pattern.width + 1
    return Grid(min(grid.rows, most), min(grid.cols, most), grid.topology, grid.rule)


MAX_GROWTH = 1024
"""How many rows or columns a run on the plane may add to its first board."""

_STRIDE = 16  # generations between checks of that


def evolve(
    source: Source,
    steps: int = 1,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
    first: int = 1,
) -> Iterator[Board]:
    """Generations `first` to `steps` of any source, all of one size.

    A text grid is bounded at its own size. On the plane, the boards are the smallest that hold
    the whole run.
    """
    return run_of(start_to_evolve(source, rows, cols, topology, rule), first, steps)


def start_to_evolve(
    source: Source, rows: int | None, cols: int | None, topology: str | None, rule: str | None
) -> Start:
    drawing = drawing_in(source)
    if drawing.format == TEXT_GRID and not (topology or drawing.setting.grid):
        topology = Topology.BOUNDED
    return start_of(drawing, rows, cols, topology, rule)


def run_of(start: Start, first: int, steps: int) -> Iterator[Board]:
    if not isinstance(steps, Integral) or not 0 <= steps < 1 << 62:
        raise BadInputError(f"steps must be a whole number from 0 up, not {quoted(steps)}")
    first = whole_number("first", first, 0, 1 << 62)
    if start.grid:
        return islice(generations(start.board, start.rule, start.grid.torus), first, steps + 1)
    runner = runner_for(start.rule)
    frame = bounds(_until_still(start, runner, steps))
    run = runner.history(runner.run(start.cells, first, ANY_POPULATION).cells)
    return (window(cells, *frame) for cells in islice(run, max(steps + 1 - first, 0)))


def _until_still(start: Start, runner: Runner, steps: int) -> Iterator[Cells]:
    """The cells that live in generations 0 to `steps`, or until they repeat in place."""
    most, seen = max(start.board.shape) + MAX_GROWTH, set()
    cells = first = start.cells
    yield first
    for time in range(0, steps, _STRIDE):
        stride = min(_STRIDE, steps - time)
        cells, _, ever = runner.run(cells, stride, ANY_POPULATION, ever=True)
        if stride == _STRIDE and max(bounds([first, cells])[2]) > most:
            raise BadInputError(
                f"on the plane it spreads over more than {MAX_GROWTH} cells by generation "
                f"{time + stride}; use fewer `steps`, or a grid with `rows` and `cols`"
            )
        yield ever
        if (digest := digest_of(cells)) in seen:
            return
        seen.add(digest)


def random_board(rows: int, cols: int, seed: int) -> Board:
    """Half of the cells are alive, and the same ones on every machine."""
    cells = Grid(rows, cols).cells
    words = np.random.PCG64(whole_number("seed", seed, 0)).random_raw(cells)
    return np.asarray(words >> np.uint64(63), bool).reshape(rows, cols)
