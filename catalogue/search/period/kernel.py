"""Backtracking with propagation.

Each choice sets the first unknown variable, dead (0) before alive (1), and then all that follows
from it. The choices on the way to a leaf, padded with zeros, are the bits of its unit's number.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, kernel, u64
from ...life.board import Board
from .puzzle import Indices, Puzzle
from .variables import ALWAYS, FIRST, NEVER
from .verdicts import ALIVE, CONFLICT, DEAD, LATER, SLOTS, UNKNOWN

Path = NDArray[np.uint8]

REASONING = 2
"""Raise this when the conclusions drawn from a choice, or their order, change: so does the tree."""

_KNOWN, _WAITS, _EFFORT = range(3)
_VARIABLE, _EARLIER, _PAIR = range(3)
_NO_WAIT = 0
_TIGHT = 6  # with this many cells to spare, counting the needs seldom pays
_SETTING_EFFORT, _PAIR_EFFORT = 12, 2


class _Search(NamedTuple):
    states: NDArray[np.uint8]  # of each variable
    codes: NDArray[np.uint16]  # of each constraint
    populations: NDArray[np.int64]  # of each phase so far, if there is a limit
    claims: NDArray[np.int64]  # when each variable was last counted towards a need
    agenda: Indices  # constraints that may force something
    trail: Indices  # the known variables, oldest first
    waits: Indices  # a comparison stuck at _PAIR waits for _VARIABLE, as does the _EARLIER wait
    latest: Indices  # each variable's latest wait
    counts: NDArray[np.int64]  # the lengths of the trail and of the waits, and the effort spent
    marks: Indices  # for each choice: its variable, and those two lengths before it


@kernel("the search by period")
def search(
    puzzle: Puzzle, path: Path, last: Path, effort: int, found: Board
) -> tuple[bool, int, int]:
    """Search the units from `path` to `last`, until the effort is spent or `found` is full.

    Returns whether all are done, the number of boards found and the number of choices made.
    If some are left, `path` has moved on to the first of them.
    """
    count, comparisons = len(puzzle.phases), len(puzzle.starts)
    s = _Search(
        np.zeros(count, np.uint8),
        puzzle.codes.copy(),
        np.zeros(puzzle.period, np.int64),
        np.zeros(count, np.int64),
        np.empty(SLOTS * count, np.uint32),
        np.empty(count, np.uint32),
        np.empty((1 + 2 * len(puzzle.pairs), 3), np.uint32),  # a pair waits once for each variable
        np.zeros(count, np.uint32),
        np.zeros(3, np.int64),
        np.empty((len(path), 3), np.uint32),
    )
    s.states[NEVER], s.states[ALWAYS], s.counts[_WAITS] = DEAD, ALIVE, _NO_WAIT + 1
    for n in range(comparisons):
        _wait(s, FIRST, puzzle.starts[n])
    return _walk(puzzle, s, path, last, effort, found)


@inlined
def _walk(
    puzzle: Puzzle, s: _Search, path: Path, last: Path, effort: int, found: Board
) -> tuple[bool, int, int]:
    given = len(path)  # the path is all zeros from here on
    while given and not path[given - 1]:
        given -= 1
    shared = 0  # so many choices are those of `last`, and to change one would overshoot it
    variable, depth, boards, choices = FIRST, 0, 0, 0
    while True:
        s.marks[depth, 0] = variable
        s.marks[depth, 1], s.marks[depth, 2] = s.counts[_KNOWN], s.counts[_WAITS]
        consistent = _choose(puzzle, s, variable, DEAD + path[depth])
        depth, choices = depth + 1, choices + 1
        if consistent:
            while variable < len(s.states) and s.states[u64(variable)] != UNKNOWN:
                variable += 1
            if variable < len(s.states):
                continue
            if depth >= given:  # otherwise the leaf belongs to a unit before the first
                for cell in range(len(puzzle.board)):
                    found[boards, cell] = s.states[puzzle.board[cell]] == ALIVE
                boards += 1

        while shared < len(path) and path[shared] == last[shared]:
            shared += 1
        depth = _next_branch(path, depth, given, shared)
        given = 0
        if depth < shared or s.counts[_EFFORT] >= effort or boards == len(found):
            return depth < shared, boards, choices
        variable = s.marks[depth, 0]
        _undo(puzzle, s, s.marks[depth, 1], s.marks[depth, 2])


@inlined
def _next_branch(path: Path, depth: int, given: int, shared: int) -> int:
    """Add one to the path's first `depth` bits and clear the rest: where the carry ends."""
    for n in range(depth, given):
        path[n] = 0
    depth -= 1
    while depth >= shared and path[depth]:
        path[depth] = 0
        depth -= 1
    if depth >= shared:
        path[depth] = 1
    return depth


@inlined
def _choose(puzzle: Puzzle, s: _Search, variable: int, state: int) -> bool:
    """Make a choice and draw every conclusion from it. False if no solution can follow."""
    at = s.counts[_KNOWN]
    if not _propagate(puzzle, s, variable, state):
        return False
    while at < s.counts[_KNOWN]:
        wait = s.latest[s.trail[u64(at)]]
        while wait != _NO_WAIT:
            if not _compare(puzzle, s, s.waits[wait, _PAIR]):
                return False
            wait = s.waits[wait, _EARLIER]
        at += 1
    if puzzle.max_population:
        for phase in range(puzzle.period):
            if _small_enough(puzzle, s, phase):
                return True
    return not puzzle.max_population


@inlined
def _small_enough(puzzle: Puzzle, s: _Search, phase: int) -> bool:
    """Whether this phase may yet keep within the population limit.

    Constraints that share no unknown variable each need live cells of their own.
    """
    spare = puzzle.max_population - s.populations[phase]
    if not 0 <= spare < _TIGHT:
        return bool(spare > 0)
    each = len(s.codes) // puzzle.period
    s.counts[_EFFORT] += 1 + each // 4
    now, needed = s.counts[_EFFORT], 0
    for constraint in range(phase * each, (phase + 1) * each):
        need = puzzle.needs[s.codes[u64(constraint)]]
        if need:
            apart = True
            for slot in range(LATER):
                apart &= s.claims[puzzle.slots[u64(constraint), slot]] != now
            if apart:
                needed += need
                for slot in range(LATER):
                    variable = puzzle.slots[u64(constraint), slot]
                    s.claims[variable] = now * (s.states[variable] == UNKNOWN)
            if max(need, needed) > spare:
                return False
    return True


@inlined
def _propagate(puzzle: Puzzle, s: _Search, variable: int, state: int) -> bool:
    """Set a variable and all that the rule then forces. False on a conflict.

    The oldest constraint goes first, which meets a conflict sooner than the newest does.
    """
    known, done, pending, at = u64(s.counts[_KNOWN]), u64(0), u64(0), u64(variable)
    while True:
        s.states[at], s.trail[known] = state, at
        known += u64(1)
        if puzzle.max_population:
            s.populations[puzzle.phases[at]] += puzzle.sizes[at] * (state == ALIVE)
        seen = 0
        for n in range(SLOTS):  # without a branch, which would be hard to predict
            constraint = puzzle.links[at, 0, n]
            code = np.uint16(s.codes[constraint] + puzzle.links[at, u64(state), n])
            verdict = puzzle.verdicts[code]
            s.codes[constraint], s.agenda[pending] = code, constraint
            pending += u64(verdict != 0)
            seen |= verdict
        s.counts[_KNOWN] = known
        if seen & CONFLICT:
            return False
        # A constraint that forces several slots comes back on the agenda as each is set.
        verdict = np.uint8(0)
        while done < pending and not verdict:
            constraint, done = s.agenda[done], done + u64(1)
            verdict = puzzle.verdicts[s.codes[constraint]]
        if not verdict:
            return True
        at, state = u64(puzzle.slots[constraint, verdict >> 2]), verdict & 3


@inlined
def _compare(puzzle: Puzzle, s: _Search, pair: int) -> bool:
    """Carry on with a comparison that is tied up to this pair. False if it is lost."""
    at = u64(pair)
    while True:
        s.counts[_EFFORT] += _PAIR_EFFORT
        mine, theirs = puzzle.pairs[at, 0], puzzle.pairs[at, 1]
        my_state, their_state = s.states[mine], s.states[theirs]
        if my_state == UNKNOWN or their_state == UNKNOWN:
            unknown = mine if my_state == UNKNOWN else theirs
            if my_state != DEAD and their_state != ALIVE:
                _wait(s, unknown, at)
                return True
            if not _propagate(puzzle, s, unknown, my_state | their_state):  # a tie is the only hope
                return False
        elif my_state != their_state:
            return bool(my_state == ALIVE)
        at += u64(1)


@inlined
def _wait(s: _Search, variable: int, pair: int) -> None:
    wait = u64(s.counts[_WAITS])
    s.waits[wait, _VARIABLE], s.waits[wait, _PAIR] = variable, pair
    s.waits[wait, _EARLIER], s.latest[variable] = s.latest[variable], wait
    s.counts[_WAITS] += 1


@inlined
def _undo(puzzle: Puzzle, s: _Search, known: int, waits: int) -> None:
    """Go back to when the trail and the waits had these lengths."""
    s.counts[_EFFORT] += _SETTING_EFFORT * (s.counts[_KNOWN] - known)
    for at in range(known, s.counts[_KNOWN]):
        variable = s.trail[u64(at)]
        state, s.states[variable] = s.states[variable], UNKNOWN
        if puzzle.max_population:
            s.populations[puzzle.phases[variable]] -= puzzle.sizes[variable] * (state == ALIVE)
        for n in range(SLOTS):
            s.codes[puzzle.links[variable, 0, n]] -= puzzle.links[variable, state, n]
    for wait in range(s.counts[_WAITS] - 1, waits - 1, -1):
        s.latest[s.waits[wait, _VARIABLE]] = s.waits[wait, _EARLIER]
    s.counts[_KNOWN], s.counts[_WAITS] = known, waits
