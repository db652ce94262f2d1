"""Running a single board until it repeats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .board import Board, generations
from .grid import Topology
from .rule import Rule
from .start import Cells, Start, history, places

State = TypeVar("State", bound=NDArray[Any])

MAX_POPULATION = 20_000
"""A run is given up when it has more cells than this, and twice as many as it began with."""


class Displacement(NamedTuple):
    """The same cells appear `rows` further down and `cols` further right after `generations`."""

    rows: int
    cols: int
    generations: int

    @property
    def lengths(self) -> tuple[int, int]:
        """How far along each axis, whatever the direction, the larger part first."""
        return max(abs(self.rows), abs(self.cols)), min(abs(self.rows), abs(self.cols))


@dataclass(frozen=True, eq=False)
class Ending:
    """Where a run stopped. `transient` and `period` are None if nothing had repeated."""

    generations: int
    cells: Cells
    exploded: bool = False
    transient: int | None = None
    period: int | None = None
    displacement: Displacement | None = None  # on the plane


def until_repeat(
    states: Iterable[State], form: Callable[[State], State] = lambda state: state
) -> Iterator[tuple[int, int, State]]:
    """Each state after its time and the time when its form was first seen, up to a repeat."""
    seen: dict[bytes, int] = {}
    for now, state in enumerate(states):
        then = seen.setdefault(digest_of(form(state)), now)
        yield now, then, state
        if then < now:
            return


def digest_of(state: NDArray[Any]) -> bytes:
    return blake2b(state.tobytes(), digest_size=16).digest()


def cycle_through(board: Board, rule: Rule, torus: bool, longest: int) -> Board | None:
    """The phases from this board on; None unless it returns within so many generations."""
    *run, (now, then, _) = islice(until_repeat(generations(board, rule, torus)), longest + 1)
    return np.array([phase for *_, phase in run]) if then == 0 < now else None


def settle(
    start: Start,
    max_generations: int,
    enough: Callable[[int, Cells], bool] = lambda *_: False,
    first: Cells | None = None,
) -> Ending:
    """Run until a generation repeats an earlier one: on the plane, in any position.

    `enough` is shown each new generation after its number, and can stop the run. `first` can
    stand in for the start's own.
    """
    plane = start.topology is Topology.PLANE
    first = start.cells if first is None else first
    most, leaders = max(MAX_POPULATION, 2 * len(first)), []
    for now, then, cells in until_repeat(history(start, first), lambda x: x - x[:1] * plane):
        leaders.append(cells[:1].sum())
        if then == now and (enough(now, cells) or now >= max_generations or len(cells) > most):
            return Ending(now, cells, exploded=len(cells) > most)
    down, across = map(int, places(leaders[now] - leaders[then]))
    moved = Displacement(down, across, now - then) if down or across else None
    return Ending(now, cells, False, then, now - then, moved)
