"""Guns, puffers and rakes: what they are, and the proof that they go on for ever.

docs/internals/engines.md has the argument.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from ..life.board import Board
from ..life.runner import Runner
from ..life.start import Cells, among, bounds, places, union, window
from .ash import Objects, independent
from .fleets import Fleet, Points, Velocity, may_meet, outline_of
from .names import engine_names
from .pattern import Pattern, speed_of

_LONGEST_PROOF = 1 << 13  # generations
_MOST_BATCHES = 1 << 8


def gain_of(output: dict[Pattern, int]) -> int:
    """The cells of some objects, each in its smallest phase."""
    return sum(p.population * count for p, count in output.items())


class EngineType(StrEnum):
    GUN = "gun"
    PUFFER = "puffer"
    RAKE = "rake"


@dataclass(frozen=True)
class Engine:
    """The part of a growing start that comes back after each `period`, having added its `output`.

    Unless that is `proved` to go on for ever, it was `observed` for so many periods.
    """

    period: int
    displacement: tuple[int, int]  # the larger length first
    output: dict[Pattern, int]  # the commonest first
    observed: int | None
    name: str | None
    board: Board = field(compare=False, repr=False)  # one phase, with some of its output

    @property
    def proved(self) -> bool:
        return self.observed is None

    @property
    def type(self) -> EngineType:
        if not any(self.displacement):
            return EngineType.GUN
        return EngineType.RAKE if all(p.spaceship for p in self.output) else EngineType.PUFFER

    @property
    def speed(self) -> str | None:
        return speed_of(*self.displacement, self.period) if any(self.displacement) else None

    def record(self) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in _KEYS}
        output = {pattern.id: count for pattern, count in self.output.items()}
        return values | {"displacement": list(self.displacement), "output": output}


_KEYS = "type", "period", "displacement", "speed", "output", "proved", "observed", "name"


@dataclass(frozen=True)
class Growth:
    """A start gains so many `cells` in so many `generations`, by these `engines` if it has any."""

    cells: int
    generations: int
    engines: tuple[Engine, ...] = ()
    rest_settled: bool = False  # whether all but the engines is ash

    @classmethod
    def of(cls, engines: list[Engine], rest_settled: bool) -> "Growth":
        """They are put in an order that does not depend on how the start was turned."""
        engines = sorted(
            engines, key=lambda x: (x.type, x.period, x.displacement, gain_of(x.output))
        )
        period = math.lcm(*(engine.period for engine in engines))
        cells = sum(gain_of(engine.output) * period // engine.period for engine in engines)
        return cls(cells, period, tuple(engines), rest_settled)

    @property
    def proved(self) -> bool:
        return bool(self.engines) and all(engine.proved for engine in self.engines)

    @property
    def name(self) -> str | None:
        """Those of its engines that have one."""
        return " + ".join(engine.name for engine in self.engines if engine.name) or None

    def record(self) -> dict[str, Any]:
        """The keys of an engine are repeated at the top if there is just one."""
        engines = [engine.record() for engine in self.engines]
        only = engines[0] if len(engines) == 1 else dict.fromkeys(_KEYS)
        return vars(self) | only | {"proved": self.proved, "engines": engines}


@dataclass(frozen=True, eq=False)
class Core:
    """Cells that, when alone, come back after a `move`, with a `batch` of ash beside them."""

    runner: Runner
    cells: Cells
    period: int
    move: int  # as a cell that is added to each
    batch: Objects  # as it would lie beside these cells, had they just made it
    output: dict[Pattern, int]

    @property
    def velocity(self) -> Velocity:
        down, across = map(int, places(np.array(self.move)))
        return Fraction(down, self.period), Fraction(across, self.period)

    @property
    def displacement(self) -> tuple[int, int]:
        near, far = sorted(int(abs(speed) * self.period) for speed in self.velocity)
        return far, near

    @cached_property
    def goes_on_alone(self) -> bool:
        """If it never interacts with one batch, then by induction it makes batches for ever."""
        return never_interact([self], self.batch)

    @cached_property
    def outline(self) -> Points:
        return outline_of(islice(self.runner.history(self.cells), self.period), self.velocity)

    def engine(self, observed: int | None) -> Engine:
        name = engine_names().get(self.signature)
        board = window(self.cells, *bounds([self.cells]))
        return Engine(self.period, self.displacement, self.output, observed, name, board)

    @property
    def signature(self) -> str:
        """A digest of its move, its output and how its population changes in any two generations.

        That is the same in any phase and orientation, unless the output's own population varies so.
        """
        populations = np.append(len(self.cells), self.runner.run(self.cells, self.period + 1)[1])
        changes = (populations[2:] - populations[:-2]).tolist()
        least = min(changes[n:] + changes[:n] for n in range(self.period))
        output = sorted((pattern.id, count) for pattern, count in self.output.items())
        return sha256(repr((self.displacement, output, least)).encode()).hexdigest()[:16]

    def fleets(self, time: int) -> Iterator[Fleet]:
        """From this time on: itself, the batches that it has made, and the streams to come."""
        velocity = np.array(self.velocity, float)
        yield Fleet((self.velocity,), self.outline[None] + time * velocity, np.array([self.period]))
        births = np.arange(self.period, time + 1, self.period)[:, None, None, None]
        for (own,), outlines, periods in self.batch.fleets():
            if len(births):
                made = outlines + births * velocity + (time - births) * np.array(own, float)
                yield Fleet((own,), np.concatenate(made), np.tile(periods, len(births)))
            yield Fleet((own, self.velocity), outlines + time * velocity, periods)


def never_interact(cores: list[Core], ash: Objects) -> bool:
    """Whether that is proved. They are run together and apart, until nothing new can happen."""
    if not (generations := _horizon(cores, ash)):
        return False
    runner, parts = cores[0].runner, [ash.at(0), *(core.cells for core in cores)]
    for cluster in independent(runner, union(parts), generations):
        shares = [share for part in parts if len(share := cluster[among(cluster, part)])]
        runs = zip(*map(runner.history, [cluster, *shares]), strict=True)
        for together, *apart in islice(runs, generations + 1 if len(shares) > 1 else 0):
            if not np.array_equal(together, np.sort(np.concatenate(apart))):
                return False
    return True


def _horizon(cores: list[Core], ash: Objects) -> int | None:
    """A time by which the cores and the ash have met in every way that they ever can."""
    time = max(core.period for core in cores)
    while time <= min(_LONGEST_PROOF, _MOST_BATCHES * min(core.period for core in cores)):
        systems = [ash.fleets(time), *(list(core.fleets(time)) for core in cores)]
        period = _period_of_meetings(systems)
        if period and time + period <= 2 * _LONGEST_PROOF:
            return time + period
        time *= 2
    return None


def _period_of_meetings(systems: list[list[Fleet]]) -> int | None:
    """None unless things of different systems come near only if they keep their distance."""
    periods = set[int]()
    for pair in combinations(systems, 2):
        for ours, theirs in product(*pair):
            one, other = may_meet(ours, theirs)
            if len(one) and len({*ours.velocities, *theirs.velocities}) > 1:
                return None
            periods.update(ours.periods[one].tolist(), theirs.periods[other].tolist())
    return math.lcm(*periods)
