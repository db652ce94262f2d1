"""The pictures of patterns on pages. `templates/static/board.js` draws the same in the browser."""

import math
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from ..figures import counted, percent
from ..formats.rle import read_rle
from ..life.board import Board, first_generations, generations, pack, unpack
from ..life.grid import Topology, Walls, offsets
from ..life.rule import LIFE, Rule
from ..life.start import Start
from ..life.symmetry import FAMILY, Group
from ..patterns.details import off_the_seam
from ..patterns.ids import decode
from ..patterns.names import pattern_through
from ..patterns.pattern import Kind, Origin, Pattern
from ..patterns.reached import object_of
from ..patterns.wording import origins_text
from ..pictures.scene import Outline, inline_svg
from ..questions.fates import Fates, LongLived
from .addresses import has_page, pattern_address, plane_address, playground_with
from .atlas import Atlas

_LINGERING = 12  # generations for which a run shows its end before it starts again
_WIDEST_MARGIN = 30


class Seed(NamedTuple):
    """All that a browser needs to draw a board and run it, starting again after each period."""

    rule: Rule
    topology: Topology  # on the plane, the rows and cols are what is in view
    rows: int
    cols: int
    period: int
    walls: Walls
    cells: bytes
    stator: bytes = b""
    move: tuple[int, ...] = ()  # of a spaceship in a period: down and across

    def __str__(self) -> str:
        size = f"{self.rows} {self.cols} {self.period} {self.walls}"
        boards = f"{self.cells.hex()} {self.stator.hex().rstrip('0')}"
        return " ".join([self.rule, self.topology, size, boards, *map(str, self.move)])

    @property
    def torus(self) -> bool:
        return self.topology is Topology.TORUS

    @property
    def still(self) -> bool:
        return self.period == 1 and not self.move

    @property
    def population(self) -> int:
        return int.from_bytes(self.cells).bit_count()

    def picture(self) -> Markup:
        return Markup(self.svg())

    def svg(self) -> str:
        """The first phase, ready to be animated."""
        return self._drawn(self.cells, "" if self.still else f' data-seed="{self}"')

    def phase_pictures(self, most: int) -> Iterator[Markup]:
        board = unpack(self.cells, self.rows, self.cols)
        phases = first_generations(board, self.rule, self.torus, min(most, self.period))
        return (Markup(self._drawn(pack(phase))) for phase in phases)

    def _drawn(self, cells: bytes, attributes: str = "") -> str:
        outline = Outline(0, 0, self.rows, self.cols, self.walls, self.torus)
        return inline_svg(outline, cells, self.stator, attributes)


def seed_of(p: Pattern) -> Seed:
    setting = p.rule, p.topology, p.height, p.width, p.period, p.walls
    if p.spaceship and p.displacement:
        return Seed(*setting, p.cells, move=p.displacement[:2])
    if p.period == 1 and not p.torus:
        return Seed(*setting, p.cells, p.cells)
    board = off_the_seam(p)
    return Seed(*setting, pack(board), pack(_stator(p, board)))


def longest_lived(fates: Fates) -> Seed:
    grid, board = fates.grid, _board_in(fates.longest_rle)
    length = fates.longest_transient + _LINGERING
    return Seed(grid.rule, grid.topology, grid.rows, grid.cols, length, 0, pack(board))


def run_on_plane(start: Board, rule: Rule, generations: int) -> Seed:
    """A start in the middle of a view that is the wider the longer it lasts."""
    board = np.pad(start, min(math.isqrt(generations) + 4, _WIDEST_MARGIN))
    length = generations + _LINGERING
    return Seed(rule, Topology.PLANE, len(board), len(board[0]), length, 0, pack(board))


def running(start: LongLived, rule: Rule) -> Seed:
    return run_on_plane(_board_in(start.rle), rule, start.transient)


def standing(rle: str, rule: Rule) -> Seed:
    """A start on the plane, which is only to be looked at."""
    board = _board_in(rle)
    return Seed(rule, Topology.PLANE, len(board), len(board[0]), 1, 0, pack(board))


def _board_in(rle: str) -> Board:
    """An empty start is drawn as one dead cell."""
    return read_rle(rle.replace("\n!", "\nb!").splitlines()).board


def _stator(p: Pattern, board: Board) -> Board:
    """The cells that are always alive. A long cycle is seldom followed to its end."""
    ever = always = board
    for phase in islice(generations(board, p.rule, p.torus), 1, p.period):
        ever, always = ever | phase, always & phase
        if math.isclose(1 - np.count_nonzero(always) / np.count_nonzero(ever), p.volatility):
            break  # any later change to either would raise the volatility
    return always


_FREE = {"beehive": "xs6_696", "beacon": "xp2_318c", "glider": "xq4_153"}
_WALLED, _WALLED_PERIOD = "wp18_4x5_44622", 18
_SHOWN_LOOSE = 30  # generations


@cache
def examples() -> dict[str, tuple[Seed, str]]:
    """Each one's picture, and its address in the playground."""
    patterns = {name: _on_plane(id) for name, id in _FREE.items()}
    walled = patterns["walled"] = pattern_through(decode(_WALLED)[0], _WALLED_PERIOD, LIFE, False)
    patterns["torus"] = pattern_through(np.pad(decode(_FREE["glider"])[0], 2), 4 * 7, LIFE, True)
    loose = run_on_plane(walled.board, LIFE, _SHOWN_LOOSE), plane_address(LIFE, walled.rle)
    shown = {name: (seed_of(p), playground_with(p, p.rle)) for name, p in patterns.items()}
    return shown | {"loose": loose}


def sketch(rows: str) -> Markup:
    """A picture of rows such as `o.. .O. ...`, where the capital is the cell that matters."""
    cells = np.array([list(row) for row in rows.split()])
    outline = Outline(0, 0, len(cells), len(cells[0]), 0, False)
    return Markup(inline_svg(outline, pack(cells != "."), pack(cells == "o")))


def _on_plane(id: str) -> Pattern:
    recurring = object_of(Start(decode(id)[0]).cells, LIFE, 4)
    assert recurring and recurring.pattern
    return recurring.pattern


_FEW_TIMES = 1000

ORIGINS = {each: f"from {origins_text([each])}" for each in Origin} | {Origin.ADD: "added by hand"}
"""A site's readers do not know the command that adds a pattern."""


def card(p: Pattern, root: str, note: str = "", linked: bool = True) -> Markup:
    """An item of a list. `templates/static/cards.js` makes the same in the browser."""
    return Markup(card_with(p, seed_of(p), captions(p, note), root if linked else None))


def card_with(p: Pattern, seed: Seed, captions: str, root: str | None) -> str:
    """Without a root to link from, it is of a pattern that the gallery lacks."""
    label = f"<b>{escape(p.name)}</b>" if p.name else f"<code>{escape(p.id)}</code>"
    body = seed.svg() + label + captions
    if root is None:
        return f"<li><div>{body}<span>not in this gallery</span></div></li>"
    return f'<li><a href="{root}{pattern_address(p)}">{body}</a></li>'


def captions(p: Pattern, note: str = "") -> str:
    """What a card says under the pattern's name, and in its corner."""
    what = "still" if p.period == 1 and not p.spaceship else f"p{p.period}"
    size = "" if p.spaceship else f"{p.height}×{p.width} · "
    origin = f"<span>{ORIGINS[p.origins[0]]}</span>" if p.origins else ""
    corner = f"<em>{words}</em>" if (words := note or tag(p)) else ""
    return f"<span>{what} · {size}{counted(p.population, 'cell')}</span>{origin}{corner}"


def tag(p: Pattern) -> str:
    """What a card's picture does not make plain."""
    if left := p.frequency:
        return counted(left.times, "time") if left.times < _FEW_TIMES else percent(left.share)
    if p.basin and not p.basin.boards:
        return "not in the sample"
    if p.basin:
        few = p.basin.share < 1e-5 and not p.basin.sample
        return counted(p.basin.boards, "board") if few else percent(p.basin.share)
    kind = p.kind.value if p.kind is not Kind.SINGLE else ""
    if p.spaceship:
        return ", ".join(filter(None, [p.speed, kind]))
    return "travels" if p.displacement else kind


def card_values(p: Pattern, world: Atlas | None = None) -> list[object]:
    """What `cardFrom` in `templates/static/cards.js` names after those of `card_head`."""
    fates = world.fates if world else {}
    basins = {size: ends.basins[p.id] for size, ends in fates.items() if p.id in ends.basins}
    return [
        *(p.name or "", p.population, p.heat, p.symmetry or "", p.kind.value, tag(p)),
        *(p.origins[0] if p.origins else "", room_of(p)),
        *([basins] if basins else []),
    ]


def card_head(p: Pattern, seed: Seed) -> list[object]:
    return [p.id, str(seed), int(has_page(p))]


def room_of(p: Pattern) -> str | dict[Group, int]:
    """What tells the search the grids that a pattern occurs on, or the boxes that it fits."""
    return p.boxes or ("" if p.torus else _stances(p.walls, p.group))


@cache
def _stances(walls: Walls, own: Group) -> dict[Group, int]:
    """For each symmetry that it can have about a grid's centre, the room to spare that allows that.

    Along an axis that room is none, odd or even: 0, 1 or 2. Each pair is bit 3 × down + across.
    """
    spares = list(product(range(3), repeat=2))
    return {
        group: sum(1 << n for n, spare in enumerate(spares) if offsets(walls, *spare, (group,)))
        for group in FAMILY
        if group & own == group
    }
