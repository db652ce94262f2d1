"""The search by symmetry: every symmetric board of a grid, with one free cell for each orbit."""

from ...census.scope import WORD_CELLS, Question
from ..censuses import census_search
from ..units import Plan


def _past_limit(question: Question) -> str | None:
    if question.free_cells > WORD_CELLS:
        return (
            f"{question.scope.symmetry} leaves {question.free_cells} free cells on "
            f"{question.grid.size}, and a search by symmetry holds at most {WORD_CELLS}"
        )
    return None


def _plan(question: Question, version: str | None) -> Plan:
    from .plan import plan

    return plan(question)


def _self_check(question: Question) -> None:
    from .trials import check

    check()


SEARCH = census_search(
    takes=lambda question: bool(question.scope.symmetry),
    past_limit=_past_limit,
    plan=_plan,
    self_check=_self_check,
)
