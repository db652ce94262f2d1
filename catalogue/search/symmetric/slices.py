"""Stepping a block of boards at once, bit-sliced.

A block is transposed into *slices*: one vector for each free cell, with one bit for each board.
A neighbour is then just another slice, wherever the symmetry has put it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, inner, u64
from ...jit.lanes import WIDTH, aligned, load, splat, store
from ...life.rule import Rule
from ..decisions import decisions_of
from .region import BEYOND, Region

Words = NDArray[np.uint64]
Lanes = Any

BLOCK = 64 * WIDTH
_SLICES = (BEYOND + 1) * WIDTH  # the words in a set of slices; the last slice stays dead
_CONWAY = 1 << 3 | 0b1100 << 9


class Automaton(NamedTuple):
    counts: int  # bit n: birth with n neighbours; bit 9 + n: survival
    decisions: NDArray[np.uint16]  # if the counts do not decide: the slices that each node reads
    neighbours: NDArray[np.uint16]  # free cells × 8: where their slices start


def automaton_of(rule: Rule, region: Region) -> Automaton:
    birth, survival = rule.counts or (0, 0)
    nodes = np.array([] if rule.counts else decisions_of(rule), int).reshape(-1, 3)
    decisions = (4 * _SLICES + nodes * WIDTH).astype(np.uint16)
    starts = np.ascontiguousarray(region.neighbours * WIDTH, np.uint16)
    return Automaton(birth | survival << 9, decisions, starts)


@inner
def workspace(automaton: Automaton) -> Words:
    """Four sets of slices: half transposed on the way in, two generations, and on the way out.

    After them come the constants 0 and 1, a neighbourhood, and the nodes of a decision diagram.
    """
    return aligned(4 * _SLICES + (2 + 9 + len(automaton.decisions)) * WIDTH)


@inlined
def evolve(
    automaton: Automaton, work: Words, boards: Words, size: int, generations: int, later: Words
) -> int:
    """Put into `later` what the first `size` boards become, padded with empty ones: how many."""
    padded, used = (size + BLOCK - 1) & -BLOCK, (len(automaton.neighbours) + 7) // 8
    for i in range(size, padded):
        boards[u64(i)] = 0
    for first in range(0, padded, BLOCK):
        now, then, out = _SLICES, 2 * _SLICES, 3 * _SLICES
        transpose_bytes(boards, first, work, 0)
        transpose_bits(work, 0, now, used)
        for _ in range(generations):
            if len(automaton.decisions):
                step_by_decisions(automaton, work, now, then)
            else:
                step(automaton, work, now, then)
            now, then = then, now
        transpose_bits(work, now, out, used)
        transpose_bytes(work, out, later, first)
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
    square, nodes = 4 * _SLICES + 2 * WIDTH, 4 * _SLICES + 11 * WIDTH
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
def choose(bit: Lanes, when_clear: Lanes, when_set: Lanes) -> Lanes:
    return when_clear ^ (bit & (when_clear ^ when_set))


@inner
def outcome(counts: int, alive: Lanes) -> Lanes:
    """The next state with as many neighbours as `counts` has been shifted by."""
    return choose(alive, splat(-(counts & 1)), splat(-(counts >> 9 & 1)))


@inner
def by_parity(counts: int, alive: Lanes, ones: Lanes) -> Lanes:
    return choose(ones, outcome(counts, alive), outcome(counts >> 1, alive))


@inner
def transpose_bytes(source: Words, first: int, target: Words, to: int) -> None:
    """One half of transposing 64 × 64 bits in each lane. The halves commute."""
    for row in range(0, 8 * WIDTH, WIDTH):
        transpose_eight(source, first + row, target, to + row, 8)


@inner
def transpose_bits(work: Words, first: int, to: int, used: int) -> None:
    """The other half, for the `used` bytes of a board that hold cells."""
    for row in range(0, used * 8 * WIDTH, 8 * WIDTH):
        transpose_eight(work, first + row, work, to + row, 1)


@inner
def transpose_eight(source: Words, first: int, target: Words, to: int, size: int) -> None:
    """Transpose 8 × 8 pieces of `size` bits, in eight vectors that lie `size` apart."""
    apart = size * WIDTH
    a, e = exchange(load(source, first), load(source, first + 4 * apart), 4 * size)
    b, f = exchange(load(source, first + apart), load(source, first + 5 * apart), 4 * size)
    c, g = exchange(load(source, first + 2 * apart), load(source, first + 6 * apart), 4 * size)
    d, h = exchange(load(source, first + 3 * apart), load(source, first + 7 * apart), 4 * size)
    (a, c), (b, d) = exchange(a, c, 2 * size), exchange(b, d, 2 * size)
    (e, g), (f, h) = exchange(e, g, 2 * size), exchange(f, h, 2 * size)
    rows = exchange(a, b, size) + exchange(c, d, size) + exchange(e, f, size) + exchange(g, h, size)
    for n in range(8):
        store(target, to + n * apart, rows[n])


@inner
def exchange(a: Lanes, b: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """Swap the odd pieces of `a` with the even pieces of `b`, each `size` bits long."""
    even, shift = splat(~u64(0) // u64((1 << size) + 1)), splat(size)
    return choose(even, b << shift, a), choose(even, b, a >> shift)
