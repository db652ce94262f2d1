"""Stepping a block of symmetric boards at once, with a bit slice for each free cell.

A slice has one bit for each board of the block (`jit/slices.py`). A cell's neighbour is then just
another slice, wherever the symmetry has put it (`region.py`). The rule is data, not code.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, inner, u64
from ...jit.diagrams import Diagram
from ...jit.lanes import WIDTH, aligned, load, splat, store
from ...jit.slices import BLOCK, SET, Lanes, Words, choose, to_slices, to_words
from ...life.rule import Rule
from ..decisions import decisions_of
from .region import Region

_LIFE_COUNTS = (1 << 3) | (0b1100 << 9)

# The workspace begins with the slices of two generations. The values of a decision diagram follow:
# the constants 0 and 1, the nine cells of a neighbourhood, and its nodes.
_VALUES = 2 * SET
_ONE, _SQUARE, _NODES = _VALUES + WIDTH, _VALUES + 2 * WIDTH, _VALUES + 11 * WIDTH


class Automaton(NamedTuple):
    """A rule on a region. Slices are named by where they begin."""

    counts: int  # Bit n means birth with n neighbours, and bit 9 + n survival.
    decisions: NDArray[np.uint16]  # the three inputs of each node; empty if the counts decide
    neighbours: NDArray[np.uint16]  # [free cell, 8]


def automaton_of(rule: Rule, region: Region) -> Automaton:
    birth, survival = rule.counts or (0, 0)
    nodes = [] if rule.counts else [node.inputs for node in decisions_of(rule, Diagram, False)]
    decisions = (_VALUES + np.reshape(nodes, (-1, 3)) * WIDTH).astype(np.uint16)
    # A neighbour that is `OUTSIDE` lands on the slice that stays zero.
    neighbours = np.ascontiguousarray(region.neighbours * WIDTH, np.uint16)
    return Automaton(birth | (survival << 9), decisions, neighbours)


@inner
def workspace(automaton: Automaton) -> Words:
    return aligned(_NODES + len(automaton.decisions) * WIDTH)


@inlined
def evolve(
    automaton: Automaton, work: Words, boards: Words, size: int, generations: int, later: Words
) -> int:
    """Put into `later` what the first `size` boards become.

    They are first padded with empty boards to a whole number of blocks. Returns the padded size.
    """
    padded = (size + BLOCK - 1) & -BLOCK
    for i in range(size, padded):
        boards[u64(i)] = 0
    cells = len(automaton.neighbours)
    for first in range(0, padded, BLOCK):
        now, then = 0, SET
        to_slices(boards[first:], cells, work)
        for _ in range(generations):
            if len(automaton.decisions):
                _step_by_decisions(automaton, work, now, then)
            else:
                _step_by_counts(automaton, work, now, then)
            now, then = then, now
        to_words(work[now:], cells, later[first:])
    return padded


@inner
def _step_by_counts(automaton: Automaton, work: Words, now: int, then: int) -> None:
    """Step the slices that begin at `now` into those at `then`, by adding up the neighbours."""
    counts, _, neighbours = automaton
    for cell in range(len(neighbours)):
        a, b, c, d, e, f, g, h = (
            load(work, now + neighbours[cell, 0]),
            load(work, now + neighbours[cell, 1]),
            load(work, now + neighbours[cell, 2]),
            load(work, now + neighbours[cell, 3]),
            load(work, now + neighbours[cell, 4]),
            load(work, now + neighbours[cell, 5]),
            load(work, now + neighbours[cell, 6]),
            load(work, now + neighbours[cell, 7]),
        )
        alive = load(work, now + cell * WIDTH)
        # The number of neighbours is ones + 2 × twos + 4 × (four_a + four_b).
        one_a, two_a = _full_adder(a, b, c)
        one_b, two_b = _full_adder(d, e, f)
        one_c, two_c = _full_adder(one_a, one_b, g)
        ones, two_d = one_c ^ h, one_c & h
        two_e, four_a = _full_adder(two_a, two_b, two_c)
        twos = two_e ^ two_d
        if counts == _LIFE_COUNTS:  # `four_b` is never set together with `twos`.
            after = twos & ~four_a & (ones | alive)
        else:
            four_b = two_e & two_d
            under_four = _outcome_of_four(counts, alive, ones, twos)
            under_eight = _outcome_of_four(counts >> 4, alive, ones, twos)
            after = choose(four_a | four_b, under_four, under_eight)
            after = choose(four_a & four_b, after, _outcome(counts >> 8, alive))
        store(work, then + cell * WIDTH, after)


@inner
def _step_by_decisions(automaton: Automaton, work: Words, now: int, then: int) -> None:
    """The same where the arrangement of the neighbours matters (`decisions.py`)."""
    _, decisions, neighbours = automaton
    store(work, _ONE, splat(-1))
    for cell in range(len(neighbours)):
        for n in range(8):
            place = n if n < 4 else n + 1  # The cell itself has place 4.
            store(work, _SQUARE + place * WIDTH, load(work, now + neighbours[cell, n]))
        value = load(work, now + cell * WIDTH)
        store(work, _SQUARE + 4 * WIDTH, value)
        for n in range(len(decisions)):
            bit, when_clear = load(work, decisions[n, 0]), load(work, decisions[n, 1])
            value = choose(bit, when_clear, load(work, decisions[n, 2]))
            store(work, _NODES + n * WIDTH, value)
        store(work, then + cell * WIDTH, value)  # The last node is the cell's next state.


@inner
def _full_adder(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inlined
def _outcome_of_four(counts: int, alive: Lanes, ones: Lanes, twos: Lanes) -> Lanes:
    """The outcome with 0 to 3 more neighbours, as the two bits say."""
    under_two = choose(ones, _outcome(counts, alive), _outcome(counts >> 1, alive))
    from_two = choose(ones, _outcome(counts >> 2, alive), _outcome(counts >> 3, alive))
    return choose(twos, under_two, from_two)


@inner
def _outcome(counts: int, alive: Lanes) -> Lanes:
    """A cell's next state with n neighbours, given the rule's counts shifted right by n."""
    return choose(alive, splat(-(counts & 1)), splat(-((counts >> 9) & 1)))
