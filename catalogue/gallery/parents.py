"""The smallest parents of a world's smallest patterns. Those of larger ones take seconds each."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

from sqlalchemy import Connection

from ..census.filter import Filter
from ..life.board import Board, cropped, pack
from ..life.grid import World
from ..life.start import Start
from ..patterns.pattern import Kind, Pattern
from ..search.parents.formula import ancestors_of
from ..search.parents.solving import Findings
from ..search.running.workers import interruptibly
from ..store.patterns import find

MARGIN = 2
_MOST_PATTERNS, _MOST_CELLS, _MOST_AREA = 16, 9, 25
_MOST_TIES = 500


def smallest_parents(copy: Connection, world: World) -> dict[str, Board]:
    """By the ids of their patterns, which are free and single."""
    small = Filter(world.rule, world.topology, free=True, max_population=_MOST_CELLS)
    patterns = find(copy, replace(small, kind=Kind.SINGLE), (("population", False),))
    quick = islice((p for p in patterns if cropped(p.board).size <= _MOST_AREA), _MOST_PATTERNS)
    parents = {p.id: _smallest_parent(p) for p in quick}
    return {id: parent for id, parent in parents.items() if parent is not None}


@lru_cache
def _smallest_parent(p: Pattern) -> Board | None:
    """Of its first phase. All that tie are found, since which comes first can depend on timing."""
    found = Findings(tick=lambda: None)
    formula = ancestors_of(Start(cropped(p.board), rule=p.rule), 1, MARGIN)
    interruptibly(found.search, [formula], _MOST_TIES, True)
    if not (found.boards and found.exhausted):
        return None
    return cropped(min(found.boards, key=pack))
