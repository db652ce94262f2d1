"""Life 1.05 files (blocks of rows) and Life 1.06 files (a cell to a line)."""

import re

import numpy as np

from ..errors import quoted
from ..life.rule import LIFE
from .drawing import Drawing, Setting, check_extent, on_grid, parse_setting
from .exhibit import Exhibit
from .lines import Lines, damaged, is_comment, numbered, on_line, printable
from .plaintext import picture_row

_PAIR = re.compile(r"([-+]?[0-9]{1,18})(?:\s*,\s*|\s+)([-+]?[0-9]{1,18})")
_POSITION_OR_RULE = re.compile(rf"(?i){_PAIR.pattern}|(b\d|s\d|\d*/\d)\S*")


def life106_file(exhibit: Exhibit) -> str:
    """Any rule or grid but plain Life goes in an `#R` line. The cells are centred, as in Golly."""
    setting, board = exhibit.setting, exhibit.start.board
    cells = np.argwhere(board) - np.array(board.shape) // 2
    pairs = [f"{x} {y}" for y, x in cells.tolist()]
    return "\n".join(["#Life 1.06", *([f"#R {setting}"] if setting != LIFE else []), *pairs, ""])


def read_lif(lines: Lines, version: str) -> Drawing:
    runs: list[tuple[int, int, bytes]] = []
    setting, title, x, y, where, number = Setting(), None, 0, 0, 0, 0
    left = top = 1 << 63
    right = bottom = -left
    for number, line in numbered(lines):
        tag, text = line[:2].upper(), line[2:].strip()
        if runs and line.startswith("#Life"):
            raise damaged(number, "a second pattern begins; give only one")
        if tag == "#R":
            with on_line(where := number):
                setting = parse_setting(text)
        elif tag == "#P":
            x, y = _pair(number, text or "0 0")
        elif tag == "#N":
            title = printable(text) or title
        elif tag[0] == "#" and tag not in ("#C", "#D") and _POSITION_OR_RULE.fullmatch(text):
            raise damaged(number, f"unknown tag {quoted(tag)}; a block takes #P, and a rule #R")
        elif not line.startswith("#") or not (is_comment(line) or set(line) == {"#"}):
            x, y = _pair(number, line) if version == "1.06" else (x, y)
            run = b"\1" if version == "1.06" else picture_row(number, line)
            left, right = min(left, x), max(right, x + len(run))
            top, bottom = min(top, y), max(bottom, y + 1)
            check_extent(number, right - left, bottom - top)
            runs.append((x, y, run))
            y += 1
    if not runs:
        raise damaged(number, "no cells follow the header; copy the whole pattern")
    board = np.zeros((bottom - top, right - left), bool)
    for x, y, run in runs:
        board[y - top, x - left : x - left + len(run)] |= np.frombuffer(run, bool)
    board = on_grid(board, setting.grid, left, top, where)
    return Drawing(f"Life {version}", board, setting, title)


def _pair(number: int, text: str) -> tuple[int, int]:
    if not (match := _PAIR.fullmatch(text)):
        raise damaged(number, f"{quoted(text)} is not a position; write two whole numbers, x y")
    return int(match[1]), int(match[2])
