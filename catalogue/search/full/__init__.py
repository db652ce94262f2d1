"""The full census: every board of a grid of up to 64 cells, each held in one word."""

from dataclasses import replace

from ...questions.scope import Question
from ...run.plans import Plan
from .. import plain
from ..forecasts import census_method


def _plan(question: Question) -> Plan:
    is_small = question.grid.cells <= plain.MOST_CELLS
    return plain.plan(question.grid) if is_small else _tuned_plan(question)


def _tuned_plan(question: Question) -> Plan:
    from .plan import plan

    return plan(question.grid)


def _self_check(question: Question) -> None:
    from .plan import check

    check(question.grid)


METHOD = replace(census_method(_plan, _self_check), other_plan=_tuned_plan)
