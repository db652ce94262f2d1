"""A rule as clauses about one cell: the nine cells of its neighbourhood, and its next state."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...life.rule import Rule

Signs = NDArray[np.int8]
"""A row for each clause, with 1, -1 or 0 for each cell: alive will do, dead will, or neither."""

_EITHER = 2


@lru_cache(maxsize=4)
def clauses_of(rule: Rule) -> Signs:
    """Each says that a neighbourhood is not like this, or else the cell lives; or else it dies."""
    clauses = []
    for later, table in ((1, rule.table), (-1, ~rule.table)):
        unlike = np.array([1, -1, 0])[_needed(_prime_implicants(table))]
        clauses.append(np.column_stack([unlike, np.full(len(unlike), later)]))
    return np.concatenate(clauses).astype(np.int8)


def _prime_implicants(table: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The least conditions that put a neighbourhood in the table: 0, 1 or `_EITHER` for each cell.

    A condition with `_EITHER` in some cell is enough if it is enough with both states there.
    """
    enough = table.reshape((2,) * 9).T
    for cell in range(9):
        enough = np.concatenate([enough, enough.all(axis=cell, keepdims=True)], axis=cell)
    least = enough.copy()
    for cell in range(9):
        np.moveaxis(least, cell, 0)[:_EITHER] &= ~np.moveaxis(enough, cell, 0)[_EITHER]
    return np.argwhere(least)


def _needed(conditions: NDArray[np.intp]) -> NDArray[np.intp]:
    """Enough of them to cover all that they cover, chosen greedily."""
    squares = (np.arange(512)[:, None] >> np.arange(9)) & 1
    covers = ((conditions[:, None] == squares) | (conditions[:, None] == _EITHER)).all(axis=2)
    chosen = []
    while covers.any():
        chosen.append(best := covers.sum(axis=1).argmax())
        covers = covers[:, ~covers[best]]
    return conditions[sorted(chosen)]
