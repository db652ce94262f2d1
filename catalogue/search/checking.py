"""No compiler is trusted: a tuned kernel must first agree with the plain one on small grids.

That it has is noted beside the compiled code, so the check runs once for each machine.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from ..census.scope import Question, Scope
from ..errors import miscompiled
from ..jit import cache, clock
from ..life.grid import Grid
from ..life.symmetry import FLIP, MIRROR, oriented
from ..patterns.names import pattern_through
from ..patterns.pattern import Pattern
from . import plain
from .boards import recurring_words
from .running.units import Cycles, Plan

_EFFORT = 10**8
_MOST_LISTED = 10_000  # phases; where there are more, only the cycles of each period are counted
_AS_FOR_CELLS = 32  # enough for bands of four rows, and for windows


def tuned_plan(question: Question, as_for_cells: int | None = None) -> Plan:
    """The plan of the tuned search that suits a standard question."""
    if question.scope.period:
        from .period.plan import plan as by_period

        return by_period(question)
    if question.scope.symmetry:
        from .symmetric.plan import plan as by_symmetry

        return by_symmetry(question)
    from .full.plan import plan as full

    return full(question.grid, as_for_cells)


def check_kernel(question: Question) -> None:
    """Raise an error unless the kernel that the question needs passes its trials."""
    trials = _trials(question)
    with checked_once(__file__, repr(trials)) as needed:
        for trial in trials if needed else ():
            theirs = _cycles(tuned_plan(trial, _AS_FOR_CELLS))
            if not _agree(trial, theirs, _cycles(plain.plan(trial.grid))):
                raise miscompiled(f"the search, tried on {trial},")


@contextmanager
def checked_once(source: str, name: str) -> Iterator[bool]:
    """Whether a file's check has yet to pass here. If the block ends well, it has."""
    passed = cache.folder_for(Path(source)) / hashlib.sha256(name.encode()).hexdigest()[:16]
    needed = not os.path.exists(passed)  # noqa: PTH110 (Path's raises without permission)
    with clock.paused():
        yield needed
    with suppress(OSError):
        passed.parent.mkdir(parents=True, exist_ok=True)
        passed.touch()


def _trials(question: Question) -> list[Question]:
    """Small questions that take the same compiled code through each of its stages."""
    grid, scope = question.grid, question.scope
    if scope.period:  # in these two searches the rule is data
        return [Question(Grid(4, 5), s) for s in (Scope(1), Scope(2, True, 6), Scope(18))]
    if scope.symmetry:
        grids = Grid(5, 5), Grid(4, 5, rule="B36/S125"), Grid(4, 5, rule="tlife")
        return [Question(each, Scope(symmetry="D2_+")) for each in grids]
    return [Question(Grid(*size, grid.topology, grid.rule)) for size in ((5, 5), (2, 10))]


def _cycles(plan: Plan) -> Cycles:
    return Cycles.joined(progress.found for progress in plan.advances(_EFFORT))


def _agree(trial: Question, theirs: Cycles, ours: Cycles) -> bool:
    grid, scope = trial.grid, trial.scope

    def patterns(cycles: Cycles) -> set[Pattern]:
        pairs = zip(cycles.boards, cycles.periods.tolist(), strict=True)
        return {pattern_through(*pair, grid.rule, grid.torus) for pair in pairs}

    if scope.period:  # it finds a pattern in one of its positions only
        return patterns(theirs) == set(filter(trial.includes, patterns(ours)))
    if scope.symmetry:
        mirrored = [
            (oriented(ours.boards, way) == ours.boards).all((1, 2)) for way in (MIRROR, FLIP)
        ]
        ours = Cycles(ours.boards[np.any(mirrored, 0)], ours.periods[np.any(mirrored, 0)])
    elif ours.periods.sum() > _MOST_LISTED:  # both report a cycle once, up to the grid's symmetries
        return np.array_equal(np.sort(theirs.periods), np.sort(ours.periods))
    shape = grid.rows, grid.cols
    found, wanted = (recurring_words(cycles, grid, shape=shape) for cycles in (theirs, ours))
    return np.array_equal(found, wanted)
