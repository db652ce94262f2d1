"""A rule in which the arrangement of the neighbours matters, as a decision diagram."""

from functools import lru_cache, reduce
from itertools import product
from operator import or_

from ..jit.diagrams import Diagram, Node, Signal, signal_of
from ..life.rule import Rule

_NORTH, _WEST, _SOUTH = 1, 3, 7
_MIRRORED = (2, 1, 0, 5, 4, 3, 8, 7, 6)
_FLIPPED = (6, 7, 8, 3, 4, 5, 0, 1, 2)
_TRANSPOSED = (0, 3, 6, 1, 4, 7, 2, 5, 8)

# Edges before corners, with the cell itself between them, last or first; and round the ring.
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
    """The shortest of a few diagrams of this kind, from the bits of a neighbourhood.

    By a wall, the three to the west are dead.
    """
    goal, tries = signal_of(rule.table), []
    for order, turning in product(_ORDERS, (False, True)):
        diagram = kind(9)
        square = _turned(diagram) if turning else diagram.inputs
        beyond = reduce(or_, diagram.inputs[::3]) if by_wall else 0
        tries.append(diagram.nodes_for(goal, diagram.always & ~beyond, [square[n] for n in order]))
    return min(tries, key=len)


def _turned(diagram: Diagram) -> list[Signal]:
    """The neighbourhood, reflected so that its four edges stand in one of only six ways.

    The rule cannot tell the difference. It takes 19 choices, and saves a chaotic rule about 45.
    """

    def reflected(square: list[Signal], where: Signal, image: tuple[int, ...]) -> list[Signal]:
        return [diagram.choose(where, square[n], square[other]) for n, other in enumerate(image)]

    square = diagram.inputs
    square = reflected(square, square[_WEST], _MIRRORED)  # west is now alive only if east is
    square = reflected(square, square[_NORTH], _FLIPPED)  # and north only if south is
    more_across = diagram.choose(square[_SOUTH], diagram.always, square[_WEST])  # or as many
    return reflected(square, more_across, _TRANSPOSED)
