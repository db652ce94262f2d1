"""What a rule implies about a partly known neighbourhood, as tables for unit propagation.

A *constraint* says that one cell obeys the rule in one generation. It ties ten *slots* together:

    0 1 2
    3 8 4   ->   9      the eight neighbours, the cell, and the cell one generation later
    5 6 7

Each slot is unknown, dead or alive. The ten states are the digits of the constraint's *code*, a
number in base 3 with slot 0 most significant. The tables have an entry for every code.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...life.rule import Rule

UNKNOWN, DEAD, ALIVE = 0, 1, 2
SLOTS = 10
LATER = 9
"""The slot of the cell one generation later."""

WEIGHTS = 3 ** np.arange(SLOTS - 1, -1, -1)
"""The place value of each slot's digit in a code."""

CONFLICT = 128
_IMPOSSIBLE = 100


@lru_cache(maxsize=16)
def propagation_table(rule: Rule, still: bool) -> NDArray[np.uint8]:
    """What each code implies.

    An entry is `CONFLICT` if the rule cannot be obeyed, `4 * slot + state` if an unknown slot is
    forced, and 0 if nothing follows. Where several slots are forced, it names the last.
    """
    possible = needs_table(rule, still) < _IMPOSSIBLE
    table = np.zeros(3**SLOTS, np.uint8)
    for slot in range(SLOTS):
        # In these views, the middle axis is the state of this slot.
        allowed, entries = possible.reshape(3**slot, 3, -1), table.reshape(3**slot, 3, -1)
        entries[:, UNKNOWN][~allowed[:, ALIVE]] = 4 * slot + DEAD
        entries[:, UNKNOWN][~allowed[:, DEAD]] = 4 * slot + ALIVE
    table[~possible] = CONFLICT
    return table


@lru_cache(maxsize=16)
def needs_table(rule: Rule, still: bool) -> NDArray[np.uint8]:
    """The *need* of each code: the fewest unknown cells of its neighbourhood that must be alive.

    It is at least `_IMPOSSIBLE` if no choice obeys the rule. In a `still` life, the last two slots
    are one variable.
    """
    *around, cell, later = np.indices((2,) * SLOTS)
    square = [*around[:4], cell, *around[4:]]
    possible = rule.table[sum(x << n for n, x in enumerate(square))] == later
    if still:
        possible &= cell == later
    table = np.where(possible, 0, _IMPOSSIBLE).astype(np.uint8)
    # Each slot in turn gains the state "unknown", which takes the cheaper of the other two.
    for slot in reversed(range(SLOTS)):
        dead, alive = table.reshape(2**slot, 2, -1).swapaxes(0, 1)
        unknown = np.minimum(dead, alive if slot == LATER else alive + 1)
        table = np.stack([unknown, dead, alive], axis=1)
    return table.ravel()
