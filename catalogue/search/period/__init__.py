"""The search by period: backtracking over the cells of every phase at once."""

from ...census.scope import Question
from ..censuses import census_search
from ..units import Plan

LONGEST_SIDE, LONGEST_PERIOD = 16, 1000


def past_limit(question: Question, longest_side: int = LONGEST_SIDE) -> str | None:
    grid, period = question.grid, question.scope.period
    if period and period > LONGEST_PERIOD:
        return f"cannot search for period {period}; choose one from 1 to {LONGEST_PERIOD}"
    if max(grid.rows, grid.cols) > longest_side:
        return f"{grid.size} is too large to search by period: no side may pass {longest_side}"
    return None


def _plan(question: Question, version: str | None) -> Plan:
    from .plan import plan

    return plan(question)


def _self_check(question: Question) -> None:
    from .trials import check

    check()


SEARCH = census_search(
    takes=lambda question: bool(question.scope.period),
    past_limit=past_limit,
    plan=_plan,
    self_check=_self_check,
    may_be_brief=lambda question: True,
    lumpy=True,
)
