"""What a rule implies about a partly known neighbourhood.

A constraint ties ten slots together: a cell's eight neighbours, the cell, and the cell one
generation later. Each slot is unknown, dead or alive, and the ten make a code in base 3.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...life.rule import Rule

UNKNOWN, DEAD, ALIVE = 0, 1, 2
SLOTS = 10
LATER = 9
PLACES = 3 ** np.arange(SLOTS - 1, -1, -1)
"""The worth of each slot's digit in a code."""

CONFLICT = 128
"""A verdict is this, or 0 when nothing follows, or `4 * slot + state` for a slot that is forced."""


_IMPOSSIBLE = 100


@lru_cache(maxsize=16)
def needs(rule: Rule, still: bool) -> NDArray[np.uint8]:
    """For every code, the fewest of its first nine slots that have yet to come alive.

    In a `still` life the last two slots are one variable.
    """
    *around, cell, later = np.indices((2,) * SLOTS)
    possible = (
        rule.table[sum(x << n for n, x in enumerate([*around[:4], cell, *around[4:]]))] == later
    )
    if still:
        possible &= cell == later
    table = np.where(possible, 0, _IMPOSSIBLE).astype(np.uint8)
    for slot in reversed(range(SLOTS)):
        dead, alive = table.reshape(2**slot, 2, -1).swapaxes(0, 1)
        table = np.stack([np.minimum(dead, alive + (slot != LATER)), dead, alive], axis=1)
    return table.ravel()


@lru_cache(maxsize=16)
def verdicts(rule: Rule, still: bool) -> NDArray[np.uint8]:
    """The verdict on every code."""
    possible = needs(rule, still) < _IMPOSSIBLE
    table = np.zeros(3**SLOTS, np.uint8)
    for slot in range(SLOTS):
        allowed, verdict = possible.reshape(3**slot, 3, -1), table.reshape(3**slot, 3, -1)
        verdict[:, UNKNOWN][~allowed[:, ALIVE]] = 4 * slot + DEAD
        verdict[:, UNKNOWN][~allowed[:, DEAD]] = 4 * slot + ALIVE
    table[~possible.ravel()] = CONFLICT
    return table
