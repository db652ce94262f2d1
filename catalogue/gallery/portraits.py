"""A pattern's portrait: what its page says, as data that the viewer can show too."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from more_itertools import chunked
from sqlalchemy import Connection

from ..figures import counted, percent
from ..formats.writing import Record, catagolue_address
from ..life.board import Board, cropped, pack
from ..life.grid import World
from ..life.rule import LIFE, Rule
from ..life.run_lengths import rle_of_board
from ..life.start import Start
from ..life.transitions import RuleRange
from ..patterns.details import on_the_plane, parts_of_each, ranges_of
from ..patterns.names import entries
from ..patterns.pattern import Basin, Frequency, Kind, Origin, Pattern, with_smallest_start
from ..patterns.wording import facts_of, introduction, occurrence
from ..questions.filter import Filter
from ..run.workers import interruptibly
from ..search.parents import HAS_SOLVER, Findings, ancestors_of
from ..store.patterns import find
from ..store.summaries import found, holds, interest
from .addresses import plane_address, playground_with
from .atlas import Atlas, BoxOfStarts, GridList
from .files import glosses_for
from .pictures import ORIGINS, Seed, captions, card_values, standing, tag

_MARGIN = 2
_MOST_CELLS, _MOST_AREA = 9, 25
_PATTERNS_LIFE, _PATTERNS_OTHER = 16, 4  # A gallery may have very many other rules.
_MOST_TIES = 500

log = logging.getLogger("lifecat")


class Ancestor(NamedTuple):
    """A board that leads to a pattern, and its address in the playground."""

    title: str
    note: str
    seed: Seed
    address: str


def past_of(p: Pattern, parent: Board | None, frequencies: list[Frequency]) -> Iterator[Ancestor]:
    if left := with_smallest_start(frequencies):
        starts = f"a sample of {counted(left.sample, 'start')}" if left.sample else "all the starts"
        note = f"Of {starts} in a {left.box.size} box, no smaller one leaves it on the plane."
        note += " This rests on an imported search." if left.imported else ""
        yield _ancestor("Smallest start", left.smallest_start, p.rule, note)
    if parent is not None:
        phase = "this pattern" if p.period == 1 else "phase 0"
        note = f"It becomes {phase} in one generation. "
        note += f"No parent that stays within {_MARGIN} cells of the pattern is smaller."
        yield _ancestor("Smallest parent", rle_of_board(parent, p.rule), p.rule, note)


def _ancestor(title: str, rle: str, rule: Rule, note: str) -> Ancestor:
    seed = standing(rle, rule)
    title = f"{title}: {counted(seed.population, 'cell')}"
    return Ancestor(title, note, seed, plane_address(rule, rle))


def smallest_parents(copy: Connection, world: World) -> dict[str, Board]:
    """By id, for a few small, free and single patterns. Those of larger ones take seconds each."""
    if not _has_solver():
        return {}
    small = replace(Filter.of(world), free=True, max_population=_MOST_CELLS)
    patterns = find(copy, replace(small, kind=Kind.SINGLE), (("population", False),))
    most = _PATTERNS_LIFE if world.rule == LIFE else _PATTERNS_OTHER
    quick = islice((p for p in patterns if cropped(p.board).size <= _MOST_AREA), most)
    parents = {p.id: _smallest_parent(p) for p in quick}
    return {id: parent for id, parent in parents.items() if parent is not None}


@cache
def _has_solver() -> bool:
    if not HAS_SOLVER:
        log.info("The gallery will show no smallest parents, since they need python-sat.")
    return HAS_SOLVER


@lru_cache
def _smallest_parent(p: Pattern) -> Board | None:
    """Of its first phase. All that tie are found, since which comes first can depend on timing."""
    found = Findings(tick=lambda: None)
    formula = ancestors_of(Start(cropped(p.board), rule=p.rule), 1, _MARGIN)
    interruptibly(found.search, [formula], _MOST_TIES, True)
    if not (found.boards and found.exhausted):
        return None
    return cropped(min(found.boards, key=pack))


Portrait = dict[str, Any]


class Likeness(NamedTuple):
    """What the patterns have in common that differ only in their ids and cells."""

    portrait: Portrait
    captions: str
    lists: list[str]
    interest: tuple[Any, ...]
    record: Record  # but for its id and RLE


_OF_OSCILLATORS = ("mod", "heat", "volatility")
_BATCH = 4000
_LONGEST_RANGED = 10_000  # A rule range takes every phase, so a longer cycle goes without.
_LONGEST_SHOWN = 48  # characters of an id, in a heading or the name of a file
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def portraits_in(
    copy: Connection, world: Atlas, boxes: Sequence[BoxOfStarts]
) -> Iterator[tuple[Pattern, Likeness, Portrait]]:
    """A world's portraits in order of id, each as what it shares and what is its own.

    Kin come with a note, and whether they are published.
    """
    published = lru_cache(maxsize=1 << 14)(lambda other: holds(copy, other))
    parents = smallest_parents(copy, world)
    boxes = [box for box in boxes if box.grid.rule == world.rule]
    with_a_past = set(parents).union(*(box.left for box in boxes))
    patterns = found(copy, world.filter, (("id", False),))
    for batch in map(dict, chunked(world.described(patterns, partial(_likeness, world)), _BATCH)):
        ranges = ranges_of([p for p in batch if p.period <= _LONGEST_RANGED])
        several = [p for p in batch if p.kind is not Kind.SINGLE]
        split = dict(zip((p.id for p in several), parts_of_each(several), strict=True))
        for p, likeness in batch.items():
            ship, rle = on_the_plane(p), p.rle
            own: Portrait = {
                "range": _rule_facts(ranges.get(p)),
                "rle": rle,
                "catagolue": catagolue_address(ship or p),
                "playground": playground_with(p, rle),
            }
            if ship or p.id in split:
                parts = Counter(split.get(p.id, ())).most_common()
                own["kin"] = {
                    "parts": [(part, f"× {number}", published(part)) for part, number in parts],
                    "plane": [(ship, tag(ship), published(ship))] if ship else [],
                }
            if p.id in with_a_past:
                leaving = [box for box in boxes if p.id in box.left]
                own["boxes"] = [_box(box, p) for box in leaving]
                own["past"] = list(past_of(p, parents.get(p.id), [b.left[p.id] for b in leaving]))
            if len(p.id) > _LONGEST_SHOWN:
                own["short"] = f"{p.id[: _LONGEST_SHOWN - 13]}…{p.id[-12:]}"
            yield p, likeness, own


def _likeness(world: Atlas, p: Pattern, places: list[GridList]) -> Likeness:
    origins = ", ".join(ORIGINS[each] for each in p.origins or [Origin.CENSUS])
    facts = facts_of(p) | {"rule": p.rule.label, "origin": origins}
    for key in _OF_OSCILLATORS if p.period == 1 and not p.spaceship else ():
        del facts[key]
    if aliases := _aliases().get(p.name or ""):
        facts["aliases"] = aliases
    summary = introduction(p)
    torus = f" on the {p.height}×{p.width} torus" if p.torus and p.name else ""
    portrait = {
        "setting": f"{torus} · {p.rule.label}",
        "summary": f"{summary} {glosses_for(summary)}".strip(),
        "facts": facts,
        "habitat": f"It occurs on {occurrence(p)}.",
        "grids": list(_grids(world, p, places)),
        "values": card_values(p, world),
        "kin": {},  # The few patterns that have any of these last three give their own.
        "boxes": [],
        "past": [],
    }
    return Likeness(portrait, captions(p), world.lists_of(p, places), interest(p), p.record())


def _rule_facts(rules: RuleRange | None) -> dict[str, str]:
    if not rules:
        return {}
    size = _with_superscripts(rules.size)
    return {"rules": size, "min rule": rules.min_rule, "max rule": rules.max_rule}


@cache
def _with_superscripts(text: str) -> str:
    return re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), text)


def _box(box: BoxOfStarts, p: Pattern) -> tuple[str, str, str]:
    """The same as `_grids` gives, for a box whose starts leave it."""
    left = box.left[p.id]
    share = f"{percent(left.share)} of {'a sample' if left.sample else 'objects'}"
    share += " (imported)" if box.fates.imported else ""
    return box.address(), str(box), f"left {counted(left.times, 'time')} · {share}"


@cache
def _aliases() -> dict[str, str]:
    return {entry.name: ", ".join(entry.aliases) for entry in entries().values()}


def _grids(world: Atlas, p: Pattern, places: list[GridList]) -> Iterator[tuple[str, str, str]]:
    """The lists of grids that hold it: each one's address, its size and what is known there."""
    for place in world.grids.values():
        listed, ends = place in places, place.fates
        notes = [counted(p.cycles_on(place.grid), "cycle")] if listed and not p.spaceship else []
        if ends and p.id in ends.basins:
            share = percent(Basin(ends.grid, ends.basins[p.id], ends.sample).share)
            imported = " (imported)" if ends.imported else ""
            notes.append(f"{share} of {'a sample' if ends.sample else 'boards'}{imported}")
        if listed or notes:
            yield (
                world.address(place.name if listed else place.sample_list),
                place.grid.size,
                " · ".join(notes),
            )
