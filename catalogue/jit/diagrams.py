"""Any Boolean function as a decision diagram: a short list of two-way choices."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Signal = int
"""A function of the inputs, as its truth table: bit n is its value where the inputs spell n."""

CHOICE = 0b1010_1100
"""The gate that gives its second input where the first is clear, and otherwise its third."""


class Node(NamedTuple):
    """A gate of a diagram. The last is the result."""

    inputs: tuple[int, ...]  # places in a list of 0, 1, the inputs and the earlier nodes
    table: int  # bit n is its value where they spell n, the first most significant


def signal_of(table: NDArray[np.bool_]) -> Signal:
    return int.from_bytes(np.packbits(table, bitorder="little").tobytes(), "little")


def through(table: int, first: Any, *others: Any) -> Any:
    """The gate with this table, on any words, in a few of the usual operators."""
    if not others:
        if table in (0b00, 0b11):
            return first ^ (~first if table else first)
        return first if table == 0b10 else ~first
    half = 1 << len(others)
    always = (1 << half) - 1
    clear, differs = table & always, (table ^ table >> half) & always
    if not differs:
        return through(clear, *others)
    change = first if differs == always else first & through(differs, *others)
    return change ^ through(clear, *others) if clear else change


class Diagram:
    """The signals that are at hand, and how each is made."""

    def __init__(self, inputs: int):
        cases = np.arange(1 << inputs)
        self.always = (1 << len(cases)) - 1
        self.inputs = [signal_of(cases >> n & 1 == 1) for n in range(inputs)]
        self._made = dict.fromkeys(self._given(), Node((), 0))

    def choose(self, bit: Signal, when_clear: Signal, when_set: Signal) -> Signal:
        return self._gate(Node((bit, when_clear, when_set), CHOICE))

    def nodes_for(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> list[Node]:
        """How to equal the goal in these cases, asking about these bits in roughly this order."""
        places, nodes = {signal: n for n, signal in enumerate(self._given())}, list[Node]()

        def place_of(signal: Signal) -> int:
            if signal not in places:
                inputs, table = self._made[signal]
                nodes.append(Node(tuple(map(place_of, inputs)), table))
                places[signal] = len(places)
            return places[signal]

        result = place_of(self._make(goal, cases, bits))
        return nodes or [Node((0, result, result), CHOICE)]

    def _given(self) -> list[Signal]:
        return [0, self.always, *self.inputs]

    def _gate(self, node: Node) -> Signal:
        signal: Signal = through(node.table, *node.inputs) & self.always
        self._made.setdefault(signal, node)
        return signal

    def _find(self, goal: Signal, cases: Signal) -> Signal | None:
        return next((signal for signal in self._made if not (signal ^ goal) & cases), None)

    def _fit(self, goal: Signal, cases: Signal) -> Signal | None:
        """A signal that equals the goal in these cases, if one can be had without a decision."""
        return self._find(goal, cases)

    def _make(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> Signal:
        """A signal that equals the goal in these cases. The bit that leaves least goes first."""
        if (found := self._fit(goal, cases)) is not None:
            return found
        bits = [bit for bit in bits if cases & bit and cases & ~bit]
        bit = min(bits, key=lambda b: sum(self._find(goal, cases & x) is None for x in (b, ~b)))
        when_clear = self._make(goal, cases & ~bit, bits)
        if (found := self._fit(goal, cases)) is not None:
            return found
        return self._complete(goal, cases, bits, bit, when_clear)

    def _complete(
        self, goal: Signal, cases: Signal, bits: Sequence[Signal], bit: Signal, when_clear: Signal
    ) -> Signal:
        when_set = self._make(goal, cases & bit, bits)
        found = self._find(goal, cases)
        return self.choose(bit, when_clear, when_set) if found is None else found
