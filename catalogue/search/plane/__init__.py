"""The fates of a box on the plane: every start, or a sample, run until its ash is certain."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...census.plane import AshCounts, PlaneQuestion
from ...census.scope import Question
from ...life.grid import Grid
from .. import fates, ships
from ..harvest import Harvest, Probe
from ..kind import Search
from ..units import Plan
from . import results

EXACT_CELLS = 49
"""The most cells for exact fates, so that every count fits a database's integers."""

SAMPLE_SIDE = 32
_BRIEF_CELLS = 24


def _past_limit(question: PlaneQuestion) -> str | None:
    box = question.grid
    if question.sample and max(box.rows, box.cols) > SAMPLE_SIDE:
        return f"a sample on the plane takes sides of at most {SAMPLE_SIDE}, not {box.size}"
    if not question.sample and box.cells > EXACT_CELLS:
        return f"{box.size} has {box.cells} cells, and exact fates take at most {EXACT_CELLS}"
    return None


def _plan(question: PlaneQuestion, version: str | None) -> Plan:
    from .plan import plan

    return plan(question)


def _self_check(question: PlaneQuestion) -> None:
    from .trials import check

    check(question.grid.rule)


def _describe(runs: Any, box: Grid) -> AshCounts:
    from .tallying import counts_of

    return counts_of(runs, box)


def _harvest(question: PlaneQuestion, probes: list[Probe]) -> Harvest:
    from .forecast import harvest_of

    return harvest_of(question, probes)


SEARCH = Search(
    takes=lambda question: isinstance(question, PlaneQuestion),
    past_limit=_past_limit,
    ask_less=partial(fates.ask_less, noun="box"),
    plan=_plan,
    self_check=_self_check,
    describe=_describe,
    harvest=_harvest,
    results=results,
    may_be_brief=lambda question: bool(question.sample) or question.grid.cells <= _BRIEF_CELLS,
)


def _fates_for(question: Question) -> PlaneQuestion:
    return PlaneQuestion(question.grid)


EVERY_SPACESHIP = replace(
    ships.SEARCH,
    takes=lambda question: question.is_by_starts,
    past_limit=lambda question: _past_limit(_fates_for(question)),
    plan=lambda question, version: Plan([], plain=True),
    may_be_brief=lambda question: question.grid.cells <= _BRIEF_CELLS,
    needs=lambda question: [_fates_for(question)],
)
"""Exact fates take the census of the spaceships of every period, so it has no units of its own."""
