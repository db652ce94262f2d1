"""The full census: every board of a grid of up to 64 cells, each held in one word."""

from ...census.scope import WORD_CELLS, Question
from ...patterns.reduce import patterns_in
from ..censuses import BRIEF_CELLS, ask_less, results
from ..censuses.forecast import harvest_of
from ..kind import Search
from ..units import Plan


def _past_limit(question: Question) -> str | None:
    grid = question.grid
    if grid.cells > WORD_CELLS:
        return f"{grid.size} has {grid.cells} cells and a full census takes at most {WORD_CELLS}"
    return None


def _plan(question: Question, version: str | None) -> Plan:
    """A small grid is searched plainly, unless the tuned kernel began its census."""
    from .. import plain

    if question.grid.cells <= plain.MOST_CELLS and (not version or version.endswith(plain.NAME)):
        return plain.plan(question.grid)
    from .plan import plan

    return plan(question.grid)


def _self_check(question: Question) -> None:
    from .trials import check

    check(question.grid)


SEARCH = Search(
    takes=lambda question: True,
    past_limit=_past_limit,
    ask_less=ask_less,
    plan=_plan,
    self_check=_self_check,
    describe=patterns_in,
    harvest=harvest_of,
    results=results,
    may_be_brief=lambda question: question.grid.cells <= BRIEF_CELLS,
)
