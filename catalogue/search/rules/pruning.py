"""Why a branch of the search across rules can be given up."""

from typing import Any, NamedTuple

from ...jit.compiling import inlined, u64
from ...life.symmetry import FLIP, MIRROR
from ...life.transitions import NAMES
from .phases import ROWS, Phase, compare, rectangle, same
from .tree import ALIVE, DEAD, Choice, Tree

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
