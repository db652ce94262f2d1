"""Boards as SVG. `templates/static/board.js` draws the same pictures in the browser.

A run of cells is one stroke, which the style sheet cuts into squares with a dash pattern. That
keeps a picture to a few hundred bytes.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from markupsafe import Markup, escape

from ..life.board import generations, pack, unpack
from ..life.pattern import Pattern
from ..life.walls import wall_names

_LEAST_VIEW = 7  # in cells, so that a block is not drawn as large as a pulsar


def stator_of(pattern: Pattern) -> bytes:
    """The cells that are always alive, packed. A long cycle is seldom followed to its end."""
    if pattern.period == 1:
        return pattern.cells
    if pattern.volatility == 1:
        return bytes(len(pattern.cells))
    ever = always = pattern.board
    for phase in islice(generations(ever, pattern.rule, pattern.torus), 1, pattern.period):
        ever, always = ever | phase, always & phase
        if math.isclose(1 - np.count_nonzero(always) / np.count_nonzero(ever), pattern.volatility):
            break  # any later change to either would raise the volatility
    return pack(always)


def seed_of(p: Pattern, stator: bytes) -> str:
    """All that a browser needs to draw the pattern and run it."""
    size = f"{p.height} {p.width} {p.period} {p.walls} {int(p.torus)}"
    return f"{escape(p.rule)} {size} {p.cells.hex()} {stator.hex().rstrip('0')}"


def picture(pattern: Pattern) -> Markup:
    """The first phase, ready to be animated."""
    stator = stator_of(pattern)
    seed = f' data-seed="{seed_of(pattern, stator)}"' * (pattern.period > 1)
    return _svg(pattern, pattern.cells, stator, seed)


def phase_pictures(pattern: Pattern, most: int) -> Iterator[Markup]:
    stator = stator_of(pattern)
    return (_svg(pattern, pack(phase), stator) for phase in pattern.first_phases(most))


def _svg(p: Pattern, cells: bytes, stator: bytes, attributes: str = "") -> Markup:
    view, ground = _ground(p.height, p.width, p.walls, p.torus)
    fixed, size = int.from_bytes(stator), 8 * len(cells)
    layers = {
        "stator": _strokes(f"{fixed:0{size}b}", p.height, p.width),
        "rotor": _strokes(f"{int.from_bytes(cells) & ~fixed:0{size}b}", p.height, p.width),
        "echo": _echo(cells, p.height, p.width) if p.torus else "",
    }
    paths = "".join(f'<path class="{name}" d="{d}"/>' for name, d in layers.items() if d)
    return Markup(f'<svg viewBox="{view}" aria-hidden="true"{attributes}>{ground}{paths}</svg>')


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
    if torus:
        ground += f'<path class="seam" d="M-0.05 -0.5h{cols}v{rows}h-{cols}z"/>'
    if walls:
        ground += f'<path class="wall" d="{_walls(rows, cols, walls)}"/>'
    return view, ground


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
