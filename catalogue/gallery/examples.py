"""The pictures of the page that explains Life. They are the same in every gallery."""

from functools import cache

import numpy as np
from markupsafe import Markup

from ..life.board import pack
from ..life.rule import LIFE
from ..life.start import Start
from ..patterns.ids import decode
from ..patterns.names import pattern_through
from ..patterns.pattern import Pattern
from ..patterns.reached import object_of
from ..pictures.scene import Outline
from ..pictures.svg import inline_svg
from .addresses import plane_address, playground_with
from .pictures import Seed, run_on_plane, seed_of

_FREE = {"beehive": "xs6_696", "beacon": "xp2_318c", "glider": "xq4_153"}
_WALLED, _WALLED_PERIOD = "wp18_4x5_44622", 18
_SHOWN_LOOSE = 30  # generations


@cache
def examples() -> dict[str, tuple[Seed, str]]:
    """Each one's picture, and its address in the playground."""
    patterns = {name: _on_plane(id) for name, id in _FREE.items()}
    walled = patterns["walled"] = pattern_through(decode(_WALLED)[0], _WALLED_PERIOD, LIFE, False)
    patterns["torus"] = pattern_through(np.pad(decode(_FREE["glider"])[0], 2), 4 * 7, LIFE, True)
    loose = run_on_plane(walled.board, LIFE, _SHOWN_LOOSE), plane_address(LIFE, walled.rle)
    shown = {name: (seed_of(p), playground_with(p, p.rle)) for name, p in patterns.items()}
    return shown | {"loose": loose}


def sketch(rows: str) -> Markup:
    """A picture of rows such as `o.. .O. ...`, where the capital is the cell that matters."""
    cells = np.array([list(row) for row in rows.split()])
    outline = Outline(0, 0, len(cells), len(cells[0]), 0, False)
    return Markup(inline_svg(outline, pack(cells != "."), pack(cells == "o")))


def _on_plane(id: str) -> Pattern:
    recurring = object_of(Start(decode(id)[0]).cells, LIFE, 4)
    assert recurring and recurring.pattern
    return recurring.pattern
