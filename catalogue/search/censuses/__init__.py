"""What the searches that take a census have in common. Each finds cycles, and saves patterns."""

from functools import partial

from ...census.scope import Question, Scope
from ...patterns.reduce import patterns_in
from ..kind import InReach, Search
from . import results
from .forecast import harvest_of

BRIEF_CELLS = 38
"""A search of more free cells than this is never over in seconds."""


def _ask_less(question: Question, in_reach: InReach) -> str:
    """The narrower searches that its grid allows."""
    grid, scope, ways = question.grid, question.scope, []
    if not scope.period and in_reach(Question(grid, Scope(period=1))):
        ways.append("`period`")
    if not grid.torus and (in_reach(question) or not scope.period):
        highest = Question(grid, Scope(symmetry="D8" if grid.rows == grid.cols else "D4_+"))
        if in_reach(highest) and highest.free_cells < question.free_cells:
            ways.append("a higher `symmetry`" if scope.symmetry else "`symmetry`")
    if not ways:
        return "choose a smaller grid"
    return f"choose a smaller grid, or narrow the search with {' or '.join(ways)}"


census_search = partial(
    Search,
    ask_less=_ask_less,
    describe=patterns_in,
    harvest=harvest_of,
    results=results,
    may_be_brief=lambda question: question.free_cells <= BRIEF_CELLS,
)
"""Makes a `Search` with the fields that censuses share. Any of them can be given another value."""
