"""A pattern as data: its card for lists and the search, and its portrait for its page."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from more_itertools import chunked
from sqlalchemy import Connection

from ..figures import counted, percent
from ..life.board import Board, pack
from ..life.grid import Topology
from ..life.rule import Rule
from ..life.run_lengths import rle_of
from ..life.symmetry import FAMILY, Group
from ..life.transitions import RuleRange
from ..life.walls import Walls, offsets
from ..patterns.details import on_the_plane, parts_of, ranges_of
from ..patterns.names import entries
from ..patterns.pattern import Basin, Kind, Pattern
from ..patterns.wording import facts_of, introduction, occurrence
from ..store.patterns import find
from ..store.summaries import holds
from .addresses import catagolue_address, has_page, plane_address, playground_with
from .atlas import Atlas, GridList
from .glosses import glosses_for
from .parents import MARGIN, smallest_parents
from .pictures import Seed

Portrait = dict[str, Any]

_OF_OSCILLATORS = ("mod", "heat", "volatility")
_BATCH = 4000
_LONGEST_RANGED = 10_000  # A rule range takes every phase, so a longer cycle goes without.
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Forebear(NamedTuple):
    """A board that leads to a pattern, and its address in the playground."""

    title: str
    note: str
    seed: Seed
    address: str


def caption(p: Pattern) -> str:
    """The line under a card's name."""
    what = "still" if p.period == 1 and not p.spaceship else f"p{p.period}"
    size = "" if p.spaceship else f"{p.height}×{p.width} · "
    return f"{what} · {size}{counted(p.population, 'cell')}"


def tag(p: Pattern) -> str:
    """What a card's picture does not make plain."""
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
        *(p.symmetry or "", p.kind.value, tag(p), int(has_page(p)), room_of(p)),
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


def portraits_in(copy: Connection, world: Atlas) -> Iterator[tuple[Pattern, Portrait]]:
    """A world's portraits, in order of id. Kin come with a note, and whether they are published."""
    published = lru_cache(maxsize=1 << 14)(lambda other: holds(copy, other))
    glossed = lru_cache(lambda text: f"{text} {glosses_for(text)}".strip())
    parents = smallest_parents(copy, world)
    for batch in chunked(find(copy, world.filter, (("id", False),)), _BATCH):
        ranges = ranges_of([p for p in batch if p.period <= _LONGEST_RANGED])
        for p, places in world.placed(batch):
            parts = Counter(() if p.kind is Kind.SINGLE else parts_of(p)).most_common()
            ship, rle = on_the_plane(p), p.rle
            portrait = {
                "summary": glossed(introduction(p)),
                "facts": _facts(p, ranges.get(p)),
                "habitat": f"It occurs on {occurrence(p)}.",
                "grids": list(_grids(world, p, places)),
                "kin": {
                    "parts": [(part, f"× {number}", published(part)) for part, number in parts],
                    "plane": [(ship, tag(ship), published(ship))] if ship else [],
                },
                "past": [_parent(p, parents[p.id])] if p.id in parents else [],
                "rle": rle,
                "catagolue": catagolue_address(ship or p),
                "playground": playground_with(p, rle),
            }
            yield p, portrait


def _facts(p: Pattern, rules: RuleRange | None) -> dict[str, str]:
    facts = facts_of(p) | {"rule": p.rule.label}
    for key in _OF_OSCILLATORS if p.period == 1 and not p.spaceship else ():
        del facts[key]
    if aliases := _aliases().get(p.name or ""):
        facts["aliases"] = aliases
    if rules:
        size = re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), rules.size)
        facts |= {"rules": size, "min rule": rules.min_rule, "max rule": rules.max_rule}
    return facts


def _parent(p: Pattern, parent: Board) -> Forebear:
    phase = "this pattern" if p.period == 1 else "phase 0"
    note = f"One generation before {phase}. No parent within {MARGIN} cells of that has fewer."
    return _forebear("Smallest parent", parent, p.rule, note)


def _forebear(title: str, board: Board, rule: Rule, note: str) -> Forebear:
    (rows, cols), cells = board.shape, pack(board)
    seed = Seed(rule, Topology.PLANE, rows, cols, 1, 0, cells)
    address = plane_address(rule, rle_of(cells, rows, cols, rule))
    return Forebear(f"{title}: {counted(int(board.sum()), 'cell')}", note, seed, address)


@cache
def _aliases() -> dict[str, str]:
    return {entry.name: ", ".join(entry.aliases) for entry in entries().values()}


def _grids(world: Atlas, p: Pattern, places: list[GridList]) -> Iterator[tuple[str, str, str]]:
    """The lists of grids that hold it: each one's name, its size and what is known there."""
    for place in world.grids.values():
        listed, ends = place in places, place.fates
        notes = [counted(p.cycles_on(place.grid), "cycle")] if listed and not p.spaceship else []
        if ends and p.id in ends.basins:
            share = percent(Basin(ends.grid, ends.basins[p.id], ends.sample).share)
            notes.append(f"{share} of {'a sample' if ends.sample else 'boards'}")
        if listed or notes:
            yield (
                place.name if listed else place.sample_list,
                place.grid.size,
                " · ".join(notes),
            )
