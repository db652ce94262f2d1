"""What a pattern file says, whatever its format, and where that puts its cells."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import BadInputError, quoted
from ..life.board import UNKNOWN, Board, cropped, extent
from ..life.grid import MAX_SIDE, Grid, Topology, check_both_sides, parse_topology
from ..life.rule import LIFE, Rule
from ..life.start import Start
from .lines import damaged

TEXT_GRID = "text grid"
NO_SKETCH = "only lifecat complete and lifecat parents take unknown cells, in a text grid or RLE"

_GRID = re.compile(r"([pt])([0-9]{1,9})(?:,([0-9]{1,9})?)?")
_UNSUPPORTED = {
    r"k.*": "Klein bottle",
    r"c.*": "cross-surface",
    r"s.*": "sphere",
    r"t[\d,]*[-+].*": "shifted torus",
    r"[pt](0+,\d+|\d+,0+)": "infinite strip or tube",
}


@dataclass(frozen=True)
class Setting:
    """A rule as Golly writes it: perhaps with a grid after a colon."""

    rule: Rule = LIFE
    grid: Grid | None = None
    history: bool = False  # it has more states, of which the odd ones are alive


@dataclass(frozen=True)
class Drawing:
    """A file's contents. If it names a grid, the board is that whole grid."""

    format: str
    board: Board
    setting: Setting
    title: str | None = None
    size: tuple[int, int] | None = None  # the rows and columns that a header gives to the board


def parse_setting(text: str) -> Setting:
    spelled, colon, suffix = (part.strip() for part in text.partition(":"))
    spelled, history = re.subn("(?i)[-_ ]?(history|super)$", "", spelled)
    rule = Rule(spelled)
    suffix = "".join(suffix.lower().split())
    if not colon or re.fullmatch("[pt](0(,0?)?)?", suffix):
        return Setting(rule, None, bool(history))
    for spelling, name in _UNSUPPORTED.items():
        if re.fullmatch(spelling, suffix):
            raise BadInputError(
                f"unsupported topology in {quoted(text)} ({name}); "
                "use :Pw,h for a bounded grid or :Tw,h for a torus"
            )
    if not (match := _GRID.fullmatch(suffix)):
        raise BadInputError(f"unreadable grid in {quoted(text)}; write :Pw,h or :Tw,h")
    topology = Topology.TORUS if match[1] == "t" else Topology.BOUNDED
    return Setting(
        rule, Grid(int(match[3] or match[2]), int(match[2]), topology, rule), bool(history)
    )


def check_extent(number: int, *sides: int) -> None:
    if max(sides) > MAX_SIDE:
        raise damaged(number, f"the pattern is too large; a side is at most {MAX_SIDE} cells")


def stacked(rows: list[bytes]) -> Board:
    """Rows of the bytes 0, 1 and `UNKNOWN`, of any lengths, as a board."""
    cols = max(map(len, rows), default=0)
    cells = b"".join(row.ljust(cols, b"\0") for row in rows)
    return np.frombuffer(cells, np.uint8 if UNKNOWN in cells else bool).reshape(len(rows), cols)


def on_grid(board: Board, grid: Grid | None, x: int, y: int, number: int) -> Board:
    """The board on the file's grid, if any, with its top left cell at Golly's (x, y)."""
    if grid is None:
        return board
    with_room = _pasted(board, grid, y + grid.rows // 2, x + grid.cols // 2)
    if with_room is None:
        raise damaged(
            number, f"live cells fall outside the {grid.size} grid; enlarge it or move them"
        )
    return with_room


def _pasted(board: Board, grid: Grid, top: int, left: int) -> Board | None:
    whole = np.zeros((grid.rows, grid.cols), board.dtype)
    if board.any():
        rows, cols = extent(board)
        down, across = top + rows.start, left + cols.start
        if min(down, across) < 0 or top + rows.stop > grid.rows or left + cols.stop > grid.cols:
            return None
        whole[down : top + rows.stop, across : left + cols.stop] = board[rows, cols]
    return whole


def start_of(
    drawing: Drawing,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
) -> Start:
    """The drawing on the grid that it names, or on the plane; each argument overrides the file.

    It is centred on `rows` and `cols`, unless they are its own size.
    """
    board, named = drawing.board, drawing.setting.grid
    rule = drawing.setting.rule if rule is None else Rule(rule)
    check_both_sides(rows, cols)
    usual = named.topology if named else Topology.PLANE if rows is None else Topology.BOUNDED
    chosen = usual if topology is None else parse_topology(topology)
    sized = bool(named) or drawing.format == TEXT_GRID
    if rows is None or cols is None:
        if chosen is Topology.PLANE:
            return Start(cropped(board), chosen, rule)
        if not sized:
            raise BadInputError(f"a {chosen} grid needs a size; give `rows` and `cols`")
        return Start(board, chosen, rule)
    grid = Grid(rows, cols, chosen, rule)
    if (drawing.size or board.shape) == (grid.rows, grid.cols):
        in_place = _pasted(board, grid, 0, 0)
        if in_place is not None:  # A header can be wrong, and leave some cells outside.
            return Start(in_place, chosen, rule)
    height, width = (board := board if sized else cropped(board)).shape
    top, left = (grid.rows - height) // 2, (grid.cols - width) // 2
    if not sized:  # as Golly would centre it
        top, left = grid.rows // 2 - height // 2, grid.cols // 2 - width // 2
    centred = _pasted(board, grid, top, left)
    if centred is None or height > grid.rows or width > grid.cols:
        raise BadInputError(
            f"the board is {height}×{width} and does not fit {grid.size}; raise `rows` or `cols`"
        )
    return Start(centred, chosen, rule)
