"""The pictures of patterns: alone, on a sheet, or generation by generation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board
from ..life.grid import whole_number
from ..pictures.pdf import PAGE_SHAPE
from ..pictures.scene import MAX_CELLS, Outline, Scene, most_frames, note_of_cut
from .exhibit import Exhibit
from .sheet import GAP, checked_size, columns_for

MOST_STEPS = 100

_LONGEST_LABEL = 32
_LETTER_WIDTH = 0.45  # in cells, on average
_STEPS_IN_A_ROW = 8
_PAGE_WIDTHS = 36, 62  # in cells, so that a cell is from 5 to 3 millimetres


@dataclass(frozen=True)
class Style:
    """How pictures are drawn. With `steps`, each pattern is a row of its generations."""

    scale: int | None = None
    labels: bool = False
    grid_lines: bool = False
    steps: int | None = None
    blank: bool = False  # All generations but the first are left empty.

    def __post_init__(self) -> None:
        if self.scale is not None:
            whole_number("scale", self.scale, 1, 256)
        if self.steps is not None:
            whole_number("steps", self.steps, 1, MOST_STEPS)
        elif self.blank:
            raise BadInputError("`blank` leaves later generations empty; give `steps` too")


class _Panel(NamedTuple):
    """One pattern, or one generation of it."""

    exhibit: Exhibit
    phases: Board
    period: int
    label: tuple[str, ...]


def scene_of(exhibits: Sequence[Exhibit], style: Style) -> Scene:
    """All in one picture, which plays if any of them repeats."""
    rows = _rows_of(exhibits, style, moving=True)
    slot = _slot_for(rows)
    columns = (
        min(len(rows[0]), _STEPS_IN_A_ROW) if style.steps else columns_for(len(rows[0]), *slot)
    )
    lines = [line for row in rows for line in chunked(row, columns)]
    return _scene(lines, slot, style, exhibits)


def pages_of(exhibits: Sequence[Exhibit], style: Style) -> list[Scene]:
    """As many on each page as leaves the cells large enough to count."""
    rows = _rows_of(exhibits, style, moving=False)
    down, across = slot = _slot_for(rows)
    wanted = (len(rows[0]) if style.steps else 3) * across - GAP
    width = max(np.clip(wanted, *_PAGE_WIDTHS), across - GAP, down / PAGE_SHAPE)
    lines = [line for row in rows for line in chunked(row, int((width + GAP) // across))]
    pages = chunked(lines, max(int(width * PAGE_SHAPE // down), 1))
    return [_scene(page, slot, style, exhibits) for page in pages]


def run_scene(boards: Iterator[Board], count: int, frame_ms: int, style: Style) -> Scene:
    first = next(boards)
    if count * first.size > 16 * MAX_CELLS:
        raise BadInputError("the picture would be too large; use fewer `steps`")
    frames = np.array([first, *boards])
    return Scene(frames, counted(count, "generation"), frame_ms=frame_ms, scale=style.scale)


def _rows_of(exhibits: Sequence[Exhibit], style: Style, moving: bool) -> list[list[_Panel]]:
    """Each of these starts on a new line."""
    if style.steps:
        if (style.steps + 1) * sum(each.start.board.size for each in exhibits) > 4 * MAX_CELLS:
            raise BadInputError("the picture would be too large; use fewer `steps`, or a `limit`")
        return [_steps_of(each, style.steps, style) for each in exhibits]
    most = most_frames(sum(each.start.board.size for each in exhibits)) if moving else 1
    panels = []
    for each in exhibits:
        period = each.pattern.period if each.pattern and moving else 1
        # Grid lines go round a free pattern too, where its neighbours are.
        phases = each.generations(min(period, most), margin=int(style.grid_lines))
        panels.append(_Panel(each, phases, period, _label_of(each, style)))
    return [panels]


def _steps_of(exhibit: Exhibit, steps: int, style: Style) -> list[_Panel]:
    boards, panels = exhibit.generations(steps + 1, margin=1), []
    if style.blank:
        boards[1:] = False
    for time, board in enumerate(boards):
        name = () if time else _label_of(exhibit, style)
        panels.append(_Panel(exhibit, board[None], 1, (f"generation {time}", *name)))
    return panels


def _label_of(exhibit: Exhibit, style: Style) -> tuple[str, ...]:
    if not style.labels:
        return ()
    text = exhibit.label
    return (text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 3]}...",)


def _slot_for(rows: list[list[_Panel]]) -> tuple[int, int]:
    """The rows and columns that leave room for any panel, with its label and the gap after it."""
    panels = [panel for row in rows for panel in row]
    _, height, width = np.max([panel.phases.shape for panel in panels], axis=0).tolist()
    letters = max((len(line) for panel in panels for line in panel.label), default=0)
    return height + GAP, max(width, math.ceil(letters * _LETTER_WIDTH)) + GAP


def _scene(
    lines: list[list[_Panel]], slot: tuple[int, int], style: Style, exhibits: Sequence[Exhibit]
) -> Scene:
    (down, across), panels = slot, [panel for line in lines for panel in line]
    below = max(len(panel.label) for panel in panels)  # The last gap is left out, but for labels.
    shape = checked_size(len(lines) * down - GAP + below, max(map(len, lines)) * across - GAP)
    period = math.lcm(*(panel.period for panel in panels))
    known = [len(panel.phases) for panel in panels if len(panel.phases) < panel.period]
    frames = np.zeros((min(period, most_frames(math.prod(shape)), *known), *shape), bool)
    outlines = []
    for row, line in enumerate(lines):
        for col, (exhibit, phases, _, label) in enumerate(line):
            top, left, (count, height, width) = row * down, col * across, phases.shape
            frames[:, top : top + height, left : left + width] = phases[
                np.arange(len(frames)) % count
            ]
            outlines.append(Outline(top, left, height, width, exhibit.walls, exhibit.torus, label))
    caption = _caption(exhibits, len(frames), period)
    grid_lines = style.grid_lines or style.blank
    return Scene(frames, caption, outlines, scale=style.scale, grid_lines=grid_lines)


def _caption(exhibits: Sequence[Exhibit], frames: int, period: int) -> str:
    first, cut = exhibits[0], note_of_cut(frames, period)
    if len(exhibits) > 1:
        return f"{counted(len(exhibits), 'pattern')} ({first.start.rule}{cut})"
    return first.pattern.caption(cut) if first.pattern else f"{first.label} ({first.setting})"
