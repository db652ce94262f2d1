"""The work units of a search for spaceships: those of a search by period, for each flight."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from ...life.start import Start
from ...life.symmetry import FAMILIES, Group
from ...patterns.columns import Columns
from ...questions.scope import Question
from ...run.plans import Part, Plan, Progress
from ..cycles import Cycles
from ..forecasts import census_method, ship_of
from .constraints import STAYS, Move, Problem, depth_of, problem_of, variables_of
from .kernel import REASONING
from .plan import check, part_of

_MOST_PUZZLES, _MOST_VARIABLES = 16, 500_000  # that are kept ready


class Flight(NamedTuple):
    """One way to fly. Any ship can be reflected to fly up and to the left."""

    box: Grid  # with its long side upright
    group: Group  # of the ship's mirror, if it must have one
    move: Move


def plan(question: Question) -> Plan:
    """There can be hundreds of flights, so the problem of each is prepared on demand."""
    grid, scope, period = question.grid, question.scope, question.scope.period
    if not period:  # Exact fates take this census, so it has no units of its own.
        return Plan([], plain=True)

    @lru_cache(maxsize=max(1, min(_MOST_PUZZLES, _MOST_VARIABLES // (period * grid.cells))))
    def problem(flight: Flight) -> Problem:
        raise_if_stopped()
        return problem_of(flight.box, scope, period, flight.group, flight.move)

    parts, order = [], []
    for flight in _flights(question, period):
        variables = variables_of(flight.box, period, flight.group, flight.move)
        parts.append(part_of(partial(problem, flight), depth_of(variables), grid, flight.box))
        order.append((flight.move, hashlib.sha256(variables.astype("<u4").data).hexdigest()))
    none = Cycles(np.zeros((0, grid.rows, grid.cols), bool), np.zeros(0, np.int64))
    return Plan(parts or [Part(1, lambda *_: Progress(1, none, 0))], [REASONING, *order])


def _flights(question: Question, period: int) -> Iterator[Flight]:
    grid, scope = question.grid, question.scope
    rows, cols = grid.cols, grid.rows
    # Nothing is faster than light, and a ship's next period begins within a cell of its box.
    for move in product(range(min(period, rows) + 1), range(min(period, cols) + 1)):
        up, left = move
        wanted = scope.displacement in (None, (max(move), min(move)))
        if move == STAYS or not wanted or (rows == cols and up < left):
            continue
        for size, group in _boxes(rows, cols, scope.symmetry, move):
            if min(size):
                yield Flight(Grid(*size, rule=grid.rule), group, move)


def _boxes(
    rows: int, cols: int, symmetry: str | None, move: Move
) -> list[tuple[tuple[int, int], Group]]:
    """The boxes to search, each with its mirror. A ship can only be mirrored along its flight."""
    up, left = move
    if not symmetry:
        return [((rows, cols), FAMILIES["C1"][0])]
    if symmetry == "D2_x":
        return [((cols, cols), FAMILIES["D2_x"][0])] if up == left else []
    # The mirror runs through cells in one of the two boxes, and between cells in the other.
    if not left:
        return [((rows, width), FAMILIES["D2_+"][0]) for width in (cols, cols - 1)]
    if not up:
        return [((height, cols), FAMILIES["D2_+"][1]) for height in (rows, rows - 1)]
    return []


def ships_in(cycles: Cycles, grid: Grid, to_come: float = 0) -> Columns:
    """One that comes back sooner than its period says is left to the census of its own period."""
    pairs = zip(cycles.boards, cycles.periods.tolist(), strict=True)
    ships = ((ship_of(Start(board).cells, grid.rule, period), period) for board, period in pairs)
    return Columns.of(ship for ship, period in ships if ship.period == period)


METHOD = census_method(lambda question, _: plan(question), lambda _: check(), ships_in, lumpy=True)
