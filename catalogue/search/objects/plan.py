"""The work units of a census or count of objects: the paths through the tree of each anchor."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from ...jit.selfcheck import self_check
from ...jit.stopping import raise_if_stopped, stop_flag
from ...life.grid import Grid, Place, Plane, Topology
from ...life.start import cell_at
from ...patterns.columns import Columns
from ...patterns.pattern import Kind, Pattern
from ...patterns.reduce import patterns_in
from ...questions.scope import Question, Scope
from ...run.plans import Method, Part, Plan, Progress, Yield
from ..backtracking import path_of, unit_of
from ..cycles import Cycles, Numbers
from ..forecasts import census_method, ship_of
from ..plain import cycles_of, plain_cycles
from .field import Anchor, Field, anchors_of, field_of, stride_of
from .finds import Scratch, scratch_for
from .kernel import NONE, REASONING, Solver, search, solver_for

_DEPTH = 512  # Choices beyond so many are made within one unit.
_MOST_FIELDS, _MOST_VARIABLES = 64, 20_000_000  # that are kept ready


def _plan_giving(question: Question, finds: Callable[[Numbers, Numbers], Any]) -> Plan:
    """`finds` is given the tallies by kind and population, and the objects of the scope's kind.

    Those are the row and column of each cell of a phase. The last is repeated to fill the room.
    """
    rule, scope = question.place.rule, question.scope
    period, most = scope.period or 0, scope.max_population or 0
    anchors = list(anchors_of(rule, period, [*_moves(scope)] if scope.spaceships else None))
    stride = stride_of(period, most)
    kind = Kind.SINGLE if scope.spaceships else scope.kind  # The kernel takes any ship for single.
    wanted = list(Kind).index(kind) if kind else NONE

    @lru_cache(maxsize=min(_MOST_FIELDS, _MOST_VARIABLES // (period * stride**2)))
    def ready(anchor: Anchor) -> tuple[Field, list[tuple[Solver, Scratch]]]:
        """With it comes the room that earlier calls have finished with."""
        raise_if_stopped()
        return field_of(rule, period, most, anchor), []

    def advance(anchor: Anchor, first: int, end: int, effort: int) -> Progress:
        (field, rooms), tallies = ready(anchor), np.zeros((len(Kind), most + 1), np.int64)
        try:
            solver, scratch = rooms.pop()
        except IndexError:
            solver, scratch = solver_for(field), scratch_for(field)
        solver.path[:_DEPTH], last = path_of(first, _DEPTH), path_of(end - 1, _DEPTH)
        done, found, choices = search(
            field, solver, scratch, last, effort, wanted, tallies, stop_flag()
        )
        raise_if_stopped()  # A search that was stopped leaves its path unfit for another.
        reached = end if done else unit_of(solver.path[:_DEPTH])
        rooms.append((solver, scratch))
        cells = np.stack(np.divmod(found.astype(np.int64).reshape(-1, most), stride), axis=-1)
        return Progress(reached, finds(tallies, cells), choices)

    nothing = finds(np.zeros((len(Kind), most + 1), np.int64), np.zeros((0, most, 2), np.int64))
    parts = [Part(1 << _DEPTH, partial(advance, anchor)) for anchor in anchors]
    order = REASONING, hashlib.sha256(repr(anchors).encode()).hexdigest()
    return Plan(parts or [Part(1, lambda *_: Progress(1, nothing, 0))], order)


def _moves(scope: Scope) -> Iterator[tuple[int, int]]:
    """Nothing is faster than light, and any spaceship can be turned to fly mostly upwards."""
    for left, up in combinations_with_replacement(range((scope.period or 0) + 1), 2):
        if up and scope.displacement in (None, (up, left)):
            yield up, left


def plan(question: Question) -> Plan:
    """What it finds are `Cycles` whose boards are lists of cells."""
    place, scope, period = question.place, question.scope, question.scope.period or 0

    def finds(_: Numbers, cells: Any) -> Cycles:
        if scope.spaceships:
            cells = cells[[_ship(each, place, period).kind is scope.kind for each in cells]]
        return Cycles(cells, np.full(len(cells), period))

    return _plan_giving(question, finds)


def _ship(cells: Any, place: Place, period: int) -> Pattern:
    return ship_of(np.unique(cell_at(cells[:, 0], cells[:, 1])), place.rule, period)


def objects_in(cycles: Cycles, place: Place, to_come: float = 0) -> Columns:
    """Those of one size are drawn together, on a square with room for their other phases."""
    lists: Any = cycles.boards
    if not cycles.size or place.topology is Topology.PLANE:
        pairs = zip(lists, cycles.periods.tolist(), strict=True)
        return Columns.of(_ship(cells, place, period) for cells, period in pairs)
    margin = int(cycles.periods[0]) - 1
    lists = lists - lists.min(axis=1, keepdims=True) + margin
    sides, found = lists.max(axis=(1, 2)) + 1 + margin, []
    for side in np.unique(sides).tolist():
        cells, periods = lists[sides == side], cycles.periods[sides == side]
        boards = np.zeros((len(cells), side, side), bool)
        boards[np.arange(len(cells))[:, None], cells[..., 0], cells[..., 1]] = True
        found.append(patterns_in((boards, periods), Grid(side, side, rule=place.rule), to_come))
    return Columns.joined(found)


_GRID = Grid(4, 5)
_SCOPES = [(1, 9, Kind.SINGLE), (1, 9, Kind.PSEUDO), (2, 8, Kind.SINGLE)]


def check(_: Question) -> None:
    trials = [Question(Plane(), Scope(p, True, most, kind=kind)) for p, most, kind in _SCOPES]
    self_check("the search for objects", trials, _passes)


def _passes(trial: Question) -> bool:
    """Those that fit a small grid are the ones of its census, each found once."""
    ours, theirs = (
        objects_in(cycles_of(plan(trial)), trial.place),
        patterns_in(plain_cycles(_GRID), _GRID),
    )
    fitting = ours.where(Question(_GRID).chooses(ours))["id"]
    return sorted(fitting) == sorted(set(theirs.where(trial.chooses(theirs))["id"]))


METHOD = census_method(plan, check, objects_in, lumpy=True)


class Tallies(NamedTuple):
    """All that a count keeps of the objects. There is nothing in them to describe."""

    numbers: Numbers  # by kind and population
    size: int = 0
    work: int = 0

    def example(self) -> None:
        return None

    @classmethod
    def joined(cls, batches: Iterable["Tallies"]) -> "Tallies":
        first, *others = (batch.numbers for batch in batches)
        return cls(sum(others, first))


COUNT = Method(
    plan=lambda question: _plan_giving(question, lambda numbers, _: Tallies(numbers)),
    self_check=check,
    describe=lambda tallies, _: tallies.numbers,
    forecast=lambda *_: Yield(0.0, 0.0, 0.0, at_least=False, rows=0),
    lumpy=True,
)
