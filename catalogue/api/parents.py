"""What came before this board, and what completes this sketch? No store is involved."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..errors import BadInputError, LifecatError, path_of, quoted
from ..formats.drawing import Drawing, start_of
from ..jit.stopping import raise_if_stopped
from ..life.board import UNKNOWN, Board, cropped, first_generations
from ..life.grid import Box, Grid, Topology, whole_number
from ..life.run_lengths import rle_of_board, rle_on
from ..life.start import Start, settle
from ..life.symmetry import parse_symmetry
from ..patterns.pattern import Pattern
from ..patterns.reached import pattern_reached
from ..questions.counts import ParentCount
from ..questions.scope import parse_displacement
from ..run.machine import require_memory
from ..run.workers import interruptibly
from ..search.parents import (
    HAS_SOLVER,
    RING,
    Findings,
    Formula,
    ancestors_of,
    any_ancestor_of,
    completions_of,
    has_solution,
    stators_of,
)
from .export import writing_file
from .sources import Source, drawing_in

if TYPE_CHECKING:
    from ..run.driver import Consent, Watch

MOST_SIDE, MOST_GENERATIONS, MOST_MARGIN, MOST_SOLUTIONS = 256, 32, 32, 100_000
LONGEST_PERIOD = 1000

MOST_UNKNOWN = 200_000
"""The most cells to be found, in all generations together."""

_MARGIN = 2
_PROOF_SECONDS = 60  # for a proof that there is no ancestor of any size, unless there is a timeout

_SOLVER_COPIES = 0.8
"""The share of its memory that the solver may copy at once. If it cannot, it aborts the process."""


class Verdict(StrEnum):
    FOUND = "found"
    GARDEN_OF_EDEN = "garden of eden"
    NONE = "none"
    UNDECIDED = "undecided"


class Searching(NamedTuple):
    """How far the solver has come."""

    seconds: float
    found: int
    population: int | None  # of the first that it has found


@dataclass(frozen=True, eq=False)
class Solutions:
    """The boards that were found, all in one frame, and what is proved of them."""

    rule: str
    grid: Grid | None  # None on the plane
    margin: int | None  # None on a grid
    outcome: Verdict
    boards: tuple[Board, ...] = field(repr=False)
    smallest: bool | None  # whether it is proved that none has fewer cells, if asked
    exhausted: bool  # It is proved that there is no other, or none other as small.

    @property
    def rles(self) -> list[str]:
        """On a grid, each fills the grid, and so keeps its place."""
        if self.grid:
            return [rle_on(self.grid, board) for board in self.boards]
        return [rle_of_board(cropped(board), self.rule) for board in self.boards]

    @property
    def populations(self) -> list[int]:
        return [int(board.sum()) for board in self.boards]

    def _record(self, *own: str) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "topology": str(self.grid.topology if self.grid else Topology.PLANE),
            "rows": self.grid and self.grid.rows,
            "cols": self.grid and self.grid.cols,
            "margin": self.margin,
            "outcome": str(self.outcome),
        } | {key: getattr(self, key) for key in (*own, "populations", "smallest", "exhausted")}


@dataclass(frozen=True, eq=False)
class Parents(Solutions):
    """Boards that become the `source` after so many `generations`. It is in their frame."""

    generations: int
    source: Board = field(repr=False)  # without its unknown cells
    later: tuple[Board, ...] = field(repr=False)  # what each becomes, unknown cells and all
    count: int | None  # if it was asked for, and the time did not run out
    any_size: bool  # It is proved that there is none of any size, anywhere on the plane.

    @property
    def parents(self) -> list[str]:
        return self.rles

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        return self._record("generations", "parents", "count", "any_size")


@dataclass(frozen=True, eq=False)
class Completions(Solutions):
    """Cycles or spaceships, each in the phase that agrees with the source."""

    period: int
    ids: list[str | None]  # None if it is too large to describe
    names: list[str | None]

    @property
    def patterns(self) -> list[str]:
        return self.rles

    def record(self) -> dict[str, Any]:
        """The same as plain values, fit for JSON."""
        return self._record("period", "patterns", "ids", "names")


class _TimeoutError(Exception):
    pass


class _Solving:
    """The solver at work on one question, within its time and the machine's memory."""

    def __init__(
        self, formula: Formula, timeout: float | None, cnf: Any, watch: "Watch", less: str
    ):
        if not (timeout is None or (isinstance(timeout, Real) and timeout > 0)):
            raise BadInputError(f"a timeout is a positive number of seconds, not {quoted(timeout)}")
        self._path, self._watch = None if cnf is None else path_of("`cnf`", cnf), watch
        self.write(formula)  # Another machine may have the memory that this one lacks.
        self._check_memory = require_memory("the search", formula.memory, less, _SOLVER_COPIES)
        self.found, self._began = Findings(self._tick), time.monotonic()
        self.deadline = self._began + (timeout or math.inf)

    def write(self, formula: Formula) -> None:
        if self._path:
            with writing_file(self._path) as file:
                file.writelines(map(str.encode, formula.dimacs()))

    def search(self, formulas: list[Formula], limit: int, smallest: bool) -> None:
        interruptibly(self.found.search, formulas, limit, smallest, meanwhile=self._report)

    def refutes(self, formula: Formula) -> bool:
        """Whether it has no solution. If so, it is the proof that goes in the file."""
        if refuted := not interruptibly(has_solution, formula, self._tick, meanwhile=self._report):
            self.write(formula)
        return refuted

    def watch(self, event: object) -> None:
        self._check_time()
        self._watch(event)

    def results(self, start: Start, margin: int, smallest: bool) -> dict[str, Any]:
        """The fields of `Solutions`."""
        found = self.found
        lacking = Verdict.NONE if found.exhausted else Verdict.UNDECIDED
        return {
            "rule": str(start.rule),
            "grid": start.grid,
            "margin": None if start.grid else margin,
            "outcome": Verdict.FOUND if found.boards else lacking,
            "boards": tuple(found.boards),
            "smallest": found.smallest if smallest and found.boards else None,
            "exhausted": found.exhausted,
        }

    def _check_time(self) -> None:
        raise_if_stopped()
        if time.monotonic() > self.deadline:
            raise _TimeoutError

    def _tick(self) -> None:
        self._check_time()
        self._check_memory()

    def _report(self) -> None:
        boards = self.found.boards
        population = int(boards[0].sum()) if boards else None
        self._watch(Searching(time.monotonic() - self._began, len(boards), population))


def parents(
    source: Source,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
    generations: int = 1,
    margin: int | None = None,
    limit: int = 1,
    smallest: bool = False,
    count: bool = False,
    timeout: float | None = None,
    cnf: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    yes: "Consent" = False,
    watch: "Watch" = lambda _: None,
) -> Parents:
    """Find up to `limit` boards that become exactly the source, where `identify` would run it.

    `cnf` is a file for the question in DIMACS. `watch` is told of each `Searching`, and of the
    `Estimate` and `Headway` of a `count`, which alone uses `jobs` and `yes`.
    """
    _check_solver("parents")
    start = start_of(drawing_in(source, sketch=True), rows, cols, topology, rule)
    generations = whole_number("generations", generations, 1, MOST_GENERATIONS)
    limit, room = whole_number("limit", limit, 1, MOST_SOLUTIONS), _margin_for(start, margin)
    if count and generations > 1:
        raise BadInputError("parents are counted for one generation; drop `generations`")
    less = "ask for fewer `generations`" if generations > 1 else "ask for a smaller board"
    formulas = [ancestors_of(start, generations, room)]
    _check_size(formulas[0].unknown_cells, less)
    if not start.grid and generations > 1:  # A smaller question is likely to have a solution too.
        formulas.insert(0, ancestors_of(start, generations, room, spreading=False))
    counter = _counter(start, room, jobs, yes) if count else None
    solving = _Solving(formulas[-1], timeout, cnf, watch, less)
    found, number, garden, any_size = solving.found, None, False, False
    with suppress(_TimeoutError):
        if counter:  # One parent comes first, since a count can take all the time.
            solving.search(formulas, 1, False)
            number = counter(solving.watch) if found.boards else 0
        if not found.exhausted:
            solving.search(formulas, limit, smallest)
        if not found.boards:
            is_same, dead = bool(start.grid) and generations == 1, max(room, _MARGIN)
            garden = is_same or solving.refutes(any_ancestor_of(start, 1, dead))
            if not (garden or start.grid) and generations > 1:
                if not timeout:
                    solving.deadline = time.monotonic() + _PROOF_SECONDS
                any_size = solving.refutes(any_ancestor_of(start, generations, dead))
    target = start.board if start.grid else np.pad(start.board, room + generations)
    later = tuple(_run(board, start, generations + 1)[-1] for board in found.boards)
    if not all(_agrees(board, target) for board in later):
        raise _wrong_answer("parent")
    results = solving.results(start, room, smallest)
    if garden:
        results["outcome"] = Verdict.GARDEN_OF_EDEN
    return Parents(
        **results,
        generations=generations,
        source=target == 1,
        later=later,
        count=number,
        any_size=any_size or (garden and not start.grid),
    )


def complete(
    source: Source,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
    period: int | None = None,
    displacement: str | tuple[int, int] | None = None,
    symmetry: str | None = None,
    stator: bool = False,
    margin: int | None = None,
    limit: int = 1,
    smallest: bool = False,
    timeout: float | None = None,
    cnf: str | os.PathLike[str] | None = None,
    watch: "Watch" = lambda _: None,
) -> Completions:
    """Find up to `limit` cycles or spaceships that have a phase which agrees with a sketch.

    Its unknown cells are each `?`, and all around it. With `stator`, the source is an oscillator,
    and they are all the cells outside its rotor. The other keywords are those of `parents`.
    """
    _check_solver("complete")
    drawing, where = drawing_in(source, sketch=True), (rows, cols, topology, rule)
    lengths = None if displacement is None else parse_displacement(displacement)
    symmetry = None if symmetry is None else parse_symmetry(symmetry)
    limit = whole_number("limit", limit, 1, MOST_SOLUTIONS)
    less = "choose a smaller oscillator" if stator else "lower the `period` or the `margin`"
    if stator:
        if period is not None or lengths or drawing.board.dtype != bool:
            raise BadInputError(
                "a `stator` is for a whole oscillator; drop `period`, `displacement` and any ?"
            )
        start = start_of(drawing, *where)
        phases = _phases_of(start, room := _margin_for(start, margin))
        period, formula = len(phases), stators_of(start, phases, symmetry)
        sketch = np.where((phases != phases[0]).any(axis=0), phases[0], UNKNOWN)
    else:
        start = _sketch_in(drawing, *where)
        if lengths and start.grid:
            raise BadInputError("a spaceship flies on the plane; drop `displacement`, or the grid")
        period = whole_number("period", 1 if period is None else period, 1, LONGEST_PERIOD)
        if lengths and lengths[0] > period:
            raise BadInputError(
                f"nothing moves {lengths[0]} cells in so short a time; raise `period`"
            )
        room = _margin_for(start, margin)
        sketch = start.board if start.grid else np.pad(start.board, room, constant_values=UNKNOWN)
        _check_size(period * sketch.size, less)
        formula = completions_of(replace(start, board=sketch), period, lengths, symmetry)
    solving = _Solving(formula, timeout, cnf, watch, less)
    with suppress(_TimeoutError):
        solving.search([formula], limit, smallest)
    framed = sketch if start.grid else np.pad(sketch, RING)
    if not all(_agrees(board, framed) for board in solving.found.boards):
        raise _wrong_answer("completion")
    patterns = [_pattern_of(replace(start, board=x), period, lengths) for x in solving.found.boards]
    return Completions(
        **solving.results(start, room, smallest),
        period=period,
        ids=[p.id if p else None for p in patterns],
        names=[p.name if p else None for p in patterns],
    )


def _sketch_in(drawing: Drawing, *where: Any) -> Start:
    """The whole picture, even where its border is dead. The rest of any grid is unknown."""
    board: Any = drawing.board.astype(np.uint8)
    if drawing.size:
        _check_sides(drawing.size)
        board = np.pad(board, [(0, max(n, 0)) for n in np.subtract(drawing.size, board.shape)])
    start = start_of(replace(drawing, board=board + 1), *where)  # No cell of it is then cropped.
    return replace(start, board=np.where(start.board, start.board - 1, UNKNOWN))


def _phases_of(start: Start, margin: int) -> Board:
    """Those of an oscillator. On the plane, they have a margin around their envelope."""
    ending = settle(start, LONGEST_PERIOD)
    if ending.transient != 0 or ending.displacement or (period := ending.period or 1) == 1:
        raise BadInputError(
            f"the source is no oscillator of a period up to {LONGEST_PERIOD:,}, and so has no "
            "rotor to keep; lifecat identify tells more"
        )
    _check_size(period * start.board.size, "choose a smaller oscillator")
    return start.generations(period, margin)


def _pattern_of(start: Start, period: int, lengths: tuple[int, int] | None) -> Pattern | None:
    ending = settle(start, period)
    moved = ending.displacement and ending.displacement.lengths
    if (ending.transient, ending.period, moved) != (0, period, lengths) or not start.board.any():
        raise _wrong_answer("completion")
    return pattern_reached(start, ending)


def _check_solver(command: str) -> None:
    if not HAS_SOLVER:
        raise LifecatError(
            f"{command} needs the package python-sat; install it, "
            "or on Windows on Arm, which has none, install lifecat in a Python for x64"
        )


def _margin_for(start: Start, margin: int | None) -> int:
    if start.grid and margin is not None:
        raise BadInputError("on a grid the answer may lie anywhere; drop `margin`")
    if not (start.grid or start.board.size):
        raise BadInputError("the source is empty, and so has no margin; give `rows` and `cols`")
    _check_sides(start.board.shape)
    return whole_number("margin", _MARGIN if margin is None else margin, 0, MOST_MARGIN)


def _check_sides(shape: tuple[int, ...]) -> None:
    if max(shape) > MOST_SIDE:
        raise BadInputError(
            f"the source is {shape[0]}×{shape[1]}, and a side is at most {MOST_SIDE}"
        )


def _check_size(cells: int, less: str) -> None:
    if cells > MOST_UNKNOWN:
        raise BadInputError(
            f"there are {cells:,} cells to find, and the most is {MOST_UNKNOWN:,}; {less}"
        )


def _run(board: Board, start: Start, count: int) -> Board:
    """The frame has room for all that the board can become, so this is a run on the plane too."""
    return first_generations(board, start.rule, start.torus, count)


def _agrees(board: Board, sketch: Board) -> bool:
    return bool(((board == sketch) | (sketch == UNKNOWN)).all())


def _wrong_answer(what: str) -> LifecatError:
    return LifecatError(f"the SAT solver gave a board that is no {what}; reinstall python-sat")


def _counter(
    start: Start, margin: int, jobs: int | None, yes: "Consent"
) -> Callable[["Watch"], int]:
    """A count that is ready to run, given a `watch`. One that is too large is refused now."""
    from ..search.table import running

    board = start.board if start.grid else np.pad(start.board, margin)
    place = start.grid or Box(len(board), board.shape[1], rule=start.rule)
    otherwise = "drop `count`" if start.grid else "lower the `margin`, or drop `count`"
    with running(jobs, otherwise=otherwise) as driver:
        work = driver.work_for(ParentCount(place, board=tuple(map(tuple, board.tolist()))))

    def count(watch: "Watch") -> int:
        with running(jobs, yes=yes, watch=watch, otherwise=otherwise) as driver:
            return int(driver.result_of(work))

    return count
