"""The kernel of the search by period: backtracking with unit propagation, as in a SAT solver.

Each *choice* sets the first unknown variable (`constraints.py`), dead before alive. All
that the constraints and comparisons then force is set too. The *trail* lists the variables in the
order in which they were set, so that a conflict can be undone. The *path* of the choices numbers
the work units (`backtracking.py`).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, kernel, u64
from ...life.board import Board
from ..backtracking import (
    ALIVE,
    CONFLICT,
    DEAD,
    LATER,
    SLOTS,
    UNKNOWN,
    Path,
    next_branch,
    to_replay,
)
from .constraints import ALWAYS_ALIVE, ALWAYS_DEAD, FIRST_VARIABLE, Indices, Problem

REASONING = 2
"""Raise this when the conclusions drawn from a choice, or their order, change: so does the tree."""

_TRAIL_SIZE, _WATCH_COUNT, _EFFORT = range(3)  # the places in `_Solver.counters`
_VARIABLE, _PREVIOUS, _PAIR = range(3)  # the columns of `_Solver.watches`
_NO_WATCH = 0
_PLENTY = 6  # With this many live cells to spare, adding up the needs seldom pays.
_SETTING_EFFORT, _PAIR_EFFORT = 12, 2


class _Solver(NamedTuple):
    """All that changes during a search.

    A comparison that is tied up to a pair with an unknown variable leaves a *watch* on it, and
    carries on from that pair once it is set. The watches on one variable form a linked list.
    """

    states: NDArray[np.uint8]  # the state of each variable
    codes: NDArray[np.uint16]  # the code of each constraint
    populations: NDArray[np.int64]  # the live cells of each phase so far, if there is a limit
    stamps: NDArray[np.int64]  # for each variable, when it was last counted towards a need
    queue: Indices  # the constraints that may force something
    trail: Indices
    watches: Indices
    last_watches: Indices  # the head of each variable's list
    counters: NDArray[np.int64]
    choices: Indices  # for each: its variable, and the trail size and watch count before it


@kernel("the search by period")
def search(
    problem: Problem, path: Path, last: Path, effort: int, found: Board
) -> tuple[bool, int, int]:
    """Search the units from `path` to `last`, until the effort is spent or `found` is full.

    Returns whether all are done, the number of boards found and the number of choices made.
    If some are left, `path` has moved on to the first of them.
    """
    variables = len(problem.phases)
    most_watches = 1 + 2 * len(problem.pairs)  # A pair watches each of its variables at most once.
    solver = _Solver(
        states=np.zeros(variables, np.uint8),
        codes=problem.codes.copy(),
        populations=np.zeros(problem.period, np.int64),
        stamps=np.zeros(variables, np.int64),
        queue=np.empty(SLOTS * variables, np.uint32),
        trail=np.empty(variables, np.uint32),
        watches=np.empty((most_watches, 3), np.uint32),
        last_watches=np.zeros(variables, np.uint32),
        counters=np.zeros(3, np.int64),
        choices=np.empty((len(path), 3), np.uint32),
    )
    solver.states[ALWAYS_DEAD], solver.states[ALWAYS_ALIVE] = DEAD, ALIVE
    solver.counters[_WATCH_COUNT] = _NO_WATCH + 1
    for n in range(len(problem.first_pairs)):  # The first choice sets every comparison going.
        _watch(solver, FIRST_VARIABLE, problem.first_pairs[n])
    return _backtrack(problem, solver, path, last, effort, found)


@inlined
def _backtrack(
    problem: Problem, solver: _Solver, path: Path, last: Path, effort: int, found: Board
) -> tuple[bool, int, int]:
    states, counters, choices = solver.states, solver.counters, solver.choices
    replayed = to_replay(path)
    pinned = 0  # So many choices agree with `last`, and to change one would overshoot it.
    variable = FIRST_VARIABLE
    depth = boards = choices_made = 0
    while True:
        choices[depth, 0] = variable
        choices[depth, 1], choices[depth, 2] = counters[_TRAIL_SIZE], counters[_WATCH_COUNT]
        consistent = _choose(problem, solver, variable, DEAD + path[depth])
        depth += 1
        choices_made += 1
        if consistent:
            while variable < len(states) and states[u64(variable)] != UNKNOWN:
                variable += 1
            if variable < len(states):
                continue
            if depth >= replayed:  # Otherwise this solution belongs to a unit before the first.
                for cell in range(len(problem.board)):
                    found[boards, cell] = states[problem.board[cell]] == ALIVE
                boards += 1

        # This is a leaf, with a conflict or a solution. Go back to the last choice that is open.
        while pinned < len(path) and path[pinned] == last[pinned]:
            pinned += 1
        depth = next_branch(path, depth, replayed, pinned)
        replayed = 0
        done = depth < pinned
        if done or counters[_EFFORT] >= effort or boards == len(found):
            return done, boards, choices_made
        variable = choices[depth, 0]
        _undo(problem, solver, choices[depth, 1], choices[depth, 2])


@inlined
def _choose(problem: Problem, solver: _Solver, variable: int, state: int) -> bool:
    """Make a choice and draw every conclusion from it. Returns False if no solution can follow."""
    at = solver.counters[_TRAIL_SIZE]
    if not _propagate(problem, solver, variable, state):
        return False
    while at < solver.counters[_TRAIL_SIZE]:  # A comparison can make the trail longer.
        watch = solver.last_watches[solver.trail[u64(at)]]
        while watch != _NO_WATCH:
            if not _compare(problem, solver, solver.watches[watch, _PAIR]):
                return False
            watch = solver.watches[watch, _PREVIOUS]
        at += 1
    if not problem.max_population:
        return True
    # A pattern's population is that of its smallest phase.
    for phase in range(problem.period):  # noqa: SIM110 (numba does not compile generators)
        if _may_be_small_enough(problem, solver, phase):
            return True
    return False


@inlined
def _propagate(problem: Problem, solver: _Solver, variable: int, state: int) -> bool:
    """Set a variable and all that the rule then forces. Returns False on a conflict.

    The oldest constraint in the queue goes first, which meets a conflict sooner than the newest.
    """
    codes, queue, occurrences = solver.codes, solver.queue, problem.occurrences
    at = u64(variable)
    trail_size = u64(solver.counters[_TRAIL_SIZE])
    head = tail = u64(0)
    while True:
        solver.states[at] = state
        solver.trail[trail_size] = at
        trail_size += u64(1)
        # Booleans are used as numbers here, because branches would be hard to predict.
        if problem.max_population:
            solver.populations[problem.phases[at]] += problem.orbit_sizes[at] * (state == ALIVE)
        all_implied = 0
        for n in range(SLOTS):
            constraint = occurrences[at, 0, n]
            code = np.uint16(codes[constraint] + occurrences[at, u64(state), n])
            implied = problem.propagation[code]
            codes[constraint] = code
            queue[tail] = constraint
            tail += u64(implied != 0)
            all_implied |= implied
        solver.counters[_TRAIL_SIZE] = trail_size
        if all_implied & CONFLICT:
            return False
        # A constraint that forces several slots comes back into the queue as each is set.
        implied = np.uint8(0)
        while head < tail and not implied:
            constraint = queue[head]
            head += u64(1)
            implied = problem.propagation[codes[constraint]]
        if not implied:
            return True
        slot, state = implied >> 2, implied & 3
        at = u64(problem.slots[constraint, slot])


@inlined
def _compare(problem: Problem, solver: _Solver, pair: int) -> bool:
    """Carry on with a comparison that is tied up to this pair. Returns False if it fails."""
    at = u64(pair)
    while True:
        solver.counters[_EFFORT] += _PAIR_EFFORT
        left, right = problem.pairs[at, 0], problem.pairs[at, 1]
        left_state, right_state = solver.states[left], solver.states[right]
        if left_state == UNKNOWN or right_state == UNKNOWN:
            unknown = left if left_state == UNKNOWN else right
            if left_state != DEAD and right_state != ALIVE:
                _watch(solver, unknown, at)
                return True
            # This pair can no longer be (alive, dead), so it must tie. `UNKNOWN` is 0, so the
            # unknown variable gets the state of the other.
            if not _propagate(problem, solver, unknown, left_state | right_state):
                return False
        elif left_state != right_state:
            return bool(left_state == ALIVE)
        at += u64(1)


@inlined
def _watch(solver: _Solver, variable: int, pair: int) -> None:
    watch = u64(solver.counters[_WATCH_COUNT])
    solver.watches[watch, _VARIABLE], solver.watches[watch, _PAIR] = variable, pair
    solver.watches[watch, _PREVIOUS] = solver.last_watches[variable]
    solver.last_watches[variable] = watch
    solver.counters[_WATCH_COUNT] += 1


@inlined
def _may_be_small_enough(problem: Problem, solver: _Solver, phase: int) -> bool:
    """Whether this phase may yet keep within the population limit.

    A constraint can need more live cells (`backtracking.py`). Constraints that share no unknown
    variable each need cells of their own, so the sum of their needs is a lower bound.
    """
    spare = problem.max_population - solver.populations[phase]
    if not 0 <= spare < _PLENTY:
        return bool(spare > 0)
    per_phase = len(solver.codes) // problem.period
    solver.counters[_EFFORT] += 1 + per_phase // 4
    stamp = solver.counters[_EFFORT]  # The effort only rises, so no variable has this stamp yet.
    needed = 0
    for constraint in range(phase * per_phase, (phase + 1) * per_phase):
        need = problem.needs[solver.codes[u64(constraint)]]
        if need:
            disjoint = True
            for slot in range(LATER):
                disjoint &= solver.stamps[problem.slots[u64(constraint), slot]] != stamp
            if disjoint:
                needed += need
                for slot in range(LATER):
                    variable = problem.slots[u64(constraint), slot]
                    solver.stamps[variable] = stamp if solver.states[variable] == UNKNOWN else 0
            if max(need, needed) > spare:
                return False
    return True


@inlined
def _undo(problem: Problem, solver: _Solver, trail_size: int, watch_count: int) -> None:
    """Go back to when the trail had this size, and there were so many watches."""
    counters, occurrences, watches = solver.counters, problem.occurrences, solver.watches
    counters[_EFFORT] += _SETTING_EFFORT * (counters[_TRAIL_SIZE] - trail_size)
    for at in range(trail_size, counters[_TRAIL_SIZE]):
        variable = solver.trail[u64(at)]
        state = solver.states[variable]
        solver.states[variable] = UNKNOWN
        if problem.max_population:
            live_cells = problem.orbit_sizes[variable] * (state == ALIVE)  # as in `_propagate`
            solver.populations[problem.phases[variable]] -= live_cells
        for n in range(SLOTS):
            solver.codes[occurrences[variable, 0, n]] -= occurrences[variable, state, n]
    for watch in range(counters[_WATCH_COUNT] - 1, watch_count - 1, -1):
        solver.last_watches[watches[watch, _VARIABLE]] = watches[watch, _PREVIOUS]
    counters[_TRAIL_SIZE], counters[_WATCH_COUNT] = trail_size, watch_count
