"""Any Boolean function as a decision diagram: a short list of two-way choices, or of any gates."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Signal = int
"""A function of the inputs, as its truth table: bit n is its value where the inputs spell n."""

CHOICE = 0b1010_1100
"""The gate that gives its second input where the first is clear, and otherwise its third."""

_POWERS = np.uint64(1) << np.arange(64, dtype=np.uint64)


class Node(NamedTuple):
    """A gate of a diagram. The last is the result."""

    inputs: tuple[int, ...]  # three places in a list of 0, 1, the inputs and the earlier nodes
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
    """The signals that are at hand, and how each is made: by a choice, or if allowed any gate."""

    def __init__(self, inputs: int, any_gate: bool):
        cases = np.arange(1 << inputs)
        self.always, self._any_gate = (1 << len(cases)) - 1, any_gate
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

    def _make(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> Signal:
        """A signal that equals the goal in these cases. The bit that leaves least goes first."""
        if (found := self._find(goal, cases)) is not None:
            return found
        if (found := self._fit(goal, cases)) is not None:
            return found
        bits = [bit for bit in bits if cases & bit and cases & ~bit]
        bit = min(bits, key=lambda b: sum(self._find(goal, cases & x) is None for x in (b, ~b)))
        when_clear = self._make(goal, cases & ~bit, bits)
        if (found := self._fit(goal, cases)) is not None:
            return found
        when_set = self._make(goal, cases & bit, bits)
        found = self._find(goal, cases)
        return self.choose(bit, when_clear, when_set) if found is None else found

    def _fit(self, goal: Signal, cases: Signal) -> Signal | None:
        """One new gate that does it, if the cases are few enough to fit in a word."""
        if not self._any_gate or cases.bit_count() > 64:
            return None
        signals = list({min(s & cases, ~s & cases): s for s in self._made}.values())
        size = self.always.bit_length() // 8
        packed = b"".join(s.to_bytes(size) for s in (*signals, goal, cases))
        bits = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, size), axis=1)
        *_, wanted, used = words = bits[:, bits[-1] == 1] @ _POWERS[: cases.bit_count()]
        triples = _triples(len(signals))
        for minterm in range(8):  # the goal must be the same wherever the three inputs are
            where = through(1 << minterm, *words[triples]) & used
            triples = triples[:, (where & wanted == 0) | (where & ~wanted == 0)]
            if not triples.size:
                return None
        inputs = tuple(signals[n] for n in triples[:, 0])
        table = sum(1 << n for n in range(8) if through(1 << n, *inputs) & goal & cases)
        return self._gate(Node(inputs, table))


@cache
def _triples(count: int) -> NDArray[np.intp]:
    return np.array(list(combinations(range(count), 3)), np.intp).reshape(-1, 3).T
