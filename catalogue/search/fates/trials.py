"""The self-check of the search for fates. Its kernel is compiled for one rule and topology."""

from dataclasses import replace

from ...census.fates import FateCounts, FatesQuestion
from ...jit.checking import self_check
from ...life.grid import Grid
from ..units import EFFORT
from .basins import counts_of
from .following import Follow, plain_follow, tuned_follow
from .landings import Landings
from .plan import plan


def check(grid: Grid) -> None:
    trial = FatesQuestion(replace(grid, rows=4, cols=5), sample=5000)
    self_check("the search for fates", check, [trial], _passes)


def _passes(trial: FatesQuestion) -> bool:
    return _counts(trial, tuned_follow(trial.grid)) == _counts(trial, plain_follow(trial.grid))


def _counts(trial: FatesQuestion, follow: Follow) -> FateCounts:
    found = (progress.found for progress in plan(trial, follow).advances(EFFORT))
    return counts_of(Landings.joined(found), trial.grid)
