"""Stepping a block of boards at once, bit-sliced.

A block is transposed into *slices*: one vector for each free cell, with one bit for each board.
A neighbour is then just another slice, wherever the symmetry has put it.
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

_CONWAY = 1 << 3 | 0b1100 << 9


class Automaton(NamedTuple):
    counts: int  # bit n: birth with n neighbours; bit 9 + n: survival
    decisions: NDArray[np.uint16]  # if the counts do not decide: the slices that each node reads
    neighbours: NDArray[np.uint16]  # free cells × 8: where their slices start


def automaton_of(rule: Rule, region: Region) -> Automaton:
    birth, survival = rule.counts or (0, 0)
    nodes = [] if rule.counts else [node.inputs for node in decisions_of(rule, Diagram, False)]
    decisions = (2 * SET + np.reshape(nodes, (-1, 3)) * WIDTH).astype(np.uint16)
    starts = np.ascontiguousarray(region.neighbours * WIDTH, np.uint16)  # `BEYOND` is at `ZERO`
    return Automaton(birth | survival << 9, decisions, starts)


@inner
def workspace(automaton: Automaton) -> Words:
    """A set of slices for each of two generations.

    After them come the constants 0 and 1, a neighbourhood, and the nodes of a decision diagram.
    """
    return aligned(2 * SET + (2 + 9 + len(automaton.decisions)) * WIDTH)


@inlined
def evolve(
    automaton: Automaton, work: Words, boards: Words, size: int, generations: int, later: Words
) -> int:
    """Put into `later` what the first `size` boards become, padded with empty ones: how many."""
    padded, cells = (size + BLOCK - 1) & -BLOCK, len(automaton.neighbours)
    for i in range(size, padded):
        boards[u64(i)] = 0
    for first in range(0, padded, BLOCK):
        now, then = 0, SET
        to_slices(boards[first:], cells, work)
        for _ in range(generations):
            if len(automaton.decisions):
                step_by_decisions(automaton, work, now, then)
            else:
                step(automaton, work, now, then)
            now, then = then, now
        to_words(work[now:], cells, later[first:])
    return padded


@inner
def step(automaton: Automaton, work: Words, now: int, then: int) -> None:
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
        (one_a, two_a), (one_b, two_b) = add(a, b, c), add(d, e, f)
        one_c, two_c = add(one_a, one_b, g)
        ones, carry = one_c ^ h, one_c & h
        pairs, quads = add(two_a, two_b, two_c)
        twos = pairs ^ carry
        if counts == _CONWAY:
            after = twos & (quads ^ splat(-1)) & (ones | alive)
        else:
            few = choose(twos, by_parity(counts, alive, ones), by_parity(counts >> 2, alive, ones))
            many = choose(
                twos, by_parity(counts >> 4, alive, ones), by_parity(counts >> 6, alive, ones)
            )
            fours = pairs & carry
            after = choose(
                quads & fours, choose(quads | fours, few, many), outcome(counts >> 8, alive)
            )
        store(work, then + cell * WIDTH, after)


@inner
def step_by_decisions(automaton: Automaton, work: Words, now: int, then: int) -> None:
    _, decisions, neighbours = automaton
    square, nodes = 2 * SET + 2 * WIDTH, 2 * SET + 11 * WIDTH
    store(work, square - WIDTH, splat(-1))
    for cell in range(len(neighbours)):
        for n in range(8):
            store(work, square + (n + n // 4) * WIDTH, load(work, now + neighbours[cell, n]))
        after = load(work, now + cell * WIDTH)
        store(work, square + 4 * WIDTH, after)
        for n in range(len(decisions)):
            bit, when_clear = load(work, decisions[n, 0]), load(work, decisions[n, 1])
            after = choose(bit, when_clear, load(work, decisions[n, 2]))
            store(work, nodes + n * WIDTH, after)
        store(work, then + cell * WIDTH, after)


@inner
def add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inner
def outcome(counts: int, alive: Lanes) -> Lanes:
    """The next state with as many neighbours as `counts` has been shifted by."""
    return choose(alive, splat(-(counts & 1)), splat(-(counts >> 9 & 1)))


@inner
def by_parity(counts: int, alive: Lanes, ones: Lanes) -> Lanes:
    return choose(ones, outcome(counts, alive), outcome(counts >> 1, alive))
