"""A rule in which the arrangement of the neighbours matters, as a decision diagram."""

from functools import lru_cache

from ..jit.diagrams import Node, diagram_of
from ..life.rule import Rule

# The neighbours round the ring, edges before corners, corners before edges, and row by row.
_ORDERS = (
    (0, 1, 2, 5, 8, 7, 6, 3),
    (1, 3, 5, 7, 0, 2, 6, 8),
    (0, 2, 6, 8, 1, 3, 5, 7),
    (0, 1, 2, 3, 5, 6, 7, 8),
)


@lru_cache(maxsize=64)
def decisions_of(rule: Rule) -> list[Node]:
    """Its inputs are the bits of a neighbourhood."""
    rings = [*_ORDERS, *(order[::-1] for order in _ORDERS)]
    return diagram_of(rule.table, ((*ring[:n], 4, *ring[n:]) for ring in rings for n in (0, 4, 8)))
