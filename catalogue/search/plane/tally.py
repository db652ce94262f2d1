"""From how some starts end to their counts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ...jit.stopping import raise_if_stopped
from ...life.board import Board, cropped, pack, unpack
from ...life.grid import Place
from ...life.runner import Runner
from ...life.start import Start, bounds
from ...life.symmetry import oriented
from ...patterns.columns import Row, row_of
from ...patterns.endings import PLANE_GENERATIONS, run_out
from ...patterns.reached import object_of
from ...questions.fates import MOST_LONGEST, MOST_UNSETTLED, AshCounts, Cause, Left, Notable, Packed
from ..cycles import Numbers, Words
from .kernel import End, Followed
from .runners import runner_for
from .shapes import Objects, objects_of

_CAUSES = {
    End.GROWTH: Cause.GROWTH,
    End.EXPLODED: Cause.EXPLODED,
    End.LIMIT: Cause.LIMIT,
    End.LINGERS: Cause.LIMIT,
}
_TOTALS = {
    "growth": [End.GROWTH],
    "exploded": [End.EXPLODED],
    "at_limit": [End.LIMIT, End.LINGERS],
    "lingering": [End.LINGERS],
    "starts": list(End),
}


class Ends(NamedTuple):
    """How the starts of some units end, in batches, with how many starts each stands for."""

    batches: list[tuple[Followed, Numbers]]
    work: int

    @property
    def size(self) -> int:
        return sum(len(weights) for _, weights in self.batches)

    def example(self) -> None:
        return None

    @classmethod
    def joined(cls, several: Iterable["Ends"]) -> "Ends":
        batches, works = zip(*several, strict=True)
        return cls(list(chain(*batches)), sum(works))


class Ashes(NamedTuple):
    """The ends of some starts, all decided. Each object that is left has an owner and a kind."""

    starts: Words
    ends: Numbers
    transients: Numbers
    owners: Numbers  # its start
    kinds: Numbers  # its place in `objects`
    objects: list[Row]


def identified(start: Start, runner: Runner) -> tuple[End, int, Objects]:
    """A start's end, transient and objects, by the code of `identify`."""
    ending, ash, growth = run_out(start, runner, watch=lambda *_: raise_if_stopped())
    if ash:
        objects = tuple(map(row_of, Counter(ash.objects).elements()))
        returns = objects and ending.transient == 0
        return End.RETURNS if returns else End.SETTLED, ash.generation, objects
    if ending.exploded or growth:
        return End.EXPLODED if ending.exploded else End.GROWTH, 0, ()
    sides = sorted(bounds([ending.cells])[2]), sorted(start.board.shape)
    return End.LINGERS if np.less_equal(*sides).all() else End.LIMIT, 0, ()


def start_in(words: Words, box: Place) -> Start:
    return Start(unpack(_packed(words, box).cells, box.rows, box.cols), rule=box.rule)


def _packed(words: Words, box: Place) -> Packed:
    return Packed.of(words.astype(">u8").tobytes()[: (box.cells + 7) // 8])


def ashes_of(followed: Followed, box: Place) -> Ashes:
    """A start that the kernel left undecided, or whose ash is too large, goes to `identify`."""
    starts, ends, transients, sizes, clusters, shapes = followed
    ends, transients = ends.copy(), transients.copy()
    parts = [objects_of(shape, box.rule) for shape in shapes]
    owners = np.repeat(np.arange(len(starts)), sizes)
    ends[owners[np.array([not each for each in parts], bool)[clusters]]] = End.UNDECIDED
    again, kept = np.flatnonzero(ends == End.UNDECIDED), ends[owners] != End.UNDECIDED
    owners = np.append(owners[kept], again)
    clusters = np.append(clusters[kept], len(parts) + np.arange(len(again)))
    for n in again:
        ends[n], transients[n], its = identified(start_in(starts[n], box), runner_for(box.rule))
        parts.append(its)

    # The objects of all the parts lie end to end in `kinds`, and each cluster takes its stretch.
    places: dict[Row, int] = {}
    kinds = np.array([places.setdefault(row, len(places)) for row in chain(*parts)], np.int64)
    lengths = np.array([len(each) for each in parts], np.int64)
    taken = lengths[clusters]
    shifts = lengths.cumsum()[clusters] - taken.cumsum()
    kinds = kinds[np.arange(taken.sum()) + np.repeat(shifts, taken)]
    return Ashes(starts, ends, transients, np.repeat(owners, taken), kinds, list(places))


def counts_of(ends: Ends, box: Place) -> AshCounts:
    followed, weights = zip(*ends.batches, strict=True)
    return _counts(ashes_of(Followed.joined(followed), box), np.concatenate(weights), box)


def _counts(ashes: Ashes, weights: Numbers, box: Place) -> AshCounts:
    counts, settled = AshCounts(), ashes.ends <= End.RETURNS
    sizes = np.bincount(ashes.owners, minlength=len(weights))
    for name, ends in _TOTALS.items():
        counts.totals[name] = int(weights[np.isin(ashes.ends, ends)].sum())
    counts.totals["die_out"] = int(weights[settled & (sizes == 0)].sum())
    counts.totals["objects"] = int(weights @ sizes)
    timed = _sums(ashes.transients[settled], weights[settled])
    counts.transients.update({time: boards for time, boards in enumerate(timed) if boards})

    populations = np.bitwise_count(ashes.starts).sum(axis=1, dtype=np.int64)
    by_size = np.lexsort((*ashes.starts.T[::-1], populations))
    counts.objects = dict(_lefts(ashes, weights, sizes, by_size, box))
    counts.notable = list(_notable(ashes, weights, populations, box))
    for words in ashes.starts[ashes.ends == End.RETURNS]:
        raise_if_stopped()
        whole = object_of(start_in(words, box).cells, box.rule, PLANE_GENERATIONS)
        if whole and whole.pattern:
            counts.wholes.add(row_of(whole.pattern))
        else:  # Its period is beyond the limit, so it may be a spaceship that is not stored.
            counts.totals["lingering"] += 1
    return counts


def _sums(places: Numbers, values: Numbers) -> list[int]:
    """For each place, the sum of its values. `np.bincount` would round them as floats."""
    sums = np.zeros(places.max(initial=0) + 1, np.int64)
    np.add.at(sums, places, values)
    return list(sums.tolist())


def _lefts(
    ashes: Ashes, weights: Numbers, sizes: Numbers, by_size: Numbers, box: Place
) -> Iterator[tuple[Row, Left]]:
    """Each start that leaves an object is paired with it, in order of the object and then size."""
    pairs = ashes.kinds * len(weights) + by_size.argsort()[ashes.owners]
    pairs, times = np.unique(pairs, return_counts=True)
    kinds, owners = pairs // len(weights), by_size[pairs % len(weights)]
    sums = [_sums(kinds, weights[owners] * times * each) for each in (1, times, sizes[owners])]
    for kind, first in zip(*np.unique(kinds, return_index=True), strict=True):
        smallest = _packed(ashes.starts[owners[first]], box)
        yield ashes.objects[kind], Left(sums[0][kind], sums[1][kind], sums[2][kind], smallest)


def _notable(ashes: Ashes, weights: Numbers, populations: Numbers, box: Place) -> Iterator[Notable]:
    """Enough different starts of each kind, with all that tie with the last of them."""
    settled = ashes.ends <= End.RETURNS
    ranks = np.where(settled, -ashes.transients, 0)
    order = np.lexsort((populations, ranks))
    for chosen, most in ((settled, MOST_LONGEST), (~settled, MOST_UNSETTLED)):
        found = set[Notable]()
        for _, ties in groupby(order[chosen[order]], lambda n: (ranks[n], populations[n])):
            for n in {ashes.starts[n].tobytes(): n for n in ties}.values():
                start = _packed(ashes.starts[n], box)
                if weights[n] == 1:  # One that stands for its copies is the least of them already.
                    start = start._replace(cells=_least_copy(start_in(ashes.starts[n], box).board))
                found.add(Notable(int(ranks[n]), start, _CAUSES.get(ashes.ends[n])))
            if len(found) >= most:
                break
        yield from found


def _least_copy(board: Board) -> bytes:
    """Of the turned and shifted copies that fit the box, the least."""
    copies = []
    for turned in (oriented(cropped(board), way) for way in range(8)):
        top, left = np.subtract(board.shape, turned.shape)
        if top >= 0 and left >= 0:
            copies.append(copy := np.zeros_like(board))
            copy[top:, left:] = turned
    return min(map(pack, copies))
