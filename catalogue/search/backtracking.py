"""What the searches by backtracking share: tables for unit propagation, and work units.

A *constraint* says that one cell obeys the rule in one generation. It ties ten *slots* together:

    0 1 2
    3 8 4   ->   9      the eight neighbours, the cell, and the cell one generation later
    5 6 7

Each slot is unknown, dead or alive. The ten states are the digits of the constraint's *code*, a
number in base 3 with slot 0 most significant. The tables have an entry for every code.

The *path* has a bit for each choice so far, 0 for dead and 1 for alive. A leaf's path, padded with
zeros, is the number of its work unit. So a search can begin at any unit, by replaying its bits.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import inlined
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


Path = NDArray[np.uint8]


def path_of(unit: int, depth: int) -> Path:
    """The bits of a unit's number, the highest first."""
    return np.unpackbits(np.frombuffer(unit.to_bytes((depth + 7) // 8), np.uint8))[-depth:]


def unit_of(path: Path) -> int:
    padding = -len(path) % 8
    return int.from_bytes(np.packbits(path).tobytes()) >> padding


@inlined
def to_replay(path: Path) -> int:
    """How many choices must be replayed. The path is all zeros after them."""
    replayed = len(path)
    while replayed and not path[replayed - 1]:
        replayed -= 1
    return replayed


@inlined
def next_branch(path: Path, depth: int, replayed: int, pinned: int) -> int:
    """Add one to the path's first `depth` bits, as a binary number, and clear the rest.

    Returns the depth of the choice that became 1, or less than `pinned` if none may.
    """
    for n in range(depth, replayed):
        path[n] = 0
    depth -= 1
    while depth >= pinned and path[depth]:
        path[depth] = 0
        depth -= 1
    if depth >= pinned:
        path[depth] = 1
    return depth
