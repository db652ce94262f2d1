"""A pattern's card, for the lists and for the search."""

from functools import cache
from itertools import product

from ..figures import counted, percent
from ..life.symmetry import FAMILY, Group
from ..life.walls import Walls, offsets
from ..patterns.pattern import Kind, Pattern
from .addresses import has_page
from .atlas import Atlas
from .pictures import Seed

_FEW_TIMES = 1000


def caption(p: Pattern) -> str:
    """The line under a card's name."""
    what = "still" if p.period == 1 and not p.spaceship else f"p{p.period}"
    size = "" if p.spaceship else f"{p.height}×{p.width} · "
    return f"{what} · {size}{counted(p.population, 'cell')}"


def tag(p: Pattern) -> str:
    """What a card's picture does not make plain."""
    if left := p.frequency:
        return counted(left.times, "time") if left.times < _FEW_TIMES else percent(left.share)
    if p.basin and not p.basin.boards:
        return "not in the sample"
    if p.basin:
        few = p.basin.share < 1e-5 and not p.basin.sample
        return counted(p.basin.boards, "board") if few else percent(p.basin.share)
    kind = p.kind.value if p.kind is not Kind.SINGLE else ""
    if p.spaceship:
        return ", ".join(filter(None, [p.speed, kind]))
    return "travels" if p.displacement else kind


def card_of(p: Pattern, seed: Seed, basins: dict[str, int]) -> list[object]:
    """The values that `cardFrom` in `templates/static/cards.js` names."""
    return [
        *(p.id, p.name or "", str(seed), p.population, round(p.heat, 3)),
        *(p.symmetry or "", p.kind.value, tag(p), int(has_page(p))),
        *(p.origins[0] if p.origins else "", room_of(p)),
        *([basins] if basins else []),
    ]


def room_of(p: Pattern) -> str | dict[Group, int]:
    """What tells the search the grids that a pattern occurs on, or the boxes that it fits."""
    return p.boxes or ("" if p.torus else _stances(p.walls, p.group))


@cache
def _stances(walls: Walls, own: Group) -> dict[Group, int]:
    """For each symmetry that it can have about a grid's centre, the room to spare that allows that.

    Along an axis that room is none, odd or even: 0, 1 or 2. Each pair is bit 3 × down + across.
    """
    spares = list(product(range(3), repeat=2))
    return {
        group: sum(1 << n for n, spare in enumerate(spares) if offsets(walls, *spare, (group,)))
        for group in FAMILY
        if group & own == group
    }


def basins_in(world: Atlas, p: Pattern) -> dict[str, int]:
    """How many boards end as it, by the size of their grid."""
    return {size: ends.basins[p.id] for size, ends in world.fates.items() if p.id in ends.basins}
