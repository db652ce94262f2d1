"""Any Boolean function as a shared decision diagram: a short list of two-way choices."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Node = tuple[int, int, int]
"""An input, and what to take where it is clear and where it is set.

Each of those is 0, 1, or 2 more than the place of an earlier node. The last node is the result.
"""


def diagram_of(table: NDArray[np.bool_], orders: Iterable[Sequence[int]]) -> list[Node]:
    """The smallest diagram that any of these orders of the inputs gives. Input n is bit n."""
    return min((_diagram(table, order) for order in orders), key=len)


def _diagram(table: NDArray[np.bool_], order: Sequence[int]) -> list[Node]:
    cube = table.reshape((2,) * len(order)).transpose([len(order) - 1 - n for n in order])
    values, nodes = cube.ravel().astype(int).tolist(), dict[Node, int]()
    for bit in reversed(order):
        values = [
            low if low == high else nodes.setdefault((bit, low, high), 2 + len(nodes))
            for low, high in zip(values[::2], values[1::2], strict=True)
        ]
    return list(nodes) or [(0, values[0], values[0])]
