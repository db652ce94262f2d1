"""The pictures of patterns: alone, on a sheet, or generation by generation."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, constrained_batches, map_reduce

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board
from ..life.grid import MAX_SIDE, whole_number
from ..patterns.wording import rule_in_words
from ..pictures.pixels import PAGE_SHAPE
from ..pictures.scene import (
    LETTER_SIZE,
    MAX_CELLS,
    Outline,
    Scene,
    Writing,
    most_frames,
    note_of_cut,
)
from .exhibit import Exhibit, one_line

GAP = 4
"""Two cells would keep patterns from sharing a neighbour, and four also part them to the eye."""


def columns_for(count: int, down: int, across: int) -> int:
    """How many places of this size to put side by side, for a sheet a little wider than tall."""
    return min(count, math.ceil(math.sqrt(1.5 * count * down / across)))


def checked_size(rows: int, cols: int) -> tuple[int, int]:
    if max(rows, cols) > MAX_SIDE:
        raise BadInputError(f"the sheet would be over {MAX_SIDE} cells a side; set a `limit`")
    return rows, cols


MOST_STEPS = 100

_LONGEST_LABEL, _LONGEST_TITLE = 32, 200
_TITLE_SIZE = 1.4
_LETTER_WIDTH = 0.45  # in cells, on average
_STEPS_IN_A_ROW, _STEP_GAP = 8, 1
_PAGE_WIDTHS = 36, 62  # in cells, so that a cell is from 5 to 3 millimetres


@dataclass(frozen=True)
class Style:
    """How pictures are drawn. With `steps`, each pattern is a row of its generations."""

    scale: int | None = None
    labels: bool = False
    grid_lines: bool = False
    steps: int | None = None
    blank: bool = False  # All generations but the first are left empty.
    title: str | None = None

    def __post_init__(self) -> None:
        if self.scale is not None:
            whole_number("scale", self.scale, 1, 256)
        if self.steps is not None:
            whole_number("steps", self.steps, 1, MOST_STEPS)
        elif self.blank:
            raise BadInputError("`blank` leaves later generations empty; give `steps` too")
        if not isinstance(self.title, str | None) or len(self.title or "") > _LONGEST_TITLE:
            raise BadInputError(f"a `title` is a text of at most {_LONGEST_TITLE} characters")

    @property
    def worksheet(self) -> bool:
        """Exercises, or their answers. Both state the rule, and have the same numbers."""
        return self.blank or bool(self.steps and self.title)


class _Panel(NamedTuple):
    """One pattern, or one generation of it."""

    exhibit: Exhibit
    phases: Board
    period: int
    label: tuple[str, ...]


class _Row(NamedTuple):
    """Panels side by side, in places of one size."""

    panels: list[_Panel]
    down: int  # from its top to that of the next row
    across: int  # from the left of one panel to that of the next
    gap: int  # the part of that which is always empty

    @property
    def width(self) -> int:
        return len(self.panels) * self.across - self.gap

    def wrapped(self, most: int) -> Iterator["_Row"]:
        return (self._replace(panels=some) for some in chunked(self.panels, most))


class _Heading(NamedTuple):
    writings: list[Writing]
    down: int  # to the top of the first row
    width: int


def scene_of(exhibits: Sequence[Exhibit], style: Style) -> Scene:
    """All in one picture, which plays if any of them repeats."""
    rows = _rows_of(exhibits, style, moving=True)
    panels, down, across, _ = rows[0]
    columns = _STEPS_IN_A_ROW if style.steps else columns_for(len(panels), down, across)
    lines = [line for row in rows for line in row.wrapped(columns)]
    heading = _heading(exhibits, style, max(line.width for line in lines))
    return _scene(lines, heading, style, exhibits)


def pages_of(exhibits: Sequence[Exhibit], style: Style) -> list[Scene]:
    """As many on each page as leaves the cells large enough to count."""
    rows = _rows_of(exhibits, style, moving=False)
    wanted = max(row.width if style.steps else 3 * row.across - row.gap for row in rows)
    needed = max(max(row.across - row.gap, row.down / PAGE_SHAPE) for row in rows)
    width = max(np.clip(wanted, *_PAGE_WIDTHS), needed)
    lines = [line for row in rows for line in row.wrapped(int((width + row.gap) // row.across))]
    heading = _heading(exhibits, style, math.floor(width))
    height = max(math.floor(width * PAGE_SHAPE) - heading.down, 1)
    pages = constrained_batches(lines, height, get_len=lambda line: line.down, strict=False)
    return [_scene(page, heading, style, exhibits) for page in pages]


def _heading(exhibits: Sequence[Exhibit], style: Style, width: int) -> _Heading:
    paragraphs = [(title, _TITLE_SIZE)] if (title := one_line(style.title)) else []
    if style.blank:
        paragraphs.append((f"Name: {'_' * 36}", LETTER_SIZE))
    if style.worksheet:
        paragraphs += [(text, LETTER_SIZE) for text in _instructions(exhibits)]
    writings, y, used = [], 0.0, 0
    for text, size in paragraphs:
        # A title may be all in capitals, which are wider.
        letter = _LETTER_WIDTH * size / LETTER_SIZE * (1.25 if size == _TITLE_SIZE else 1)
        for line in textwrap.wrap(text, int(max(width, _PAGE_WIDTHS[0]) / letter)):
            writings.append(Writing(0, y := y + 1.3 * size, line, size))
            used = max(used, math.ceil(len(line) * letter))
        y += size
    return _Heading(writings, math.ceil(y) + 1 if writings else 0, used)


def _instructions(exhibits: Sequence[Exhibit]) -> Iterator[str]:
    by_rule = map_reduce(enumerate(exhibits, 1), lambda x: x[1].start.rule, lambda x: str(x[0]))
    for rule, numbers in by_rule.items():
        yield (f"For {', '.join(numbers)}: " if len(by_rule) > 1 else "") + rule_in_words(rule)
    if any(each.walls for each in exhibits):
        yield "A thick line is a wall. Every cell beyond it stays dead."
    if any(each.start.torus for each in exhibits):
        yield "A grid with a broken outline wraps round: each edge touches the opposite one."


def run_scene(boards: Iterator[Board], count: int, frame_ms: int, style: Style) -> Scene:
    first = next(boards)
    if count * first.size > 16 * MAX_CELLS:
        raise BadInputError("the picture would be too large; use fewer `steps`")
    frames = np.array([first, *boards])
    return Scene(frames, counted(count, "generation"), frame_ms=frame_ms, scale=style.scale)


def _rows_of(exhibits: Sequence[Exhibit], style: Style, moving: bool) -> list[_Row]:
    """A row for each pattern's generations, or else one for all the patterns."""
    if style.steps:
        if (style.steps + 1) * sum(each.start.board.size for each in exhibits) > 4 * MAX_CELLS:
            raise BadInputError("the picture would be too large; use fewer `steps`, or a `limit`")
        steps = (_steps_of(each, n, style.steps, style) for n, each in enumerate(exhibits, 1))
        return [_row_of(panels, _STEP_GAP) for panels in steps]
    most = most_frames(sum(each.start.board.size for each in exhibits)) if moving else 1
    panels = []
    for number, each in enumerate(exhibits, 1):
        period = each.pattern.period if each.pattern and moving else 1
        # Grid lines go round a free pattern too, where its neighbours are.
        phases = each.start.generations(min(period, most), margin=int(style.grid_lines))
        panels.append(_Panel(each, phases, period, _label_of(each, number, style)))
    return [_row_of(panels, GAP)]


def _steps_of(exhibit: Exhibit, number: int, steps: int, style: Style) -> list[_Panel]:
    boards, panels = exhibit.start.generations(steps + 1, margin=1), []
    if style.blank:
        boards[1:] = False
    for time, board in enumerate(boards):
        name = () if time else _label_of(exhibit, number, style)
        panels.append(_Panel(exhibit, board[None], 1, (*name, f"generation {time}")))
    return panels


def _label_of(exhibit: Exhibit, number: int, style: Style) -> tuple[str, ...]:
    """An exercise has only its number, since a name or an id would tell what becomes of it."""
    if style.worksheet and (style.blank or not style.labels):
        return (f"Exercise {number}",)
    if not style.labels:
        return ()
    text = f"{number}. {exhibit.label}" if style.worksheet else exhibit.label
    return (text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 3]}...",)


def _row_of(panels: list[_Panel], gap: int) -> _Row:
    """Its places leave room for any of the panels, with its label."""
    _, height, width = np.max([panel.phases.shape for panel in panels], axis=0).tolist()
    letters = max((len(line) for panel in panels for line in panel.label), default=0)
    return _Row(panels, height + GAP, max(width, math.ceil(letters * _LETTER_WIDTH)) + gap, gap)


def _scene(
    lines: Sequence[_Row], heading: _Heading, style: Style, exhibits: Sequence[Exhibit]
) -> Scene:
    panels = [panel for line in lines for panel in line.panels]
    *tops, bottom = accumulate((line.down for line in lines), initial=heading.down)
    below = max(len(panel.label) for panel in panels)  # The last gap is left out, but for labels.
    shape = checked_size(bottom - GAP + below, max(heading.width, *(x.width for x in lines)))
    period = math.lcm(*(panel.period for panel in panels))
    known = [len(panel.phases) for panel in panels if len(panel.phases) < panel.period]
    frames = np.zeros((min(period, most_frames(math.prod(shape)), *known), *shape), bool)
    outlines = []
    for top, line in zip(tops, lines, strict=True):
        for col, (exhibit, phases, _, label) in enumerate(line.panels):
            left, (count, height, width) = col * line.across, phases.shape
            times, torus = np.arange(len(frames)) % count, exhibit.start.torus
            frames[:, top : top + height, left : left + width] = phases[times]
            outlines.append(Outline(top, left, height, width, exhibit.walls, torus, label))
    caption = "Exercises" if style.blank else _caption(exhibits, len(frames), period)
    if title := one_line(style.title):
        caption = title + note_of_cut(len(frames), period)
    return Scene(
        frames,
        caption,
        outlines,
        scale=style.scale,
        grid_lines=style.grid_lines or style.blank,
        heading=heading.writings,
    )


def _caption(exhibits: Sequence[Exhibit], frames: int, period: int) -> str:
    first, cut = exhibits[0], note_of_cut(frames, period)
    if len(exhibits) > 1:
        return f"{counted(len(exhibits), 'pattern')} ({first.start.rule}{cut})"
    return first.pattern.caption(cut) if first.pattern else f"{first.label} ({first.start.setting})"
