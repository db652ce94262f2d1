"""Following starts on the plane until their ash is certain, or a limit of `identify` is met."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import address_of, call_at, i64, inlined, is_set, kernel, nonallocating, u64
from ...jit.stopping import Flag, stop_flag
from ...life.grid import Place
from ...life.rule import Rule
from ...life.start import MAX_POPULATION, Cells
from ...patterns.ash import LEAD, LONGEST_PART
from ...patterns.endings import GATHERS_PACE, GROWTH_CHECKS, PLANE_GENERATIONS
from ..cycles import Numbers, Words
from .ash import LOOK, Look, fly_together, generation_of, is_certain, is_of_islands
from .shapes import KNOWN, MOST_CELLS, Known, is_crowded
from .tiles import (
    MIDDLE,
    PLANE,
    ROW,
    Tiles,
    begin,
    extent_of,
    is_full,
    keep_first,
    list_alive,
    list_unsorted,
    mixed,
    stepper_for,
    tidy,
    watch,
)

# Small starts soon merge: many have the same board a few generations on.
#
# So a young run notes some of its boards, and if it proves costly they are remembered with its end.
# A later run that meets one of them, in any place or orientation, ends in the same way.


YOUNG = 48
"""The generations in which boards are noted."""

_SIDE, _MOST_POPULATION = 16, 48  # of a board that is noted
_WORDS = _SIDE * _SIDE // 64
_SLOTS, _CLUSTERS = 1 << 19, 1 << 22

_BOARD = np.dtype(
    [
        ("cells", "u8", _WORDS),
        ("begin", "i8"),  # Its clusters lie from here on.
        ("size", "i4"),
        ("time", "i2"),  # when it was noted or, once it is remembered, how long it has to go
        ("end", "i2"),
    ]
)
MEMORY = np.dtype(
    [
        ("count", "i8"),  # of the boards that this run has noted
        ("noted", _BOARD, YOUNG),
        ("written", "i8"),  # clusters in all. The latest overwrite the oldest.
        ("clusters", "i4", _CLUSTERS),
        ("boards", _BOARD, _SLOTS),  # a hash table, in which a new board displaces an old one
        ("listed", "i8", _MOST_POPULATION),
    ]
)

Memory = Any
"""A record of the type `MEMORY`."""


@nonallocating
def recall(memory: Memory, plane: Tiles) -> int:
    """The slot of the present board, or -1 if it is not remembered.

    Only some populations are looked at, so that merged runs look at the same boards.
    """
    population = plane.populations[plane.now]
    if not 0 < population <= _MOST_POPULATION or population % 3:
        return -1
    board = memory.noted[memory.count]
    if not _pack(memory.listed[: list_unsorted(plane, memory.listed)], board.cells):
        return -1
    slot = _slot_for(board.cells)
    known = memory.boards[slot]
    same = memory.written - known.begin <= _CLUSTERS
    for n in range(_WORDS):
        same &= known.cells[n] == board.cells[n]
    board.time = plane.now
    memory.count += not same
    return slot if same else -1


@inlined
def cluster_of(memory: Memory, board: Any, n: int) -> int:
    return int(memory.clusters[(board.begin + n) % _CLUSTERS])


@nonallocating
def remember(memory: Memory, end: int, time: int, clusters: Cells) -> None:
    """Keep the boards that a run has noted before the time when it settled or exploded."""
    for board in memory.noted[: memory.count]:
        if board.time < time:
            board.time, board.end = time - board.time, end
            board.begin, board.size = memory.written, len(clusters)
            memory.boards[_slot_for(board.cells)] = board
    for cluster in clusters:
        memory.clusters[memory.written % _CLUSTERS] = cluster
        memory.written += 1


@inlined
def _slot_for(words: Any) -> int:
    code = u64(0)
    for word in words:
        code = (code ^ (code >> u64(29)) ^ word) * u64(0xBF58476D1CE4E5B9)
    return mixed(code ^ (code >> u64(32))) % _SLOTS


@inlined
def _pack(cells: Cells, words: Any) -> bool:
    """Write the board as a square of bits, if it fits.

    It is turned so that its centre of mass lies in one eighth of its rectangle. Where that leaves a
    choice, two copies of a board may differ, which only costs a run.
    """
    top, left, bottom, right, rows, cols = ROW, ROW, 0, 0, 0, 0
    for cell in cells:
        row, col = cell // ROW, cell % ROW
        top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
        rows, cols = rows + row, cols + col
    if max(bottom - top, right - left) >= _SIDE:
        return False
    low, aside = 2 * rows - len(cells) * (top + bottom), 2 * cols - len(cells) * (left + right)
    standing = (bottom - top, abs(low)) > (right - left, abs(aside))
    for n in range(_WORDS):
        words[n] = 0
    for cell in cells:
        row = bottom - cell // ROW if low > 0 else cell // ROW - top
        col = right - cell % ROW if aside > 0 else cell % ROW - left
        bit = col * _SIDE + row if standing else row * _SIDE + col
        words[bit // 64] |= u64(1) << u64(bit % 64)
    return True


_STRIDE = 4  # generations between looks at the population; it divides each limit
_STEADY = 8  # generations for which the population must repeat before a watch is worth its cost
_AGES = 128  # A run that is so many times as old as a window never takes a shorter one.
_COSTLY = 100  # steps of tiles, which make a run worth remembering
_TILE_EFFORT, _START_EFFORT = 6, 300


class End(IntEnum):
    """How a run ends."""

    SETTLED = 0
    RETURNS = 1  # It is settled from the first, and all of it comes back as it was.
    GROWTH = 2
    EXPLODED = 3
    LIMIT = 4
    LINGERS = 5  # At the limit it still fits the box, so it may be a very slow spaceship.
    UNDECIDED = 6  # The kernel leaves it to `identify`, which alone tells the two above.


Ended = tuple[End, int, int]
"""A run's end, its transient or else when it was given up, and how many clusters it leaves."""

Sides = tuple[int, int]
Workspace = tuple[Tiles, Tiles, Look, Known, Memory]
"""The plane that a start runs on, a spare one for trying its clusters, and the rest."""


class Followed(NamedTuple):
    """How each of some starts ends."""

    starts: Words  # one to a row: its cells in reading order, from the highest bit on
    ends: Numbers
    transients: Numbers  # They mean nothing for starts that do not settle.
    sizes: Numbers  # how many clusters its ash has
    clusters: Numbers  # of all the starts in turn, each as its place in `shapes`
    shapes: list[bytes]  # each as `Cells`

    @classmethod
    def joined(cls, batches: Sequence["Followed"]) -> "Followed":
        places: dict[bytes, int] = {}
        clusters = []
        for batch in batches:
            renumbered = [places.setdefault(shape, len(places)) for shape in batch.shapes]
            clusters.append(np.array(renumbered, np.int64)[batch.clusters])
        starts, ends, transients, sizes = (
            np.concatenate([batch[field] for batch in batches]) for field in range(4)
        )
        return cls(starts, ends, transients, sizes, np.concatenate(clusters), list(places))


class Follower:
    """The memory that one thread follows starts in, with the shapes that it has met."""

    def __init__(self, rule: Rule):
        self._work: Any = tuple(
            np.zeros(1, kind)[0] for kind in (PLANE, PLANE, LOOK, KNOWN, MEMORY)
        )
        self._plane, _, _, self._known, _ = self._work
        self._stepper = stepper_for(rule)
        self._known["stepper"] = address_of(self._stepper, self._plane, 1)
        self._clusters = np.zeros(4 * MOST_CELLS, np.int64)
        self._shapes: dict[int, bytes] = {}

    @property
    def is_spent(self) -> bool:
        """Whether its memory is so full that a new one must take over."""
        return is_crowded(self._known)

    def follow(self, box: Place, starts: Words, effort: int) -> Followed:
        """The first starts: as many as the effort allows, and at least one."""
        out = np.empty((3, len(starts)), np.int64)
        done, listed = _follow_all(
            self._work, (box.rows, box.cols), starts, effort, out, self._clusters, stop_flag()
        )
        numbers, clusters = np.unique(self._clusters[:listed], return_inverse=True)
        for n in set(numbers.tolist()) - self._shapes.keys():
            shape = self._known["shapes"][n]
            self._shapes[n] = self._known["cells"][shape["begin"] : shape["end"]].tobytes()
        shapes = [self._shapes[n] for n in numbers.tolist()]
        ends, transients, sizes = out[:, :done]
        return Followed(starts[:done], ends, transients, sizes, clusters, shapes)


@kernel("the search for fates on the plane")
def _follow_all(
    work: Workspace,
    box: Sides,
    starts: Words,
    effort: int,
    out: Numbers,
    clusters: Numbers,
    stop: Flag,
) -> tuple[int, int]:
    """How many starts were followed, and how many clusters they leave."""
    plane, spare, look, known, memory = work
    plane.stepped = spare.stepped = done = listed = 0
    while done < len(starts):
        stepped, memory.count = plane.stepped, 0
        begin(plane, look.cluster[: _list_start(starts[done], box, look.cluster)], MIDDLE)
        end, time, size = _follow(work, clusters[listed:], stop)
        costly = plane.stepped > stepped + _COSTLY
        if costly and end in (End.SETTLED, End.EXPLODED) and time < GROWTH_CHECKS:
            remember(memory, end.value, time, clusters[listed : listed + size])
        out[0, done], out[1, done], out[2, done] = end.value, time, size
        done, listed = done + 1, listed + size
        spent = _TILE_EFFORT * (plane.stepped + spare.stepped) + _START_EFFORT * done
        if spent >= effort or listed + MOST_CELLS > len(clusters):
            break
        if is_crowded(known) or is_set(stop):
            break
    return done, listed


@inlined
def _list_start(start: Words, box: Sides, cells: Cells) -> int:
    (rows, cols), count = box, 0
    for row in range(rows):
        for col in range(cols):
            n = row * cols + col
            cells[count] = row * ROW + col
            count += i64(start[n // 64] >> u64(63 - n % 64)) & 1
    return count


@nonallocating
def _follow(work: Workspace, clusters: Numbers, stop: Flag) -> Ended:
    """Run the plane, and write the clusters of its ash.

    A population that repeats proves nothing, but it tells when to watch, and for how long. Each
    watch that fails makes the next twice as long, and so does its lead. A start that may be an
    engine is undecided, unless its growth is so plain that `identify` would stop for that alone.
    """
    plane, spare, look, known, memory = work
    began = window = lag = area = i64(0)
    while plane.now < PLANE_GENERATIONS and not (is_set(stop) or known.overflowed):
        slot = _advance(plane, known, memory)
        now, populations = plane.now, plane.populations
        if slot >= 0:
            return _merged(memory, slot, now, clusters)
        if is_full(plane):
            break
        for time in range(now - _STRIDE, now + 1):
            if populations[time] > MAX_POPULATION:
                return End.EXPLODED if _gathers_pace(populations, time) else End.UNDECIDED, now, 0

        watched = plane.watching and now == began + window
        if watched and is_certain(plane, window, look, known, spare):
            return _settled(work, began, clusters)

        if now % (GROWTH_CHECKS // 2) == 0 and populations[now]:
            top, left, bottom, right = extent_of(look.marks[: list_alive(plane, look.marks)])
            before, area = area, (bottom - top + 1) * (right - left + 1)
            if now >= GROWTH_CHECKS and area > before and _grows(populations, now):
                return End.GROWTH, now, 0

        if not plane.watching:
            if not (lag and _repeats(populations, now, lag)):
                lag, window = _lag_of(populations, now), 0
            if lag:
                began, window = _watch(plane, max(2 * window, lag, now // _AGES))
        if plane.watching and now == began:
            keep_first(plane)
    return End.UNDECIDED, plane.now, 0


@inlined
def _watch(plane: Tiles, generations: int) -> tuple[int, int]:
    """Start the lead of a watch: when it will be over, and the window. Both are whole strides."""
    watch(plane)
    window = min(generations + -generations % _STRIDE, LONGEST_PART)
    return plane.now + int(LEAD * window) // _STRIDE * _STRIDE, window


@inlined
def _advance(plane: Tiles, known: Known, memory: Memory) -> int:
    """Run one stride, unless it meets a board that is remembered: its slot, or else -1.

    The end must come before the first look for growth, which depends on the generation.
    """
    if plane.now >= YOUNG:
        tidy(plane)
        call_at(known.stepper, plane, _STRIDE)
        return -1
    for _ in range(_STRIDE):
        call_at(known.stepper, plane, 1)
        slot = recall(memory, plane)
        if slot >= 0 and plane.now + memory.boards[slot].time < GROWTH_CHECKS:
            return slot
    return -1


@inlined
def _merged(memory: Memory, slot: int, now: int, clusters: Numbers) -> Ended:
    board = memory.boards[slot]
    for n in range(board.size):
        clusters[n] = cluster_of(memory, board, n)
    end = End.SETTLED if board.end == End.SETTLED else End.EXPLODED
    return end, now + board.time, i64(board.size)


@inlined
def _settled(work: Workspace, began: int, clusters: Numbers) -> Ended:
    plane, spare, look, known, _ = work
    transient = generation_of(plane, began, look, known, spare)
    if transient < 0:
        return End.UNDECIDED, plane.now, i64(0)
    returns = look.count > 0 and transient == 0
    for n in range(look.count):
        clusters[n] = known.shapes[look.placed[n].shape].first
        returns &= fly_together(known.shapes[clusters[n]], known.shapes[clusters[0]])
    size = look.count
    if is_of_islands(plane, began, look, known, spare):
        size = look.count
        for n in range(size):
            clusters[n] = known.shapes[look.placed[n].shape].first
    return End.RETURNS if returns else End.SETTLED, transient, size


@inlined
def _lag_of(populations: Any, now: int) -> int:
    """A period that the population has of late, or 0. Long ones are tried less often."""
    for lag in range(1, min(now & -now, LONGEST_PART) + 1):
        if _repeats(populations, now, lag):
            return lag
    return 0


@inlined
def _repeats(populations: Any, now: int, lag: int) -> bool:
    time, since = now, now - max(lag, _STEADY)
    while time > since and time >= lag and populations[time] == populations[time - lag]:
        time -= 1
    return time == since


@nonallocating
def _grows(populations: Any, now: int) -> bool:
    """This is `steady_growth`: whether each phase of some period gains alike in the later half."""
    recent = populations[(now + 1) // 2 : now + 1]
    for period in range(1, len(recent) // 4):
        for time in range(len(recent) - 2 * period):
            gain = recent[time + period] - recent[time]
            if gain <= 0 or recent[time + 2 * period] - recent[time + period] != gain:
                break
        else:
            return True
    return False


@inlined
def _gathers_pace(populations: Any, now: int) -> bool:
    first, second, third = populations[now // 2], populations[now - now // 4], populations[now]
    return bool(third - second >= GATHERS_PACE * (second - first))
