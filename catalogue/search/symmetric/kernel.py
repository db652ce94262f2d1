"""The kernel of the search by symmetry.

A board's *key* is the board with its strip replaced by the strip's rank (`ranking.py`). Among all
phases of a cycle and their images one board has the least key, and finding that one is enough. So
a *start* is dropped as soon as a later board or an image is shown to be lower. Nothing else is
ever dropped except starts that are shown not to recur. Three stages apply that, cheapest first:

1. `prune` drops whole subtrees while the layers are chosen, from the wall inwards.
2. `sift` steps a pool of whole starts, several generations a round.
3. `keep_least` decides the very few that outlast the pool, exactly.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, inner, is_set, kernel, u64
from ...jit.lanes import WIDTH, aligned, compress_store, gather, load, movemask, splat
from ...jit.slices import BLOCK, Words
from ...jit.stopping import Flag
from .slices import Automaton, evolve, workspace

Word = Any

BATCH = 2 * BLOCK  # starts and their boards together stay in the first-level cache
STRIDE = 6  # generations a round; most debris has a period that divides it
PATIENCE = 16  # a start that stays in the pool for this many rounds is left to `keep_least`
MOST_FOUND = 1 << 14
ROOM = MOST_FOUND + 4 * BATCH  # the pool and the last unit are decided after the search stops


class Tree(NamedTuple):
    """The choices that make a start: at level 0 its strip, at level t the t-th layer after it."""

    open_cells: Words  # how many are still to be chosen after each level; 0 after the last
    shift: Word  # the cells under the strip
    ranks: NDArray[np.uint32]  # of strips
    strips: NDArray[np.uint32]  # of ranks
    images: Words  # [image, byte of a board, its value]


@inner
def relabelled(labels: NDArray[np.uint32], shift: Word, x: Word) -> Word:
    """With the ranks for labels, the key of a board; with the strips, the board of a key."""
    return u64(labels[x >> shift]) << shift | x & ones(shift)


@inner
def ones(count: Word) -> Word:
    return (u64(1) << count) - u64(1)


@inlined
def has_lower_image(tree: Tree, board: Word, unknown: Word, key: Word) -> bool:
    """Whether an image of the board is lower than `key`, however its unknown cells are chosen."""
    images, shift = tree.images, tree.shift
    for n in range(len(images)):
        image = doubt = u64(0)
        for byte in range(8):
            image |= images[n, byte, board >> u64(8 * byte) & u64(255)]
            doubt |= images[n, byte, unknown >> u64(8 * byte) & u64(255)]
        if not doubt >> shift and relabelled(tree.ranks, shift, image | doubt) < key:
            return True
    return False


@inner
def prune(
    automaton: Automaton, tree: Tree, work: Words, level: int, keys: Words, boards: Words, size: int
) -> int:
    """Keep the nodes of a level that their known layers do not rule out: how many.

    With t layers known under the strip, the strip is known after t generations, whatever lies
    further in. The earlier generations were tested at the levels above.
    """
    evolve(automaton, work, boards, size, level, boards)
    ranks, shift, unknown, kept = tree.ranks, tree.shift, ones(tree.open_cells[level]), 0
    for i in range(size):
        key = keys[u64(kept)] = keys[i]
        kept += ranks[boards[i] >> shift] >= key >> shift
    if len(tree.images):
        size, kept = kept, 0
        for i in range(size):
            key = keys[u64(kept)] = keys[i]
            kept += not has_lower_image(tree, relabelled(tree.strips, shift, key), unknown, key)
    return kept


@inner
def sift(
    automaton: Automaton,
    tree: Tree,
    work: Words,
    keys: Words,
    boards: Words,
    size: int,
    later: Words,
) -> int:
    """Step the pool for one round, and keep in order the starts still in doubt: how many.

    A board that a round leaves unchanged has reached its cycle, and if it is not the start, the
    start is not on it. Nor is it when the board has died out.
    """
    ranks, shift, under, kept = tree.ranks, splat(tree.shift), splat(ones(tree.shift)), 0
    for first in range(0, size, BLOCK):
        evolve(automaton, work, boards[first:], min(size - first, BLOCK), STRIDE, later)
        for i in range(first, first + BLOCK, WIDTH):
            start, before, x = load(keys, i), load(boards, i), load(later, i - first)
            key = gather(ranks, x >> shift) << shift | x & under
            in_doubt = movemask((x != u64(0)) & ((key > start) & (x != before) | (key == start)))
            compress_store(boards, kept, x, in_doubt)
            kept = compress_store(keys, kept, start, in_doubt)
    return kept


@inner
def keep_least(
    automaton: Automaton, tree: Tree, work: Words, keys: Words, found: Words, total: int, stop: Flag
) -> tuple[int, int]:
    """Add to `found` the starts that are least on a cycle: its new length, and the effort spent."""
    size, time, spent = len(keys), 0, 0
    boards, marks = aligned(size + BLOCK), np.empty(size, np.uint64)
    for i in range(size):
        boards[i] = marks[i] = relabelled(tree.strips, tree.shift, keys[i])
    while size and not is_set(stop):  # Brent's method: the marks move on at each power of two
        spent += evolve(automaton, work, boards, size, 1, boards) // 4 + 2 * size
        time, kept = time + 1, 0
        for i in range(size):
            x, start = boards[i], keys[i]
            key = relabelled(tree.ranks, tree.shift, x)
            if key < start or has_lower_image(tree, x, u64(0), start):
                continue
            if key == start:
                found[total, 0], found[total, 1] = x, time
                total, spent = total + 1, spent + 256 * time  # for whoever handles its phases
            elif x != marks[i]:
                keys[kept], boards[kept] = start, x
                marks[kept] = marks[i] if time & (time - 1) else x
                kept += 1
        size = kept
    return total, spent


@inner
def branch(
    tree: Tree,
    level: int,
    parents: Words,
    low: Word,
    last: Word,
    keys: Words,
    boards: Words,
    size: int,
) -> tuple[int, int, Word]:
    """Fill a batch with the children of `parents` that lie from key `low` to key `last`.

    Returns the parents that are finished, the batch's size, and where the next child lies.
    """
    below, strips, shift = tree.open_cells[level], tree.strips, tree.shift
    within = ones(tree.open_cells[level - 1]) if level else last
    for done in range(len(parents)):
        key, end = max(parents[done], low >> below << below), min(parents[done] | within, last)
        if key > last:
            break
        while key <= end:
            if size == BATCH:
                return done, size, key
            more = (end - key) >> below  # not one more than this, which could overflow
            # At level 0 each child has another strip, so they come one at a time.
            count: Any = np.int64(min(more, u64(BATCH - size - 1))) + 1 if level else 1
            board = relabelled(strips, shift, key)
            for n in range(count):
                i, cells = u64(size + n), u64(n) << below
                keys[i], boards[i] = key + cells, board + cells
            size += count
            if u64(count) > more:
                break
            key += u64(count) << below
    return len(parents), size, low


@kernel("the search by symmetry")
def search(
    automaton: Automaton,
    tree: Tree,
    first: Word,
    last: Word,
    unit: Word,
    effort: int,
    found: Words,
    stop: Flag,
) -> tuple[Word, int, int]:
    """Search the keys from `first` to `last`, or until the effort is spent and a unit ends.

    `unit` has the bits of a key that count within a unit. Returns the last key searched, the
    number of rows put into `found` (a least board and its period each), and the number of starts.
    """
    leaves, work = len(tree.open_cells) - 1, workspace(automaton)
    # Row t has the parents of level t; those from heads[t] to tails[t] still await their children.
    nodes = aligned((leaves + 2) * BATCH).reshape(-1, BATCH)
    heads, tails = np.zeros(leaves + 1, np.int64), np.ones(leaves + 1, np.int64)
    lows = np.full(leaves + 1, first)
    keys, boards, scratch = nodes[leaves + 1], aligned(BATCH), aligned(BATCH)
    doubtful, recent = np.empty(BLOCK + BATCH, np.uint64), first
    level = pooled = waiting = rounds = total = starts = 0
    while level >= 0 or pooled:
        if level >= 0:
            parents = nodes[level, heads[level] : tails[level]]
            if not len(parents):
                level -= 1
                continue
            if effort <= 0 or total >= MOST_FOUND:  # every lower key is decided or in the pool
                last = min(last, max(parents[0], lows[level]) | unit)
            target, before = (boards, pooled) if level == leaves else (scratch, 0)
            done, size, lows[level] = branch(
                tree, level, parents, lows[level], last, nodes[level + 1], target, before
            )
            heads[level] += done
            if level < leaves:
                kept = prune(automaton, tree, work, level, nodes[level + 1], scratch, size)
                level, effort = level + 1, effort - 3 * size // 2 - 64
                heads[level], tails[level] = 0, kept
                continue
            starts, pooled = starts + size - pooled, size
            if pooled < BATCH:
                continue
        effort, rounds = effort - 3 * pooled // 2, rounds + 1
        pooled = sift(automaton, tree, work, keys, boards, pooled, scratch)
        if pooled and rounds % PATIENCE == 0:  # the pool is in order, so its oldest come first
            old = 0
            while old < pooled and keys[old] <= recent:
                doubtful[waiting], waiting, old = keys[old], waiting + 1, old + 1
            recent, pooled = keys[pooled - 1], pooled - old
            for i in range(pooled):
                keys[i], boards[i] = keys[old + i], boards[old + i]
        if waiting >= BLOCK:
            total, spent = keep_least(automaton, tree, work, doubtful[:waiting], found, total, stop)
            effort, waiting = effort - spent, 0
    total, _ = keep_least(automaton, tree, work, doubtful[:waiting], found, total, stop)
    return last, total, starts
