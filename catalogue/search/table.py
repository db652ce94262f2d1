"""Every kind of search, with its limits, and which of them takes a question."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import BadInputError
from ..life.grid import Box, Grid, Plane
from ..patterns.parts import BOX_SIDE
from ..questions.counts import CountQuestion, ObjectCount, ParentCount
from ..questions.evolutions import RulesQuestion
from ..questions.fates import FatesQuestion
from ..questions.scope import WORD_CELLS, Question, Scope
from ..run.driver import Consent, Driver, Watch, unwatched, workers_for
from ..run.plans import Limit, Search

LONGEST_SIDE, LONGEST_PERIOD = 16, 1000  # by period
RULES_SIDE, SAMPLE_SIDE = 19, 32
OBJECT_PERIOD, OBJECT_REACH = 16, 160  # The second is the period times the population.

EXACT_CELLS, EXACT_STARTS = 62, 49
"""The most cells for exact fates of a grid and of a box, so that their counts fit a database."""

_BRIEF_SECONDS, _BRIEF_COUNT_SECONDS = 10.0, 2.0
_BRIEF_CELLS, _BRIEF_STARTS = 38, 24  # A search of more free cells is never over in seconds.
_BRIEF_FATES = 33  # The same for the exact fates of a grid, on one core. Two do one cell more.
_BRIEF_REACH = 40  # And for the period times the population of objects.


def search_for(question: Question) -> Search:
    match question:
        case RulesQuestion():
            return _RULES
        case CountQuestion() | ParentCount():
            return _COUNT
        case ObjectCount():
            return _OBJECT_COUNT
        case FatesQuestion(place=Box()):
            return _PLANE
        case FatesQuestion(place=Grid()):
            return _FATES
        case Question(place=Plane()) if type(question) is Question:
            return _OBJECTS
        case Question(place=Box(), scope=scope) if type(question) is Question:
            return _SHIPS if scope.period else _EVERY_SHIP
        case Question(place=Grid(), scope=scope) if type(question) is Question:
            return _BY_PERIOD if scope.period else _BY_SYMMETRY if scope.symmetry else _FULL
    raise TypeError(f"no search takes {question!r}")


def in_reach(question: Question) -> bool:
    """Whether its search can take it, given time."""
    return not search_for(question).limit(question)


def check_reach(question: Question, otherwise: str = "") -> None:
    search = search_for(question)
    if limit := search.limit(question):
        raise BadInputError(
            f"{limit.cause}; {limit.cure or otherwise or search.ask_less(question)}"
        )


@contextmanager
def running(
    jobs: int | None = None,
    scheduler: Any = None,
    gpu: bool = False,
    yes: Consent = False,
    watch: Watch = unwatched,
    otherwise: str = "",
) -> Iterator[Driver]:
    """The means to run these searches, for the length of a `with` statement."""
    with workers_for(jobs, scheduler, gpu) as workers:
        yield Driver(search_for, workers, yes, watch, otherwise)


def _cells_limit(question: Question, most: int, what: str) -> Limit | None:
    place = question.place
    too_many = Limit(f"{place.size} has {place.cells} cells, and {what} at most {most}")
    return too_many if place.cells > most else None


def _symmetry_limit(question: Question) -> Limit | None:
    if question.free_cells <= WORD_CELLS:
        return None
    return Limit(
        f"{question.scope.symmetry} leaves {question.free_cells} free cells on "
        f"{question.place.size}, and a search by symmetry holds at most {WORD_CELLS}"
    )


def _period_limit(question: Question, side: int) -> Limit | None:
    place, period = question.place, question.scope.period
    if period and period > LONGEST_PERIOD:
        return Limit(f"cannot search for period {period}", f"choose one from 1 to {LONGEST_PERIOD}")
    if place.lying().cols > side:
        return Limit(f"{place.size} is too large to search by period: no side may pass {side}")
    return None


def _objects_limit(question: Question) -> Limit | None:
    period, most = question.scope.period or 0, question.scope.max_population or 0
    if period > OBJECT_PERIOD:
        cure = f"choose one up to {OBJECT_PERIOD}, or give `rows` and `cols`"
        return Limit(f"cannot search the plane for period {period}", cure)
    if period * most > OBJECT_REACH:
        return Limit(f"on the plane, period {period} goes up to {OBJECT_REACH // period} cells")
    return None


def _fates_limit(question: FatesQuestion) -> Limit | None:
    if question.sample:
        return _cells_limit(question, WORD_CELLS, "a sample takes")
    return _cells_limit(question, EXACT_CELLS, "exact fates take")


def _plane_limit(question: FatesQuestion) -> Limit | None:
    box = question.place
    if question.sample and box.lying().cols > SAMPLE_SIDE:
        return Limit(f"a sample on the plane takes sides of at most {SAMPLE_SIDE}, not {box.size}")
    return None if question.sample else _cells_limit(question, EXACT_STARTS, "exact fates take")


def _rules_limit(question: Question) -> Limit | None:
    box = question.place
    if box.lying().cols > RULES_SIDE:
        return Limit(f"a box of {box.size} is too large", f"no side may pass {RULES_SIDE}")
    return None


def _less_of_a_census(question: Question) -> str:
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


def _fewer_ships(question: Question) -> str:
    if in_reach(question) and not question.scope.displacement:
        return "choose a smaller box, or one `displacement`"
    return "choose a smaller box"


def _fewer_objects(question: Question) -> str:
    each_way = question.scope.spaceships and not question.scope.displacement
    return f"choose a lower `max_population`{', or one `displacement`' if each_way else ''}"


def _fewer_fates(question: FatesQuestion) -> str:
    smaller = f"choose a smaller {'box' if isinstance(question.place, Box) else 'grid'}"
    if not in_reach(replace(question, sample=1)):
        return smaller
    return f"{smaller}, or {'a smaller' if question.sample else 'a'} `sample`"


def _patience(question: Question, cores: int) -> float:
    """A sample or a search by period can be brief at any size."""
    if isinstance(question.place, Plane):
        reach = (question.scope.period or 0) * (question.scope.max_population or 0)
        return _BRIEF_SECONDS if reach <= _BRIEF_REACH else 0
    most = _BRIEF_STARTS if isinstance(question.place, Box) else _BRIEF_CELLS
    if isinstance(question, FatesQuestion) and question.sample:
        return _BRIEF_SECONDS
    if isinstance(question, FatesQuestion):
        most = min(most, _BRIEF_FATES + cores.bit_length() - 1)
    return _BRIEF_SECONDS if question.scope.period or question.free_cells <= most else 0


def _search(
    code: str,
    limit: Callable[[Any], Limit | None],
    ask_less: Callable[[Any], str],
    patience: Callable[[Any, int], float] = _patience,
    needs: Callable[[Any], list[Question]] = lambda _: [],
) -> Search:
    return Search(f"{__package__}.{code}", limit, ask_less, patience, needs)


_FULL = _search(
    "full:METHOD",
    partial(_cells_limit, most=WORD_CELLS, what="a full census takes"),
    _less_of_a_census,
)
_BY_SYMMETRY = _search("symmetric.plan:METHOD", _symmetry_limit, _less_of_a_census)
_BY_PERIOD = _search(
    "period.plan:METHOD", partial(_period_limit, side=LONGEST_SIDE), _less_of_a_census
)
_SHIPS = _search("period.plan:SHIPS", partial(_period_limit, side=BOX_SIDE), _fewer_ships)
_OBJECTS = _search("objects.plan:METHOD", _objects_limit, _fewer_objects)
_OBJECT_COUNT = _search("objects.plan:COUNT", _objects_limit, _fewer_objects)
_PLANE = _search("plane.plan:METHOD", _plane_limit, _fewer_fates)
_FATES = _search(
    "fates.plan:METHOD",
    _fates_limit,
    _fewer_fates,
    needs=lambda question: [] if question.sample else [Question(question.place)],
)
# Exact fates take the census of the spaceships of every period, so it has no units of its own.
_EVERY_SHIP = replace(
    _SHIPS,
    limit=lambda question: _plane_limit(FatesQuestion(question.place)),
    needs=lambda question: [FatesQuestion(question.place)],
)
_COUNT = _search(
    "counting.plan:Counting",
    lambda _: None,  # It depends on the machine's memory.
    lambda _: "choose a narrower grid",
    patience=lambda *_: _BRIEF_COUNT_SECONDS,
)
_RULES = _search(
    "rules.plan:METHOD",
    _rules_limit,
    lambda _: "choose a smaller box, a lower `period`, fewer rules with `between`, or a `limit`",
)
