"""The 102 transitions of an isotropic rule, and the range of rules in which a cycle runs.

A *transition* is a class of neighbourhoods (`rule.py`) around a dead cell or a live one. They are
numbered in the order in which a rule is spelled: B0 is 0, S0 is 51 and S8 is 101.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError, quoted
from .board import Board, framed, neighbourhoods
from .grid import BOTTOM, CORNERS, LEFT, RIGHT, TOP, Walls, beyond_walls
from .rule import ALIVE, LETTERS, Rule, chosen_by, terms_for

Transitions = int
"""A set of transitions: bit n is set when transition n belongs."""

_CLASSES = [f"{digit}{letter}" for digit, letters in enumerate(LETTERS) for letter in letters]
_CLASS_OF = np.argmax([chosen_by(name) for name in _CLASSES], axis=0)
_ENDS = [0, *accumulate(map(len, LETTERS))]
_GROUPS = [(1 << _ENDS[end]) - (1 << _ENDS[first]) for first, end in pairwise((0, 3, 4, 5, 6, 9))]
"""The classes, as bits, that have 0 to 2 neighbours, then 3, 4 and 5, and then 6 to 8."""

NAMES = [half + name for half in "BS" for name in _CLASSES]
TRANSITION_OF = (_CLASS_OF + len(_CLASSES) * ALIVE).astype(np.uint8)
"""The transition of each neighbourhood."""

ALL_BUT_B0: Transitions = (1 << len(NAMES)) - 2


def transitions_of(neighbourhoods: NDArray[np.bool_]) -> Transitions:
    """Those of the chosen neighbourhoods. A rule's table gives those that lead to a live cell."""
    return transitions_of_each(neighbourhoods[None])[0]


def transitions_of_each(neighbourhoods: NDArray[np.bool_]) -> list[Transitions]:
    """The same for each row of a table."""
    met = np.zeros((len(neighbourhoods), len(NAMES)), bool)
    rows, chosen = np.divmod(np.flatnonzero(neighbourhoods), len(TRANSITION_OF))
    met[rows, TRANSITION_OF[chosen]] = True
    return [int.from_bytes(row, "little") for row in np.packbits(met, 1, "little").tolist()]


def spelled(transitions: Transitions) -> str:
    """The rule that has just these transitions, in its standard spelling."""
    return f"B{_terms(transitions)}/S{_terms(transitions >> len(_CLASSES))}"


@lru_cache(maxsize=1 << 14)
def _terms(classes: int) -> str:
    return "".join([_terms_in_group(classes & group) for group in _GROUPS])


@cache
def _terms_in_group(classes: int) -> str:
    """All five groups together have only about 11,000 subsets."""
    return terms_for(((classes >> _CLASS_OF) & 1) > 0)


@dataclass(frozen=True, slots=True)
class RuleRange:
    """The rules that have every `needed` transition, and none but the `allowed` ones."""

    needed: Transitions = 0
    allowed: Transitions = ALL_BUT_B0

    @classmethod
    def agreeing(cls, rule: Transitions, used: Transitions) -> "RuleRange":
        """The rules that agree with this one on the transitions that are used."""
        return cls(rule & used, ALL_BUT_B0 & (rule | ~used))

    @property
    def min_rule(self) -> str:
        return spelled(self.needed)

    @property
    def max_rule(self) -> str:
        return spelled(self.allowed)

    @property
    def free_transitions(self) -> int:
        """How many may be added to the min rule. The range holds 2 to the power of this."""
        return (self.allowed & ~self.needed).bit_count()

    @property
    def size(self) -> str:
        """Such as "2^82 rules"."""
        return f"2^{self.free_transitions} rules" if self.free_transitions else "1 rule"

    def record(self) -> dict[str, object]:
        """The keys that give a range in JSON."""
        return {
            "min_rule": self.min_rule,
            "max_rule": self.max_rule,
            "free_transitions": self.free_transitions,
        }

    def __contains__(self, rule: str) -> bool:
        transitions = transitions_of(Rule(rule).table)
        return not (self.needed & ~transitions or transitions & ~self.allowed)

    def __str__(self) -> str:
        return f"{self.min_rule} to {self.max_rule} ({self.size})"


def parse_rule_range(text: "str | RuleRange") -> RuleRange:
    """From `MIN..MAX`. An end that is left out is open, and one rule alone is both ends."""
    if isinstance(text, RuleRange):
        return text
    low, dots, high = (part.strip() for part in str(text).partition(".."))
    needed = transitions_of(Rule(low).table) if low or not dots else 0
    if not dots:
        return RuleRange(needed, needed)
    allowed = transitions_of(Rule(high).table) if high else ALL_BUT_B0
    if extra := needed & ~allowed:
        raise BadInputError(
            f"no rule lies in {quoted(text)}, as the first has {NAMES[extra.bit_length() - 1]} "
            "and the second lacks it; put the min rule first"
        )
    return RuleRange(needed, allowed)


# The rules in which a cycle or a spaceship runs the same.
#
# Its next phase depends only on the transitions that its cells meet. So a rule that agrees on those
# gives the same phases, and a rule that differs on one gives another phase where that one is met.


def range_of(board: Board, rule: Rule, period: int, walls: Walls, torus: bool) -> RuleRange:
    """The rule range of a pattern, given its first phase in its envelope."""
    (met,) = neighbourhoods_met(board[None], rule, period, walls, torus)
    return RuleRange.agreeing(transitions_of(rule.table), transitions_of(met))


def neighbourhoods_met(
    boards: Board, rule: Rule, period: int, walls: Walls, torus: bool
) -> NDArray[np.bool_]:
    """For each of a stack of first phases: which of the 512 neighbourhoods its cycle meets.

    The dead cells around an envelope count, but for those beyond a wall.
    """
    if torus:
        exists = np.ones(boards.shape[1:], bool)
    else:
        exists = ~beyond_walls(_with_corners(walls), (boards.shape[1], boards.shape[2]))
        boards = framed(boards)
    met, each = np.zeros((len(boards), 512), bool), np.arange(len(boards))[:, None]
    for _ in range(period):
        around = neighbourhoods(boards, torus)
        met[each, around[:, exists]] = True
        boards = rule.table.take(around) & exists
    return met


def _with_corners(walls: Walls) -> Walls:
    """A wall also hides the corner at each of its ends, whether or not anything spills there."""
    for side in (TOP, LEFT, RIGHT, BOTTOM):
        if walls & side & ~CORNERS:
            walls |= side
    return walls
