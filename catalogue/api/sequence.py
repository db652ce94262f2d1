"""Sequences with a proved term for each n×n grid or number of cells, as the OEIS has them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import lifecat

from ..errors import BadInputError, quoted
from ..life.grid import Grid, Plane, Topology, parse_topology, place_of, whole_number
from ..life.rule import LIFE, Rule
from ..patterns.pattern import Kind
from ..questions.counts import A_NUMBERS, Count, CountQuestion, ObjectCount, ParentCount
from ..questions.coverage import Tally
from ..questions.fates import GARDEN_CELLS, FatesQuestion
from ..questions.filter import Range, RangeLike, each_in, filter_of, parse_filter
from ..questions.scope import Question, Scope
from ..questions.spans import merged
from ..run.answers import Answers
from ..search.table import check_reach
from ..store import censuses, counts, patterns

ASK_LESS = "choose a smaller `size`"
_CHOSEN = 0  # the period of a sequence that takes any


class Request(NamedTuple):
    answers: Answers
    sizes: list[int]
    rule: Rule
    topology: Topology
    free: bool
    period: int | None  # of the objects, if a size is a number of cells

    @property
    def grids(self) -> list[Grid]:
        """On the plane they are the boxes of its starts."""
        return [place_of(n, n, self.topology, self.rule).grid for n in self.sizes]


class Term(NamedTuple):
    value: int
    imported: bool = False


class Definition(NamedTuple):
    words: str
    terms: Callable[[Request], list[Term]]
    of_cycles: bool = True  # and not of starts, which cannot be free
    oeis: str | None = None  # under B3/S23: for free cycles, or for starts on the plane
    topologies: tuple[Topology, ...] = (Topology.BOUNDED, Topology.TORUS)  # the usual one first
    period: int | None = None  # of the objects that it counts by their cells


@dataclass(frozen=True)
class Sequence:
    """`terms` goes from each n to its term. `oeis` is its A-number, if it has one."""

    name: str
    definition: str
    oeis: str | None
    terms: dict[int, int]
    imported: tuple[int, ...] = ()  # each n whose term rests on what came by a merge

    def records(self) -> list[dict[str, Any]]:
        return [
            {"n": n, "value": value} | ({"imported": n in self.imported} if self.imported else {})
            for n, value in self.terms.items()
        ]

    def credit(self) -> str:
        """Which terms were computed here, and which were not."""
        computed = f"Computed by lifecat {lifecat.__version__}"
        spans = (Range(first, end - 1) for first, end in merged((n, n + 1) for n in self.imported))
        imported = f"imported from another catalogue: n = {', '.join(map(str, spans))}"
        if len(self.imported) == len(self.terms):
            return f"All terms are {imported}."
        return f"{computed}, except for terms {imported}." if self.imported else f"{computed}."

    def bfile(self) -> str:
        """The text that the OEIS takes, which is plain ASCII."""
        comments = [self.oeis, self.definition.replace("×", " X "), self.credit()]
        if (first := min(self.terms)) > 1:
            comments.append(f"The sequence begins at n = 1, but this file only at n = {first}.")
        lines = [f"# {comment}" for comment in comments if comment]
        return "\n".join([*lines, *(f"{n} {value}" for n, value in self.terms.items()), ""])


def sequence(
    answers: Answers,
    name: str,
    size: RangeLike,
    rule: str | None,
    topology: str | None,
    free: bool,
    period: int | None,
) -> Sequence:
    name = str(name).strip().lower()
    if not (definition := DEFINITIONS.get(name)):
        raise BadInputError(f"no sequence is called {quoted(name)}; use {', '.join(DEFINITIONS)}")
    where = definition.topologies[0] if topology is None else parse_topology(topology)
    if where not in definition.topologies:
        raise BadInputError(f"{name} needs the `topology` {' or '.join(definition.topologies)}")
    if free and not definition.of_cycles:
        raise BadInputError(f"only a cycle can be free, and {name} is about starts; drop `free`")
    if (period is None) == (definition.period == _CHOSEN):
        raise BadInputError(f"{name} {'needs a' if period is None else 'takes no'} `period`")
    period = definition.period if period is None else whole_number("period", period, 2)
    world = parse_filter(rule=rule, topology=None if where is Topology.PLANE else where, free=free)
    request = Request(answers, each_in("size", size), world.rule or LIFE, where, bool(free), period)
    terms = dict(zip(request.sizes, definition.terms(request), strict=True))
    known = request.rule == LIFE and (free or where is Topology.PLANE) and period in (None, 1, 2)
    return Sequence(
        name,
        _in_words(definition, request),
        definition.oeis if known else None,
        terms={n: term.value for n, term in terms.items()},
        imported=tuple(n for n, term in terms.items() if term.imported),
    )


def _in_words(definition: Definition, request: Request) -> str:
    if request.period:
        words = definition.words.replace("period P", f"period {request.period}")
        return f"{words}, on the infinite plane, under the rule {request.rule}."
    places = {
        Topology.BOUNDED: "the n×n grid, outside which every cell stays dead",
        Topology.TORUS: "the n×n torus",
        Topology.PLANE: "an n×n box of the infinite plane",
    }
    place = places[Topology.PLANE if request.free else request.topology]
    return f"{definition.words}, in {place}, under the rule {request.rule}."


def _cycles(period: int, request: Request, by_population: bool = False) -> list[Count]:
    """For each grid, its cycles: as the catalogue has them, or else by a new count."""
    questions = [
        CountQuestion(g, Scope(period, request.free), by_population) for g in request.grids
    ]
    found = {}
    if request.answers.database.exists():
        with request.answers.database.reading() as db:
            for question in questions:
                checked = censuses.coverage(db, filter_of(question)).censuses
                if count := counts.proved(db, question, checked):
                    found[question] = count
    missing = [question for question in questions if question not in found]
    found |= {count.question: count for count in request.answers.all(missing)}
    return [found[question] for question in questions]


def _of_period(period: int, request: Request) -> list[Term]:
    return [Term(count.cycles, count.imported) for count in _cycles(period, request)]


def _densest(request: Request) -> list[Term]:
    found = _cycles(1, request, by_population=True)
    return [Term(max(count.by_population or ()), count.imported) for count in found]


def _answers(questions: list[Question], request: Request) -> list[Any]:
    for question in questions:
        check_reach(question.standard(), ASK_LESS if request.period else "")
    return request.answers.all(questions)


def _of_censuses(term: Callable[[Tally], int], request: Request) -> list[Term]:
    questions = [Question(grid, Scope(free=request.free)) for grid in request.grids]
    return [Term(term(result.tally), result.imported) for result in _answers(questions, request)]


def _of_fates(attribute: str, request: Request) -> list[Term]:
    questions: list[Question] = [FatesQuestion(grid, commonest=0) for grid in request.grids]
    if attribute == "gardens_of_eden" and request.grids[-1].cells > GARDEN_CELLS:
        raise BadInputError(
            f"Gardens of Eden are counted on at most {GARDEN_CELLS} cells; {ASK_LESS}"
        )
    return [
        Term(getattr(fates, attribute), fates.imported) for fates in _answers(questions, request)
    ]


def _objects(kind: Kind, request: Request) -> list[Term]:
    """As a census of the plane has them, or else by one count that goes to the largest size."""
    sizes, plane = request.sizes, Plane(rule=request.rule)
    scope = Scope(request.period, True, sizes[-1])
    if request.answers.database.exists():
        where = filter_of(Question(plane, replace(scope, kind=kind)))
        with request.answers.database.reading() as db:
            if (proof := censuses.coverage(db, where)).complete:
                found = patterns.tally(db, where, "population").patterns
                return [Term(found.get(n, 0), proof.imported) for n in sizes]
    (count,) = _answers([ObjectCount(plane, scope)], request)
    return [Term(count.numbers[kind][n], count.imported) for n in sizes]


def _vanishing(request: Request) -> list[Term]:
    """They are the parents of the empty board. The largest goes first, in case it is refused."""
    terms, driver = [], request.answers.driver
    for grid in reversed(request.grids):
        place = place_of(grid.rows, grid.cols, request.topology, grid.rule)
        question = ParentCount(place, board=((False,) * grid.cols,) * grid.rows)
        terms.append(Term(driver.result_of(driver.work_for(question))))
    return terms[::-1]


def _by_cells(words: str, kind: Kind, period: int, oeis: str) -> Definition:
    return Definition(words, partial(_objects, kind), True, oeis, (Topology.PLANE,), period)


_APART = "each position and orientation counted separately"

DEFINITIONS = {
    "still-lifes": Definition(
        f"The still lifes, {_APART} and the empty board included",
        partial(_of_period, 1),
        oeis=A_NUMBERS[1],
    ),
    "period-2": Definition(
        f"The cycles of period 2, {_APART}", partial(_of_period, 2), oeis=A_NUMBERS[2]
    ),
    "patterns": Definition(
        "The still lifes and oscillators, up to position, rotation, reflection and phase",
        partial(_of_censuses, lambda tally: sum(tally.patterns.values())),
    ),
    "recurring-boards": Definition(
        "The boards that return to themselves, the empty one included",
        partial(_of_censuses, lambda tally: tally.boards),
    ),
    "longest-period": Definition(
        "The longest period of any cycle", partial(_of_censuses, lambda tally: max(tally.cycles))
    ),
    "gardens-of-eden": Definition(
        "The boards that no board turns into",
        partial(_of_fates, "gardens_of_eden"),
        of_cycles=False,
    ),
    "die-out": Definition(
        "The boards that end empty, the empty one included",
        partial(_of_fates, "die_out"),
        of_cycles=False,
    ),
    "longest-transient": Definition(
        "The most generations that a board takes to reach its cycle",
        partial(_of_fates, "longest_transient"),
        of_cycles=False,
    ),
    "densest": Definition("The most live cells of a still life", _densest, oeis="A055397"),
    "vanishing": Definition(
        "The boards that are empty one generation later, the empty one included",
        _vanishing,
        of_cycles=False,
        oeis="A134963",
        topologies=(Topology.PLANE, Topology.BOUNDED, Topology.TORUS),
    ),
    "strict-still-lifes": _by_cells("The strict still lifes of n cells", Kind.SINGLE, 1, "A019473"),
    "pseudo-still-lifes": _by_cells("The pseudo still lifes of n cells", Kind.PSEUDO, 1, "A056613"),
    "oscillators": _by_cells(
        "The oscillators of period P whose smallest phase has n cells",
        Kind.SINGLE,
        _CHOSEN,
        "A056614",
    ),
}
