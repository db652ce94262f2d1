"""The search by symmetry: every symmetric board of a grid, with one free cell for each orbit."""

from ...census.scope import WORD_CELLS, Question
from ...patterns.reduce import patterns_in
from ..censuses import BRIEF_CELLS, ask_less, results
from ..censuses.forecast import harvest_of
from ..kind import Search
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


SEARCH = Search(
    takes=lambda question: bool(question.scope.symmetry),
    past_limit=_past_limit,
    ask_less=ask_less,
    plan=_plan,
    self_check=_self_check,
    describe=patterns_in,
    harvest=harvest_of,
    results=results,
    may_be_brief=lambda question: question.free_cells <= BRIEF_CELLS,
)
