"""A pattern as data: its card for the search, and its sheet for its page or the viewer."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from ..formats.rle import to_rle
from ..life.pattern import Pattern
from ..life.walls import Footprint
from ..store.summaries import holds
from .addresses import catagolue_address, has_page
from .atlas import World
from .facts import facts_of, habitat, summary, tag
from .parts import parts_of
from .pictures import seed_of, stator_of

Sheet = dict[str, Any]


def card_of(p: Pattern) -> list[object]:
    """The values that `cardFrom` in `templates/static/cards.js` names."""
    return [
        *(p.id, p.name or "", seed_of(p, stator_of(p)), p.population, round(p.heat, 3)),
        *(p.symmetry or "", p.kind.value, tag(p), int(has_page(p))),
    ]


def sheets_for(copy: Connection, world: World) -> Callable[[Pattern], Sheet]:
    """The maker of one world's sheets. A part comes with its number and whether it is published."""
    published = lru_cache(maxsize=1 << 14)(lambda part: holds(copy, part))

    @lru_cache(maxsize=1 << 14)
    def bounded_grids(footprint: Footprint) -> list[tuple[int, int, int]]:
        return [(*size, n) for size in world.surveys if (n := footprint.cycles_on(*size))]

    def sheet_of(p: Pattern) -> Sheet:
        if p.torus:
            grids = [(p.height, p.width, p.images)] * ((p.height, p.width) in world.surveys)
        else:
            grids = bounded_grids(Footprint(p.height, p.width, p.walls, p.group, p.images))
        return {
            "summary": summary(p),
            "facts": facts_of(p),
            "habitat": habitat(p),
            "grids": grids,
            "parts": [(part, number, published(part)) for part, number in parts_of(p)],
            "rle": to_rle(p),
            "catagolue": catagolue_address(p),
        }

    return sheet_of
