"""The kernel that grows objects: backtracking, in which whatever is still unknown counts as dead.

While some constraint is broken (`field.py`), one of its unknown cells is chosen, dead and then
alive. When none is, the live cells are a cycle. It is reported, and then more is attached to it in
each way that could make one larger object. The *path* of the choices numbers the work units.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ...jit.compiling import bit_count, i64, inlined, inner, is_set, kernel, u64
from ...jit.stopping import Flag
from ...patterns.batch.kinds import SINGLE
from ..backtracking import (
    ALIVE,
    CONFLICT,
    DEAD,
    IMPOSSIBLE,
    LATER,
    SLOTS,
    UNKNOWN,
    WEIGHTS,
    Path,
    next_branch,
    to_replay,
)
from .field import BROKEN_BIT, CHOICE_BIT, LINK, NEED_BIT, PLACES, Field, Indices
from .finds import Scratch, is_foremost, kind_grown

REASONING = 1
"""Raise this when the choices, or the conclusions drawn from them, change: so does the tree."""

NONE = -1
_SETTING_EFFORT = 16
_PLACES = np.array(PLACES)
_BIT_WEIGHTS = np.zeros(CHOICE_BIT, np.int64)  # the weight of the slot at each bit of a picture
_BIT_WEIGHTS[_PLACES @ (8, 1) + 9] = WEIGHTS[:LATER]


class Solver(NamedTuple):
    """All that changes during a search. It is large, and each search leaves it fit for the next."""

    states: NDArray[np.uint8]
    codes: Indices
    trail: Indices  # the variables in the order in which they were set
    live: Indices  # the same for those that are alive
    queue: Indices  # the constraints that may force something
    listed: NDArray[np.int64]  # for each constraint, when it was last looked at for being broken
    clock: NDArray[np.int64]  # how many lists have been made
    choices: NDArray[np.int32]  # for each, its variable and all that there is to go back to
    path: Path


def solver_for(field: Field) -> Solver:
    size = len(field.codes)
    return Solver(
        field.states.copy(),
        field.codes.copy(),
        trail=np.empty(2 * size, np.uint32),
        live=np.empty(size, np.uint32),
        queue=np.empty(2 * SLOTS * size, np.uint32),
        listed=np.zeros(size, np.int64),
        clock=np.zeros(1, np.int64),
        choices=np.empty((2 * size, 7), np.int32),
        path=np.zeros(2 * size, np.uint8),
    )


@kernel("the search for objects")
def search(
    field: Field,
    solver: Solver,
    scratch: Scratch,
    last: Path,
    effort: int,
    wanted: int,
    tallies: NDArray[np.int64],
    stop: Flag,
) -> tuple[bool, Indices, int]:
    """Search the units from `solver.path` to `last`, until the effort is spent.

    Each object is counted in `tallies`, by kind and population. Returns whether all are done, the
    cells of those of the `wanted` kind, and the number of choices. If some units are left, the path
    has moved on to the first. Its bits beyond the length of `last` are choices within one unit.
    """
    size, most, choices, path = len(field.codes), field.most, solver.choices, solver.path
    broken, found = np.empty(1024, np.uint32), np.empty(most, np.uint32)
    first = end = 0  # The broken constraints are `broken[first:end]`, after their older lists.
    trail = live = population = 0  # how many variables are set, alive, and alive in phase 0
    known = tried = 0  # how many of the live ones are in that list, and the places tried round them
    depth = pinned = count = made = 0  # `pinned` choices agree with `last`, and may not change.
    for seed in field.seeds:
        solver.live[live] = seed
        live, population = live + 1, population + (field.phases[seed] == 0)
    replayed, consistent = to_replay(path[: len(last)]), population <= most
    while True:
        variable, forced = NONE, False
        if consistent and known < live:  # Only a live cell can break a constraint, or mend one.
            broken = _with_room(broken, 2 * end - first + SLOTS * (live - known))
            first, end = end, _relist(field, solver, broken, first, end, known, live)
            # Before the end of a replay, it belongs to an earlier unit.
            is_new = first == end and depth >= replayed
            if is_new and is_foremost(field, scratch, solver.codes, solver.live, live, population):
                kind = SINGLE if field.flies else kind_grown(field, scratch, solver.live, live)
                tallies[kind, population] += 1
                if kind == wanted:
                    found = _with_room(found, count + most)
                    _copy_first_phase(field, solver, live, found[count : count + most])
                    count += most
        if consistent and first < end:
            variable, forced = _mending(field, solver, broken, first, end, most - population)
        elif consistent and population < most:
            variable, tried = _attaching(field, solver, tried, live, most - population)

        state = ALIVE
        if variable == NONE:  # This is a leaf. Go back to the last choice that is open.
            while pinned < len(last) and path[pinned] == last[pinned]:
                pinned += 1
            depth, replayed = next_branch(path, depth, replayed, pinned), 0
            if depth < pinned or (effort <= 0 and depth < len(last)) or is_set(stop):
                _undo(field, solver, trail, 0)
                return depth < pinned, found[:count], made
            effort -= _SETTING_EFFORT * (trail - choices[depth, 1])
            _undo(field, solver, trail, choices[depth, 1])
            variable, trail, live, population, first, end, tried = _recalled(choices, depth)
        elif not forced:
            for n, value in enumerate((variable, trail, live, population, first, end, tried)):
                choices[u64(depth), n] = value
            state = DEAD + path[u64(depth)]
        depth, made, known = depth + (not forced), made + 1, live
        if variable >= size and state == ALIVE:  # A new link is broken until it has more cells.
            broken = _with_room(broken, end + 1)
            broken[end] = variable - size
            end += 1
        consistent, trail, live, population = _propagate(
            field, solver, variable, state, trail, live, population
        )


@inner
def _with_room(numbers: Indices, size: int) -> Indices:
    if size <= len(numbers):
        return numbers
    larger = np.empty(2 * size, np.uint32)
    for n in range(len(numbers)):
        larger[n] = numbers[n]
    return larger


@inlined
def _recalled(choices: NDArray[np.int32], depth: int) -> tuple[int, ...]:
    row = choices[u64(depth)]
    return row[0], row[1], row[2], row[3], row[4], row[5], row[6]


@inlined
def _copy_first_phase(field: Field, solver: Solver, live: int, cells: Indices) -> None:
    """Any room that is left over repeats the last cell."""
    count = 0
    for variable in solver.live[:live]:
        if not field.phases[variable]:
            cells[count], count = variable, count + 1
    for n in range(count, len(cells)):
        cells[n] = cells[n - 1]


@inlined
def _variable_in(field: Field, constraint: Any, slot: int) -> Any:
    if slot == LATER:
        return u64(i64(constraint) + field.laters[field.phases[u64(constraint)]])
    row, col = _PLACES[u64(slot), 0], _PLACES[u64(slot), 1]
    return u64(i64(constraint) + row * field.canvas.stride + col)


@inlined
def _constraint_with(field: Field, variable: Any, slot: int) -> Any:
    """The one that has this variable in this slot."""
    if slot == LATER:
        return u64(i64(variable) + field.earliers[field.phases[u64(variable)]])
    return u64(i64(variable) - _PLACES[slot, 0] * field.canvas.stride - _PLACES[slot, 1])


@inlined
def _propagate(
    field: Field, solver: Solver, variable: int, state: int, trail: int, live: int, population: int
) -> tuple[bool, int, int, int]:
    """Set a variable and all that is then forced: whether all is well, and the three new sizes."""
    codes, queue, at = solver.codes, solver.queue, u64(variable)
    head = tail = u64(0)
    while True:
        solver.states[at], solver.trail[u64(trail)] = state, at
        trail += 1
        all_implied = 0
        if at >= u64(len(codes)):
            codes[at - u64(len(codes))] += LINK * state
            all_implied = field.propagation[codes[at - u64(len(codes))]]
            queue[tail] = at - u64(len(codes))
            tail += u64(1)
        else:
            # Booleans are used as numbers here, because branches would be hard to predict.
            solver.live[u64(live)] = at
            live += state == ALIVE
            population += (state == ALIVE) & (at < u64(field.canvas.size))
            for slot in range(SLOTS):
                constraint = _constraint_with(field, at, slot)
                code = np.uint32(codes[constraint] + WEIGHTS[slot] * state)
                implied = field.propagation[code]
                codes[constraint], queue[tail] = code, constraint
                tail += u64(implied != 0)
                all_implied |= implied
        if all_implied & CONFLICT or population > field.most:
            return False, trail, live, population
        # A constraint that forces several slots comes back into the queue as each is set.
        implied = np.uint8(0)
        while head < tail and not implied:
            implied = field.propagation[codes[queue[head]]]
            head += u64(1)
        if not implied:
            return True, trail, live, population
        at, state = _variable_in(field, queue[head - u64(1)], implied >> 2), implied & 3


@inlined
def _undo(field: Field, solver: Solver, trail: int, shorter: int) -> None:
    for n in range(shorter, trail):
        at = u64(solver.trail[u64(n)])
        state = solver.states[at]
        solver.states[at] = UNKNOWN
        if at >= u64(len(solver.codes)):
            solver.codes[at - u64(len(solver.codes))] -= LINK * state
            continue
        for slot in range(SLOTS):
            solver.codes[_constraint_with(field, at, slot)] -= WEIGHTS[slot] * state


@inlined
def _relist(
    field: Field, solver: Solver, broken: Indices, first: int, end: int, known: int, live: int
) -> int:
    """After `end`, list what is still broken, and what new live cells have broken: its end."""
    solver.clock[0] += 1
    at, now = u64(end), solver.clock[0]
    for n in range(first, end):
        constraint = broken[u64(n)]
        broken[at], solver.listed[constraint] = constraint, now
        at += u64(field.facts[solver.codes[constraint]] >> BROKEN_BIT)
    for n in range(known, live):
        for slot in range(SLOTS):
            constraint = _constraint_with(field, solver.live[u64(n)], slot)
            is_new = solver.listed[constraint] != now
            broken[at], solver.listed[constraint] = constraint, now
            at += u64((field.facts[solver.codes[constraint]] >> BROKEN_BIT) & is_new)
    return i64(at)


@inlined
def _need(facts: Any) -> int:
    return i64(facts >> NEED_BIT) & 15


@inlined
def _picture(facts: Any) -> Any:
    return u64(facts & ((1 << CHOICE_BIT) - 1))


@inlined
def _choice(facts: Any) -> int:
    return i64(facts >> CHOICE_BIT) & 15


@inlined
def _unknowns(facts: Any, constraint: Any) -> Any:
    """Its unknown cells, with the whole field wrapped round one word. Far cells can coincide."""
    picture, turn = _picture(facts), u64(constraint) & u64(63)
    return (picture << turn) | (picture >> ((u64(64) - turn) & u64(63)))


class _Budget(NamedTuple):
    """Phase 0 may have `spare` more cells, and all but `slack` of them must be among `claimed`."""

    spare: int
    slack: int
    claimed: Any


@inlined
def _budget(
    field: Field, solver: Solver, broken: Indices, first: int, end: int, spare: int
) -> _Budget:
    """Each broken constraint of phase 0 claims the cells that it cannot share with earlier ones."""
    slack, claimed = spare, u64(0)
    for n in range(first, end):
        constraint = broken[u64(n)]
        facts = field.facts[solver.codes[constraint]]
        need = _need(facts) if constraint < field.canvas.size else 0
        if need > spare:
            return _Budget(spare, i64(-1), claimed)
        cells = _unknowns(facts, constraint)
        own = max(need - bit_count(cells & claimed), 0)
        slack -= own
        claimed |= cells if own else u64(0)
    return _Budget(spare, slack, claimed)


@inlined
def _is_too_dear(field: Field, solver: Solver, budget: _Budget, constraint: Any, later: int) -> Any:
    """Whether phase 0 lacks the cells to give this state to a cell of the next generation."""
    facts = field.facts[u64(solver.codes[constraint] + later)]
    shared = bit_count(_unknowns(facts, constraint) & budget.claimed)
    return (_need(facts) > budget.spare) | (_need(facts) - shared > budget.slack)


@inlined
def _mending(
    field: Field, solver: Solver, broken: Indices, first: int, end: int, spare: int
) -> tuple[int, bool]:
    """The variable to set next, and whether it has to be alive. `NONE` if there is no hope.

    Constraints that need more cells go first, in the earliest phase, or the search would wander off
    in phases that have no budget. Among them, the one with the least choice is likeliest to fail.
    """
    budget = _budget(field, solver, broken, first, end, spare)
    if budget.slack < 0:
        return NONE, False
    second = 1 if len(field.laters) > 1 else 0  # the phase that phase 0 turns into
    least, chosen, slot = 1 << 30, u64(0), 0
    for n in range(first, end):
        constraint = u64(broken[u64(n)])
        code, phase = i64(solver.codes[constraint]), i64(field.phases[constraint])
        facts = field.facts[u64(code)]
        if not _need(facts):
            if not phase and _is_too_dear(field, solver, budget, constraint, DEAD):
                return i64(_variable_in(field, constraint, LATER)), True
        elif phase == second:  # The cells that phase 0 cannot afford to make are as good as dead.
            corner = i64(constraint) + field.earliers[second] - field.canvas.stride - 1
            picture = _picture(facts)
            while picture:
                bit = i64(trailing_zeros(picture))
                parent = u64(corner + (bit >> 3) * field.canvas.stride + (bit & 7))
                code += _BIT_WEIGHTS[u64(bit)] * _is_too_dear(field, solver, budget, parent, ALIVE)
                picture &= picture - u64(1)
            facts, implied = field.facts[u64(code)], field.propagation[u64(code)]
            if implied & 3 == ALIVE:
                return i64(_variable_in(field, constraint, implied >> 2)), True
        need = _need(facts)
        if need == IMPOSSIBLE:
            return NONE, False
        score = bit_count(_picture(facts)) - need + (16 * phase if phase > 1 else 2 * phase)
        score += 0 if need else 1 << 20
        if score < least:
            least, chosen, slot = score, constraint, _choice(facts)
    return i64(_variable_in(field, chosen, slot)), False


@inlined
def _attaching(field: Field, solver: Solver, tried: int, live: int, spare: int) -> tuple[int, int]:
    """The next variable that could join more to a cycle, and how many places are done with.

    The places are the nine around each live variable. New cells join by a link there. They also
    join an oscillator by standing there in any phase, since its islands are made of all its phases.
    """
    size, area = len(field.codes), field.canvas.size
    budget = _Budget(spare, spare, u64(0))
    second = 1 if size > area else 0
    while tried < LATER * live:
        at = _variable_in(field, solver.live[u64(tried // LATER)], tried % LATER)
        own = i64(field.phases[at])
        for phase in range(own, own + 1) if field.flies else range(len(field.laters)):
            variable = u64(i64(at) + (phase - own) * area)
            if solver.states[variable] == UNKNOWN:
                parent = _constraint_with(field, variable, LATER)
                if phase != second or not _is_too_dear(field, solver, budget, parent, ALIVE):
                    return i64(variable), tried
        link, code = solver.states[at + u64(size)], solver.codes[at]
        if link != DEAD and _picture(field.facts[code]):
            need = _need(field.facts[u64(code + (ALIVE - link) * LINK)])
            if not need:  # It is a link already, so any further cell in it joins.
                variable = _variable_in(field, at, _choice(field.facts[code]))
                return i64(variable), tried
            if need < IMPOSSIBLE and (own or need <= spare):
                return i64(at) + size, tried
        tried += 1
    return NONE, tried
