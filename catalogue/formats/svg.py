"""A pattern as an animated SVG picture."""

import re
from html import escape

from ..life.board import Board, drawn
from ..life.pattern import Pattern
from .frames import FRAME_MS, INK, PAPER, WALL, caption, frames_of, wall_boxes


def svg_file(pattern: Pattern) -> str:
    """One path, redrawn for each phase. Viewers that do not animate show the first."""
    paths = [_path(frame) for frame in frames_of(pattern)]
    width, height = pattern.width + 2, pattern.height + 2
    scale = max(1, min(24, 960 // max(width, height)))
    animation = (
        f'<animate attributeName="d" calcMode="discrete" dur="{len(paths) * FRAME_MS}ms" '
        f'repeatCount="indefinite" values="{";".join(paths)}"/>'
    )
    seam = (
        f'<rect x="1" y="1" width="{pattern.width}" height="{pattern.height}" fill="none" '
        f'stroke="{WALL}" stroke-width=".1" stroke-dasharray=".25"/>'
    )
    walls = "".join(f"M{x} {y}H{far}V{low}H{x}z" for x, y, far, low in wall_boxes(pattern))
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * scale}" height="{height * scale}" role="img">',
        f"<title>{escape(caption(pattern, len(paths)))}</title>",
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        f'<path fill="{INK}" d="{paths[0]}">{animation * (len(paths) > 1)}</path>',
        f'<path fill="{WALL}" d="{walls}"/>' * bool(walls),
        seam * pattern.torus,
        "</svg>\n",
    ]
    return "\n".join(filter(None, elements))


def _path(board: Board) -> str:
    return "".join(
        f"M{cell.start() + 1}.05 {row}.05h.9v.9h-.9z"
        for row, text in enumerate(drawn(board), 1)
        for cell in re.finditer("@", text)
    )
