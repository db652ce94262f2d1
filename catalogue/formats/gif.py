"""A pattern as an animated GIF picture."""

from io import BytesIO

import numpy as np

from ..life.board import framed
from ..life.walls import wall_names
from ..patterns.pattern import Pattern
from .frames import FRAME_MS, INK, PAPER, WALL, caption, frames_of


def gif_file(pattern: Pattern) -> bytes:
    from PIL import Image  # slow to import, and needed only here

    frames = framed(frames_of(pattern)).view(np.uint8)
    scale = max(1, min(16, 512 // max(frames.shape[1:])))
    cell = np.ones((scale, scale), np.uint8)
    if scale >= 4:
        cell[-1] = cell[:, -1] = 0
    edges = _edges(pattern, scale)
    images = [Image.fromarray(np.kron(frame, cell) | edges) for frame in frames]
    for image in images:
        image.putpalette(bytes.fromhex((PAPER + INK + WALL).replace("#", "")))
    images[0].save(
        file := BytesIO(),
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=FRAME_MS,
        loop=0,
        comment=caption(pattern, len(frames)),
    )
    return file.getvalue()


def _edges(pattern: Pattern, scale: int) -> np.typing.NDArray[np.uint8]:
    """Colour 2 along the walls, or dotted around a torus."""
    edges = np.zeros(((pattern.height + 2) * scale, (pattern.width + 2) * scale), np.uint8)
    for box in _wall_boxes(pattern):
        left, top = (int(side * scale) for side in box[:2])
        right, bottom = (int(np.ceil(side * scale)) for side in box[2:])
        edges[top:bottom, left:right] = 2
    if pattern.torus:
        edges[[scale - 1, -scale], scale:-scale:3] = edges[scale:-scale:3, [scale - 1, -scale]] = 2
    return edges


def _wall_boxes(pattern: Pattern) -> list[tuple[float, float, float, float]]:
    """The left, top, right and bottom of a bar along each wall, within a margin of one cell."""
    right, bottom, thick = pattern.width + 1, pattern.height + 1, 0.25
    across = {"left": (1 - thick, 1), "right": (right, right + thick)}
    down = {"top": (1 - thick, 1), "bottom": (bottom, bottom + thick)}
    boxes = []
    for words in map(str.split, wall_names(pattern.walls)):
        x = across.get(words[-1], (1 - thick, right + thick))
        y = down.get(words[0], (1 - thick, bottom + thick))
        boxes.append((x[0], y[0], x[1], y[1]))
    return boxes
