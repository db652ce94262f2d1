"""The kernel that measures cycles. It steps each again for each pass, and stores no phases."""

from typing import NamedTuple

import numpy as np

from .codes import encode, improve
from .jit import i64, kernel, lean
from .kinds import Numbers, kind_of, label_islands, note_junction
from .sheet import (
    Cells,
    Sheet,
    View,
    advance,
    at,
    compare,
    count_neighbours,
    extent,
    load,
    read,
    turned,
    view_of,
)

FACTS = 17


class Desk(NamedTuple):
    """Room to work in. The first five are sheets."""

    cells: Cells
    counts: Cells
    ever: Cells  # 1 for a cell that is alive at some time
    spills: Cells  # 1 for a cell that the rule would make alive at some time
    labels: Cells
    code: Cells
    queue: Numbers
    junctions: Cells
    noted: Numbers  # for a cell and its live neighbours, the last cycle to have that junction


def desk_for(sheet: Sheet) -> Desk:
    framed = (sheet.rows + 2) * (sheet.cols + 2)
    return Desk(
        *np.zeros((6, sheet.size), np.uint8),
        queue=np.empty(2 * framed, np.int64),
        junctions=np.empty((256 * framed + 1, 8), np.uint8),
        noted=np.zeros((256, framed), np.int64),
    )  # type: ignore[misc]


@lean
def measure(sheet: Sheet, desk: Desk, period: int) -> tuple[int, int, int, int, int]:
    """Once round: the least and greatest population, changes, and cells ever and always alive."""
    cells, counts, ever, spills, always = (
        desk.cells,
        desk.counts,
        desk.ever,
        desk.spills,
        desk.labels,
    )
    first, end = at(sheet, -1, -1), at(sheet, sheet.rows, sheet.cols) + 1
    least, greatest, changes, active, stator = sheet.size, 0, 0, 0, 0
    for i in range(first, end):
        ever[i], spills[i], always[i] = 0, 0, 1
    for _ in range(period):
        count_neighbours(sheet, cells, counts)
        for i in range(first, end):
            ever[i] |= cells[i]
            always[i] &= cells[i]
            spills[i] |= sheet.outcomes >> i64(counts[i]) & 1
        population = total(sheet, cells)
        least, greatest = min(least, population), max(greatest, population)
        changes += advance(sheet, cells, counts)
    active, stator = total(sheet, ever), total(sheet, always)
    return least, greatest, changes, active, stator


@lean
def total(sheet: Sheet, cells: Cells) -> int:
    live = 0
    for row in range(sheet.rows):
        for i in range(at(sheet, row, 0), at(sheet, row, sheet.cols)):
            live += i64(cells[i])
    return live


@lean
def compass(view: View, row: int, col: int) -> int:
    """The bit of `Walls` for a cell around a view; 4 for a cell inside it."""
    return 3 * ((row >= 0) + (row >= view.height)) + (col >= 0) + (col >= view.width)


@lean
def walls_around(spills: Cells, view: View) -> int:
    walls = 0
    for row in range(-1, view.height + 1):
        for col in range(-1, view.width + 1):
            spill = spills[view.corner + row * view.down + col * view.across]
            walls |= i64(spill) << compass(view, row, col)
    return walls & ~(1 << 4)


@lean
def add_junctions(
    sheet: Sheet, desk: Desk, envelope: View, walls: int, cycle: int, count: int
) -> int:
    """Add the junctions of this phase that the cycle has not shown before: the new total."""
    birth, frame = sheet.outcomes & 511, 0 if sheet.torus else 1
    for row in range(-frame, envelope.height + frame):
        for col in range(-frame, envelope.width + frame):
            i = envelope.corner + row * envelope.down + col
            crowded = birth & (1 << i64(desk.counts[i])) - 1
            if crowded and not desk.ever[i] and not walls >> compass(envelope, row, col) & 1:
                live = note_junction(sheet, desk.cells, desk.labels, i, desk.junctions[count])
                place = (row + 1) * (sheet.cols + 2) + col + 1
                if live and desk.noted[live, place] != cycle:
                    desk.noted[live, place], count = cycle, count + 1
    return count


@lean
def displacement(
    sheet: Sheet, desk: Desk, form: Cells, period: int, mod: int
) -> tuple[int, int, int]:
    """The first translation of a torus board before its period is up; of several, the shortest."""
    rows, cols = sheet.rows, sheet.cols
    load(sheet, form, desk.cells)
    for time in range(1, period if mod < period else 0):
        count_neighbours(sheet, desk.cells, desk.counts)
        advance(sheet, desk.cells, desk.counts)
        shortest, down, across = rows + cols, 0, 0
        for r in range(-(rows // 2), rows - rows // 2):
            for c in range(-(cols // 2), cols - cols // 2):
                moved = view_of(sheet, r % rows, c % cols, rows, cols)
                if abs(r) + abs(c) < shortest and not compare(desk.cells, moved, form):
                    shortest, down, across = abs(r) + abs(c), r, c
        if down or across:
            return down, across, time
    return 0, 0, 0


@kernel
def survey(
    sheet: Sheet,
    desk: Desk,
    boards: Cells,
    periods: Numbers,
    forms: Cells,
    codes: Cells,
    facts: Numbers,
) -> None:
    """For each cycle, write its least form, the code in its id, and a row of facts."""
    cells, shifts = desk.cells, sheet.rows * sheet.cols if sheet.torus else 1
    for n in range(len(boards)):
        period, form, code = periods[n], forms[n], codes[n]
        load(sheet, boards[n], cells)
        least, greatest, changes, active, stator = measure(sheet, desk, period)
        envelope, walls = view_of(sheet, 0, 0, sheet.rows, sheet.cols), 0
        if not sheet.torus:
            envelope = extent(sheet, desk.ever)
            walls = walls_around(desk.spills, envelope)
        islands = label_islands(sheet, desk.ever, desk.labels, desk.queue)
        free = not (sheet.torus or walls)
        best, length = envelope, len(code) + 1
        ties = times = tied_at = junctions = 0
        for time in range(period):
            for shift in range(shifts):
                corner = envelope.corner + shift // sheet.cols * sheet.stride + shift % sheet.cols
                moved = View(
                    corner, envelope.down, envelope.across, envelope.height, envelope.width
                )
                for orientation in range(8):
                    view = turned(moved, orientation)
                    order = (
                        1
                        if view.height > view.width
                        else compare(cells, view, form)
                        if ties
                        else -1
                    )
                    if order < 0:
                        read(cells, view, form)
                        best, ties, times = view, 0, 0
                    if order <= 0:
                        ties, times, tied_at = (
                            ties + 1,
                            times + (not times or tied_at != time),
                            time,
                        )
            if free:
                length = improve(cells, extent(sheet, cells), code, length, desk.code)
            count_neighbours(sheet, cells, desk.counts)
            if islands > 1:
                junctions = add_junctions(sheet, desk, envelope, walls, n + 1, junctions)
            if period > 1:
                advance(sheet, cells, desk.counts)
        height, width, mod = best.height, best.width, period // times
        whole, group, move = View(i64(0), width, i64(1), height, width), 1, (0, 0, 0)
        if not free:
            length = encode(form, whole, code)
        if sheet.torus:
            move = displacement(sheet, desk, form, period, mod)
        else:
            walls = walls_around(desk.spills, best)
            for orientation in range(1, 8 if height == width else 4):
                group |= (not compare(form, turned(whole, orientation), form)) << orientation
        for i in range(height * width, len(form)):
            form[i] = 0
        kind = kind_of(sheet.outcomes & 511, islands, desk.junctions, junctions)
        row = (period, height, width, least, greatest, changes, active, stator, walls, group)
        for i, fact in enumerate(row + (ties, mod, kind, length) + move):  # noqa: RUF005
            facts[n, i] = fact
