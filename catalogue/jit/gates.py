"""Shorter diagrams for compiled code, in which each gate is one instruction.

Once few cases are left, a search through the signals at hand finds a gate or three that happen to
be right in all of them. Kwan shortened the circuits of DES in this way.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from .diagrams import CHOICE, Diagram, Node, Signal, through
from .slices import Words

_NOT, _AND, _XOR = 0b01, 0b1000, 0b0110
_PAIRS = (_AND, _XOR, 0b0100, 0b0010, 0b1110)  # with the two and-nots, and or
_CLOSEST = 256  # of the signals that cover a goal, as every pair of them is tried
_POWERS = np.uint64(1) << np.arange(64, dtype=np.uint64)


class Gates(Diagram, ABC):
    """Gates take only signals that are clear when all inputs are, so opposites cost nothing."""

    def __init__(self, inputs: int):
        super().__init__(inputs)
        for signal in self.inputs:
            self._made[signal ^ self.always] = Node((signal,), _NOT)

    def _upright(self, signal: Signal) -> Signal:
        return signal ^ self.always * (signal & 1)

    def _gate(self, node: Node) -> Signal:
        signal: Signal = through(node.table, *node.inputs) & self.always
        upright, inputs = self._upright(signal), tuple(map(self._upright, node.inputs))
        self._made.setdefault(upright, _node_for(upright, inputs))
        self._made.setdefault(upright ^ self.always, Node((upright,), _NOT))
        return signal

    def _fit(self, goal: Signal, cases: Signal) -> Signal | None:
        if (found := self._find(goal, cases)) is not None or cases.bit_count() > 64:
            return found
        signals = list({min(s & cases, ~s & cases): s for s in self._made}.values())
        size = self.always.bit_length() // 8
        packed = b"".join(s.to_bytes(size) for s in (*signals, goal, cases))
        bits = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, size), axis=1)
        words = bits[:, bits[-1] == 1] @ _POWERS[: cases.bit_count()]
        inputs = self._inputs_for(signals, words[:-2], words[-2], words[-1])
        return self._gate(_node_for(goal & cases, inputs)) if inputs else None

    @abstractmethod
    def _inputs_for(
        self, signals: list[Signal], words: Words, wanted: np.uint64, used: np.uint64
    ) -> tuple[Signal, ...]:
        """Of one gate that gives what is wanted, if any do. A word has a bit for each case."""


class Triples(Gates):
    """Any gates of three inputs, as AVX-512 has."""

    def _inputs_for(
        self, signals: list[Signal], words: Words, wanted: np.uint64, used: np.uint64
    ) -> tuple[Signal, ...]:
        triples = _combinations(len(signals), 3)
        for minterm in range(8):  # the goal must be the same wherever the three inputs are
            where = through(1 << minterm, *words[triples]) & used
            triples = triples[:, (where & wanted == 0) | (where & ~wanted == 0)]
        return tuple(signals[n] for n in triples[:, :1].flat)


class Pairs(Gates):
    """Gates of two inputs."""

    def choose(self, bit: Signal, when_clear: Signal, when_set: Signal) -> Signal:
        goal = through(CHOICE, bit, when_clear, when_set) & self.always
        for pair in combinations((bit, when_clear, when_set), 2):
            if through((node := _node_for(goal, pair)).table, *pair) & self.always == goal:
                return self._gate(node)
        return self._flipped(when_clear, bit, self._gate(Node((when_clear, when_set), _XOR)))

    def _flipped(self, signal: Signal, bit: Signal, wrong: Signal) -> Signal:
        return self._gate(Node((signal, self._gate(Node((bit, wrong), _AND))), _XOR))

    def _complete(
        self, goal: Signal, cases: Signal, bits: Sequence[Signal], bit: Signal, when_clear: Signal
    ) -> Signal:
        """Putting right what is wrong takes two gates, where a choice takes three."""
        return self._flipped(when_clear, bit, self._make(goal ^ when_clear, cases & bit, bits))

    def _inputs_for(
        self, signals: list[Signal], words: Words, wanted: np.uint64, used: np.uint64
    ) -> tuple[Signal, ...]:
        """Each is a signal at hand, or else one more gate."""
        pairs = _combinations(len(signals), 2)
        made = np.concatenate([words, *(through(table, *words[pairs]) for table in _PAIRS)])
        made, first = np.unique(np.minimum(made, made ^ used), return_index=True)
        ways = [_summands(made, wanted, used)]
        ways += [_factors(made, ones, used) for ones in (wanted, wanted ^ used)]
        found = first[np.concatenate(ways, axis=1)]
        if not found.size:
            return ()

        def signal_at(place: int) -> Signal:
            table, pair = divmod(place - len(signals), pairs.shape[1])
            if table < 0:
                return signals[place]
            return self._gate(Node(tuple(signals[n] for n in pairs[:, pair]), _PAIRS[table]))

        return tuple(map(signal_at, found[:, (found >= len(signals)).sum(0).argmin()]))


def _summands(words: Words, wanted: np.uint64, used: np.uint64) -> NDArray[np.intp]:
    """Pairs whose xor is what is wanted, or its opposite. Each word is lower than its opposite."""
    rests = np.minimum(words ^ wanted, words ^ wanted ^ used)
    return np.array(np.intersect1d(words, rests, assume_unique=True, return_indices=True)[1:])


def _factors(words: Words, wanted: np.uint64, used: np.uint64) -> NDArray[np.intp]:
    """Pairs that have just what is wanted in common, if either or both may be opposed."""
    both = np.append(words, words ^ used)
    covering = np.flatnonzero(both & wanted == wanted)
    closest = covering[np.argsort(np.bitwise_count(both[covering]), kind="stable")[:_CLOSEST]]
    return closest[np.argwhere(both[closest, None] & both[closest] == wanted).T] % len(words)


def _node_for(ones: Signal, inputs: tuple[Signal, ...]) -> Node:
    minterms = range(1 << len(inputs))
    return Node(inputs, sum(1 << n for n in minterms if through(1 << n, *inputs) & ones))


@cache
def _combinations(count: int, size: int) -> NDArray[np.intp]:
    return np.array(list(combinations(range(count), size)), np.intp).reshape(-1, size).T
