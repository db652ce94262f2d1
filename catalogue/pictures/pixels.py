"""Scenes in pixels: an animated GIF, a PNG, or the pages of a PDF file."""

from collections.abc import Sequence
from functools import cache, partial
from io import BytesIO
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, framed
from .scene import INK, PAPER, RULED, WALL, Line, Scene, font_file

_COLOURS = PAPER, INK, WALL, RULED
_WALL, _RULED = 2, 3
_SHADES = 8  # from paper to ink, for the edges of letters. They follow the colours in the palette.
_LONGEST_DELAY_MS = 655_350  # A GIF counts hundredths of a second in 16 bits.


def gif_file(scene: Scene) -> bytes:
    """A board that stays the same is one frame, which is held for as long as a GIF allows."""
    runs = [list(run) for _, run in groupby(scene.frames, np.ndarray.tobytes)]
    first, *others = _images(scene, np.array([run[0] for run in runs]))
    delays = [min(len(run) * scene.frame_ms, _LONGEST_DELAY_MS) for run in runs]
    options = {"duration": delays, "loop": 0, "comment": scene.caption}
    first.save(file := BytesIO(), "GIF", save_all=True, append_images=others, **options)
    return file.getvalue()


def png_file(scene: Scene) -> bytes:
    _images(scene, scene.frames[:1])[0].save(file := BytesIO(), "PNG")
    return file.getvalue()


def _images(scene: Scene, boards: Board) -> list[Any]:
    from PIL import Image  # It is slow to import, and needed only here.

    frames = framed(boards).view(np.uint8)
    scale = scene.pixels_a_cell(16, 1024 if len(scene.outlines) != 1 else 512)
    cell = np.ones((scale, scale), np.uint8)
    if scale >= 4:
        cell[-1] = cell[:, -1] = 0
    marks = _marks(scene, scale, (frames.shape[2] * scale, frames.shape[1] * scale))
    images = [Image.fromarray(np.maximum(np.kron(frame, cell), marks)) for frame in frames]
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in _COLOURS])
    shades = np.linspace(colours[0], colours[1], _SHADES)
    for image in images:
        image.putpalette(np.vstack([colours, shades]).astype(np.uint8).tobytes())
    return images


def _marks(scene: Scene, scale: int, size: tuple[int, int]) -> NDArray[np.uint8]:
    """All that is drawn over the cells and their margin, by its place in the palette."""
    from PIL import Image, ImageDraw, ImageFont

    def pixels(line: Line, spread: int = 0) -> tuple[slice, slice]:
        left, right = sorted(round((x + 1) * scale) - 1 for x in line[::2])
        top, bottom = sorted(round((y + 1) * scale) - 1 for y in line[1::2])
        return slice(top - spread, bottom + spread + 1), slice(left - spread, right + spread + 1)

    letters = ImageDraw.Draw(page := Image.new("L", size))
    font = cache(partial(ImageFont.truetype, font_file()))
    for x, y, text, height in scene.writings():
        place = (x + 1) * scale, (y + 1) * scale
        letters.text(place, text, _SHADES - 1, font(max(height * scale, 1)), "ls")
    marks = np.array(page)
    marks[marks > 0] += len(_COLOURS)
    for outline in scene.outlines:
        for line in outline.grid_lines() if scene.grid_lines else ():
            marks[pixels(line)] = _RULED
        for line in outline.edge_lines():
            if outline.torus:
                marks[pixels(line)][::3, ::3] = _WALL
            else:
                marks[pixels(line, scale // 10)] = _WALL
    return marks


_PAGE = 210, 297  # A4, in millimetres
_ROOM = 186, 255  # This much fits US Letter too.
_LARGEST_CELL = 7
_FONT = "lifecat-labels"

PAGE_SHAPE = _ROOM[1] / _ROOM[0]
"""The height of what a page can show, for each unit of its width."""


def pdf_file(pages: Sequence[Scene]) -> bytes:
    """Cells are of one size on every page."""
    from reportlab.lib.units import mm  # It is slow to import, and needed only here.
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfbase.ttfonts import TTFont
    from reportlab.pdfgen.canvas import Canvas

    registerFont(TTFont(_FONT, font_file()))
    _, rows, cols = np.max([scene.frames.shape for scene in pages], axis=0).tolist()
    cell = min(_LARGEST_CELL, _ROOM[0] / cols, _ROOM[1] / rows) * mm
    canvas = Canvas(file := BytesIO(), (_PAGE[0] * mm, _PAGE[1] * mm), invariant=True)
    canvas.setTitle(pages[0].caption)
    for scene in pages:
        canvas.translate((_PAGE[0] - _ROOM[0]) / 2 * mm, (_PAGE[1] + _ROOM[1]) / 2 * mm)
        canvas.scale(cell, cell)
        _draw(scene, canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw(scene: Scene, canvas: Any) -> None:
    """On a page, y goes upwards."""
    canvas.setFillColor(INK)
    for row, col in np.argwhere(scene.frames[0]).tolist():
        canvas.rect(col + 0.05, -row - 0.95, 0.9, 0.9, stroke=0, fill=1)

    def stroke(lines: Any, colour: str, width: float, dashes: tuple[float, ...] = ()) -> None:
        canvas.setStrokeColor(colour)
        canvas.setLineWidth(width)
        canvas.setLineCap(0 if dashes else 2)
        canvas.setDash(dashes)
        canvas.lines([(x, -y, to_x, -to_y) for x, y, to_x, to_y in lines])

    for outline in scene.outlines:
        if scene.grid_lines:
            stroke(outline.grid_lines(), RULED, 0.04)
        if outline.torus:
            stroke(outline.edge_lines(), WALL, 0.08, (0.3, 0.2))
        elif outline.walls:
            stroke(outline.edge_lines(), WALL, 0.2)
    for x, y, text, size in scene.writings():
        canvas.setFont(_FONT, size)
        canvas.drawString(x, -y, text)
