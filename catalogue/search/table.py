"""Every kind of search, and which of them takes a question."""

from typing import Any

from ..census.scope import Question
from ..errors import BadInputError
from . import fates, full, period, plane, rules, ships, symmetric
from .kind import Search

SEARCHES: tuple[Search[Any, Any], ...] = (
    rules.SEARCH,
    plane.SEARCH,
    fates.SEARCH,
    plane.EVERY_SPACESHIP,
    ships.SEARCH,
    period.SEARCH,
    symmetric.SEARCH,
    full.SEARCH,
)
"""The first that takes a question answers it."""

RESULTS = tuple(dict.fromkeys(search.results for search in reversed(SEARCHES) if search.results))
"""Every kind of result, the censuses first."""


def search_for(question: Question) -> Search[Any, Any]:
    return next(search for search in SEARCHES if search.takes(question))


def in_reach(question: Question) -> bool:
    """Whether its search can take it, given time."""
    return not search_for(question).past_limit(question)


def check_reach(question: Question) -> None:
    if limit := search_for(question).past_limit(question):
        raise BadInputError(limit if ";" in limit else f"{limit}; {how_to_ask_less(question)}")


def how_to_ask_less(question: Question) -> str:
    return search_for(question).ask_less(question, in_reach)
