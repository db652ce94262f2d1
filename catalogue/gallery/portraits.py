"""A pattern as data: its card for lists and the search, and its portrait for its page."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from ..patterns.details import parts_of
from ..patterns.pattern import Kind, Pattern
from ..patterns.wording import counted, facts_of, introduction, occurrence
from ..store.summaries import holds
from .addresses import catagolue_address, has_page
from .atlas import Atlas
from .pictures import seed_of, stator_of

Portrait = dict[str, Any]

_OF_OSCILLATORS = ("mod", "heat", "volatility")


def period_label(period: int) -> str:
    return "still" if period == 1 else f"p{period}"


def caption(p: Pattern) -> str:
    """The line under a card's name."""
    return f"{period_label(p.period)} · {p.height}×{p.width} · {counted(p.population, 'cell')}"


def tag(p: Pattern) -> str:
    """What a card's picture does not make plain."""
    return "travels" if p.displacement else "" if p.kind is Kind.SINGLE else p.kind.value


def card_of(p: Pattern) -> list[object]:
    """The values that `cardFrom` in `templates/static/cards.js` names."""
    return [
        *(p.id, p.name or "", seed_of(p, stator_of(p)), p.population, round(p.heat, 3)),
        *(p.symmetry or "", p.kind.value, tag(p), int(has_page(p))),
    ]


def portraits_for(copy: Connection, world: Atlas) -> Callable[[Pattern], Portrait]:
    """The maker of a world's portraits. A part comes with its number and if it is published."""
    published = lru_cache(maxsize=1 << 14)(lambda part: holds(copy, part))

    def portrait_of(p: Pattern) -> Portrait:
        parts = Counter(() if p.kind is Kind.SINGLE else parts_of(p)).most_common()
        facts = facts_of(p).items()
        return {
            "summary": introduction(p),
            "facts": {key: x for key, x in facts if p.period > 1 or key not in _OF_OSCILLATORS},
            "habitat": f"It occurs on {occurrence(p)}.",
            "grids": [
                (*size, p.cycles_on(listing.grid))
                for size, listing in world.grids.items()
                if any(question.includes(p) for question in listing.questions)
            ],
            "parts": [(part, number, published(part)) for part, number in parts],
            "rle": p.rle,
            "catagolue": catagolue_address(p),
        }

    return portrait_of
