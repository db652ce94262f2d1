"""Plaintext (.cells) files: a row of dots and letters to a line."""

import re

from ..errors import quoted
from ..life.board import drawn
from ..life.rule import LIFE
from ..patterns.pattern import Pattern
from ..patterns.wording import share_text
from .drawing import Drawing, Setting, check_extent, on_grid, parse_setting, stacked
from .lines import Lines, damaged, is_comment, on_line, printable

_STATES = bytes.maketrans(b".Oo*", b"\0\1\1\1")
_LABELLED = re.compile(r"!\s*(name|rule)\s*[:=](.*)", re.IGNORECASE)


def cells_file(pattern: Pattern) -> str:
    """The format has no rule or grid of its own, so any but plain Life goes in a comment."""
    setting = pattern.setting
    comments = [f"!Name: {pattern.name or pattern.id}"]
    comments += [f"!{pattern.id}"] * bool(pattern.name) + [f"!Rule: {setting}"] * (setting != LIFE)
    comments += [f"!{share_text(pattern.basin)} end as this"] if pattern.basin else []
    return "\n".join([*comments, *drawn(pattern.board, ".", "O"), ""])


def read_plaintext(lines: Lines) -> Drawing:
    rows: list[bytes] = []
    setting, title, blanks, where = Setting(), None, 0, 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            blanks += bool(rows)
        elif not is_comment(line):
            check_extent(number, len(rows) + blanks + 1)
            rows += [b""] * blanks + [picture_row(number, line)]
            blanks = 0
        elif (label := _LABELLED.match(line)) and label[1].lower() == "name":
            if rows and title:
                raise damaged(number, "a second pattern begins; give only one")
            title = printable(label[2]) or None
        elif label:
            with on_line(where := number):
                setting = parse_setting(label[2])
    board = stacked(rows)
    x, y = -(board.shape[1] // 2), -(board.shape[0] // 2)
    return Drawing("plaintext", on_grid(board, setting.grid, x, y, where), setting, title)


def picture_row(number: int, line: str) -> bytes:
    if stray := re.search(r"[^.Oo*]", line):
        raise damaged(
            number,
            f"unexpected character {quoted(stray[0])} in a row of cells; "
            "use . for dead and O or * for alive",
        )
    check_extent(number, len(line))
    return line.encode().translate(_STATES)
