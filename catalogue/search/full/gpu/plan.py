"""Running the units of a full census on a GPU, and checking it against the processor.

A launch is only worth its cost for millions of starts. So where ranks are high, and have few starts
each, one call takes several top strips. It prunes by the lowest of their ranks: what is lower than
that is lower than them all.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from queue import SimpleQueue
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.cudadrv.driver import CudaAPIError
from numpy.typing import NDArray

from ....errors import LifecatError
from ....figures import disk_space
from ....jit.compiling import u64
from ....jit.cuda import free_memory, gpu_and_compiler, gpu_kernel
from ....jit.selfcheck import self_check
from ....jit.slices import Words
from ....jit.stopping import raise_if_stopped
from ....life.grid import Grid
from ....run.plans import EFFORT, Part, Plan, Progress
from ...cycles import Cycles
from ..kernel import least_among
from ..ranking import StripClass, coarse_rank
from ..tables import Tables
from .circuits import SLICE, THREADS, Array, Layout, words_for
from .kernels import kernels_for, threads_per_unit

# Launching the GPU's kernels: from units to starts, and from starts to the few that may recur.
#
# Sifting goes in rounds, each on the starts that the last has kept. A round runs them again from
# generation 0, for longer, which costs less than keeping their boards.


_UNITS_PER_ROOM = 1 / 16
_FIRST_ROUND, _FIRST_WITH_CYCLES, _LONGEST_ROUND = 5, 80, 20_000  # generations
_LAUNCH_ROUNDS = 2  # A launch takes no longer than so many first rounds of a full list.
_FEW = 256  # So many starts are not worth another round.
_MOST_LEFT = 1 << 16  # starts for the processor in one call, so that memory stays small
_ENTRIES_PER_BLOCK = 1 << 16  # of a table that is made a set
_ZERO = np.zeros(1, np.uint32)


def bytes_for(tables: list[Tables], streams: int, room: int) -> int:
    """The GPU's memory that a census takes, if its lists have room for so many starts."""
    ranks = sum(own.bands.coarse_ranks.nbytes + own.flanks.coarse_ranks.nbytes for own in tables)
    lists = 8 * room * (2 + _UNITS_PER_ROOM * len(tables))
    return int(ranks + streams * (ranks / 8 + lists))


class Resident:
    """A layout's kernels and tables, on the GPU. `strips` are its top strips, in their order."""

    def __init__(self, grid: Grid, layout: Layout, strips: list[int]):
        def compiled(function: Callable[..., None], signature: str, variant: str) -> Any:
            what = f"the full search of {grid} for the GPU"
            return gpu_kernel(function, signature, what, repr((grid, shape, variant)))

        shape, order, tree, bands, flanks, _ = layout.tables
        self.layout, self.kernels = layout, kernels_for(layout, compiled)
        self.unit_boards = 1 << layout.under(tree.unit_level)
        self.roots = cuda.to_device(np.array(strips, np.uint64) << order.under_strip)
        self.tree = (
            cuda.to_device(order.ranks),
            cuda.to_device(np.append(tree.windows, _ZERO.view(np.int32))),
        )
        self.coarse_ranks = cuda.to_device(bands.coarse_ranks), cuda.to_device(flanks.coarse_ranks)
        self.segments = [
            cuda.to_device(x.ravel()) for x in (flanks.segments, flanks.rows_by_segments)
        ]
        self.starts_per_unit = self.unit_boards / 8  # of late
        cuda.synchronize()


class _Sets:
    """A layout's sets (`circuits.py`) for one rank, and a list of its units."""

    def __init__(self, resident: Resident, most_units: int):
        order = resident.layout.tables.order
        self.rank = -1
        self.units = cuda.device_array(most_units, np.uint64)
        self.packed = [cuda.device_array(len(x) // 64 * 8, np.uint8) for x in resident.coarse_ranks]
        self.bands = [each.view(np.uint64) for each in self.packed]
        self.strips = cuda.device_array(sum(words_for(len(x)) for x in order[:2]), np.uint32)


class Stream:
    """The memory that one thread searches in, and its queue of launches."""

    def __init__(self, residents: list[Resident], room: int):
        self.most_units, self._room = int(room * _UNITS_PER_ROOM), room
        self._queue, self._counter = cuda.stream(), cuda.device_array(1, np.uint32)
        self._sets = {resident: _Sets(resident, self.most_units) for resident in residents}
        # The last block of a list is read whole.
        self._lists = [cuda.device_array(room + THREADS * SLICE, np.uint64) for _ in range(2)]

    def list_units(self, resident: Resident, rank: int, first: int, end: int) -> int:
        """Keep those of a layout's units that survive pruning: how many they are."""
        tables = *resident.tree, resident.coarse_ranks[0], np.uint8(coarse_rank(rank))
        arguments = resident.roots, u64(first), u64(end), *tables, self._sets[resident].units
        return self._counted(resident.kernels.list_units, end - first, THREADS, [arguments])

    def search(
        self, resident: Resident, rank: int, units: int, may_give_up: bool
    ) -> tuple[Words, int] | None:
        """The starts under the listed units that may recur, and how many were stepped.

        If it may give up, it is None as soon as too many are left.
        """
        left, stepped = [np.zeros(0, np.uint64)], 0
        for count in self._list_starts(resident, rank, units):
            left.append(self._sifted(resident, rank, count))
            stepped += count
            if may_give_up and sum(map(len, left)) > _MOST_LEFT:
                return None
        return np.concatenate(left), stepped

    def _list_starts(self, resident: Resident, rank: int, units: int) -> Iterator[int]:
        """Fill the first list, again and again: how many starts it has each time."""
        done, threads = 0, threads_per_unit(resident.layout)
        while done < units:
            sets = self._sets_for(resident, rank)
            fitting = int(0.8 * self._room / resident.starts_per_unit) or 1
            some = min(units - done, fitting, (2**32 - 1) // resident.unit_boards)
            tables = *resident.tree, *sets.bands, *resident.segments
            arguments = sets.units, u64(done), *tables, self._lists[0][: self._room]
            count = self._counted(
                resident.kernels.list_starts, some * threads, threads, [arguments]
            )
            resident.starts_per_unit = max(count / some, 1)
            if count <= self._room:  # If not, fewer units are tried.
                done += some
                yield count

    def _sifted(self, resident: Resident, rank: int, count: int) -> Words:
        sifting, strips = resident.layout.tables.sifting, self._sets[resident].strips
        every = 1 if sifting.chaotic else _FIRST_ROUND
        (starts, kept), tested, length = self._lists, 0, _FIRST_ROUND
        while count > _FEW and length <= _LONGEST_ROUND:
            finds_cycles = length >= _FIRST_WITH_CYCLES
            kernel = resident.kernels.sift_cycles if finds_cycles else resident.kernels.sift
            test = strips, rank <= 1, (tested + every, length + 1, every), kept
            most = min(count, max(self._room * _LAUNCH_ROUNDS * _FIRST_ROUND // length, 1))
            launches = [
                (starts, u64(first), u64(min(first + most, count)), *test)
                for first in range(0, count, most)
            ]
            count = self._counted(kernel, -(-most // SLICE), THREADS, launches)
            starts, kept, tested = kept, starts, length
            length *= 2 if 4 * length < _FIRST_WITH_CYCLES else 4
        return self._fetched(starts[:count]) if count else np.zeros(0, np.uint64)

    def _sets_for(self, resident: Resident, rank: int) -> _Sets:
        sets, needed = self._sets[resident], coarse_rank(rank)
        if sets.rank != rank:
            if sets.rank < 0 or coarse_rank(sets.rank) != needed:
                for table, packed in zip(resident.coarse_ranks, sets.packed, strict=True):
                    blocks = len(table) // _ENTRIES_PER_BLOCK + 1
                    launch = resident.kernels.make_set[blocks, THREADS, self._queue]
                    launch(table, np.uint8(needed), packed)
            allowed = [
                np.resize(x >= rank, SLICE * words_for(len(x)))
                for x in resident.layout.tables.order[:2]
            ]
            words = np.packbits(np.concatenate(allowed), bitorder="little").view(np.uint32)
            sets.strips.copy_to_device(words, self._queue)
            sets.rank = rank
        return sets

    def _counted(self, kernel: Any, threads: int, block: int, launches: list[Any]) -> int:
        """Launch a kernel with each of these arguments: the length of the list that they make."""
        if not threads:
            return 0
        self._counter.copy_to_device(_ZERO, self._queue)
        for arguments in launches:
            raise_if_stopped()
            kernel[-(-threads // block), block, self._queue](*arguments, self._counter)
            (count,) = self._fetched(self._counter)
        return int(count)

    def _fetched(self, array: Array) -> Any:
        copy = array.copy_to_host(stream=self._queue)
        self._queue.synchronize()
        return copy


_STREAMS = 3  # The GPU works for one while Python gives the others their next launch.
_LEAST_ROOM, _MOST_ROOM = 1 << 22, 1 << 29  # the starts in a list
_BOARDS_PER_ROOM = 1 << 18  # A small grid gains nothing from long lists.
_MOST_TRIED = 1 << 26  # units in one call
_BOARDS_PER_EFFORT = 16384  # under the units that survive
_TRIAL_RANKS = 0, 1, 2, 8, 32
_CURE = "close other programs that use it, or search without `gpu`"


def checked_plan(
    grid: Grid,
    processor: Plan,
    classes: list[StripClass],
    tables: list[Tables],
    places: list[NDArray[np.intp]],
) -> Plan:
    """The same units as the processor's plan has, with the layouts that it is made from."""
    try:
        census = _Census(grid, processor.firsts, classes, tables, places)
    except CudaAPIError as error:  # Another program has most likely just taken the memory.
        raise LifecatError(f"the GPU cannot be made ready ({error.msg}); {_CURE}") from None
    plan = Plan([Part(processor.units, census.advance)])
    trials = [f"{grid} with {gpu_and_compiler()}"]
    cure = "install a newer driver, or search without `gpu`"
    self_check("the full search", trials, lambda _: agree(plan, processor), cure)
    return plan


def agree(plan: Plan, processor: Plan) -> bool:
    """Whether both step as many starts and find the same boards, in some spans of the very grid."""
    for first, end in _trial_spans(processor.firsts):
        reached, cycles, stepped = processor.advance(first, end, 2 * EFFORT)
        ours = list(plan.advances(EFFORT, (first, reached)))
        found = Cycles.joined(each.found for each in ours)
        if sum(each.stepped for each in ours) != stepped or _listed(found) != _listed(cycles):
            return False
    return True


def _trial_spans(firsts: list[int]) -> Iterator[tuple[int, int]]:
    for rank in _TRIAL_RANKS[: bisect_right(_TRIAL_RANKS, len(firsts) - 2)]:
        first, end = firsts[rank : rank + 2]
        yield first, end
        yield first + (end - first) // 10, end


def _listed(cycles: Cycles) -> list[tuple[bytes, int]]:
    return sorted(zip(map(np.ndarray.tobytes, cycles.boards), cycles.periods.tolist(), strict=True))


class _Census:
    """A grid's tables and kernels on the GPU, and the streams that threads take turns with."""

    def __init__(
        self,
        grid: Grid,
        firsts: list[int],
        classes: list[StripClass],
        tables: list[Tables],
        places: list[NDArray[np.intp]],
    ):
        self._firsts, self._classes, self._places = firsts, classes, places
        room = _room_for(grid, tables)
        self._residents = [
            Resident(grid, Layout(grid.world, own), [x.strip for x in classes if x.layout == n])
            for n, own in enumerate(tables)
        ]
        # For each layout, how many of its own strips rank below each rank.
        self._below = [
            [0, *accumulate(each.layout == n for each in classes)] for n in range(len(tables))
        ]
        self._idle: SimpleQueue[Stream] = SimpleQueue()
        for _ in range(_STREAMS):
            self._idle.put(Stream(self._residents, room))

    def advance(self, first: int, end: int, effort: int) -> Progress:
        rank = bisect_right(self._firsts, first) - 1
        higher = self._firsts[min(rank + 1 + rank // 8, len(self._classes))]
        end = min(end, higher, first + _MOST_TRIED)
        stream = self._idle.get()
        try:
            while not (searched := self._searched(stream, rank, first, end, effort)):
                end = first + max((end - first) // 4, 1)
        finally:
            self._idle.put(stream)
        found = (
            Cycles.from_words(least_among(*resident.layout, left), places)
            for resident, places, (left, _) in zip(
                self._residents, self._places, searched, strict=True
            )
        )
        return Progress(end, Cycles.joined(found), sum(stepped for _, stepped in searched))

    def _searched(self, stream: Stream, rank: int, first: int, end: int, effort: int) -> Any:
        """For each layout, the starts that are left and the number that were stepped.

        It is None if the units are too much for one call, unless there is only one.
        """
        most_boards = effort * _BOARDS_PER_EFFORT
        listed = []
        for n, resident in enumerate(self._residents):
            count = stream.list_units(resident, rank, *(self._own(n, x) for x in (first, end)))
            if count > stream.most_units or (
                end - first > 1 and count * resident.unit_boards > most_boards
            ):
                return None
            listed.append(count)
        searched = []
        for resident, count in zip(self._residents, listed, strict=True):
            searched.append(stream.search(resident, rank, count, may_give_up=end - first > 1))
            if not searched[-1]:
                return None
        return searched

    def _own(self, layout: int, unit: int) -> int:
        """How many of a layout's units come before this one."""
        rank = bisect_right(self._firsts, unit) - 1
        before = self._below[layout][rank] << self._residents[layout].layout.tables.unit_cells
        is_its = rank < len(self._classes) and self._classes[rank].layout == layout
        return before + (unit - self._firsts[rank] if is_its else 0)


def _room_for(grid: Grid, tables: list[Tables]) -> int:
    """The most starts that a list can have. Longer lists keep the GPU busier."""
    room = min(max((1 << grid.cells) // _BOARDS_PER_ROOM, _LEAST_ROOM), _MOST_ROOM)
    free = free_memory()
    while room > _LEAST_ROOM and 2 * bytes_for(tables, _STREAMS, room) > free:
        room //= 2
    if (needed := bytes_for(tables, _STREAMS, room)) > 0.9 * free:
        raise LifecatError(
            f"the GPU has too little memory, with {disk_space(free)} free where this grid needs "
            f"{disk_space(needed / 0.9)}; {_CURE}"
        )
    return room
