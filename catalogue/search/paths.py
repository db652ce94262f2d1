"""Work units for backtracking.

The *path* has a bit for each choice so far, 0 for dead and 1 for alive. A leaf's path, padded with
zeros, is the number of its work unit. So a search can begin at any unit, by replaying its bits.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import inlined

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
