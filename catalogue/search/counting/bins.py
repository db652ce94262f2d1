"""All the states of one row, in bins that can each be sorted and swept alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, kernel, u64
from ...jit.hashing import scrambled
from .keys import Layout, Word, key_image, low_bits
from .sweep import States


class Binned(NamedTuple):
    """Some states in the order of their bins. Bin n is from `edges[n]` to `edges[n + 1]`."""

    states: States
    edges: NDArray[np.int64]


Table = list[Binned]


def states_in(table: Table, bin: int) -> States:
    """The states of one bin, in no order."""
    keys, ways = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)]
    for states, edges in table:
        keys.append(states.keys[edges[bin] : edges[bin + 1]])
        ways.append(states.ways[edges[bin] : edges[bin + 1]])
    return States(np.concatenate(keys), np.concatenate(ways))


def size_of(table: Table) -> int:
    return sum(len(states.keys) for states, _ in table)


def binned(layout: Layout, states: States, bins: int) -> Binned:
    """A copy in bins, in which each state has become its least image."""
    size = len(states.keys) + int(np.count_nonzero(states.ways >> layout.base_bits))
    out = States(np.empty(size, np.uint64), np.empty(size, np.uint64))
    edges = np.zeros(bins + 2, np.int64)
    _distribute(layout, states, out, edges)
    return Binned(out, edges[:-1])


@inlined
def bin_of(row: Word, bins: int) -> Word:
    return ((scrambled(row) >> u64(32)) * u64(bins)) >> u64(32)


@kernel("the counter")
def _distribute(layout: Layout, states: States, out: States, edges: NDArray[np.int64]) -> None:
    """A counting sort. Ways that have outgrown their digit are split in two as they go.

    The images of a state have the same futures, turned round. So the least of them can stand for
    all, with their ways together.
    """
    keys, ways, bins = states.keys, states.ways, len(edges) - 2
    for n in range(len(keys)):
        least = keys[n]
        for image in range(1, layout.images):
            least = min(least, key_image(layout, keys[n], u64(image)))
        keys[n] = least
        bin = bin_of(least >> layout.last_at, bins)
        edges[bin + u64(2)] += 2 if ways[n] >> layout.base_bits else 1
    for n in range(bins):
        edges[n + 2] += edges[n + 1]
    for n in range(len(keys)):
        after = bin_of(keys[n] >> layout.last_at, bins) + u64(1)
        out.keys[edges[after]] = keys[n]
        out.ways[edges[after]] = low_bits(ways[n], layout.base_bits)
        edges[after] += 1
        if ways[n] >> layout.base_bits:
            out.keys[edges[after]] = keys[n] + (u64(1) << layout.digit_at)
            out.ways[edges[after]] = ways[n] >> layout.base_bits
            edges[after] += 1
