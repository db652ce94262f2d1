"""From the keywords of a request to what must be searched, all checked before anything runs."""

from itertools import product

from ..census.filter import parse_filter, parse_max_population
from ..census.ranges import RangeLike, parse_range
from ..census.scope import Question, Scope
from ..errors import BadInputError
from ..life.grid import Grid
from ..life.symmetry import parse_symmetry

_LONGEST_RANGE = 256


def questions_of(
    rows: RangeLike,
    cols: RangeLike,
    rule: str | None,
    topology: str | None,
    period: RangeLike | None,
    free: bool,
    max_population: int | None,
    symmetry: str | None,
) -> list[Question]:
    """One question for each grid and period, smallest first, all checked."""
    most = None if max_population is None else parse_max_population(max_population)
    symmetry = None if symmetry is None else parse_symmetry(symmetry)
    periods = [None] if period is None else _each("period", period)
    questions: dict[Question, Question] = {}
    for grid, each in product(grids_of(rows, cols, rule, topology), periods):
        question = Question(grid, Scope(each, bool(free), most, symmetry))
        question.standard().check_reach()
        questions.setdefault(question.standard(), question)
    return list(questions.values())


def grids_of(
    rows: RangeLike, cols: RangeLike, rule: str | None, topology: str | None
) -> list[Grid]:
    """Every grid with sides in these ranges, smallest first."""
    world = parse_filter(rule=rule, topology=topology)
    sizes = product(_each("rows", rows), _each("cols", cols))
    return sorted((world.grid_of(*size) for size in sizes), key=lambda grid: grid.cells)


def _each(name: str, value: RangeLike) -> list[int]:
    low, high = parse_range(name, value)
    if high - low >= _LONGEST_RANGE:
        raise BadInputError(f"the range of {name} is too long to search; give it a nearer end")
    return list(range(int(low), int(high) + 1))
