"""From the keywords of a request to what must be searched, all checked before anything runs."""

from dataclasses import replace
from itertools import product
from typing import TypedDict

from ..errors import BadInputError, quoted
from ..life.grid import Place, Topology, World, check_both_sides, parse_topology, whole_number
from ..life.rule import LIFE, Rule
from ..patterns.pattern import Kind
from ..questions.counts import CountQuestion
from ..questions.fates import FatesQuestion
from ..questions.filter import Filter, RangeLike, each_in, parse_filter, places_of
from ..questions.scope import EVERYTHING, Question, Scope
from ..search.table import check_reach

_WHERE = "give `rows` and `cols` for a grid, or `period` and `max_population` for the whole plane"


class Whereabouts(TypedDict, total=False):
    rule: str | None
    topology: str | None


class CensusOptions(Whereabouts, total=False):
    period: RangeLike | None
    free: bool
    max_population: int | None
    symmetry: str | None
    spaceships: bool
    displacement: str | tuple[int, int] | None
    kind: str | None


class FatesOptions(Whereabouts, total=False):
    sample: int | None
    seed: int
    commonest: int | None
    square: bool


class CountOptions(Whereabouts, total=False):
    free: bool
    by: str | None


def census_questions(
    rows: RangeLike | None,
    cols: RangeLike | None,
    gpu: bool,
    rule: str | None = None,
    topology: str | None = None,
    period: RangeLike | None = None,
    free: bool = False,
    max_population: int | None = None,
    symmetry: str | None = None,
    spaceships: bool = False,
    displacement: str | tuple[int, int] | None = None,
    kind: str | None = None,
) -> list[Question]:
    """One question for each place and period, smallest first, all checked."""
    on_the_plane = rows is None and cols is None
    if on_the_plane and topology is not None and parse_topology(topology) is not Topology.PLANE:
        raise BadInputError(_WHERE)
    where = parse_filter(
        rule=rule,
        topology=topology,
        free=free or on_the_plane,
        kind="single" if on_the_plane and kind is None else kind,
        period=period,
        max_population=max_population,
        symmetry=symmetry,
        spaceships=spaceships,
        displacement=displacement,
    )
    scope = where.scope()
    if gpu and (period is not None or scope != EVERYTHING):
        raise BadInputError("a GPU takes only the full census; drop `gpu`, or what narrows it")
    places = _places_to_search(rows, cols, where)
    if scope.spaceships and period is None:
        raise BadInputError(
            "spaceships are searched for by period; give `period`, such as 1-4, "
            "or find those of every period with lifecat fates `topology` plane"
        )
    periods = [None] if period is None else each_in("period", period)
    questions: dict[Question, Question] = {}
    for grid, each in product(places, periods):
        question = Question(grid, replace(scope, period=each))
        check_reach(question.standard())
        questions.setdefault(question.standard(), question)
    return list(questions.values())


def _places_to_search(rows: RangeLike | None, cols: RangeLike | None, where: Filter) -> list[Place]:
    if rows is not None and cols is not None and not where.kind:
        return places_of(rows, cols, where)
    check_both_sides(rows, cols)
    if rows is not None:
        raise BadInputError("a grid's census takes every kind; drop `kind`, or `rows` and `cols`")
    if where.symmetry or where.kind is Kind.CONSTELLATION:
        raise BadInputError("a `symmetry` or a constellation needs a grid; give `rows` and `cols`")
    if not where.census_place:
        raise BadInputError(_WHERE)
    return [where.census_place]


def fates_questions(
    rows: RangeLike,
    cols: RangeLike,
    rule: str | None = None,
    topology: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    commonest: int | None = None,
    square: bool = False,
) -> list[Question]:
    world = World(Rule(LIFE if rule is None else rule), parse_topology(topology or "bounded"))
    if not (places := places_of(rows, cols, Filter.of(world), square)):
        raise BadInputError("no grid of these sides is square; give only `rows`, or drop `square`")
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    if sample is None and seed:
        raise BadInputError("a `seed` chooses a sample; give `sample` too")
    sample = None if sample is None else whole_number("sample", sample, 1, 2**62)
    commonest = None if commonest is None else whole_number("commonest", commonest, 0, 2**62)
    questions: list[Question] = [
        FatesQuestion(place, sample=sample, seed=seed, commonest=commonest) for place in places
    ]
    for question in questions:
        check_reach(question)
    return questions


def count_questions(
    rows: RangeLike,
    cols: RangeLike,
    period: RangeLike,
    rule: str | None = None,
    topology: str | None = None,
    free: bool = False,
    by: str | None = None,
) -> list[Question]:
    if by not in (None, "population"):
        raise BadInputError(f"cannot count by {quoted(by)}; use population")
    if max(periods := each_in("period", period)) > 2:
        raise BadInputError("a count is of `period` 1 or 2; for a longer one, use lifecat populate")
    places = places_of(rows, cols, parse_filter(rule=rule, topology=topology))
    return [
        CountQuestion(place, Scope(each, bool(free)), by_population=bool(by))
        for place, each in product(places, periods)
    ]
