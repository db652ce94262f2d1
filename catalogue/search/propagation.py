"""What a rule implies about a partly known neighbourhood, as tables for unit propagation.

A *constraint* says that one cell obeys the rule in one generation. It ties ten *slots* together:

    0 1 2
    3 8 4   ->   9      the eight neighbours, the cell, and the cell one generation later
    5 6 7

Each slot is unknown, dead or alive. The ten states are the digits of the constraint's *code*, a
number in base 3 with slot 0 most significant. The tables have an entry for every code.
"""

import numpy as np
from numpy.typing import NDArray

from ..life.rule import Rule

UNKNOWN, DEAD, ALIVE = 0, 1, 2
SLOTS = 10
CELL, LATER = 8, 9

AROUND = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
"""Where the first eight slots are, in rows and columns from the cell."""

WEIGHTS = 3 ** np.arange(SLOTS - 1, -1, -1)
"""The place value of each slot's digit in a code."""

CONFLICT = 128
IMPOSSIBLE = 15

Table = NDArray[np.uint8]


def square_of(slots: NDArray[np.integer]) -> NDArray[np.integer]:
    """The neighbourhoods, as `Rule` numbers them, that have these ones and zeros in their slots."""
    square = [*slots[:4], slots[CELL], *slots[4:CELL]]
    return np.sum([x << n for n, x in enumerate(square)], axis=0)  # type: ignore[no-any-return]


_KNOWN = np.indices((2,) * SLOTS)


def needs_table(rule: Rule, allowed: NDArray[np.bool_]) -> Table:
    """The *need* of each code: the fewest unknown cells of its neighbourhood that must be alive.

    It is `IMPOSSIBLE` if no choice obeys the rule with a neighbourhood that is `allowed`.
    """
    squares = square_of(_KNOWN)
    possible = allowed[squares] & (rule.table[squares] == _KNOWN[LATER])
    table = np.where(possible, 0, IMPOSSIBLE).astype(np.uint8)
    # Each slot in turn gains the state "unknown", which takes the cheaper of the other two.
    for slot in reversed(range(SLOTS)):
        dead, alive = table.reshape(2**slot, 2, -1).swapaxes(0, 1)
        unknown = np.minimum(dead, alive if slot == LATER else alive + 1)
        table = np.stack([unknown, dead, alive], axis=1)
    return table.ravel()


def propagation_table(needs: Table) -> Table:
    """What each code implies.

    An entry is `CONFLICT` if the rule cannot be obeyed, `4 * slot + state` if an unknown slot is
    forced, and 0 if nothing follows. Where several slots are forced, it names the last.
    """
    impossible = needs == IMPOSSIBLE
    table = np.zeros(3**SLOTS, np.uint8)
    for slot in range(SLOTS):
        # In these views, the middle axis is the state of this slot.
        barred, entries = impossible.reshape(3**slot, 3, -1), table.reshape(3**slot, 3, -1)
        entries[:, UNKNOWN][barred[:, ALIVE]] = 4 * slot + DEAD
        entries[:, UNKNOWN][barred[:, DEAD]] = 4 * slot + ALIVE
    table[impossible] = CONFLICT
    return table
