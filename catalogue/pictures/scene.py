"""What a picture shows, whatever its format, and the same as SVG."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from ..errors import BadInputError
from ..life.board import Board, drawn, unpack
from ..life.grid import Walls, wall_names

MAX_FRAMES = 240
MAX_CELLS = 1 << 22  # over all frames
MAX_PIXELS = 1 << 30
FRAME_MS = 200
PAPER, INK, WALL = "#ffffff", "#1f2933", "#c2410c"
RULED = "#9aa5b1"

LETTER_SIZE, LINE_HEIGHT = 0.8, 1.1
"""Of a label, in cells."""

Line = tuple[float, float, float, float]
"""From one x and y to another, in cells from the top left corner of the first cell."""

_WALL_GAP, _CORNER = 0.15, 0.5


class Outline(NamedTuple):
    """Where a pattern stands in a scene, and the walls or the seam around it."""

    top: int
    left: int
    rows: int
    cols: int
    walls: Walls
    torus: bool
    label: tuple[str, ...] = ()  # its lines

    def grid_lines(self) -> list[Line]:
        bottom, right = self.top + self.rows, self.left + self.cols
        across = [(self.left, y, right, y) for y in range(self.top, bottom + 1)]
        return [*across, *((x, self.top, x, bottom) for x in range(self.left, right + 1))]

    def edge_lines(self) -> list[Line]:
        """Its walls, or all four sides of a torus. A corner that is a wall is two short lines."""
        xs = {"left": self.left - _WALL_GAP, "right": self.left + self.cols + _WALL_GAP}
        ys = {"top": self.top - _WALL_GAP, "bottom": self.top + self.rows + _WALL_GAP}
        lines = []
        for name in [*xs, *ys] if self.torus else wall_names(self.walls):
            if name in xs:
                lines.append((xs[name], ys["top"], xs[name], ys["bottom"]))
            elif name in ys:
                lines.append((xs["left"], ys[name], xs["right"], ys[name]))
            else:
                end, side = name.split()
                x, y = xs[side], ys[end]
                lines.append((x, y, x + (_CORNER if side == "left" else -_CORNER), y))
                lines.append((x, y, x, y + (_CORNER if end == "top" else -_CORNER)))
        return lines


class Writing(NamedTuple):
    """A line of text, whose baseline starts at x and y."""

    x: float
    y: float
    text: str
    size: float = LETTER_SIZE


@dataclass(frozen=True)
class Scene:
    frames: Board
    caption: str
    outlines: Sequence[Outline] = ()
    frame_ms: int = FRAME_MS
    scale: int | None = None  # pixels to a cell
    grid_lines: bool = False
    heading: Sequence[Writing] = ()

    def writings(self) -> list[Writing]:
        """The heading, and then the label under each pattern."""
        labels = (
            Writing(each.left, each.top + each.rows + 0.2 + n * LINE_HEIGHT, text)
            for each in self.outlines
            for n, text in enumerate(each.label, 1)
        )
        return [*self.heading, *labels]

    def pixels_a_cell(self, usual: int, room: int) -> int:
        """The scale that was asked for, or else the usual one as far as there is room."""
        _, rows, cols = self.frames.shape
        legible = usual if self.grid_lines or self.writings() else 1
        scale = self.scale or max(legible, min(usual, room // (max(rows, cols) + 2)))
        height, width = (rows + 2) * scale, (cols + 2) * scale
        if max(height, width) >= 1 << 16 or len(self.frames) * height * width > MAX_PIXELS:
            raise BadInputError(
                "the picture would be too large; use a smaller `scale`, or show less"
            )
        return scale


def font_file() -> str:
    """The font of labels. It has the Latin alphabets, and Greek and Cyrillic too."""
    return str(files("font_source_sans_pro") / "files" / "SourceSansPro-Regular.ttf")


def most_frames(cells: int) -> int:
    return max(1, min(MAX_FRAMES, MAX_CELLS // cells))


def note_of_cut(frames: int, period: int) -> str:
    """What a caption adds if the picture has only some of the phases."""
    return f", first {frames} of {period} phases" if frames < period else ""


# Boards as SVG: inside a page, or as an animated file.
#
# A run of cells is one stroke, which the style sheet cuts into squares with a dash pattern. That
# keeps a picture to a few hundred bytes.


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
        f'<text x="{x:g}" y="{y:g}" font-size="{size}">{escape(text)}</text>'
        for x, y, text, size in scene.writings()
    ]
    if scene.grid_lines:
        lines = (line for outline in scene.outlines for line in outline.grid_lines())
        path = "".join("M{} {}L{} {}".format(*line) for line in lines)
        elements.append(f'<path d="{path}" style="stroke:{RULED};stroke-width:.06"/>')
    font = f'font-family="sans-serif" fill="{INK}"'
    return [f'<g transform="translate(-.05 -.5)" {font}>', *elements, "</g>"] if elements else []


def inline_svg(outline: Outline, cells: bytes, stator: bytes, attributes: str = "") -> str:
    """One phase, in layers that the page's style sheet colours."""
    _, _, rows, cols, walls, torus, _ = outline
    view, ground = _ground(rows, cols, walls, torus)
    fixed, size = int.from_bytes(stator), 8 * len(cells)
    paths = "".join(
        f'<path class="{name}" d="{_strokes(f"{bits:0{size}b}", rows, cols)}"/>'
        for name, bits in (("stator", fixed), ("rotor", int.from_bytes(cells) & ~fixed))
        if bits
    )
    if torus and (echo := _echo(cells, rows, cols)):
        paths += f'<path class="echo" d="{echo}"/>'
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
