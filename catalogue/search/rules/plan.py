"""The work units of a search across rules: the paths through its tree of choices (`kernel.py`)."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ...jit.selfcheck import self_check
from ...life.board import cropped
from ...life.grid import Box
from ...life.rule import Rule
from ...life.start import Start, bounds
from ...life.transitions import NAMES, RuleRange, parse_rule_range, spelled
from ...patterns.reached import object_of
from ...questions.evolutions import LONGEST_PERIOD, RulesQuestion
from ...questions.filter import LARGEST
from ...run.plans import EFFORT, Method, Part, Plan, Probe, Progress, Yield
from ..backtracking import path_of, unit_of
from .finds import Returns, evolutions_in, summary_of
from .kernel import FOUND, MOST_AT_A_LEAF, Limits, search
from .phases import ALIVE, CHOICE, DEAD, NO_TRANSITION, PHASE, ROWS, UNKNOWN, Tree, extent_of

_MOST_FOUND = 5_000
_LISTING_SECONDS = 30e-6  # to describe and print one evolution


def plan(question: RulesQuestion) -> Plan:
    box, scope = question.place.lying(), question.scope
    far, near = scope.displacement or (0, 0)
    limits = Limits(
        every_start=not question.start,
        short=box.rows,
        long=box.cols,
        least_period=question.least_period,
        most_period=question.most_period or LARGEST,
        max_population=scope.max_population or box.cells,
        spaceships=scope.spaceships,
        far=far,
        near=near,
    )
    states, (first, choices) = _first_states(question), _first_draft(question, limits)
    depth = len(choices)

    def advance(unit: int, end: int, effort: int) -> Progress:
        tree = Tree(
            states=states.copy(),
            phases=np.empty((question.most_period or LONGEST_PERIOD) + 1, PHASE),
            choices=choices.copy(),
            choice_of=np.empty(len(NAMES), np.int64),
            symmetric=np.empty(8, bool),
            around=np.empty(ROWS, np.uint64),
            unknown=np.empty(ROWS, np.uint64),
        )
        tree.phases[0] = first
        path, last = path_of(unit, depth), path_of(end - 1, depth)
        found = np.empty(_MOST_FOUND + MOST_AT_A_LEAF, FOUND)
        done, count, steps, ran_to_the_end = search(limits, tree, path, last, effort, found)
        cut_short = ran_to_the_end and not question.most_period
        returns = Returns(found[:count].copy(), cut_short, question.listed, steps)
        return Progress(end if done else unit_of(path), returns, steps)

    return Plan([Part(1 << depth, advance)])


def _first_states(question: RulesQuestion) -> Any:
    """What is known of each transition before any choice."""
    needed, allowed = question.between.needed, question.between.allowed
    # Under B1c every pattern grows for ever: a cell is born up and left of its first one.
    allowed &= ~(1 << NAMES.index("B1c"))
    states = [
        ALIVE if (needed >> n) & 1 else UNKNOWN if (allowed >> n) & 1 else DEAD
        for n in range(NO_TRANSITION + 1)
    ]
    return np.array(states, np.uint8)


def _first_draft(question: RulesQuestion, limits: Limits) -> tuple[Any, Any]:
    """The start, or an empty box with a choice for each cell; and room for all later choices."""
    phase, cells = np.zeros((), PHASE), question.place.cells if limits.every_start else 0
    choices = np.zeros(cells + len(NAMES), CHOICE)  # No transition is chosen twice.
    for row, line in enumerate(question.start or ()):
        phase["draft"][row] = sum(cell << (3 * col) for col, cell in enumerate(line))
        phase["extent"] |= extent_of(phase["draft"][row], row)
        phase["population"] += sum(line)
    # The last choices change first. They are those at the top left, where every start must touch.
    for n, choice in enumerate(choices[:cells][::-1]):
        row, col = divmod(n, limits.long)
        choice["cells"][row] = 1 << (3 * col)
        choice["extent"] = extent_of(choice["cells"][row], row)
        choice["population"], choice["transition"] = 1, NO_TRANSITION
    # A start that is chosen is the smallest phase, so the limit on population is a limit on it.
    phase["draft_height"], phase["depth"] = limits.short, cells
    phase["most_cells"] = limits.max_population
    return phase, choices


# Two of tlife's small ships, side by side, make rows of nearly the greatest length.
_WIDE = tuple(tuple(map("O".__eq__, row)) for row in ("OOO...........OOO", ".O.............O."))
_TRIALS = (
    RulesQuestion(Box(2, 3), most_period=4, between=parse_rule_range("B2ce/S1..B2cek/S012ae")),
    RulesQuestion(
        Box(6, 19), start=_WIDE, most_period=8, between=parse_rule_range("B3/S2ac3..B3/S23")
    ),
)


def check(_: RulesQuestion) -> None:
    self_check("the search across rules", _TRIALS, _passes)


def _passes(trial: RulesQuestion) -> bool:
    batches = (progress.found.records for progress in plan(trial).advances(EFFORT))
    found = [(e.apgcode, e.rule_range) for some in batches for e in evolutions_in(some, trial)]
    return len(found) == len(set(found)) and set(found) == set(_plainly(trial))


def _plainly(trial: RulesQuestion) -> Iterator[tuple[str, RuleRange]]:
    box, between = trial.place, trial.between
    if trial.start:
        boards = np.array([trial.start])
    else:
        not_empty = [cells for cells in product((False, True), repeat=box.cells) if any(cells)]
        boards = np.reshape(not_empty, (-1, box.rows, box.cols))
    options = ({between.needed & (1 << n), between.allowed & (1 << n)} for n in range(len(NAMES)))
    for rule in (Rule(spelled(sum(chosen))) for chosen in product(*options)):
        for board in boards:
            back = object_of(Start(cropped(board)).cells, rule, trial.most_period or 0)
            if back and back.pattern:
                sides = np.sort([bounds([phase])[2] for phase in back.phases])
                if (sides <= (box.rows, box.cols)).all():
                    yield back.pattern.id, back.pattern.rule_range


def _forecast(question: RulesQuestion, probes: list[Probe]) -> Yield:
    """Evolutions that are only counted cost nothing more."""
    listed = sum(probe.weight * probe.finds for probe in probes) if question.listed else 0
    seconds = _LISTING_SECONDS if question.listed else 0
    return Yield(seconds, listed, pattern_bytes=0, at_least=False, rows=0)


METHOD = Method(plan, check, summary_of, _forecast)
