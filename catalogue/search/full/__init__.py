"""The full census: every board of a grid of up to 64 cells, each held in one word."""

from ...census.scope import WORD_CELLS, Question
from ..censuses import census_search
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


SEARCH = census_search(
    takes=lambda question: True,
    past_limit=_past_limit,
    plan=_plan,
    self_check=_self_check,
)
