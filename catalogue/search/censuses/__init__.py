"""What the searches that take a census have in common. Each finds cycles, and saves patterns."""

from ...census.scope import Question, Scope
from ..kind import InReach

BRIEF_CELLS = 38
"""A search of more free cells than this is never over in seconds."""


def ask_less(question: Question, in_reach: InReach) -> str:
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
