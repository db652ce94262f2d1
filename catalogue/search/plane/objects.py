"""The objects that a cluster is made of. Each shape is described only when it is first met."""

from functools import lru_cache

import numpy as np

from ...jit.stopping import raise_if_stopped
from ...life.rule import Rule
from ...life.start import Cells, cell_at, places
from ...patterns.ash import LONGEST_PART
from ...patterns.columns import Row, row_of
from ...patterns.details import parts_of
from ...patterns.reached import object_of

_MOST_KNOWN = 50_000

Objects = tuple[Row, ...]


@lru_cache(maxsize=1)
def _known_under(rule: Rule) -> dict[bytes, Objects]:
    """The objects of the shapes that have been met. All threads share it."""
    return {}


def unknown_among(shapes: list[bytes], rule: Rule) -> int:
    known = _known_under(rule)
    return sum(shape not in known for shape in shapes)


def objects_of(shape: bytes, rule: Rule) -> Objects:
    """There are none if it is too large to describe. What is found holds for all its turns."""
    known = _known_under(rule)
    if (objects := known.get(shape)) is None:
        raise_if_stopped()
        cells = np.frombuffer(shape, np.int64)
        whole = object_of(cells, rule, LONGEST_PART)
        objects = tuple(map(row_of, parts_of(whole.pattern))) if whole and whole.pattern else ()
        if len(known) > _MOST_KNOWN:
            known.clear()
        for phase in whole.phases[:2] if whole else [cells]:
            known.update(dict.fromkeys(_turns_of(phase), objects))
    return objects


def _turns_of(cells: Cells) -> list[bytes]:
    rows, cols = places(cells)
    down = np.array([rows, rows, -rows, -rows, cols, cols, -cols, -cols])
    across = np.array([cols, -cols, cols, -cols, rows, -rows, rows, -rows])
    turns = np.sort(down * cell_at(1, 0) + across)
    return [turn.tobytes() for turn in turns - turns[:, :1]]
