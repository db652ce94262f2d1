"""All that the kernel knows of a grid that stands one way up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...jit.diagrams import Diagram
from ...jit.slices import Places, Words
from ...life.grid import World
from ..bitboard import Shape, Word, shape_of
from ..decisions import decisions_of
from .bands import (
    SPARE,
    Bytes,
    band_table,
    flank_pieces,
    flank_table,
    ring_table,
    rows_with_pieces,
)
from .images import image_places
from .ranking import Ranks, strip_depth
from .sides import sides_of
from .slices import walk_of
from .windows import window_rows, window_table

GROUP = 256
"""The most ways to choose one group of rows."""

BATCH = 1 << 16
"""Starts to a batch: so many that stepping a whole block for its last survivor costs little."""

_MANY_GATES = 45
_NO_RANKS = np.zeros(0, np.int32)
_NO_BANDS = np.full(GROUP + SPARE, 255, np.uint8)


class Tables(NamedTuple):
    shape: Shape
    cuts: NDArray[np.int64]  # the rows known at each level of the tree: the strip first, all last
    unit_level: int  # the level whose nodes are the work units
    ranks: Ranks  # of top strips
    usual: Word  # what ranks lowest under any strip
    last_empty: int  # the highest rank of an empty strip
    band_levels: Bytes  # of bands along the bottom
    reach: int  # the rows in such a band; 0 when there is no table
    band: Word  # and its cells
    flank_ranks: Ranks  # of the top strips of the transposed board; may be empty
    flank_levels: Bytes  # of bands along the left or the right
    flank_reach: Word  # the columns in such a band; 0 when there is no table
    pieces: Bytes
    rows_with_pieces: Words
    walk: Places  # over the cells, for stepping their slices
    sides: Places  # the cells of each strip that is ranked
    images: Places  # and of each image
    window: int  # the rows in a window; 0 when there is no table
    windows: NDArray[np.int32]
    chaotic: bool  # whether a generation takes many gates, or seldom empties a strip


def tables_of(
    world: World,
    sizes: list[tuple[int, int]],
    ranks: list[Ranks],
    usual: int,
    flanked: bool,
    cells: int,
) -> list[Tables]:
    """The tables for each size. If `flanked`, the left and right sides are ranked too."""
    reaches = [_reach(*size, cells, world.torus) for size in sizes]
    band_levels = [_bands(world, *each) for each in zip(sizes, reaches, ranks, strict=True)]
    dear = not world.rule.counts and len(decisions_of(world.rule, Diagram, False)) > _MANY_GATES
    ways, last_empty = [], max(int(of_strips[0]) for of_strips in ranks)
    chaotic = dear or last_empty >= len(sizes)
    for n, (rows, cols) in enumerate(sizes):
        cuts, other = _cuts(rows, cols), len(sizes) - 1 - n
        flank_reach = reaches[other] * flanked
        pieces = flank_pieces(cols, max(flank_reach, 1), world.torus)
        window = window_rows(cols, cells)
        flank_ranks = ranks[other] if flanked else _NO_RANKS
        tables = Tables(
            shape=shape_of(rows, cols),
            cuts=np.array(cuts),
            unit_level=max(0, len(cuts) - 3),
            ranks=ranks[n],
            usual=u64(usual % (1 << (rows - cuts[0]) * cols)),
            last_empty=last_empty,
            band_levels=band_levels[n],
            reach=reaches[n],
            band=u64(len(band_levels[n]) - SPARE - 1),
            flank_ranks=flank_ranks,
            flank_levels=flank_table(band_levels[other], rows, flank_reach)
            if flank_reach
            else _NO_BANDS,
            flank_reach=u64(flank_reach),
            pieces=pieces,
            rows_with_pieces=rows_with_pieces(pieces),
            walk=walk_of(rows, cols, world.torus),
            sides=sides_of(rows, cols, world.torus, flanked),
            images=image_places(rows, cols),
            window=window,
            windows=window_table(world, window, cols) if window else _NO_RANKS,
            chaotic=chaotic,
        )
        ways.append(tables)
    return ways


def _bands(world: World, size: tuple[int, int], reach: int, ranks: Ranks) -> Bytes:
    if not reach:
        return _NO_BANDS
    if world.torus:
        return ring_table(world, size[1], ranks)
    return band_table(world, size[1], strip_depth(*size), reach, ranks)


def _reach(rows: int, cols: int, cells: int, torus: bool) -> int:
    """Rows to a band: as many as cost far less to tabulate than the census, up to 256 MB."""
    cells = min(cells - 12, 28 if cols > 4 else 20)
    reach = max(strip_depth(rows, cols), min(cells // cols, 4 if cols > 4 else rows))
    return reach * (not torus or (reach == 4 and cols > 4))


def _cuts(rows: int, cols: int) -> list[int]:
    """Rows are chosen in groups of up to eight cells; the last group lies within a band."""
    depth, group = strip_depth(rows, cols), 8 // cols
    last = min(group, rows - depth, depth)
    return [depth, *reversed(range(rows - last, depth, -group)), rows]
