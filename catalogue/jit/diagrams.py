"""Any Boolean function as a decision diagram: a short list of two-way choices."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Signal = int
"""A function of the inputs, as its truth table: bit n is its value where the inputs spell n."""

Node = tuple[int, int, int]
"""What decides, and what to take where that is clear and where it is set.

Each is a place in a list of 0, 1, the inputs and the earlier nodes. The last node is the result.
"""


def signal_of(table: NDArray[np.bool_]) -> Signal:
    return int.from_bytes(np.packbits(table, bitorder="little").tobytes(), "little")


class Diagram:
    """The signals that are at hand, and how each is made."""

    def __init__(self, inputs: int):
        cases = np.arange(1 << inputs)
        self.always = (1 << len(cases)) - 1
        self.inputs = [signal_of(cases >> n & 1 == 1) for n in range(inputs)]
        self._made: dict[Signal, tuple[Signal, ...]] = dict.fromkeys(self._given(), ())

    def choose(self, bit: Signal, when_clear: Signal, when_set: Signal) -> Signal:
        signal = when_clear & ~bit | when_set & bit
        self._made.setdefault(signal, (bit, when_clear, when_set))
        return signal

    def nodes_for(self, goal: Signal, bits: Sequence[Signal]) -> list[Node]:
        """How to make a function of these bits, asking about them in roughly this order."""
        places, nodes = {signal: n for n, signal in enumerate(self._given())}, list[Node]()

        def place_of(signal: Signal) -> int:
            if signal not in places:
                bit, when_clear, when_set = map(place_of, self._made[signal])
                nodes.append((bit, when_clear, when_set))
                places[signal] = len(places)
            return places[signal]

        result = place_of(self._make(goal, self.always, bits))
        return nodes or [(0, result, result)]

    def _given(self) -> list[Signal]:
        return [0, self.always, *self.inputs]

    def _find(self, goal: Signal, cases: Signal) -> Signal | None:
        return next((signal for signal in self._made if not (signal ^ goal) & cases), None)

    def _make(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> Signal:
        """A signal that equals the goal in these cases. The bit that leaves least goes first."""
        if (found := self._find(goal, cases)) is not None:
            return found
        bits = [bit for bit in bits if cases & bit and cases & ~bit]
        bit = min(bits, key=lambda b: sum(self._find(goal, cases & x) is None for x in (b, ~b)))
        when_clear = self._make(goal, cases & ~bit, bits)
        when_set = self._make(goal, cases & bit, bits)
        found = self._find(goal, cases)
        return self.choose(bit, when_clear, when_set) if found is None else found
