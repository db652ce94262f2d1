"""A scene as an animated GIF picture."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from ..life.board import framed
from ..life.walls import wall_names
from ..pictures.scene import INK, PAPER, WALL, Outline, Scene


def gif_file(scene: Scene) -> bytes:
    from PIL import Image  # slow to import, and needed only here

    frames = framed(scene.frames).view(np.uint8)
    scale = scene.pixels_a_cell(16, 1024 if len(scene.outlines) != 1 else 512)
    cell = np.ones((scale, scale), np.uint8)
    if scale >= 4:
        cell[-1] = cell[:, -1] = 0
    edges = np.zeros(np.multiply(frames.shape[1:], scale), np.uint8)
    for outline in scene.outlines:
        _draw(outline, edges[outline.top * scale :, outline.left * scale :], scale)
    images = [Image.fromarray(np.kron(frame, cell) | edges) for frame in frames]
    for image in images:
        image.putpalette(bytes.fromhex((PAPER + INK + WALL).replace("#", "")))
    images[0].save(
        file := BytesIO(),
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=scene.frame_ms,
        loop=0,
        comment=scene.caption,
    )
    return file.getvalue()


def _draw(outline: Outline, pixels: NDArray[np.uint8], scale: int) -> None:
    """Colour 2 along the walls, or dotted around a torus, within a margin of one cell."""
    thick, bottom, right = -(-scale // 4), (outline.rows + 1) * scale, (outline.cols + 1) * scale
    down = {"top": slice(scale - thick, scale), "bottom": slice(bottom, bottom + thick)}
    across = {"left": slice(scale - thick, scale), "right": slice(right, right + thick)}
    for words in map(str.split, wall_names(outline.walls)):
        rows = down.get(words[0], slice(scale - thick, bottom + thick))
        pixels[rows, across.get(words[-1], slice(scale - thick, right + thick))] = 2
    if outline.torus:
        pixels[[scale - 1, bottom], scale:right:3] = pixels[scale:bottom:3, [scale - 1, right]] = 2
