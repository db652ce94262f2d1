"""Boards as SVG: inside a page, or as an animated file.

A run of cells is one stroke, which the style sheet cuts into squares with a dash pattern. That
keeps a picture to a few hundred bytes.
"""

import re
from functools import lru_cache
from html import escape

import numpy as np

from ..life.board import drawn, unpack
from ..life.walls import wall_names
from .scene import INK, LETTER_SIZE, PAPER, RULED, WALL, Outline, Scene

_LEAST_VIEW = 7  # in cells, so that a block on a page is not drawn as large as a pulsar
_STYLE = (
    f".lifecat path{{fill:none;stroke:{WALL}}}"
    f".lifecat .cells{{stroke:{INK};stroke-width:.9;stroke-dasharray:.9 .1}}"
    ".lifecat .wall{stroke-width:.26;stroke-linecap:square}"
    ".lifecat .seam{stroke-width:.08;stroke-dasharray:.3 .2}"
)


def svg_file(scene: Scene) -> str:
    """One path, redrawn for each frame. Viewers that do not animate show the first."""
    _, rows, cols = scene.frames.shape
    paths = [_strokes("".join(drawn(frame, "0", "1")), rows, cols) for frame in scene.frames]
    width, height, scale = cols + 2, rows + 2, scene.pixels_a_cell(24, 960)
    animation = (
        f'<animate attributeName="d" calcMode="discrete" dur="{len(paths) * scene.frame_ms}ms" '
        f'repeatCount="indefinite" values="{";".join(paths)}"/>'
    )
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.05 -1.5 {width} {height}" '
        f'width="{width * scale}" height="{height * scale}" role="img" class="lifecat">',
        f"<title>{escape(scene.caption)}</title>",
        f"<style>{_STYLE}</style>",
        f'<rect x="-1.05" y="-1.5" width="{width}" height="{height}" fill="{PAPER}"/>',
        f'<path class="cells" d="{paths[0]}">{animation if len(paths) > 1 else ""}</path>',
        *(
            f'<g transform="translate({o.left} {o.top})">{edges}</g>'
            for o in scene.outlines
            if (edges := _edges(o.rows, o.cols, o.walls, o.torus))
        ),
        *_grid_lines_and_labels(scene),
        "</svg>\n",
    ]
    return "\n".join(elements)


def _grid_lines_and_labels(scene: Scene) -> list[str]:
    elements = [
        f'<text x="{x:g}" y="{y:g}">{escape(text)}</text>'
        for outline in scene.outlines
        for x, y, text in outline.label_lines()
    ]
    if scene.grid_lines:
        lines = (line for outline in scene.outlines for line in outline.grid_lines())
        path = "".join("M{} {}L{} {}".format(*line) for line in lines)
        elements.append(f'<path d="{path}" style="stroke:{RULED};stroke-width:.06"/>')
    font = f'font-family="sans-serif" font-size="{LETTER_SIZE}" fill="{INK}"'
    return [f'<g transform="translate(-.05 -.5)" {font}>', *elements, "</g>"] if elements else []


def inline_svg(outline: Outline, cells: bytes, stator: bytes, attributes: str = "") -> str:
    """One phase, in layers that the page's style sheet colours."""
    _, _, rows, cols, walls, torus, _ = outline
    view, ground = _ground(rows, cols, walls, torus)
    fixed, size = int.from_bytes(stator), 8 * len(cells)
    layers = {
        "stator": _strokes(f"{fixed:0{size}b}", rows, cols),
        "rotor": _strokes(f"{int.from_bytes(cells) & ~fixed:0{size}b}", rows, cols),
        "echo": _echo(cells, rows, cols) if torus else "",
    }
    paths = "".join(f'<path class="{name}" d="{d}"/>' for name, d in layers.items() if d)
    return f'<svg viewBox="{view}" aria-hidden="true"{attributes}>{ground}{paths}</svg>'


def _strokes(bits: str, rows: int, cols: int, first: int = 0) -> str:
    """The path of cells given in reading order, whose top left is in row and column `first`."""
    return "".join([_row(bits[r * cols : (r + 1) * cols], r + first, first) for r in range(rows)])


@lru_cache(maxsize=1 << 14)
def _row(bits: str, row: int, first: int) -> str:
    return "".join(f"M{run.start() + first} {row}h{len(run[0])}" for run in re.finditer("1+", bits))


def _echo(cells: bytes, rows: int, cols: int) -> str:
    """The ring around a torus, where the cells of the far side show again."""
    ring = unpack(cells, rows, cols)[np.arange(-1, rows + 1) % rows]
    ring = ring[:, np.arange(-1, cols + 1) % cols]
    ring[1:-1, 1:-1] = False
    return _strokes((ring + np.uint8(ord("0"))).tobytes().decode(), rows + 2, cols + 2, -1)


@lru_cache(maxsize=4096)
def _ground(rows: int, cols: int, walls: int, torus: bool) -> tuple[str, str]:
    """The view box, and what lies under every phase: the dead cells, and the walls or the seam."""
    across, down = (max(side + 2 + torus, _LEAST_VIEW) for side in (cols, rows))
    view = f"{(cols - across) / 2 - 0.05:g} {(rows - down - 1) / 2:g} {across} {down}"
    ground = f'<path class="dead" d="{_strokes("1" * rows * cols, rows, cols)}"/>'
    return view, ground + _edges(rows, cols, walls, torus)


def _edges(rows: int, cols: int, walls: int, torus: bool) -> str:
    if torus:
        return f'<path class="seam" d="M-0.05 -0.5h{cols}v{rows}h-{cols}z"/>'
    return f'<path class="wall" d="{_walls(rows, cols, walls)}"/>' if walls else ""


def _walls(rows: int, cols: int, walls: int) -> str:
    left, top, right, bottom = -0.35, -0.8, cols + 0.25, rows - 0.2
    lines = {
        "top": f"M{left} {top}H{right:g}",
        "left": f"M{left} {top}V{bottom:g}",
        "right": f"M{right:g} {top}V{bottom:g}",
        "bottom": f"M{left} {bottom:g}H{right:g}",
        "top left": f"M{left} {top}h.5m-.5 0v.5",
        "top right": f"M{right:g} {top}h-.5m.5 0v.5",
        "bottom left": f"M{left} {bottom:g}h.5m-.5 0v-.5",
        "bottom right": f"M{right:g} {bottom:g}h-.5m.5 0v-.5",
    }
    return "".join(lines[name] for name in wall_names(walls))
