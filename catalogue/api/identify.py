"""What is this pattern, and what does it settle into?"""

from dataclasses import dataclass
from typing import Any

from ..formats.drawing import start_of
from ..formats.records import record_of
from ..life.grid import Grid, Topology, positive
from ..life.settle import Displacement, settle
from ..patterns.ids import EMPTY
from ..patterns.pattern import Pattern
from ..patterns.reached import displacement_as_given, pattern_reached
from .lookup import Place
from .sources import Source, drawing_in

PLANE_GENERATIONS = 5_000
GRID_GENERATIONS = 20_000
"""More than on the plane: on a grid everything repeats in the end."""


class RunOptions(Place, total=False):
    """The keywords of `identify`."""

    max_generations: int | None


@dataclass(frozen=True)
class Identification:
    """A file, where it was run, and how the run ended.

    `transient` and `period` are None if nothing repeated. `pattern` is None then too, and when
    the outcome is "died out" or the cycle is too large to be made a pattern.
    """

    format: str
    title: str | None
    rule: str
    grid: Grid | None  # None on the plane
    grid_from: str  # "file", "options" or "default"
    population: int  # of the file
    outcome: str  # "settled", "died out", "not repeated" or "exploded"
    generations: int
    last_population: int
    transient: int | None
    period: int | None
    displacement: Displacement | None
    pattern: Pattern | None
    catalogued: bool | None = None  # None if there is no catalogue, or no pattern to look for

    @property
    def topology(self) -> Topology:
        return self.grid.topology if self.grid else Topology.PLANE

    @property
    def apgcode(self) -> str | None:
        """Catagolue's code, which is for the plane only."""
        if self.grid:
            return None
        return self.pattern.id if self.pattern else EMPTY if self.outcome == "died out" else None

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
            "outcome": self.outcome,
            "generations": self.generations,
            "last_population": self.last_population,
            "transient": self.transient,
            "period": self.period,
            "displacement": self.displacement and self.displacement._asdict(),
            "apgcode": self.apgcode,
            "id": self.pattern and self.pattern.id,
            "name": self.pattern and self.pattern.name,
            "catalogued": self.catalogued,
            "pattern": self.pattern and record_of(self.pattern),
        }


def identify(
    source: Source,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
    max_generations: int | None = None,
) -> Identification:
    """Run a pattern file on the grid that it names, or on the plane, until it repeats."""
    if max_generations is not None:
        max_generations = positive("max_generations", max_generations)
    drawing = drawing_in(source)
    start = start_of(drawing, rows, cols, topology, rule)
    limit = max_generations or (GRID_GENERATIONS if start.grid else PLANE_GENERATIONS)
    ending = settle(start, limit)
    pattern = pattern_reached(start, ending)
    if ending.period:
        outcome = "settled" if len(ending.cells) else "died out"
    else:
        outcome = "exploded" if ending.exploded else "not repeated"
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
    )
