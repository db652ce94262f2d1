"""Grids of two symbols: typed, drawn on spaces, saved from a spreadsheet, or printed as arrays."""

import re
from collections.abc import Callable

from ..errors import quoted
from ..life.grid import MAX_SIDE
from .drawing import TEXT_GRID, Drawing, Setting, check_extent, stacked
from .lines import Lines, damaged, is_comment, numbered

_DECIMALS = re.compile(r"\b([01])(?:\.0+(?:e\+?0+)?|e\+?0+|\.(?=[,\s]+[01]\.|,$))\b", re.IGNORECASE)
_SPOILT_ROW = re.compile(r'[,;|\t]"?[01]"?[,;|]*$|^.[01@x][01@x ]*$')
_DEAD = {"", "0", "false", "dead", "off", "b", *".-_\u00b7\u2219\u25a1\u25cb\u25fb\u2591\u2b1c"}
_ALIVE = {"1", "@", "true", "alive", "live", "on"}
_SAMPLE = 1 << 16  # characters from which the layout is judged

Rows = list[tuple[int, str]]
"""Lines of cells, each after its number."""


def bare(line: str) -> str:
    """A line without what a spreadsheet adds: a declared separator, quotes and zero decimals."""
    if re.fullmatch(r'\s*"?sep=.?"?\s*', line):
        return ""
    return _DECIMALS.sub(r"\1", line).replace('"', "").replace("\ufe0f", "")


def symbols_in(lines: Lines) -> set[str]:
    """The different cells near the top of what may be a grid. A blank may be one."""
    rows = _rows(lines)
    split, _ = _layout(rows)
    return {cell for _, line in rows[:64] for cell in split(line)}


def read_text_grid(lines: Lines) -> Drawing:
    rows, seen = _rows(lines), dict[str, int]()
    split, separated = _layout(rows)
    rows = [(number, line) for number, line in rows if split(line)]
    if not rows:
        raise damaged(next(numbered(lines))[0], "the grid has no cells; write them as 0 and 1")
    for count, (number, line) in enumerate(rows, 1):
        check_extent(number, len(cells := split(line)), count)
        seen |= {
            cell: number for cell in dict.fromkeys(cells) if cell not in seen and len(seen) < 9
        }
    alive = _alive_among(seen)
    loose = not separated and bool(seen.keys() & {"", "."})  # drawn as plaintext is
    board, last = list[bytes](), rows[0][0]
    for number, line in rows:
        row = bytes([cell in alive for cell in split(line)])
        gap, last = sum(not text.strip(" ") for text in lines[last : number - 1]), number
        if gap and not loose:
            raise damaged(number, "an empty line splits the grid; remove it, or give one board")
        if board and len(row) != len(board[0]) and not (loose or "" in seen):
            raise damaged(
                number, f"{len(row)} cells in a grid {len(board[0])} wide; make the rows alike"
            )
        check_extent(number, len(board) + gap + 1)
        board += [b""] * gap + [row]
    return Drawing("plaintext" if loose else TEXT_GRID, stacked(board), Setting())


def _rows(lines: Lines) -> Rows:
    """The lines that hold cells."""
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" ")]
    text = "\n".join(line for _, line in rows)
    if re.match(r"\s*(\w*\()?\[\s*\[", text):  # an array, as JSON, Python or NumPy writes it
        if text.count("[") != text.count("]"):
            raise damaged(rows[0][0], "the brackets of the array do not match; copy all of it")
        arrays = (row.replace(",", " ").split() for row in re.findall(r"\[([^][]*)\]", text))
        cells = (",".join(re.sub(r"(?<=[01])\.$", "", x.strip("'")) for x in row) for row in arrays)
        return [(rows[0][0], bare(f"{row},")) for row in cells]
    if len(set(text[:_SAMPLE]) - set('# \t\n,;|"')) > 1 or "!" in text:  # else # is a cell
        rows = [
            (n, x) for n, x in rows if not is_comment(x.strip()) or _SPOILT_ROW.search(x.strip())
        ]
    return [(number, bare(line)) for number, line in rows]


def _layout(rows: Rows) -> tuple[Callable[[str], list[str]], bool]:
    """What cuts a line into cells, at most one too many, and whether a separator lies between them.

    A blank is a dead cell only where no symbol stands for one.
    """
    lines = [line.rstrip(" ") for _, line in rows]
    text = "\n".join(lines)[:_SAMPLE].lower()
    pieces = re.split(r"[,;|\s]+", text)
    words = set(pieces[: -1 if len(text) == _SAMPLE else None] or pieces) - {""}
    marks = set("".join(words))
    spelled = words <= marks or words <= _DEAD | _ALIVE  # each word is one cell
    blanks = len(words if spelled else marks) == 1 and not words <= _DEAD
    if found := re.search("[,;|]", text) or (spelled and re.search("\t", text)):
        ends = " " if blanks else f"{found[0]} \t"
        return lambda line: [
            x.strip() for x in line.strip(ends).split(found[0], MAX_SIDE) if line.strip(ends)
        ], True
    regular = len(set(lines)) == 1 and "  " not in lines[0].strip()
    if spelled and (not blanks or words - marks or (regular and words <= {"1", "@", "x"})):
        return lambda line: line.split(maxsplit=MAX_SIDE), " " in text.strip()
    if not blanks:
        return lambda line: list("".join(line.split())[: MAX_SIDE + 1]), False
    indent = min(len(x) - len(x.lstrip()) for x in map(str.expandtabs, lines) if x.strip())
    return lambda line: [
        x.strip() for x in line.expandtabs().rstrip()[indent:][: MAX_SIDE + 1]
    ], False


def _alive_among(seen: dict[str, int]) -> set[str]:
    """Which of the symbols, each given with its first line, stand for live cells."""
    dead = {symbol for symbol in seen if symbol.lower() in _DEAD}
    if not seen.keys() & {"o", "O"}:  # b is dead only as in RLE
        dead -= {"b", "B"}
    if seen.keys() == {"x"} or any(symbol.lower() in _ALIVE for symbol in seen):
        dead |= seen.keys() & {"x", "X"}  # as lifecat prints boards
    marks = [symbol for symbol in seen if symbol not in dead]
    if "" in seen and len(dead) > 1 and marks:
        raise damaged(seen[""], "'' is not a cell; fill in every dead cell, or none")
    for symbol in marks:
        if len(symbol) > 1 and symbol.lower() not in _ALIVE:
            raise damaged(seen[symbol], f"{quoted(symbol)} is not a cell; use @ and x, or 1 and 0")
    kinds = [
        list({symbol.lower(): symbol for symbol in seen if (symbol in dead) == state}.values())
        for state in (False, True)
    ]
    mixed = [some for some in kinds if len(some) > 1 and not set(some) <= set("01@xX")]
    if mixed and all(kinds):
        stray = next(x for x in reversed(mixed[0]) if x not in "01@x")
        raise damaged(
            seen[stray], f"{quoted(stray)} is not a cell; use two symbols, such as 1 and 0"
        )
    if mixed or (not dead and marks[0].lower() not in {*_ALIVE, *"xo*#\u2588\u25a0\u25cf"}):
        named = " and ".join(map(quoted, list(seen)[:2]))
        raise damaged(
            max(seen.values()), f"cannot tell from {named} what is alive; use 1 and 0, or O and ."
        )
    return set(marks)
