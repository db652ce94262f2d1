"""A rule in which the arrangement of the neighbours matters, as a decision diagram.

The diagram's inputs are the nine cells of a neighbourhood:

    0 1 2
    3 4 5
    6 7 8
"""

from functools import lru_cache
from itertools import product

from ..jit.diagrams import Diagram, Node, Signal, signal_of
from ..life.rule import Rule

_NORTH, _WEST, _SOUTH = 1, 3, 7
_MIRRORED = (2, 1, 0, 5, 4, 3, 8, 7, 6)
_FLIPPED = (6, 7, 8, 3, 4, 5, 0, 1, 2)
_TRANSPOSED = (0, 3, 6, 1, 4, 7, 2, 5, 8)

# The orders in which to try branching on the cells. Five take edges before corners, with the centre
# between them, last or first. The sixth goes round the ring.
_ORDERS = (
    (1, 7, 3, 5, 4, 0, 2, 6, 8),
    (5, 3, 7, 1, 4, 8, 0, 2, 6),
    (1, 7, 3, 5, 2, 6, 0, 8, 4),
    (5, 3, 7, 1, 8, 6, 2, 0, 4),
    (4, 1, 3, 5, 7, 6, 0, 8, 2),
    (4, 0, 1, 2, 5, 8, 7, 6, 3),
)


@lru_cache(maxsize=64)
def decisions_of(rule: Rule, kind: type[Diagram], by_wall: bool) -> list[Node]:
    """The shortest of a few diagrams of this kind that give the centre's next state.

    If `by_wall`, the diagram may assume that the three cells to the west are dead.
    """
    goal = signal_of(rule.table)
    attempts = []
    for order, reflecting in product(_ORDERS, (False, True)):
        diagram = kind(9)
        cells = _standard_reflection(diagram) if reflecting else diagram.inputs
        cases = diagram.always
        if by_wall:
            cases &= ~(diagram.inputs[0] | diagram.inputs[3] | diagram.inputs[6])
        attempts.append(diagram.nodes_for(goal, cases, [cells[n] for n in order]))
    return min(attempts, key=len)


def _standard_reflection(diagram: Diagram) -> list[Signal]:
    """The neighbourhood, reflected so that its four edge cells stand in one of only six ways.

    An isotropic rule gives the same answer for it. Reflecting takes 19 choices, and saves a
    chaotic rule about 45.
    """

    def reflected(cells: list[Signal], where: Signal, image: tuple[int, ...]) -> list[Signal]:
        return [diagram.choose(where, cells[n], cells[other]) for n, other in enumerate(image)]

    cells = diagram.inputs
    cells = reflected(cells, cells[_WEST], _MIRRORED)  # Now west is alive only if east is.
    cells = reflected(cells, cells[_NORTH], _FLIPPED)  # Now north is alive only if south is.
    # Transpose if south is dead or west is alive. Then the middle column has at least as many live
    # edge cells as the middle row.
    row_has_as_many = diagram.choose(cells[_SOUTH], diagram.always, cells[_WEST])
    return reflected(cells, row_has_as_many, _TRANSPOSED)
