"""The self-check of the search by period. One kernel serves every rule, and spaceships too."""

from ...census.scope import Question, Scope
from ...jit.checking import self_check
from ...life.grid import Grid
from ...patterns.names import pattern_through
from ...patterns.pattern import Pattern
from ..censuses.trials import cycles_of, plain_cycles
from ..units import Cycles
from .plan import plan

_GRID = Grid(4, 5)
_SCOPES = Scope(period=1), Scope(period=2, free=True, max_population=6), Scope(period=18)


def check() -> None:
    trials = [Question(_GRID, scope) for scope in _SCOPES]
    self_check("the search by period", check, trials, _passes)


def _passes(trial: Question) -> bool:
    """It finds a pattern in only one of its positions, so the patterns are what is compared."""
    wanted = set(filter(trial.includes, _patterns(plain_cycles(_GRID))))
    return _patterns(cycles_of(plan(trial))) == wanted


def _patterns(cycles: Cycles) -> set[Pattern]:
    pairs = zip(cycles.boards, cycles.periods.tolist(), strict=True)
    return {pattern_through(*pair, _GRID.rule, _GRID.torus) for pair in pairs}
