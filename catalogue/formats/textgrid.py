"""Text grids: `@` and `x`, or 1 and 0, perhaps separated as a spreadsheet saves them."""

import re

from ..errors import quoted
from ..life.grid import MAX_SIDE
from .drawing import TEXT_GRID, Drawing, Setting, check_extent, stacked
from .lines import Lines, damaged, is_comment, numbered

_DECIMALS = re.compile(r"(?<=[01])(?:\.0+(?:e\+?0+)?|e\+?0+)", re.IGNORECASE)
_SPOILT_ROW = re.compile(r'[,;|\t]"?[01]"?[,;|]*$|^.[01@x][01@x ]*$')
_STATES = {"0": 0, "1": 1, "x": 0, "X": 0, "@": 1}


def bare(line: str) -> str:
    """A line without what a spreadsheet adds: a declared separator, quotes and zero decimals."""
    if re.fullmatch(r'"?sep=.?"?', line):
        return ""
    return _DECIMALS.sub("", line).replace('"', "")


def read_text_grid(lines: Lines) -> Drawing:
    sparse = not any(re.search("[0xX]", bare(t)) for _, t in numbered(lines) if not is_comment(t))
    states = _STATES | {"": 0} if sparse else _STATES  # a sheet may leave all its dead cells empty
    rows: list[bytes] = []
    expected = None
    for number, line in numbered(lines):
        if is_comment(line) and not _SPOILT_ROW.search(line):  # such as #DIV/0!,1,0
            expected = expected and expected + 1
        elif cells := _cells(bare(line), sparse):
            if expected not in (None, number):
                raise damaged(number, "an empty line splits the grid; remove it, or give one board")
            check_extent(number, len(cells), len(rows) + 1)
            rows.append(_row(number, cells, states, len(rows[0]) if rows else len(cells)))
            expected = number + 1
    if not rows:
        raise damaged(next(numbered(lines))[0], "the grid has no cells; write them as 0 and 1")
    return Drawing(TEXT_GRID, stacked(rows), Setting())


def _cells(line: str, sparse: bool) -> list[str]:
    """A line's cells: one too many at most, however long it is."""
    if separator := re.search("[,;|]", line):
        line = line if sparse else line.strip(separator[0] + " \t")
        return [cell.strip() for cell in line.split(separator[0], MAX_SIDE)] if line else []
    words = line.split(maxsplit=MAX_SIDE)
    return list(words[0][: MAX_SIDE + 1]) if len(words) == 1 else words


def _row(number: int, cells: list[str], states: dict[str, int], width: int) -> bytes:
    try:
        row = bytes(map(states.__getitem__, cells))
    except KeyError as stray:
        raise damaged(
            number, f"{quoted(stray.args[0])} is not a cell; use @ and x, or 1 and 0"
        ) from None
    if len(row) != width:
        raise damaged(number, f"{len(row)} cells in a grid {width} wide; make the rows alike")
    return row
