"""When a run of one pattern is long enough for the kernel. This file does not import numba.

Nobody knows beforehand how long a run will be. So it stays plain until that has cost about as much
as loading the kernel, or as compiling it if it is not on disk.
"""

import sys
from collections import Counter

from ...errors import LifecatError
from ...formats.reading import start_from
from ...life.rule import Rule
from ...life.runner import Runner, Stretch
from ...life.start import Cells
from ...patterns.endings import Fate, run_out
from ...patterns.engines import Growth
from ...questions.fates import Cause, Unsettled

# Work is counted in cells that are stepped plainly, of which about 7 million take a second.
_WORK_OF_A_STEP = 120  # besides its cells
_WORTH_LOADING, _WORTH_COMPILING = 2_500_000, 20_000_000

_work = Counter[Rule]()  # Many short runs are also worth loading it for, but not compiling.
_loaded = set[Rule]()


def runner_for(rule: Rule) -> Runner:
    """A runner for one run."""
    own_work = 0

    def faster(cells: Cells, generations: int, most: int, ever: bool) -> Stretch | None:
        nonlocal own_work
        work = generations * (len(cells) + _WORK_OF_A_STEP)
        own_work += work
        _work[rule] += work
        if _work[rule] < _WORTH_LOADING:
            return None
        try:
            from . import stretches
        except LifecatError:  # Compiling is turned off, so it is not tried again.
            _work[rule] = -sys.maxsize
            return None
        if rule not in _loaded:
            if own_work < _WORTH_COMPILING and not stretches.is_ready(rule):
                return None
            stretches.check(rule)
            _loaded.add(rule)
        return stretches.stretch_of(rule, cells, generations, most, ever)

    return Runner(rule, faster)


def fate_of(rle: str) -> Fate:
    """How a stored start ends, by the code of `identify`."""
    start = start_from(rle)
    return run_out(start, runner_for(start.rule))


def growth_of(start: Unsettled) -> Growth | None:
    return fate_of(start.rle)[2] if start.cause is Cause.GROWTH else None
