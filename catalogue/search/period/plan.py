"""The work units of a search by period: the paths through its tree of choices (`kernel.py`).

A search for spaceships has such a tree for each flight.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...jit.selfcheck import self_check
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from ...life.start import Start
from ...life.symmetry import FAMILIES, Group, groups_to_search
from ...patterns.columns import Columns
from ...patterns.names import pattern_through
from ...patterns.pattern import Pattern
from ...questions.scope import Question, Scope
from ...run.plans import Part, Plan, Progress
from ..backtracking import path_of, unit_of
from ..cycles import Cycles
from ..forecasts import census_method, ship_of
from ..plain import cycles_of, plain_cycles
from .constraints import STAYS, Move, Problem, depth_of, problem_of, variables_of
from .kernel import REASONING, search

_MOST_BOARDS = 20_000


def plan(question: Question) -> Plan:
    """The search for every pattern of exactly the question's period, within its scope."""
    grid, scope = question.grid, question.scope
    assert scope.period
    # The grid is stood upright, so that the search's frontier is only as wide as its short side.
    upright = replace(grid, rows=grid.cols, cols=grid.rows)
    groups = groups_to_search(scope.symmetry, upright.rows, upright.cols)
    problems = [problem_of(upright, scope, scope.period, group) for group in groups]
    parts = [
        _part_of(partial(lambda x: x, problem), problem.depth, grid, upright)
        for problem in problems
    ]
    return Plan(parts, [REASONING, *map(_fingerprint, problems)])


def _part_of(prepared: Callable[[], Problem], depth: int, grid: Grid, box: Grid) -> Part:
    """The units of the problem that `prepared` gives, whose paths have `depth` bits.

    Its solutions fill the upright `box`. They are transposed, and reported in a corner of `grid`.
    """

    def advance(first: int, end: int, effort: int) -> Progress:
        problem = prepared()
        path, last = path_of(first, depth), path_of(end - 1, depth)
        found = np.empty((min(1 + effort // 128, _MOST_BOARDS), box.cells), bool)
        done, count, choices = search(problem, path, last, effort, found)
        boards = np.zeros((count, grid.rows, grid.cols), bool)
        boards[:, : box.cols, : box.rows] = found[:count].reshape(count, box.cols, box.rows)
        cycles = Cycles(boards, np.full(count, problem.period, np.int64))
        return Progress(end if done else unit_of(path), cycles, choices)

    return Part(1 << depth, advance)


def _fingerprint(problem: Problem) -> str:
    """A digest of the tables that shape the tree, and so give the units their meaning."""
    tables = (problem.slots, problem.pairs)
    return hashlib.sha256(b"".join(table.astype("<u4").tobytes() for table in tables)).hexdigest()


_MOST_PROBLEMS, _MOST_VARIABLES = 16, 500_000  # that are kept ready


class Flight(NamedTuple):
    """One way to fly. Any ship can be reflected to fly up and to the left."""

    box: Grid  # with its long side upright
    group: Group  # of the ship's mirror, if it must have one
    move: Move


def _ships_plan(question: Question) -> Plan:
    """There can be hundreds of flights, so the problem of each is prepared on demand."""
    grid, scope, period = question.grid, question.scope, question.scope.period
    if not period:  # Exact fates take this census, so it has no units of its own.
        return Plan([], plain=True)

    @lru_cache(maxsize=max(1, min(_MOST_PROBLEMS, _MOST_VARIABLES // (period * grid.cells))))
    def problem(flight: Flight) -> Problem:
        raise_if_stopped()
        return problem_of(flight.box, scope, period, flight.group, flight.move)

    parts, order = [], []
    for flight in _flights(question, period):
        variables = variables_of(flight.box, period, flight.group, flight.move)
        parts.append(_part_of(partial(problem, flight), depth_of(variables), grid, flight.box))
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


_GRID = Grid(4, 5)
_SCOPES = Scope(period=1), Scope(period=2, free=True, max_population=6), Scope(period=18)


def check(_: Question) -> None:
    trials = [Question(_GRID, scope) for scope in _SCOPES]
    self_check("the search by period", trials, _passes)


def _passes(trial: Question) -> bool:
    """It finds a pattern in only one of its positions, so the patterns are what is compared."""
    wanted = set(filter(trial.includes, _patterns(plain_cycles(_GRID))))
    return _patterns(cycles_of(plan(trial))) == wanted


def _patterns(cycles: Cycles) -> set[Pattern]:
    pairs = zip(cycles.boards, cycles.periods.tolist(), strict=True)
    return {pattern_through(*pair, _GRID.rule, _GRID.torus) for pair in pairs}


METHOD = census_method(plan, check, lumpy=True)
SHIPS = census_method(_ships_plan, check, ships_in, lumpy=True)
