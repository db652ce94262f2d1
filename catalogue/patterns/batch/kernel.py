"""From a batch of cycles to the columns of their patterns.

The kernel steps each cycle again for each pass, and stores no phases.
"""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import i64, is_set, kernel, nonallocating, u64
from ...jit.stopping import Flag, raise_if_stopped, stop_flag
from ...life.board import Board
from ...life.grid import Grid
from ...life.symmetry import class_name
from ..columns import Columns
from ..ids import pattern_id
from ..names import names_of
from ..pattern import Kind
from .canvas import (
    Bytes,
    Canvas,
    Neighbourhoods,
    View,
    advance,
    at,
    canvas_for,
    compare,
    encode,
    improve,
    live_view,
    longest_code,
    look_around,
    paint,
    place,
    read,
    turned,
    view_of,
)
from .kinds import (
    Junctions,
    Numbers,
    is_junction,
    junctions_for,
    kind_of,
    label_islands,
    note_junction,
)


class Facts(NamedTuple):
    """What the kernel finds out about a cycle."""

    period: int
    height: int
    width: int
    population: int
    greatest_population: int
    changes: int  # births and deaths in one period
    active: int  # cells that are ever alive
    stator: int
    walls: int
    group: int
    ties: int  # the ways to reach its least form
    mod: int
    kind: int
    code_length: int
    moves_rows: int
    moves_cols: int
    moves_generations: int


FACTS = np.dtype([(name, np.int64) for name in Facts._fields])


class Scratch(NamedTuple):
    """Room to work in. The first five are canvases."""

    cells: Bytes
    around: Neighbourhoods
    ever: Bytes  # 1 for a cell that is alive at some time
    spills: Bytes  # 1 for a cell that the rule would make alive at some time
    labels: Bytes
    digits: Bytes
    code: Bytes
    stack: Numbers
    junctions: Junctions
    noted: Numbers  # for a cell's neighbourhood and the cell, the last cycle to have that junction
    stop: Flag


def scratch_for(canvas: Canvas) -> Scratch:
    framed = (canvas.rows + 2) * (canvas.cols + 2)
    return Scratch(
        around=np.zeros(canvas.size, np.uint16),
        **{
            name: np.zeros(canvas.size, np.uint8)
            for name in ("cells", "ever", "spills", "labels", "digits", "code")
        },
        stack=np.empty(framed, np.int64),
        junctions=junctions_for(framed),
        noted=np.zeros((512, framed), np.int64),
        stop=stop_flag(),
    )


@nonallocating
def measure(canvas: Canvas, scratch: Scratch, period: int) -> tuple[int, int, int, int, int]:
    """Once round: the least and greatest population, changes, and cells ever and always alive."""
    cells, around = scratch.cells, scratch.around
    ever, spills, always = scratch.ever, scratch.spills, scratch.labels
    first, end = u64(at(canvas, -1, -1)), u64(at(canvas, canvas.rows, canvas.cols) + 1)
    least, greatest, changes = canvas.size, 0, 0
    for i in range(first, end):
        ever[i], spills[i], always[i] = 0, 0, 1
    for _ in range(period):
        if is_set(scratch.stop):
            break
        look_around(canvas, cells, around)
        for i in range(first, end):
            ever[i] |= cells[i]
            always[i] &= cells[i]
            spills[i] |= canvas.table[around[i]]
        population = total(canvas, cells)
        least, greatest = min(least, population), max(greatest, population)
        if period == 1:
            return population, population, 0, population, population
        changes += advance(canvas, cells, around)
    return least, greatest, changes, total(canvas, ever), total(canvas, always)


@nonallocating
def total(canvas: Canvas, cells: Bytes) -> int:
    live = 0
    for row in range(canvas.rows):
        for i in range(u64(at(canvas, row, 0)), u64(at(canvas, row, canvas.cols))):
            live += i64(cells[i])
    return live


@nonallocating
def compass(view: View, row: int, col: int) -> int:
    """The bit of `Walls` for a cell around a view; 4, which is none, inside it."""
    return 3 * ((row >= 0) + (row >= view.height)) + (col >= 0) + (col >= view.width)


@nonallocating
def walls_around(spills: Bytes, view: View) -> int:
    walls = 0
    for row in range(-1, view.height + 1):
        for col in range(-1, view.width + 1, view.width + 1 if 0 <= row < view.height else 1):
            spill = spills[place(view, row, col)]
            walls |= i64(spill) << compass(view, row, col)
    return walls


@nonallocating
def add_junctions(
    canvas: Canvas,
    scratch: Scratch,
    envelope: View,
    walls: int,
    period: int,
    cycle: int,
    count: int,
) -> int:
    """Add the junctions of this phase that the cycle has not shown before: the new total.

    A still life shows each only once, and so is spared the large table `noted`.
    """
    frame = 0 if canvas.torus else 1
    for row in range(-frame, envelope.height + frame):
        for col in range(-frame, envelope.width + frame):
            i = envelope.corner + row * envelope.down + col
            square = scratch.around[u64(i)]
            if not canvas.crowded[square] & (scratch.ever[u64(i)] == 0):
                continue
            cell = (row + 1) * (canvas.cols + 2) + col + 1
            if (walls >> compass(envelope, row, col)) & 1:
                continue
            new = period == 1 or scratch.noted[square, cell] != cycle
            if new and is_junction(canvas, scratch.cells, scratch.labels, i):
                note_junction(canvas, scratch.cells, scratch.labels, i, scratch.junctions, count)
                count += 1
                if period > 1:
                    scratch.noted[square, cell] = cycle
    return count


@nonallocating
def displacement(
    canvas: Canvas, scratch: Scratch, form: Bytes, period: int, mod: int
) -> tuple[int, int, int]:
    """The first translation of a torus board before its period is up; of several, the shortest."""
    rows, cols = canvas.rows, canvas.cols
    paint(canvas, form, scratch.cells)
    for time in range(1, period if mod < period else 0):
        if is_set(scratch.stop):
            break
        look_around(canvas, scratch.cells, scratch.around)
        advance(canvas, scratch.cells, scratch.around)
        shortest, down, across = rows + cols, 0, 0
        for r in range(-(rows // 2), rows - rows // 2):
            for c in range(-(cols // 2), cols - cols // 2):
                moved = view_of(canvas, r % rows, c % cols, rows, cols)
                if abs(r) + abs(c) < shortest and not compare(scratch.cells, moved, form):
                    shortest, down, across = abs(r) + abs(c), r, c
        if down or across:
            return down, across, time
    return 0, 0, 0


@kernel("the code that describes many patterns at once")
def describe(
    canvas: Canvas,
    scratch: Scratch,
    boards: Bytes,
    periods: Numbers,
    forms: Bytes,
    codes: Bytes,
    facts: NDArray[Any],
) -> None:
    """For each cycle, write its least form, the code in its id, and its facts."""
    cells, shifts = scratch.cells, canvas.rows * canvas.cols if canvas.torus else 1
    for n in range(len(boards)):
        period, form, code = periods[n], forms[n], codes[n]
        paint(canvas, boards[n], cells)
        least, greatest, changes, active, stator = measure(canvas, scratch, period)
        if is_set(scratch.stop):
            return
        envelope, walls = view_of(canvas, 0, 0, canvas.rows, canvas.cols), 0
        if not canvas.torus:
            envelope = live_view(canvas, scratch.ever)
            walls = walls_around(scratch.spills, envelope)
        islands = label_islands(canvas, scratch.ever, scratch.labels, scratch.stack)
        free = not (canvas.torus or walls)
        best, length = envelope, len(code) + 1
        ties = times = tied_at = junctions = 0
        for time in range(period):
            if is_set(scratch.stop):
                return
            for shift in range(shifts):
                corner = (
                    envelope.corner + shift // canvas.cols * canvas.stride + shift % canvas.cols
                )
                moved = View(
                    corner, envelope.down, envelope.across, envelope.height, envelope.width
                )
                for orientation in range(8):
                    view = turned(moved, orientation)
                    if view.height > view.width:
                        continue
                    order = compare(cells, view, form) if ties else -1
                    if order < 0:
                        read(cells, view, form)
                        best, ties, times = view, 0, 0
                    if order <= 0:
                        times += not times or tied_at != time
                        ties, tied_at = ties + 1, time
            if free:
                phase = live_view(canvas, cells) if period > 1 else envelope
                length = improve(cells, phase, code, length, scratch.digits, scratch.code)
            if period > 1:  # Those of a still life are known from measuring it.
                look_around(canvas, cells, scratch.around)
            if islands > 1:
                junctions = add_junctions(
                    canvas, scratch, envelope, walls, period, n + 1, junctions
                )
            if period > 1:
                advance(canvas, cells, scratch.around)
        height, width, mod = best.height, best.width, period // times
        whole, group, move = View(i64(0), width, i64(1), height, width), 1, (0, 0, 0)
        if not free:
            length = encode(form, whole, scratch.digits, code)
        if canvas.torus:
            move = displacement(canvas, scratch, form, period, mod)
        else:
            walls = walls and walls_around(scratch.spills, best)
            for orientation in range(1, 8 if height == width else 4):
                group |= (not compare(form, turned(whole, orientation), form)) << orientation
        for i in range(height * width, len(form)):
            form[i] = 0
        its = facts[n]
        its.period, its.height, its.width, its.mod = period, height, width, mod
        its.population, its.greatest_population, its.changes = least, greatest, changes
        its.active, its.stator, its.walls, its.group, its.ties = active, stator, walls, group, ties
        its.kind, its.code_length = (
            kind_of(canvas.table, islands, scratch.junctions, junctions),
            length,
        )
        its.moves_rows, its.moves_cols, its.moves_generations = move


_KINDS = [str(kind) for kind in Kind]


def columns_of(boards: Board, periods: NDArray[np.int64], grid: Grid) -> Columns:
    """The named pattern of each cycle, given one of its boards (rows ≤ cols, not empty)."""
    count, rows, cols = boards.shape
    flat = np.ascontiguousarray(boards).reshape(count, rows * cols).view(np.uint8)
    forms = np.empty_like(flat)
    codes = np.zeros((count, longest_code(rows, cols)), np.uint8)
    facts = np.empty(count, FACTS)
    canvas, periods = canvas_for(grid), np.ascontiguousarray(periods, np.int64)
    describe(canvas, scratch_for(canvas), flat, periods, forms, codes, facts)
    raise_if_stopped()

    period, population, height, width, walls, group = (
        facts[name].tolist()
        for name in ("period", "population", "height", "width", "walls", "group")
    )
    # Few patterns differ in the prefix of their id or in their symmetry, so these are cached.
    prefix_of = cache(partial(_prefix, grid))
    prefixes = map(prefix_of, (facts["walls"] != 0).tolist(), period, population, height, width)
    ids = list(map(str.__add__, prefixes, _texts(codes, facts["code_length"])))
    cells = _first_bytes(np.packbits(forms, axis=1), (facts["height"] * facts["width"] + 7) // 8)
    symmetries = rows * cols * (8 if rows == cols else 4) if grid.torus else 8
    nothing, stays = [None] * count, facts["moves_generations"] == 0
    return Columns(
        {
            "rule": [str(grid.rule)] * count,
            "topology": [str(grid.topology)] * count,
            "period": period,
            "population": population,
            "id": ids,
            "height": height,
            "width": width,
            "walls": walls,
            "symmetry_group": group,
            "images": (symmetries // facts["ties"]).tolist(),
            "cells": cells,
            "greatest_population": facts["greatest_population"].tolist(),
            "heat": (facts["changes"] / facts["period"]).tolist(),
            "volatility": ((facts["active"] - facts["stator"]) / facts["active"]).tolist(),
            "mod": facts["mod"].tolist(),
            "kind": [_KINDS[kind] for kind in facts["kind"].tolist()],
            "symmetry": nothing if grid.torus else list(map(class_name, group, height, width)),
            "name": names_of(
                grid.rule, (rows, cols) if grid.torus else None, ids, population, cells
            ),
            **{
                name: np.ma.array(facts[name], mask=stays).tolist() if grid.torus else nothing
                for name in ("moves_rows", "moves_cols", "moves_generations")
            },
            "boxes": nothing,
        }
    )


def _prefix(grid: Grid, walled: bool, period: int, population: int, height: int, width: int) -> str:
    return pattern_id(grid.topology, walled, period, population, (height, width), code="")


def _texts(rows: Bytes, lengths: NDArray[np.int64]) -> list[str]:
    """The first so many characters of each row. NumPy ends a string at its trailing zeros."""
    width = rows.shape[1]
    cut = np.where(np.arange(width) < lengths[:, None], rows, 0).astype(np.uint32)
    texts: list[str] = cut.view(f"U{width}").ravel().tolist()
    return texts


def _first_bytes(rows: Bytes, lengths: NDArray[np.int64]) -> list[bytes]:
    data, firsts = rows.tobytes(), np.arange(len(rows)) * rows.shape[1]
    ends = firsts + lengths
    return [data[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)]
