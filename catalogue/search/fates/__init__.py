"""The fates of a grid: every board, or a sample, run until it repeats."""

from dataclasses import replace
from typing import Any

from ...census.fates import FateCounts, FatesQuestion
from ...census.scope import WORD_CELLS, Question
from ...life.grid import Grid
from ..censuses import BRIEF_CELLS
from ..harvest import Harvest, Probe
from ..kind import InReach, Search
from ..units import Plan
from . import results

EXACT_CELLS = 62
"""The most cells for exact fates, so that every count fits a database's integers."""


def _past_limit(question: FatesQuestion) -> str | None:
    grid, most = question.grid, WORD_CELLS if question.sample else EXACT_CELLS
    if grid.cells > most:
        what = "a sample takes" if question.sample else "exact fates take"
        return f"{grid.size} has {grid.cells} cells, and {what} at most {most}"
    return None


def ask_less(question: FatesQuestion, in_reach: InReach, noun: str = "grid") -> str:
    if not in_reach(replace(question, sample=1)):
        return f"choose a smaller {noun}"
    return f"choose a smaller {noun}, or {'a smaller' if question.sample else 'a'} `sample`"


def _plan(question: FatesQuestion, version: str | None) -> Plan:
    from .plan import plan

    return plan(question)


def _self_check(question: FatesQuestion) -> None:
    from .trials import check

    check(question.grid)


def _describe(landings: Any, grid: Grid) -> FateCounts:
    from .basins import counts_of

    return counts_of(landings, grid)


def _harvest(question: FatesQuestion, probes: list[Probe]) -> Harvest:
    from .forecast import harvest_of

    return harvest_of(question)


SEARCH = Search(
    takes=lambda question: isinstance(question, FatesQuestion),
    past_limit=_past_limit,
    ask_less=ask_less,
    plan=_plan,
    self_check=_self_check,
    describe=_describe,
    harvest=_harvest,
    results=results,
    may_be_brief=lambda question: bool(question.sample) or question.grid.cells <= BRIEF_CELLS,
    needs=lambda question: [] if question.sample else [Question(question.grid)],
)
