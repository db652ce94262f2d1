"""The ash of a run on the plane: the objects that are left once nothing will interact again.

The board is cut into clusters that stay more than two cells apart for some generations, and so
share no neighbour. It has settled if each cluster comes back when alone, within that time, and no
two with different velocities can ever come near. Running them backwards then shows since when.

A spaceship can leave a spark that dies too far behind it to count as one cluster. So the cells of
some earlier generations, the *lead*, count too: they join a spark to the ship that it came from.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from more_itertools import map_reduce

from ..life.runner import Populations, Runner
from ..life.start import Cells, cell_at, clusters, grouped, places, union
from .details import parts_of
from .fleets import APART, Fleet, may_meet
from .pattern import Pattern
from .reached import Recurring, object_of

LONGEST_PART = 2_048  # the longest period that is sought in a part of the board
LEAD = 0.25  # as a share of the generations that are looked at
COMMON_PERIOD = 4  # Most objects come back within this.


@dataclass(frozen=True)
class Ash:
    """From `generation` on, the board is just these objects; then it has `population` cells."""

    generation: int
    population: int
    objects: dict[Pattern, int]  # the commonest first

    def record(self) -> dict[str, Any]:
        objects = {pattern.id: count for pattern, count in self.objects.items()}
        return {"generation": self.generation, "population": self.population, "objects": objects}


@dataclass(frozen=True, eq=False)
class Objects:
    """Clusters that each run as they do alone. Each time is counted from when they were found."""

    places: dict[Recurring, Cells]  # where the first cell of each one was then

    def at(self, time: int) -> Cells:
        """The cells so many generations later, or earlier, had the objects always been there."""
        every = [np.zeros(0, np.int64)]
        for each, cells in self.places.items():
            periods, phase = divmod(time, each.period)
            moved = each.phases[phase] + periods * cell_at(*each.move)
            every.append((cells[:, None] + moved).ravel())
        return np.sort(np.concatenate(every))

    def populations(self, times: Populations) -> Populations:
        total = np.zeros_like(times)
        for each, cells in self.places.items():
            total += len(cells) * np.array([len(x) for x in each.phases])[times % each.period]
        return total

    def fleets(self, time: int = 0) -> list[Fleet]:
        fleets = []
        for velocity, kinds in map_reduce(self.places, lambda each: each.velocity).items():
            outlines = [x.outline + np.transpose(places(self.places[x]))[:, None] for x in kinds]
            periods = np.repeat([each.period for each in kinds], list(map(len, outlines)))
            flown = time * np.array(velocity, float)
            fleets.append(Fleet((velocity,), np.concatenate(outlines) + flown, periods))
        return fleets

    def stay_apart(self, time: int = 0) -> bool:
        """Whether no two with different velocities come near, from this time on."""
        return not any(may_meet(*pair).size for pair in combinations(self.fleets(time), 2))

    def counted(self) -> dict[Pattern, int] | None:
        """The single objects, the commonest first; None if a cluster is too large to describe."""
        counts = Counter[Pattern]()
        for each, cells in self.places.items():
            if not each.pattern:
                return None
            for part in parts_of(each.pattern):
                counts[part] += len(cells)
        return dict(
            sorted(counts.items(), key=lambda x: (-x[1], not x[0].name, x[0].name or x[0].id))
        )

    @classmethod
    def of(cls, placed: Iterable[tuple[Recurring, int]]) -> "Objects":
        return cls(dict(map_reduce(placed, lambda x: x[0], lambda x: x[1], np.array)))


def independent(runner: Runner, cells: Cells, window: int, *lead: Cells) -> Iterator[Cells]:
    """Clusters that run as they would alone for so many generations, the largest first."""
    if len(cells):
        ever = union([*lead, runner.run(cells, window, ever=True).ever])
        labels = clusters(ever, APART)[ever.searchsorted(cells)]
        yield from sorted(grouped(cells, labels), key=len, reverse=True)


def objects_in(runner: Runner, cells: Cells, window: int, lead: int = 0) -> Objects | None:
    """The clusters after the lead, if they are sure to go on for ever as they would alone."""
    cells, _, earlier = runner.run(cells, lead, ever=True)
    placed = []
    for cluster in independent(runner, cells, window, earlier):
        each = object_of(cluster, runner.rule, min(window, COMMON_PERIOD))
        if not (each := each or _slow_object(runner, (cluster - cluster[0]).tobytes(), window)):
            return None
        placed.append((each, int(cluster[0])))
    objects = Objects.of(placed)
    # What stands still has shown all its cells. Ships that fly together must have shown each other
    # every pair of their phases.
    flying = (fleet for fleet in objects.fleets() if any(fleet.velocities[0]))
    shown = all(math.lcm(*set(fleet.periods.tolist())) <= window for fleet in flying)
    return objects if shown and objects.stay_apart() else None


@lru_cache(maxsize=1 << 8)
def _slow_object(runner: Runner, data: bytes, longest: int) -> Recurring | None:
    """The runner tries it first, since it is the quicker to find that a cluster is no object."""
    cells = np.frombuffer(data, np.int64)
    period = runner.period_of(cells, longest)
    return object_of(cells, runner.rule, period) if period else None
