"""The parts of a pattern: which of its islands need each other.

An island is a connected piece of the cells that are ever alive. Islands affect each other only at
a *junction*: a dead cell that touches several of them, and to which some of its live neighbours
alone would give birth. A group of islands can stand alone unless its own share of some junction is
a birth.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, extent, framed, neighbourhoods, step
from ..life.grid import Walls, beyond_walls
from ..life.rule import Rule
from .ids import DIGITS
from .pattern import Kind

Junction = tuple[tuple[int, int], ...]
"""Pairs of an island and its share of the neighbourhood."""

_SQUARE = {1 << 3 * i + j + 4: (i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)}


def kind_of(phases: Board, rule: Rule, walls: Walls, torus: bool) -> Kind:
    labels, junctions = _islands_and_junctions(phases, rule, walls, torus)
    islands = list(range(1, int(labels.max()) + 1))
    if len(linked(islands, junctions)) > 1:
        return Kind.CONSTELLATION
    return Kind.PSEUDO if len(_split(islands, junctions, rule)) > 1 else Kind.SINGLE


def part_cells(phases: Board, rule: Rule, walls: Walls, torus: bool) -> Iterator[NDArray[np.intp]]:
    """The rows and columns of each part's cells, in a split of the islands that cannot be finer."""
    labels, junctions = _islands_and_junctions(phases, rule, walls, torus)
    cells, met = defaultdict[int, list[list[int]]](list), defaultdict[int, list[Junction]](list)
    for cell, island in zip(np.argwhere(labels).tolist(), labels[labels > 0].tolist(), strict=True):
        cells[island].append(cell)
    for junction in junctions:
        for island, _ in junction:
            met[island].append(junction)
    waiting = [sorted(cells)]
    while waiting:
        islands = waiting.pop()
        groups = _split(islands, sorted({j for island in islands for j in met[island]}), rule)
        if len(groups) == 1:
            yield np.array([cell for island in islands for cell in cells[island]]).T
        else:
            waiting += reversed(groups)


def plain_parts(phases: Board, rule: Rule, walls: Walls, torus: bool) -> list[list[Board]]:
    """For each of a stack of cycles, the phases of its parts; none if finding them takes a search.

    Islands that cannot stand alone are *needy*. If no other island is near where they fail, they
    need each other, and then two or three of them are in one part however the cycle is split.
    """
    existing = True if torus else ~beyond_walls(walls, phases.shape[2:])

    def widened(cells: Board) -> Board:
        return cells if torus else framed(cells)

    def failures(own: Board) -> Board:
        boards = widened(own)
        return np.asarray((step(boards, rule, torus) != np.roll(boards, -1, 1)).max(1) & existing)

    parts: list[list[Board]] = [[] for _ in phases]
    left, needy, counts = phases.max(axis=1), np.zeros_like(phases), [0] * len(phases)
    failing = widened(np.zeros_like(left))
    while left.any():
        # Each cycle's next island grows from the first cell that it has left.
        island = left & (left.reshape(len(left), -1).cumsum(axis=1) == 1).reshape(left.shape)
        while ((wider := left & (neighbourhoods(island, torus) > 0)) != island).any():
            island = wider
        own = phases & island[:, None]
        left, failing = left & ~island, failing | (wrong := failures(own))
        fails = np.asarray(wrong.any(axis=(1, 2)))
        needy[fails] |= own[fails]
        for n in np.flatnonzero(island.any(axis=(1, 2))).tolist():
            if not (fails[n] and counts[n]):  # Later needy islands join the view of the first.
                parts[n].append(needy[n] if fails[n] else own[n])
            counts[n] += bool(fails[n])
    near = neighbourhoods(widened((phases & ~needy).max(axis=1)), torus) > 0
    doubtful = (failures(needy) | (failing & near)).any(axis=(1, 2)) | (np.array(counts) > 3)
    return [[] if doubt else own for own, doubt in zip(parts, doubtful, strict=True)]


def _islands_and_junctions(
    phases: Board, rule: Rule, walls: Walls, torus: bool
) -> tuple[NDArray[np.int32], list[Junction]]:
    """Each cell's island, numbered from 1, and the junctions."""
    labels = islands_of(phases.max(axis=0), torus)
    if labels.max() == 1:
        return labels, []
    wide, open_cells = labels, labels == 0
    if not torus:
        wide, phases = np.pad(labels, 1), framed(phases)
        open_cells = (wide == 0) & ~beyond_walls(walls, labels.shape)
    crowded = rule.crowded[neighbourhoods(phases, torus)]
    junctions = set()
    for time, row, col in np.argwhere(open_cells & crowded).tolist():
        shares = shares_around(wide, phases[time], row, col)
        if len(shares) > 1:
            junctions.add(tuple(sorted(shares.items())))
    return labels, sorted(junctions)


def shares_around(labels: NDArray[np.int32], phase: Board, row: int, col: int) -> Counter[int]:
    """What each label has of a cell's neighbourhood. It wraps, so only a torus may lack a frame."""
    shares, (rows, cols) = Counter[int](), labels.shape
    for bit, (i, j) in _SQUARE.items():
        if phase[cell := ((row + i) % rows, (col + j) % cols)]:
            shares[int(labels[cell])] += bit
    return shares


def islands_of(ever: Board, torus: bool) -> NDArray[np.int32]:
    labels, count = np.zeros(ever.shape, np.int32), 0
    rows, cols = ever.shape
    seeds = [(row, col) for row, col in np.argwhere(ever).tolist()]
    unseen = set(seeds)
    for seed in seeds:
        if seed not in unseen:
            continue
        count, island = count + 1, [seed]
        unseen.remove(seed)
        for row, col in island:
            labels[row, col] = count
            for i, j in _SQUARE.values():
                cell = ((row + i) % rows, (col + j) % cols) if torus else (row + i, col + j)
                if cell in unseen:
                    unseen.remove(cell)
                    island.append(cell)
    return labels


def linked(islands: list[int], junctions: Iterable[Junction]) -> list[list[int]]:
    """The islands in the clusters that the junctions make, each in breadth-first order."""
    beside = defaultdict[int, list[int]](list)
    for junction in junctions:
        for island, _ in junction:
            beside[island] += [other for other, _ in junction]
    clusters, unseen = [], set(islands)
    for seed in islands:
        if seed in unseen:
            unseen.remove(seed)
            clusters.append(cluster := [seed])
            for island in cluster:
                cluster += (reached := sorted(unseen.intersection(beside[island])))
                unseen.difference_update(reached)
    return clusters


def _split(islands: list[int], junctions: list[Junction], rule: Rule) -> list[list[int]]:
    """Two or more groups that can each stand alone; the islands as one group if there are none."""
    if len(islands) == 1:
        return [islands]
    present = set(islands)
    own = (tuple(share for share in junction if share[0] in present) for junction in junctions)
    risky = [junction for junction in own if rule.table[_subset_sums(junction)].any()]
    clusters = linked(islands, risky)
    return clusters if len(clusters) > 1 else _coloured(clusters[0], risky, rule)


def _subset_sums(junction: Junction) -> list[int]:
    sums = [0]
    for _, share in junction:
        sums += [each + share for each in sums]
    return sums


def _coloured(islands: list[int], junctions: list[Junction], rule: Rule) -> list[list[int]]:
    """Backtrack over the islands' groups, a new group first, so that one group comes last."""
    place = {island: n for n, island in enumerate(islands)}
    settled_by = defaultdict(list)
    for junction in junctions:
        settled_by[max(place[island] for island, _ in junction)].append(junction)

    def safe(junction: Junction) -> bool:
        shares: Counter[int] = Counter()
        for island, share in junction:
            shares[colours[place[island]]] += share
        return not any(rule.table[share] for share in shares.values())

    colours = [0]
    while True:
        if not all(map(safe, settled_by[len(colours) - 1])):
            while not colours[-1]:
                colours.pop()
            colours[-1] -= 1
        elif len(colours) < len(islands):
            colours.append(max(colours) + 1)
        else:
            return [[i for i in islands if colours[place[i]] == c] for c in sorted(set(colours))]


# What only a spaceship has: the boxes that it fits, and parts that travel.
#
# Both are worked out from its *track*: generations 0 to its period, in one frame.


BOX_SIDE = 32
"""The longest side of a box that is searched."""

Labels = NDArray[np.int32]


def boxes_of(track: Board) -> str:
    """For each short side of a box from 1 to 32, the least long side that it fits, in base 36.

    It fits if, from some phase on, the phases of one period all lie in the box.
    """
    edges = np.array([(-r.start, -c.start, r.stop, c.stop) for r, c in map(extent, track)])
    ahead = np.maximum.accumulate(edges[-2::-1])[::-1]  # from each phase to the last
    behind = np.maximum.accumulate(edges[:-2]) + edges[-1] - edges[0]  # and those after that
    whole = np.vstack([ahead[:1], np.maximum(ahead[1:], behind)])
    short, long = np.sort(whole[:, :2] + whole[:, 2:], axis=1).T
    return "".join(DIGITS[long[short <= side].min(initial=35)] for side in range(1, BOX_SIDE + 1))


def box_terms(rows: int, cols: int) -> tuple[int, str]:
    """A place in `boxes_of`, from 1, and the most that may stand there for the ship to fit."""
    return min(rows, cols, BOX_SIDE), DIGITS[min(max(rows, cols), 34)]


def ship_parts(track: Board, rule: Rule) -> tuple[Labels, Kind]:
    """The part of each cell of the first phase, and the ship's kind.

    Each island starts as a part, and parts are joined wherever they do not evolve alone as they do
    together, or do not come back as themselves. Joins of two are forced, so they go first.
    """
    labels, track = np.pad(islands_of(track[0], False), 2), framed(framed(track))
    while True:
        joins, junctions = _faults(track, labels, rule)
        parts = np.unique(labels[labels > 0]).tolist()
        if not joins:
            break
        renamed = np.zeros(labels.max() + 1, np.int32)
        for group in linked(parts, [join for join in joins if len(join) == 2] or joins[:1]):
            renamed[group] = group[0]
        labels = renamed[labels]
    several = Kind.CONSTELLATION if len(linked(parts, junctions)) > 1 else Kind.PSEUDO
    return labels[2:-2, 2:-2], several if len(parts) > 1 else Kind.SINGLE


def _faults(track: Board, first: Labels, rule: Rule) -> tuple[list[Junction], list[Junction]]:
    """Run the parts side by side: those that first clash, and those that crowd a cell together."""
    labels, junctions = first, list[Junction]()
    if len(np.unique(first)) == 2:
        return [], []
    for phase, later in pairwise(track):
        highest, lowest = _most_around(labels), -_most_around(np.where(phase, -labels, -(1 << 30)))
        joins = []
        for row, col in np.argwhere(lowest < highest).tolist():
            shares = shares_around(labels, phase, row, col)
            owners = [part for part, share in shares.items() if rule.table[share]]
            highest[row, col] = max(owners, default=0)
            if len(owners) != later[row, col]:
                joins.append(tuple(shares.items()))
            elif rule.crowded[sum(shares.values())]:
                junctions.append(tuple(shares.items()))
        if joins:
            return joins, []
        labels = highest * later
    pairs = set(zip(first[first > 0].tolist(), labels[labels > 0].tolist(), strict=True))
    return [((was, 0), (now, 0)) for was, now in pairs if was != now], junctions


def _most_around(labels: Labels) -> Labels:
    """The greatest in each 3 × 3 square. The frame is dead, so it may wrap."""
    for axis in (0, 1):
        labels = np.max([np.roll(labels, shift, axis) for shift in (-1, 0, 1)], axis=0)
    return labels
