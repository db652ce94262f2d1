"""Asking a SAT solver for the parents of a board, or for the cycles that complete a sketch."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count, pairwise
from typing import Any

import numpy as np
from more_itertools import chunked, factor, flatten, unique_everseen
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..life.board import UNKNOWN, Board, first_generations
from ..life.rule import Rule
from ..life.start import Start
from ..life.symmetry import directions, groups_on, members, oriented

# A rule as clauses about one cell: the nine cells of its neighbourhood, and its next state.


Signs = NDArray[np.int8]
"""A row for each clause, with 1, -1 or 0 for each cell: alive will do, dead will, or neither."""

_EITHER = 2


@lru_cache(maxsize=4)
def clauses_of(rule: Rule) -> Signs:
    """Each says that a neighbourhood is not like this, or else the cell lives; or else it dies."""
    clauses = []
    for later, table in ((1, rule.table), (-1, ~rule.table)):
        unlike = np.array([1, -1, 0])[_needed(_prime_implicants(table))]
        clauses.append(np.column_stack([unlike, np.full(len(unlike), later)]))
    return np.concatenate(clauses).astype(np.int8)


def _prime_implicants(table: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The least conditions that put a neighbourhood in the table: 0, 1 or `_EITHER` for each cell.

    A condition with `_EITHER` in some cell is enough if it is enough with both states there.
    """
    enough = table.reshape((2,) * 9).T
    for cell in range(9):
        enough = np.concatenate([enough, enough.all(axis=cell, keepdims=True)], axis=cell)
    least = enough.copy()
    for cell in range(9):
        np.moveaxis(least, cell, 0)[:_EITHER] &= ~np.moveaxis(enough, cell, 0)[_EITHER]
    return np.argwhere(least)


def _needed(conditions: NDArray[np.intp]) -> NDArray[np.intp]:
    """Enough of them to cover all that they cover, chosen greedily."""
    squares = (np.arange(512)[:, None] >> np.arange(9)) & 1
    covers = ((conditions[:, None] == squares) | (conditions[:, None] == _EITHER)).all(axis=2)
    chosen = []
    while covers.any():
        chosen.append(best := covers.sum(axis=1).argmax())
        covers = covers[:, ~covers[best]]
    return conditions[sorted(chosen)]


# A question as a formula.
#
# Each unknown cell of each generation has a *variable*, numbered from 1. A *literal* is a
# variable, or its negative for "dead". A *clause* is a list of literals, of which one must hold.


Literals = NDArray[np.int32]
Clause = list[int]

_ALIVE = 2**31 - 1
"""It stands in place of a variable for a cell that is known to be alive. Its negative is dead."""

_ANY = 3
"""The state of a cell that nothing depends on. Its literal is 0, and it has no clauses."""

RING = 2
"""The dead cells around a sketch on the plane, in which nothing may be born."""

_MARKS = {_ALIVE: "O", -_ALIVE: "."}
_CLAUSE_BYTES = 300  # From 150 to 300 were measured at the peak, under several rules.


@dataclass(frozen=True, eq=False)
class Formula:
    """`generations` has a literal for each cell of one frame. A solution is the first of them."""

    rule: Rule
    torus: bool
    generations: Literals
    words: str  # what a solution is
    demands: list[Clause] = field(default_factory=list)  # besides the rule
    phases: int = 1  # So many generations of a solution count as the same one.

    @property
    def variables(self) -> int:
        literals = _open(self.generations).max(initial=0), *map(abs, flatten(self.demands))
        return int(max(literals))

    @property
    def unknown_cells(self) -> int:
        return len(_open(self.generations))

    @property
    def memory(self) -> int:
        """The bytes that a solver needs. Half of a cell's clauses go if its next state is known."""
        cells = (len(_open(self.generations[:-1])) + len(_open(self.generations[1:]))) / 2
        return round(cells * len(clauses_of(self.rule)) * _CLAUSE_BYTES)

    def first_board(self, solution: list[int]) -> Board:
        """The first generation of a solution, which is a list of the literals that hold."""
        return np.isin(self.generations[0], [*solution, _ALIVE])

    def unlike(self, board: Board) -> list[Clause]:
        """The clauses that the first generation is no phase of a solution that has been found."""
        first = self.generations[0]
        phases = first_generations(board, self.rule, self.torus, self.phases)
        return _simplified(np.where(phases, -first, first).reshape(self.phases, -1))

    def clauses(self) -> Iterator[list[Clause]]:
        """A few at a time. A cell of a stator may have the same ones in each generation."""
        signs = clauses_of(self.rule)
        for cells in chunked(unique_everseen(self._neighbourhoods()), 32):
            yield _simplified((np.array(cells, np.int32)[:, None] * signs).reshape(-1, 10))
        yield self.demands

    def _neighbourhoods(self) -> Iterator[tuple[int, ...]]:
        """The literals of each square of nine cells, and of its centre a generation later."""
        for before, after in pairwise(self.generations):
            framed = np.pad(before, 1, constant_values=-_ALIVE)
            if self.torus:
                framed = np.pad(before, 1, "wrap")
            squares = sliding_window_view(framed, (3, 3)).reshape(*after.shape, 9)
            yield from map(tuple, np.dstack([squares, after])[after != 0].tolist())

    def dimacs(self) -> Iterator[str]:
        """The formula in the text that every SAT solver reads."""
        yield f"c A solution is {self.words}, under the rule {self.rule}.\n"
        yield "c These are the variables of its cells, row by row. A dot is dead, and O is alive.\n"
        for row in self.generations[0].tolist():
            yield f"c {' '.join(_MARKS.get(cell, str(cell)) for cell in row)}\n"
        yield f"p cnf {self.variables} {sum(map(len, self.clauses()))}\n"
        for clauses in self.clauses():
            yield "".join(f"{' '.join(map(str, [*clause, 0]))}\n" for clause in clauses)


def ancestors_of(start: Start, generations: int, margin: int, spreading: bool = True) -> Formula:
    """The boards that become the start after so many generations.

    On the plane they lie within the margin. So do the generations between, unless `spreading`: then
    each may reach one cell further than the last, which leaves no ancestor out.
    """
    words = f"a board that becomes the source at generation {generations}"
    unknown = np.full(start.board.shape, UNKNOWN)
    if start.grid:
        states = [*[unknown] * generations, _wanted(start)]
        return _formula(start, _literals(states), f"{words} on its {start.topology} grid")
    frame = margin + generations
    reaches = [margin + time if spreading else margin for time in range(generations)]
    states = [np.pad(np.pad(unknown, n, "edge"), frame - n) for n in reaches]
    words += f" on the plane, and lies within {margin} cells of it"
    return _formula(start, _literals([*states, np.pad(_wanted(start), frame)]), words)


def any_ancestor_of(start: Start, generations: int, margin: int) -> Formula:
    """A formula that has a solution if the start has any ancestor at all, so many generations back.

    On the plane, it asks only that the start and a margin of dead cells come out right, whatever
    happens beyond them. An ancestor of any size would do that.
    """
    if start.grid:
        return ancestors_of(start, generations, margin)
    target = np.pad(_wanted(start), margin)
    cones = [np.full(np.add(target.shape, 2 * n), UNKNOWN) for n in range(generations, 0, -1)]
    states = [np.pad(cells, n, constant_values=_ANY) for n, cells in enumerate([*cones, target])]
    words = f"a part of the plane that becomes the source and {margin} dead cells around it"
    return _formula(start, _literals(states), f"{words}, at generation {generations}")


def completions_of(
    sketch: Start, period: int, lengths: tuple[int, int] | None, symmetry: str | None
) -> Formula:
    """The cycles of just this period that stay within a sketch, and agree with it in one phase.

    With `lengths` they are spaceships that move so far, in any direction. The generation after the
    last phase may then lie one cell beyond the sketch.
    """
    ring, unknown = 0 if sketch.grid else RING, np.full(sketch.board.shape, UNKNOWN)
    states = [np.pad(each, ring) for each in (sketch.board, *[unknown] * (period - 1))]
    if lengths:
        cells = _literals([*states, np.pad(np.pad(unknown, 1, "edge"), RING - 1)])
    else:
        cells = _literals(states)[[*range(period), 0]]
    demands = _Demands(cells, symmetry)
    first, moves = cells[0], sorted(set(directions(*lengths or (0, 0))))
    for move, chosen in zip(moves, demands.choice(len(moves)), strict=True):
        demands.same(chosen, *_aligned(first, cells[-1], move))
        for prime in set(factor(math.gcd(period, *move))):
            shorter = move[0] // prime, move[1] // prime
            demands.different(chosen, *_aligned(first, cells[period // prime], shorter))
    words = f"a phase of a {'spaceship' if lengths else 'cycle'} of period {period}"
    formula = _formula(sketch, cells, f"{words} that agrees with the source")
    return replace(formula, demands=demands.clauses, phases=period)


def stators_of(start: Start, phases: Board, symmetry: str | None) -> Formula:
    """The oscillators in the frame of these phases in which just the same cells change."""
    ring, rotor = 0 if start.grid else RING, (phases != phases[0]).any(axis=0)
    stator = _literals([np.pad(np.where(rotor, 0, UNKNOWN), ring)])
    alive = np.array([np.pad(phase & rotor, ring) for phase in (*phases, phases[0])])
    cells = np.where(alive, _ALIVE, stator)
    formula = _formula(start, cells, "an oscillator with the rotor of the source")
    return replace(formula, demands=_Demands(cells, symmetry).clauses)


class _Demands:
    """Clauses about whole generations. The first is not empty, and has the symmetry."""

    def __init__(self, cells: Literals, symmetry: str | None):
        self._new = count(_open(cells).max(initial=0).item() + 1)
        self.clauses, first = _simplified(cells[0].reshape(1, -1)), cells[0]
        groups = groups_on(symmetry, len(first), first.shape[1])
        for group, chosen in zip(groups, self.choice(len(groups)), strict=True):
            for orientation in members(group):
                self.same(chosen, first, oriented(first, orientation))

    def choice(self, number: int) -> list[int]:
        """So many new variables, of which at least one holds."""
        self.clauses.append(chosen := [next(self._new) for _ in range(number)])
        return chosen

    def same(self, chosen: int, one: Literals, other: Literals) -> None:
        """If the variable holds, the two boards are alike."""
        a, b = one[one != other], other[one != other]
        self._add([-chosen, a, -b], [-chosen, -a, b])

    def different(self, chosen: int, one: Literals, other: Literals) -> None:
        """If the variable holds, the two boards differ in some cell."""
        a, b = one[one != other], other[one != other]
        differs = np.array([next(self._new) for _ in a], np.int32)
        self._add([-differs, a, b], [-differs, -a, -b])
        self.clauses.append([-chosen, *differs.tolist()])

    def _add(self, *clauses: list[Any]) -> None:
        for literals in clauses:
            self.clauses += _simplified(np.column_stack(np.broadcast_arrays(*literals)))


def _aligned(first: Literals, later: Literals, move: tuple[int, int]) -> tuple[Literals, Literals]:
    """The first generation moved so far down and across, and a later one, in one frame."""
    first, later = (np.pad(x, max(map(abs, move)), constant_values=-_ALIVE) for x in (first, later))
    return np.roll(first, move, (0, 1)), later


def _wanted(start: Start) -> NDArray[np.intp]:
    return np.where(start.board == UNKNOWN, _ANY, start.board)


def _literals(generations: list[Any]) -> Literals:
    """Each unknown cell gets a variable, in reading order."""
    states = np.array(generations, int)
    variables = (states == UNKNOWN).cumsum().reshape(states.shape)
    return np.asarray(np.choose(states, (-_ALIVE, _ALIVE, variables, 0)), np.int32)


def _open(literals: Literals) -> Literals:
    """Those that are variables."""
    return np.extract((literals != 0) & (abs(literals) != _ALIVE), literals)


def _formula(start: Start, generations: Literals, words: str) -> Formula:
    return Formula(start.rule, start.torus, generations, words)


def _simplified(clauses: Literals) -> list[Clause]:
    """Without the clauses that a known cell satisfies, and the literals that are 0 or false."""
    clauses = clauses[(clauses != _ALIVE).all(axis=1)]
    used = (clauses != 0) & (clauses != -_ALIVE)
    lengths, lists = used.sum(axis=1), []
    for length in np.unique(lengths):
        alike = lengths == length
        lists += clauses[alike][used[alike]].reshape(np.count_nonzero(alike), length).tolist()
    return lists


# Finding the solutions of formulas, with the SAT solver CaDiCaL.
#
# Never call it on the main thread. There, python-sat jumps out of the solver at Ctrl-C, which can
# corrupt the process's memory.


try:
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    HAS_SOLVER = True
except ImportError:  # Windows on Arm has no python-sat.
    HAS_SOLVER = False

# Most cells of a parent are dead, so a cell is first guessed dead. The solver's stable mode suits
# formulas that have solutions, and its other refinements cost more here than they save.
OPTIONS = {"phase": 0, "stabilizeonly": 1, "inprocessing": 0, "walk": 0, "shrink": 0, "chrono": 0}

_SLICE_SECONDS = 0.25


@dataclass
class Findings:
    """What is known so far. It is filled in as the search goes, so that a timeout loses nothing.

    `tick` is called several times a second, and may raise an error to stop the search.
    """

    tick: Callable[[], None]
    boards: list[Board] = field(default_factory=list)
    smallest: bool = False  # No solution has fewer cells than these.
    exhausted: bool = False  # There is no other.

    def search(self, formulas: list[Formula], limit: int, smallest: bool) -> None:
        """The formulas are tried in turn. The last must have all the solutions of the others."""
        if smallest:
            self._find(formulas, 1)
            if not self.boards:
                return
            self._shrink(formulas)
        self._find(formulas, limit)

    def _find(self, formulas: list[Formula], limit: int) -> None:
        """Add solutions until there are so many."""
        for formula in formulas:
            if len(self.boards) == limit:
                return
            with _solver_for(formula, self.tick) as solver:
                if self.smallest:
                    solver.allow_at_most(int(self.boards[0].sum()))
                for board in self.boards:
                    solver.forbid(board)
                while (found := solver.solution()) is not None:
                    self.boards.append(found)
                    if len(self.boards) == limit:
                        return
                    solver.forbid(found)
        self.exhausted = True

    def _shrink(self, formulas: list[Formula]) -> None:
        """Replace the one solution that has been found by ever smaller ones, until none is left."""
        for formula in formulas:
            with _solver_for(formula, self.tick) as solver:
                while cells := int(self.boards[0].sum()):
                    solver.allow_at_most(cells - 1)
                    if (smaller := solver.solution()) is None:
                        break
                    self.boards[0] = smaller
        self.smallest = True


def has_solution(formula: Formula, tick: Callable[[], None]) -> bool:
    with _solver_for(formula, tick) as solver:
        return solver.solution() is not None


class _Solver:
    def __init__(self, cadical: "Cadical195", formula: Formula, tick: Callable[[], None]):
        self._cadical, self._formula, self._tick = cadical, formula, tick
        self._variables, self._conflicts = formula.variables, 100

    def solution(self) -> Board | None:
        """CaDiCaL cannot be stopped from outside, so it runs for a few conflicts at a time."""
        while True:
            self._tick()
            began = time.process_time()
            self._cadical.conf_budget(self._conflicts)
            if (solved := self._cadical.solve_limited()) is not None:
                return self._formula.first_board(self._cadical.get_model()) if solved else None
            growth = min(_SLICE_SECONDS / (time.process_time() - began + 1e-3), 4)
            self._conflicts = int(self._conflicts * growth) + 10

    def forbid(self, board: Board) -> None:
        self._cadical.append_formula(self._formula.unlike(board))

    def allow_at_most(self, cells: int) -> None:
        """In the first generation."""
        first = self._formula.generations[0]
        if (room := cells - int(np.count_nonzero(first == _ALIVE))) < 0:
            self._cadical.append_formula([[1], [-1]])
            return
        counting = CardEnc.atmost(
            _open(first).tolist(), room, self._variables, encoding=EncType.kmtotalizer
        )
        self._variables = max(self._variables, counting.nv)
        self._cadical.append_formula(counting.clauses)


@contextmanager
def _solver_for(formula: Formula, tick: Callable[[], None]) -> Iterator[_Solver]:
    with Cadical195() as cadical:
        cadical.configure(OPTIONS)
        for clauses in formula.clauses():
            tick()
            cadical.append_formula(clauses)
        yield _Solver(cadical, formula, tick)
