"""The parts of many patterns. The same few recur, so each shape is identified only once."""

from collections import Counter
from functools import lru_cache

import numpy as np

from ..life.board import extent
from ..life.canonical import pattern_of
from ..life.names import named
from ..life.parts import part_masks
from ..life.pattern import Kind, Pattern


def parts_of(p: Pattern) -> list[tuple[Pattern, int]]:
    """Each distinct part with its number, the commonest first; none for a single object."""
    if p.kind is Kind.SINGLE:
        return []
    phases, parts = p.phases, Counter[Pattern]()
    for mask in part_masks(phases, p.rule, p.walls, p.torus):
        part = phases & mask if p.torus else (phases & mask)[:, *extent(mask)]
        again = (t for t in range(1, p.period) if np.array_equal(part[t], part[0]))
        part = part[: next(again, p.period)]
        parts[_identified(part.tobytes(), part.shape, p.rule, p.torus)] += 1
    return parts.most_common()


@lru_cache(maxsize=1 << 15)
def _identified(cells: bytes, shape: tuple[int, ...], rule: str, torus: bool) -> Pattern:
    return named(pattern_of(np.frombuffer(cells, bool).reshape(shape), rule, torus))
