"""Any Boolean function as a binary decision diagram: a short list of two-way choices.

A *case* is one assignment of all the inputs, written as a number whose bit n is input n. A *signal*
is a function of the inputs, held as its truth table: an integer whose bit c is the value in case c.
Python's bitwise operators then combine signals, and a set of cases is a signal too.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Signal = int

CHOICE = 0b1010_1100
"""The gate that gives its second input where the first is clear, and otherwise its third."""


class Node(NamedTuple):
    """One gate of a diagram. The diagram's value is that of its last node."""

    inputs: tuple[int, ...]  # indices into the list [false, true, *inputs, *earlier nodes]
    table: int  # the gate's truth table; its first input is the top bit of a case


def signal_of(table: NDArray[np.bool_]) -> Signal:
    return int.from_bytes(np.packbits(table, bitorder="little").tobytes(), "little")


def apply_gate(table: int, first: Any, *others: Any) -> Any:
    """Apply the gate with this truth table to any kind of words, with a few bitwise operators.

    It uses the Davio expansion: f(a, …) = f(0, …) ^ (a & (f(0, …) ^ f(1, …))).
    """
    if not others:
        if table == 0b00:
            return first ^ first
        if table == 0b11:
            return first ^ ~first
        return first if table == 0b10 else ~first
    half = 1 << len(others)
    always = (1 << half) - 1
    when_clear = table & always
    difference = when_clear ^ (table >> half)
    if not difference:
        return apply_gate(when_clear, *others)
    change = first if difference == always else first & apply_gate(difference, *others)
    return change ^ apply_gate(when_clear, *others) if when_clear else change


class Diagram:
    """A diagram under construction: the signals made so far, and the gate that makes each.

    Its methods take a `goal`, which is the signal wanted, and the `cases` in which that matters.
    The fewer those are, the likelier it is that a signal made for another branch will do.
    """

    def __init__(self, inputs: int):
        cases = np.arange(1 << inputs)
        self.always = (1 << len(cases)) - 1
        self.inputs = [signal_of(((cases >> n) & 1) == 1) for n in range(inputs)]
        # Until `nodes_for` numbers them, the inputs of these nodes are signals and not indices.
        self._made = dict.fromkeys(self._given(), Node((), 0))

    def choose(self, bit: Signal, when_clear: Signal, when_set: Signal) -> Signal:
        return self._add(Node((bit, when_clear, when_set), CHOICE))

    def nodes_for(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> list[Node]:
        """The nodes that compute the goal, by branching on these bits in roughly this order."""
        indices = {signal: n for n, signal in enumerate(self._given())}
        nodes: list[Node] = []

        def index_of(signal: Signal) -> int:
            if signal not in indices:
                inputs, table = self._made[signal]
                nodes.append(Node(tuple(map(index_of, inputs)), table))
                indices[signal] = len(indices)
            return indices[signal]

        result = index_of(self._make(goal, cases, bits))
        return nodes or [Node((0, result, result), CHOICE)]  # Even a given signal needs a node.

    def _given(self) -> list[Signal]:
        return [0, self.always, *self.inputs]

    def _add(self, node: Node) -> Signal:
        signal: Signal = apply_gate(node.table, *node.inputs) & self.always
        self._made.setdefault(signal, node)
        return signal

    def _find(self, goal: Signal, cases: Signal) -> Signal | None:
        """A signal made already that equals the goal in these cases."""
        return next((signal for signal in self._made if not (signal ^ goal) & cases), None)

    def _without_branching(self, goal: Signal, cases: Signal) -> Signal | None:
        return self._find(goal, cases)

    def _make(self, goal: Signal, cases: Signal, bits: Sequence[Signal]) -> Signal:
        """Make a signal that equals the goal in these cases."""

        def branches_to_make(bit: Signal) -> int:
            return sum(self._find(goal, cases & branch) is None for branch in (bit, ~bit))

        if (found := self._without_branching(goal, cases)) is not None:
            return found
        bits = [bit for bit in bits if cases & bit and cases & ~bit]
        bit = min(bits, key=branches_to_make)
        when_clear = self._make(goal, cases & ~bit, bits)
        # The signals that this branch has added may do for both branches.
        if (found := self._without_branching(goal, cases)) is not None:
            return found
        return self._second_branch(goal, cases, bits, bit, when_clear)

    def _second_branch(
        self, goal: Signal, cases: Signal, bits: Sequence[Signal], bit: Signal, when_clear: Signal
    ) -> Signal:
        """Finish `_make`, given a signal that is right wherever the bit is clear."""
        when_set = self._make(goal, cases & bit, bits)
        found = self._find(goal, cases)
        return self.choose(bit, when_clear, when_set) if found is None else found
