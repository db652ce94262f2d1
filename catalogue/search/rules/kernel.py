"""The kernel of the search across rules: run a start, and choose the rule along the way.

It goes through the tree of `phases.py` depth first, dead before alive, and gives up the branches
that are ruled out. The *path* of the choices numbers the work units (`backtracking.py`).
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...jit.compiling import i64, inlined, kernel, u64
from ...life.symmetry import FLIP, MIRROR
from ...life.transitions import NAMES
from ..backtracking import Path, to_replay
from .phases import (
    ALIVE,
    DEAD,
    NO_TRANSITION,
    ROWS,
    UNKNOWN,
    Choice,
    Phase,
    Tree,
    compare,
    crop,
    draft,
    make_alive,
    make_dead,
    open_choices,
    rectangle,
    same,
    transition_at,
)

# Why a branch of the search across rules can be given up.


_B1E, _B2A, _B2C, _B2E, _B3A, _B3I = map(NAMES.index, ("B1e", "B2a", "B2c", "B2e", "B3a", "B3i"))
_HALF_TURN = MIRROR | FLIP


class Limits(NamedTuple):
    """What is searched for."""

    every_start: bool
    short: int  # the sides of the box
    long: int
    least_period: int
    most_period: int  # It may lie beyond the last phase that there is room for.
    max_population: int  # of the smallest phase
    spaceships: bool
    far: int  # the displacement, or 0 and 0 for any
    near: int


@inlined
def fits(limits: Limits, phase: Phase, extent: Any, population: int) -> bool:
    """Whether a draft may have these cells. More live choices cannot mend one that may not."""
    if not extent:
        return True
    _, _, height, width = rectangle(extent)
    in_the_box = (min(height, width) <= limits.short) & (max(height, width) <= limits.long)
    return bool(in_the_box & (population <= phase.most_cells))


@inlined
def most_cells(limits: Limits, before: Phase, time: int) -> int:
    """If no phase has been small enough yet, the last one that a period allows must be."""
    if time == limits.most_period - 1 and before.least_population > limits.max_population:
        return limits.max_population
    return ROWS * ROWS


@inlined
def may_be_alive(limits: Limits, tree: Tree, phase: Phase, choice: Choice) -> bool:
    if not fits(limits, phase, phase.extent | choice.extent, phase.population + choice.population):
        return False
    # The cell above the first live one meets B1e or B2a. With both, a pattern grows up for ever.
    if choice.transition == _B1E:
        return bool(tree.states[_B2A] != ALIVE)
    return bool(choice.transition != _B2A or tree.states[_B1E] != ALIVE)


@inlined
def is_before(phase: Phase, start: Phase) -> bool:
    """Whether a phase with as many cells as the start comes before it, in some orientation."""
    for orientation in range(8):  # noqa: SIM110 (numba does not compile generators)
        if compare(phase, orientation, start) < 0:
            return True
    return False


@inlined
def may_travel(limits: Limits, tree: Tree, time: int) -> bool:
    """Whether the phases so far may be those of a spaceship that is wanted."""
    # A half turn would reverse its flight, so a start that it leaves as it is goes nowhere.
    if tree.symmetric[_HALF_TURN]:
        return False
    # A cell beyond the rectangle around a pattern meets B1c, B1e, B2a, B2c or B3i, and one beyond
    # the diamond around it B1c, B1e, B2a, B2e or B3a. A ship leaves both, and never has B1c.
    states = tree.states
    if states[_B1E] == states[_B2A] == DEAD and (
        states[_B2C] == states[_B3I] == DEAD or states[_B2E] == states[_B3A] == DEAD
    ):
        return False
    # No edge advances more than a cell in a generation, which bounds where the start can return.
    phase, start, to_go = tree.phases[u64(time)], tree.phases[0], limits.most_period - time
    down = to_go + max(phase.top + phase.height - start.height, -phase.top)
    across = to_go + max(phase.left + phase.width - start.width, -phase.left)
    return bool(max(down, across) >= max(limits.far, 1) and min(down, across) >= limits.near)


@inlined
def repeats(tree: Tree, time: int) -> bool:
    """A phase that has come before, and is not the start, goes round for ever without the start."""
    phase, seen = tree.phases[u64(time)], tree.phases[u64(time - 1)].seen
    mark = u64(1) << (phase.fingerprint >> u64(58))
    phase.seen = seen | mark
    if seen & mark:
        for earlier in range(time - 1, 0, -1):
            if same(phase, tree.phases[u64(earlier)]):
                return True
    return False


@inlined
def gains_symmetry(tree: Tree, phase: Phase) -> bool:
    """An isotropic rule keeps every symmetry, so no phase can have one that the start lacks."""
    for orientation in range(1, 8):
        if not tree.symmetric[orientation] and compare(phase, orientation, phase) == 0:
            return True
    return False


@inlined
def is_wanted(limits: Limits, last: Phase, period: int, down: int, across: int) -> bool:
    """Whether a start that has come back, moved so far, is among those asked for."""
    far, near = max(abs(down), abs(across)), min(abs(down), abs(across))
    if (limits.spaceships and not far) or (limits.far and (far, near) != (limits.far, limits.near)):
        return False
    return bool(period >= limits.least_period and last.least_population <= limits.max_population)


FOUND = np.dtype(
    [
        ("start", np.uint64, ROWS),  # Only the first `height` rows are set.
        ("states", np.uint8, NO_TRANSITION),
        *((name, np.int64) for name in ("height", "width", "population")),
        *((name, np.int64) for name in ("period", "down", "across")),
    ],
    align=True,
)
MOST_AT_A_LEAF = ROWS * ROWS
"""A leaf finds at most one evolution for each place at which the start can return."""

_CHOICE_EFFORT, _PHASE_EFFORT = 4, 10


@kernel("the search across rules")
def search(
    limits: Limits, tree: Tree, path: Path, last: Path, effort: int, found: Any
) -> tuple[bool, int, int, bool]:
    """Search the units from `path` to `last`, until the effort is spent or `found` is nearly full.

    `tree` comes with the first draft and its choices. Returns whether all units are done, the
    numbers of evolutions found and of phases stepped, and whether any start was run to the last
    phase of `tree`. If some units are left, `path` has moved on to the first of them.
    """
    return _backtrack(limits, tree, path, last, effort, found)


@inlined
def _backtrack(
    limits: Limits, tree: Tree, path: Path, last: Path, effort: int, found: Any
) -> tuple[bool, int, int, bool]:
    replayed = to_replay(path)
    pinned = 0  # So many choices agree with `last`, and to change one would overshoot it.
    time = depth = count = steps = i64(0)
    ran_to_the_end = False
    while True:
        phase = tree.phases[u64(time)]
        depth = _replay(limits, tree, phase, path, depth, replayed)
        if depth == phase.depth and _finish(limits, tree, time):
            steps += 1
            effort -= _PHASE_EFFORT + (phase.height * phase.width + time) // 2
            # Until all is replayed, whatever is found belongs to a unit before the first.
            if time and same(phase, tree.phases[0]):
                if depth >= replayed and is_wanted(limits, phase, time, phase.top, phase.left):
                    _record(tree, phase, time, phase.top, phase.left, found[count])
                    count += 1
            elif time + 2 == len(tree.phases):
                ran_to_the_end = True
                if depth >= replayed:
                    count = _close(limits, tree, time, found, count)
            elif _step(limits, tree, time):
                time += 1
                continue

        # This is a leaf.
        while pinned < len(path) and path[u64(pinned)] == last[u64(pinned)]:
            pinned += 1
        for n in range(depth, replayed):
            path[n] = 0
        branch, replayed = _next_branch(limits, tree, phase, path, depth, pinned), 0
        effort -= _CHOICE_EFFORT * (depth - branch)
        if branch < pinned or effort <= 0 or count + MOST_AT_A_LEAF > len(found):
            return branch < pinned, count, steps, ran_to_the_end
        time, depth = tree.choices[u64(branch)].time, branch + 1


@inlined
def _replay(limits: Limits, tree: Tree, phase: Phase, path: Path, first: int, end: int) -> int:
    """Make a draft's choices as the path has them: the first that may not be, or else its depth.

    Beyond the `end` of what is replayed they are all dead, which is how they were opened.
    """
    for depth in range(first, min(phase.depth, end)):
        if path[u64(depth)]:
            if not may_be_alive(limits, tree, phase, tree.choices[u64(depth)]):
                return depth
            make_alive(tree, phase, tree.choices[u64(depth)])
    return i64(phase.depth)


@inlined
def _next_branch(limits: Limits, tree: Tree, leaf: Phase, path: Path, end: int, pinned: int) -> int:
    """Go back to the last dead choice before `end` that may be alive, and make it so.

    Returns its depth, or less than `pinned` if there is none.
    """
    opened, depth = leaf.depth, end - 1
    while depth >= pinned:
        choice = tree.choices[u64(depth)]
        phase = tree.phases[u64(choice.time)]
        while opened > phase.depth:  # The choices of later phases are forgotten.
            opened -= 1
            tree.states[u64(tree.choices[u64(opened)].transition)] = UNKNOWN
        if path[u64(depth)]:
            path[u64(depth)] = 0
            make_dead(tree, phase, choice)
        elif may_be_alive(limits, tree, phase, choice):
            path[u64(depth)] = 1
            make_alive(tree, phase, choice)
            break
        depth -= 1
    return depth


@inlined
def _finish(limits: Limits, tree: Tree, time: int) -> bool:
    """Finish a draft. Returns False if it is no phase of an evolution that is wanted.

    With no start given, each evolution is wanted only once. So its start must be its least phase,
    by population and then by `compare`, in the least orientation, and at the top left of the box.
    """
    phase, start = tree.phases[u64(time)], tree.phases[0]
    if not phase.population or (limits.every_start and phase.population < start.population):
        return False
    crop(phase)
    if start.top or start.left:
        return False
    if limits.every_start and phase.population == start.population and is_before(phase, start):
        return False
    if time:
        phase.least_population = min(phase.population, tree.phases[u64(time - 1)].least_population)
    else:
        phase.least_population = phase.population
        for orientation in range(8):
            tree.symmetric[orientation] = compare(phase, orientation, phase) == 0
    return not limits.spaceships or may_travel(limits, tree, time)


@inlined
def _step(limits: Limits, tree: Tree, time: int) -> bool:
    """Draft the next phase and open its choices. Returns False if this one leads nowhere."""
    if time and repeats(tree, time):
        return False
    phase, later = tree.phases[u64(time)], tree.phases[u64(time + 1)]
    unknown = draft(tree, phase, later)
    later.most_cells = most_cells(limits, phase, time + 1)
    if not fits(limits, later, later.extent, later.population):
        return False
    if unknown:
        if gains_symmetry(tree, phase):  # This is slow, so it is only tried before a fork.
            return False
        open_choices(tree, time + 1)
    return True


@inlined
def _close(limits: Limits, tree: Tree, time: int, found: Any, count: int) -> int:
    """Add the evolutions in which the next phase is the start. Returns the new count.

    The start has only a few places around the cells that are sure to be alive, and each place
    decides every unknown transition. That is far quicker than choosing them.
    """
    phase, start, later = tree.phases[u64(time)], tree.phases[0], tree.phases[u64(time + 1)]
    draft(tree, phase, later)
    if later.population > start.population:
        return count
    tops = 0, phase.height + 2 - start.height
    lefts = 0, phase.width + 2 - start.width
    if later.population:
        top, left, height, width = rectangle(later.extent)
        tops = max(tops[0], top + height - start.height), min(tops[1], top)
        lefts = max(lefts[0], left + width - start.width), min(lefts[1], left)
    for top in range(tops[0], tops[1] + 1):
        for left in range(lefts[0], lefts[1] + 1):
            wrong = u64(0)
            for row in range(start.height):
                wanted = start.rows[u64(row)] << u64(3 * left)
                wrong |= (wanted ^ later.draft[u64(top + row)]) & ~tree.unknown[u64(top + row)]
            down, across = later.draft_top + top, later.draft_left + left
            if not wrong and is_wanted(limits, phase, time + 1, down, across):
                _record(tree, phase, time + 1, down, across, found[count])
                if _decide(tree, later, top, left, found[count].states):
                    count += 1
    return count


@inlined
def _decide(tree: Tree, later: Phase, top: int, left: int, states: Any) -> bool:
    """Set the unknown states so that a draft becomes the start at this place, if that can be."""
    start = tree.phases[0]
    for row in range(later.draft_height):
        unknown, wanted = tree.unknown[u64(row)], u64(0)
        if top <= row < top + start.height:
            wanted = start.rows[u64(row - top)] << u64(3 * left)
        while unknown:
            place = trailing_zeros(unknown)
            unknown &= unknown - u64(1)
            transition = transition_at(tree.around[u64(row)], place)
            state = (wanted >> place) & u64(1)
            if states[transition] != UNKNOWN and states[transition] != state:
                return False
            states[transition] = state
    return True


@inlined
def _record(tree: Tree, last: Phase, period: int, down: int, across: int, evolution: Any) -> None:
    start = tree.phases[0]
    evolution.period, evolution.population = period, last.least_population
    evolution.down, evolution.across = down, across
    evolution.height, evolution.width = start.height, start.width
    for row in range(start.height):
        evolution.start[row] = start.rows[row]
    for transition in range(NO_TRANSITION):
        evolution.states[transition] = tree.states[transition]
