"""Where everything is, from the top of the site. All names are lower case."""

from functools import lru_cache
from urllib.parse import quote

from ..formats.writing import slug
from ..life.grid import Grid, World
from ..life.rule import LIFE, Rule
from ..life.run_lengths import runs_in
from ..patterns.ids import is_id
from ..patterns.pattern import Pattern

# Other rules get less room because in some of them nearly every board is a pattern.
_PAGE_CELLS_LIFE, _PAGE_CELLS_OTHER = 36, 16
_LONGEST_NAME = 200  # file systems allow 255 bytes

_grid = lru_cache(Grid)


def has_page(pattern: Pattern) -> bool:
    """The pattern alone decides, so that its address holds as the catalogue grows."""
    most = _PAGE_CELLS_LIFE if pattern.rule == LIFE else _PAGE_CELLS_OTHER
    wanted = pattern.name is not None or pattern.height * pattern.width <= most
    return wanted and len(pattern.id) <= _LONGEST_NAME and is_id(pattern.id)


def key_of(pattern: Pattern) -> str:
    return f"{slug(pattern.rule)}/{pattern.id}"


def pattern_address(pattern: Pattern) -> str:
    key = key_of(pattern)
    return f"{key}.html" if has_page(pattern) else f"view.html#{quote(key)}"


def list_address(world: World, name: str = "", page: int = 1) -> str:
    """A page of a list such as `period-2`; without a name, the overview of all the lists."""
    ending = (f"-{name}" if name else "") + (f"-page-{page}" if page > 1 else "")
    return f"{slug(world.rule)}/{world.topology}{ending}.html"


def playground_address(grid: Grid, rle: str) -> str:
    """The playground with these cells on this grid."""
    size = f"rows={grid.rows}&cols={grid.cols}"
    return f"play.html#rule={grid.rule}&topology={grid.topology}&{size}&board={_runs(rle)}"


def plane_address(rule: Rule, rle: str) -> str:
    """The playground with these cells in the middle of the plane."""
    return f"play.html#rule={rule}&topology=plane&board={_runs(rle)}"


def playground_with(p: Pattern, rle: str) -> str:
    if p.free:
        return plane_address(p.rule, rle)
    return playground_address(_grid(p.height, p.width, p.topology, p.rule), rle)


def _runs(rle: str) -> str:
    """The well-known starts have no header."""
    return (runs_in(rle) if rle.startswith("x") else rle).rstrip("!")
