"""What is this pattern, and what does it settle into?"""

from dataclasses import dataclass
from typing import Any

from ..formats.drawing import start_of
from ..formats.records import record_of
from ..life.grid import Grid, Topology, positive
from ..life.ids import EMPTY
from ..life.pattern import Displacement, Pattern
from ..life.settle import settle
from .sources import Source, load

PLANE_GENERATIONS = 5_000
GRID_GENERATIONS = 20_000
"""More than on the plane: on a grid everything repeats in the end."""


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
    drawing = load(source)
    start = start_of(drawing, rows, cols, topology, rule)
    fate = settle(start, max_generations or (GRID_GENERATIONS if start.grid else PLANE_GENERATIONS))
    if fate.period:
        outcome = "settled" if fate.population else "died out"
    else:
        outcome = "exploded" if fate.exploded else "not repeated"
    return Identification(
        format=drawing.format,
        title=drawing.title,
        rule=start.rule,
        grid=start.grid,
        grid_from="options" if rows or topology else "file" if drawing.setting.grid else "default",
        population=int(start.board.sum()),
        outcome=outcome,
        generations=fate.generations,
        last_population=fate.population,
        transient=fate.transient,
        period=fate.period,
        displacement=fate.displacement,
        pattern=fate.pattern,
    )
