"""Every board that recurs on a grid. No store is involved."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..census.scope import Question
from ..errors import BadInputError
from ..life.board import Board
from ..life.grid import Grid
from ..life.rule import LIFE
from ..search.boards import Words, recurring_words
from ..search.estimate.estimate import Consent, estimate_from, profile_of, require_consent
from ..search.running.sweeping import sweep
from ..search.running.tasks import Job, plan_for
from ..search.running.workers import interruptibly
from ..search.table import search_for
from .running import workers_for

_ALWAYS_BRIEF = 24  # cells


def bruteforce(
    rows: int,
    cols: int,
    *,
    rule: str | None = None,
    topology: str | None = None,
    jobs: int | None = None,
    yes: Consent = False,
) -> Iterator[Board]:
    """The boards that return to themselves, the empty one included, in increasing binary order."""
    grid = Grid(rows, cols, topology or "bounded", rule or LIFE)
    question = Question(grid.lying())
    if limit := search_for(question).past_limit(question):
        raise BadInputError(f"{limit}; choose a smaller grid")
    with workers_for(jobs, None) as workers:
        plan = interruptibly(plan_for, question)
        spans = [(0, plan.units)]
        if grid.cells > _ALWAYS_BRIEF:
            profile = interruptibly(profile_of, question, plan, spans, workers.cores())
            estimate = estimate_from(Question(grid), profile, workers.cores())
            require_consent(estimate, yes, otherwise="choose a smaller grid")
        job = Job(question, plan.version, partial(recurring_words, shape=(grid.rows, grid.cols)))
        found = [outcome.described for outcome in sweep(workers, job, spans) if outcome]
    return _boards(np.unique(np.concatenate([np.zeros(1, np.uint64), *found])), grid)


def _boards(words: Words, grid: Grid) -> Iterator[Board]:
    shifts = np.arange(grid.cells, dtype=np.uint64)[::-1].reshape(grid.rows, grid.cols)
    for first in range(0, len(words), 4096):
        yield from (words[first : first + 4096, None, None] >> shifts & np.uint64(1)).astype(bool)
