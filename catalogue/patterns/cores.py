"""Finding the engines of a board.

Populations and matching patches of cells only suggest a period, a move and a place. A core counts
when it has been run alone, and has come back cell for cell with nothing but its batches beside it.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..life.runner import ExplosionError, Populations, Runner, alike
from ..life.start import MAX_POPULATION, SQUARE, Cells, among, cell_at, clusters, places, union
from .ash import COMMON_PERIOD, Objects, independent, objects_in
from .engines import Core, gain_of
from .fleets import APART
from .reached import object_of

_TURNS = 4  # An engine or a ship can show the same populations so many times in its period.
_MOST_MOVES = 4
_RADII = 8, 16, 32, 64, 128, 512
_TRIED = 8  # periods, at the least, for which a core is run alone
_PATCH = [cell_at(i, j) for i in range(-3, 4) for j in range(-3, 4)]


class _Motion(NamedTuple):
    """Some cells come back after so much `time`, with the `move` added to each."""

    time: int
    move: int

    def shares(self) -> Iterator["_Motion"]:
        """Each divisor of the time in which it goes by whole cells, the least first."""
        most = math.gcd(self.time, *map(int, places(np.array(self.move))))
        return (_Motion(self.time // n, self.move // n) for n in range(most, 0, -1) if not most % n)


def steady_gain(populations: Populations, longest: int) -> tuple[int, int] | None:
    """The least gain in the shortest period after which each phase always gains the same.

    The phases need not gain alike, since the ships of a stream may swell and shrink together.
    """
    periods = np.arange(1, longest + 1)
    first, second, third = populations[0], populations[periods], populations[2 * periods]
    for period in periods[third - second == second - first].tolist():
        gains = populations[period:] - populations[:-period]
        if np.array_equal(gains[period:], gains[:-period]):
            return int(gains.min()), period
    return None


def cores_in(runner: Runner, cells: Cells, window: int, hasty: bool) -> list[Core]:
    """Those with periods up to `window`. If `hasty`, none unless every cluster becomes steady."""
    growing, found = [], list[Core]()
    for cluster in independent(runner, cells, window):
        if object_of(cluster, runner.rule, COMMON_PERIOD):
            continue
        steady = None
        with suppress(ExplosionError):
            steady = steady_gain(runner.run(cluster, 4 * window).populations[window:], window)
        if not steady and hasty:
            return []
        if steady and steady[0] > 0:
            growing.append((cluster, *steady))
    for cluster, gain, period in growing:
        for seeds, motion in _guesses(runner, cluster, period):
            for core in _cores_near(runner, cells, seeds, motion, window):
                found.append(core)
                cells = cells[~among(cells, core.cells)]
                gain -= period * gain_of(core.output) // core.period
            if gain <= 0:
                break
    return found


def ash_beside(runner: Runner, cells: Cells, cores: list[Cells], window: int) -> Objects | None:
    """The cells that are in none of the cores, if they are ash. A short look is tried first."""
    rest = cells[~among(cells, union(cores))]
    return objects_in(runner, rest, 4 * COMMON_PERIOD) or objects_in(runner, rest, window)


def _guesses(runner: Runner, cells: Cells, period: int) -> Iterator[tuple[Cells, _Motion]]:
    """The likeliest motions, each with the cells that suggest it.

    The patch around a cell of an engine stays as common as it is, unlike one of its output.
    """
    boards = list(islice(runner.history(cells, period), _TURNS + 1))
    patches = _patches(cells)
    ours, theirs = _firsts(cells, patches), _firsts(boards[-1], _patches(boards[-1]))
    moves = {key[0]: theirs[key] - cell for key, cell in ours.items() if key in theirs}
    for move, _ in Counter(moves.values()).most_common(_MOST_MOVES):
        seeds = cells[np.isin(patches, [patch for patch in moves if moves[patch] == move])]
        seeds = seeds[among(seeds + move, boards[-1])]
        shares = _Motion(_TURNS, move).shares()
        turns, move = next(x for x in shares if among(seeds + x.move, boards[x.time]).all())
        yield seeds, _Motion(turns * period, move)


def _patches(cells: Cells) -> NDArray[np.int64]:
    """The 7×7 square around each cell, as bits."""
    patches = np.zeros_like(cells)
    for step in _PATCH:
        patches = 2 * patches + among(cells + step, cells)
    return patches


def _firsts(cells: Cells, patches: NDArray[np.int64]) -> dict[tuple[int, int], int]:
    """The first cell with each patch, by the patch and by how many have it."""
    kinds, firsts, counts = np.unique(patches, return_index=True, return_counts=True)
    keys = zip(kinds.tolist(), counts.tolist(), strict=True)
    return dict(zip(keys, cells[firsts].tolist(), strict=True))


def _cores_near(
    runner: Runner, cells: Cells, seeds: Cells, motion: _Motion, window: int
) -> list[Core]:
    """More and more of the board is tried. It is cut between islands, or else between clusters."""
    seeds, tried = seeds[among(seeds, cells)], set[bytes]()
    cuts = [clusters(cells, reach) for reach in (1, APART)] if len(seeds) else []
    for radius, labels in product(_RADII, cuts):
        near = np.isin(_squares(cells, radius), _squares(seeds, radius) + SQUARE)
        near = np.isin(labels, labels[near])
        with suppress(ExplosionError):
            lasting = _lasting(runner, cells[near], labels[near], motion)
            if lasting.tobytes() in tried:
                continue
            tried.add(lasting.tobytes())
            cores = [
                core
                for cluster in _growing(runner, lasting, motion, window)
                for core in _quickest_cores(runner, cluster, motion, window)
            ]
            if cores and all(cores):
                return list(filter(None, cores))
    return []


def _squares(cells: Cells, side: int) -> Cells:
    """The square that each cell is in, numbered as a cell is."""
    rows, cols = places(cells)
    return rows // side * cell_at(1, 0) + cols // side


def _lasting(runner: Runner, cells: Cells, labels: NDArray[np.intp], motion: _Motion) -> Cells:
    """Drop the cells of each label that does not come back whole, until all of them do."""
    while (lost := ~among(cells + motion.move, runner.after(cells, motion.time))).any():
        kept = ~np.isin(labels, labels[lost])
        cells, labels = cells[kept], labels[kept]
    return cells


def _growing(runner: Runner, cells: Cells, motion: _Motion, window: int) -> list[Cells]:
    """Each cluster that keeps growing, with the smoke that is nearest to it, and no objects."""
    engines, smoke = [], []
    for cluster in independent(runner, cells, max(motion.time, window)):
        if object_of(cluster, runner.rule, COMMON_PERIOD):
            continue
        later = runner.after(cluster, motion.time)
        if not among(cluster + motion.move, later).all():
            smoke += [] if alike(cluster, later) else [cluster]
        elif len(later) > len(cluster):
            engines.append([cluster])
    for cloud in smoke if engines else ():
        distances = [np.abs(places(each[0] - cloud[0])).sum(axis=0).min() for each in engines]
        engines[np.argmin(distances)].append(cloud)
    return [union(each) for each in engines]


def _quickest_cores(
    runner: Runner, cells: Cells, motion: _Motion, window: int
) -> Iterator[Core | None]:
    """Each with its least period. What passes close by, yet changes nothing, is left out."""
    for share in motion.shares():
        lasting = _lasting(runner, cells, clusters(cells, 1), share)
        if len(runner.after(lasting, share.time)) == len(lasting):
            continue
        if len(lasting) == len(cells):
            yield _core(runner, cells, share, window)
            return
        for part in _growing(runner, lasting, share, window):
            core, rest = _core(runner, part, share, window), cells[~among(cells, part)]
            later = (runner.after(each, motion.time) for each in (cells, part, rest))
            if core and np.array_equal(next(later), union(list(later))):
                yield core
                cells = rest


def _core(runner: Runner, cells: Cells, motion: _Motion, window: int) -> Core | None:
    """None unless all that the cells add, each time that they come back, is a batch of ash."""
    batch = ash_beside(runner, runner.after(cells, motion.time) - motion.move, [cells], window)
    if not (batch and (output := batch.counted())):
        return None
    core = Core(runner, cells, *motion, batch, output)
    trials = (_adds_only_batches(core, n) for n in (2, max(_TRIED, 3 * window // core.period)))
    return core if core.goes_on_alone or all(trials) else None


def _adds_only_batches(core: Core, periods: int) -> bool:
    """If the core is cut too short, then what looks like a batch of ash is yet to hit another."""
    made = [core.batch.at(ago * core.period) - ago * core.move for ago in range(periods)]
    expected = np.sort(np.concatenate([core.cells, *made])) + periods * core.move
    later = core.runner.run(core.cells, periods * core.period, MAX_POPULATION + 2 * len(expected))
    return np.array_equal(later.cells, expected)
