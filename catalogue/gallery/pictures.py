"""The pictures of patterns on pages. `templates/static/board.js` draws the same in the browser."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from markupsafe import Markup, escape

from ..formats.svg import inline_svg
from ..life.board import generations, pack
from ..patterns.pattern import Pattern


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
    return Markup(inline_svg(pattern, pattern.cells, stator, seed))


def phase_pictures(pattern: Pattern, most: int) -> Iterator[Markup]:
    stator = stator_of(pattern)
    return (
        Markup(inline_svg(pattern, pack(phase), stator)) for phase in pattern.first_phases(most)
    )
