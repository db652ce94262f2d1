"""The spaceships that fit a box. It is the search by period, once for each way to fly."""

from dataclasses import replace
from functools import partial

from ...census.scope import Question
from ...patterns.ships import BOX_SIDE
from .. import period
from ..censuses.forecast import harvest_of
from ..kind import InReach
from ..units import Plan
from .describing import ships_in


def _past_limit(question: Question) -> str | None:
    return period.past_limit(question, BOX_SIDE)


def _ask_less(question: Question, in_reach: InReach) -> str:
    if in_reach(question) and not question.scope.displacement:
        return "choose a smaller box, or one `displacement`"
    return "choose a smaller box"


def _plan(question: Question, version: str | None) -> Plan:
    from .plan import plan

    return plan(question)


SEARCH = replace(
    period.SEARCH,
    takes=lambda question: question.scope.spaceships,
    past_limit=_past_limit,
    ask_less=_ask_less,
    plan=_plan,
    describe=ships_in,
    harvest=partial(harvest_of, describe=ships_in),
)
