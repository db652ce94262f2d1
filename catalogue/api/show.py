"""All that can be said of one pattern."""

from dataclasses import dataclass
from typing import Any

from ..formats.records import record_of
from ..life.details import Details, details_of
from ..life.grid import Grid, Topology
from ..life.pattern import Pattern
from ..life.scope import Census
from ..life.walls import offsets


@dataclass(frozen=True)
class Description:
    """`catalogued` is None without a catalogue; `found_on` is the searched grids that hold it."""

    pattern: Pattern
    details: Details
    occurs_on: str
    catalogued: bool | None = None
    found_on: tuple[Grid, ...] = ()

    def is_within(self, census: Census) -> bool:
        """Whether the pattern is among those that a complete census has found."""
        pattern, scope = self.pattern, census.scope
        return (
            census.complete
            and scope.period in (None, pattern.period)
            and bool(pattern.free or not scope.free)
            and pattern.population <= (scope.max_population or pattern.population)
            and pattern.cycles_on(census.grid, scope.symmetry) > 0
        )

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        return {
            **record_of(self.pattern),
            **vars(self.details),
            "parts": [{"id": part.id, "name": part.name} for part in self.details.parts],
            "occurs_on": self.occurs_on,
            "catalogued": self.catalogued,
            "found_on": [{"rows": grid.rows, "cols": grid.cols} for grid in self.found_on],
        }


def describe(pattern: Pattern) -> Description:
    return Description(pattern, details_of(pattern), _occurrence(pattern))


def _occurrence(pattern: Pattern) -> str:
    """One spare row or column is as good as any number, so four grids decide them all."""
    height, width = pattern.height, pattern.width
    if pattern.topology is Topology.PLANE:
        return "the plane; it travels, so no bounded grid holds it"
    if pattern.torus:
        return f"the {height}×{width} torus"
    if offsets(pattern.walls, 1, 1):
        return f"{height}×{width} and every larger grid" + ", and the plane" * bool(pattern.free)
    wider = f"{height}×n for n ≥ {width}" * bool(offsets(pattern.walls, 0, 1))
    taller = f"n×{width} for n ≥ {height}" * bool(offsets(pattern.walls, 1, 0))
    return " and ".join(filter(None, (wider, taller))) or f"{height}×{width} only"
