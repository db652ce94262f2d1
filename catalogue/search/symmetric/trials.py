"""The self-check of the search by symmetry. One kernel serves every rule and symmetry."""

from ...census.scope import Question, Scope
from ...jit.checking import self_check
from ...life.grid import Grid
from ...life.symmetry import FLIP, MIRROR, oriented
from ..censuses.trials import cycles_of, have_same_boards, plain_cycles
from ..units import Cycles
from .plan import plan

_TRIALS = Grid(5, 5), Grid(4, 5, rule="B36/S125"), Grid(4, 5, rule="tlife")


def check() -> None:
    self_check("the search by symmetry", check, _TRIALS, _passes)


def _passes(grid: Grid) -> bool:
    boards, periods = plain_cycles(grid)
    across, down = ((oriented(boards, way) == boards).all(axis=(1, 2)) for way in (MIRROR, FLIP))
    mirrored = Cycles(boards[across | down], periods[across | down])
    return have_same_boards(cycles_of(plan(Question(grid, Scope(symmetry="D2_+")))), mirrored, grid)
