"""Pictures in two symbols: plaintext, typed grids, spreadsheets, and arrays as programs print them.

Every layout is first brought to one character a cell, with a space for a blank. One rule then
tells which symbols are alive.
"""

import json
import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from ..errors import quoted
from ..life.grid import MAX_SIDE
from .drawing import TEXT_GRID, Drawing, check_extent, on_grid, stacked
from .lines import FORMATS, Lines, Numbered, damaged, is_comment, log, numbered
from .plaintext import heading_of, picture_row

_DECIMALS = re.compile(r"\b([01])(?:\.0+(?:e\+?0+)?\b|e\+?0+\b|\.(?=\]|,$|[,\s]+[01]\.))", re.I)
_WORDS = re.compile(r"\b(?:(true|alive|live|on)|false|dead|off)\b", re.IGNORECASE)
_SPOILT_ROW = re.compile(r'[,;|\t]"?[01]"?[,;|]*$|^.[01@x][01@x ]*$')
_DEAD = set(" 0.-_\u00b7\u2219\u25a1\u25cb\u25fb\u2591\u2b1c")
_ALIVE = set("1@xXoO*#\u2588\u25a0\u25cf")
_BETWEEN = set(' \t,;|"')


def read_picture(lines: Lines) -> Drawing:
    first, line = next(numbered(lines))
    heading, rows = heading_of(_of_json(lines) if line[0] == "{" else list(enumerate(lines, 1)))
    rows = _without_margins([(number, _bare(line)) for number, line in _uncommented(rows)], " ")
    sample = "".join(line[:200] for _, line in rows[:20]).lower()
    marks = [mark for mark in sample if mark not in _BETWEEN and mark not in "'[]"]
    known = sum(mark in _DEAD or mark in _ALIVE for mark in marks)
    if not rows or (len(set(marks)) > 2 and 2 * known < len(marks)):
        raise damaged(rows[0][0] if rows else first, f"no pattern found; give one as {FORMATS}")
    check_extent(rows[min(MAX_SIDE, len(rows) - 1)][0], len(rows))
    cells, separated = _cells(rows)
    if not cells:
        raise damaged(first, "the grid has no cells; write them as 0 and 1")
    states, loose = _states(cells, separated)
    board, setting = stacked(states), heading.setting
    board = on_grid(board, setting.grid, -(board.shape[1] // 2), -(len(board) // 2), heading.where)
    return Drawing("plaintext" if loose else TEXT_GRID, board, setting, heading.title)


def _of_json(lines: Lines) -> Numbered:
    """The name, the rule and the one array of rows in a JSON object, as lines of text."""
    number = next(numbered(lines))[0]
    try:
        fields = {key.lower(): value for key, value in json.loads("\n".join(lines)).items()}
    except (ValueError, RecursionError) as error:
        raise damaged(getattr(error, "lineno", number), "this is not valid JSON; mend it") from None
    grids = [x for x in fields.values() if isinstance(x, list) and x and isinstance(x[0], list)]
    if len(grids) != 1:
        raise damaged(number, f"the JSON object has {len(grids)} arrays of rows; give it one")
    labels = {"!Name:": fields.get("name") or fields.get("title"), "!Rule:": fields.get("rule")}
    heading = [(number, f"{label} {value}") for label, value in labels.items() if value]
    return [*heading, (number, json.dumps(grids[0], ensure_ascii=False))]


def _uncommented(lines: Numbered) -> Numbered:
    """A line that begins with `#` is a row if it has no letters, and `#` is a cell elsewhere.

    A lone `#` among the opening comments is one of them.
    """
    comments = {x for _, x in lines if is_comment(x.strip()) and not _SPOILT_ROW.search(x.strip())}
    symbols = set("".join(line for _, line in lines if line not in comments))
    if "#" in symbols or symbols <= _DEAD | _BETWEEN:
        comments = {line for line in comments if re.search(r"!|[^\W\d_]", line)}
    if any(line.lstrip().startswith("#") for line in comments):
        lines = list(dropwhile(lambda row: row[1] in comments or row[1] == "#", lines))
    return [(number, line) for number, line in lines if line not in comments]


def _bare(line: str) -> str:
    """A line with its words and decimals as 0 and 1, and without any declared separator."""
    if re.fullmatch(r'\s*"?sep=.?"?\s*', line):
        return ""
    line = _WORDS.sub(lambda word: "1" if word[1] else "0", line.replace("\ufe0f", ""))
    return _DECIMALS.sub(r"\1", line)


def _without_margins(rows: Numbered, blanks: str | None = None) -> Numbered:
    filled = [index for index, (_, row) in enumerate(rows) if row.strip(blanks)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _cells(rows: Numbered) -> tuple[Numbered, bool]:
    """The rows at one character a cell, and whether a separator lay between the cells."""
    text = "\n".join(line for _, line in rows)
    if re.match(r"\s*(\w*\()?\[\s*\[|\s*\[[^][]*\],?\s*$", text, re.MULTILINE):
        return [_joined(rows[0][0], row) for row in _arrays(rows[0][0], text)], True
    rows, text = [(n, line.replace('"', "")) for n, line in rows], text.replace('"', "")
    marks = {mark.lower() for mark in set(text) if not mark.isspace()} - _BETWEEN
    blank_is_dead = len(marks) == 1 and not marks <= _DEAD
    # A tab that only indents, or that stands for spaces in a drawing, separates nothing.
    tabbed = not re.search(r"\S *\S", text) or (len(marks) > 1 and re.search(r"\S\t+\S", text))
    if found := re.search("[,;|]", text) or (tabbed and re.search("\t", text)):
        rows = [_joined(n, x.split(found[0], MAX_SIDE) if x.strip(" ") else []) for n, x in rows]
        if blank_is_dead:
            return rows, True
        rows = _unpadded(_without_margins(rows))
        if any(" " in row for _, row in rows if row.strip()):
            return rows, True
        # Where every other cell is filled in, a row of blanks counts as an empty line.
        return [(number, row.strip()) for number, row in rows], True
    rows = _without_margins(rows)
    if blank_is_dead:
        return _drawn_on_spaces(rows), False
    return [(n, "".join(line.split())) for n, line in rows], bool(re.search(r"\S[ \t]+\S", text))


def _arrays(number: int, text: str) -> Iterator[list[str]]:
    """The innermost lists, as JSON, Python or NumPy writes them."""
    pieces = re.split(r"\[([^][]*)\]", text)
    if text.count("[") != text.count("]") or re.search(r"\b[01]\b", " ".join(pieces[::2])):
        raise damaged(number, "the brackets of the array do not match; copy all of it")
    if sum(piece.count("[") for piece in pieces[::2]) > 1:
        raise damaged(number, "the array holds several boards; give only one")
    check_extent(number, len(pieces) // 2)
    for row in pieces[1::2]:
        yield [cell.strip("'\"") for cell in re.findall(r"""'.'|"."|[^\s,]+""", row)]


def _joined(number: int, cells: list[str]) -> tuple[int, str]:
    check_extent(number, len(cells))
    cells = [cell.strip() or " " for cell in cells]
    if word := next((cell for cell in cells if len(cell) > 1), None):
        raise damaged(number, f"{quoted(word)} is not a cell; use @ and x, or 1 and 0")
    return number, "".join(cells)


def _unpadded(rows: Numbered) -> Numbered:
    """Without the columns at either side that are blank in every row."""
    filled = [row for _, row in rows if row.strip()]
    left = min((len(row) - len(row.lstrip()) for row in filled), default=0)
    right = max((len(row.rstrip()) for row in filled), default=0)
    return [(number, row[left:right]) for number, row in rows]


def _drawn_on_spaces(rows: Numbered) -> Numbered:
    """Spaces are cells, unless they fill every other column, as when they join the cells."""
    rows = _unpadded([(number, line.expandtabs()) for number, line in rows])
    used = {col for _, row in rows for col, cell in enumerate(row[: 2 * MAX_SIDE]) if cell != " "}
    steps = {right - left for left, right in pairwise(sorted(used))}
    if 2 not in steps or any(step % 2 for step in steps):
        return rows
    log.info("Every other column is blank, so its spaces were read as lying between the cells.")
    return [(number, row.ljust(max(used) + 1)[::2]) for number, row in rows]


def _states(rows: Numbered, separated: bool) -> tuple[list[bytes], bool]:
    """Each row as bytes, and whether it is drawn as plaintext is: ragged, and with empty lines."""
    seen: dict[str, int] = {}
    for number, row in rows:
        check_extent(number, len(row))
        seen |= dict.fromkeys(sorted(set(row) - seen.keys(), key=row.index), number)
    on_dots = "." in seen or seen.keys() <= set("Oo*")
    if on_dots and not separated and seen.keys() & set("Oo*"):
        return [picture_row(number, row) for number, row in rows], True
    alive, loose = _alive_among(seen), not separated and bool(seen.keys() & set(" ."))
    width = len(rows[0][1])
    for (_, above), (number, row) in pairwise(() if loose else rows):
        if not above:
            raise damaged(number, "an empty line splits the grid; remove it, or give one board")
        if row and len(row) != width and not (separated and seen.keys() <= {" ", *alive}):
            raise damaged(number, f"{len(row)} cells in a grid {width} wide; make the rows alike")
    states = {ord(cell): int(cell in alive) for cell in (" ", *seen)}
    return [row.translate(states).encode() for _, row in rows], loose


def _alive_among(seen: dict[str, int]) -> set[str]:
    """Which of the symbols, each given with its first line, stand for live cells."""
    dead = seen.keys() & _DEAD
    if seen.keys() & set("oO"):  # The letter b is dead only as in RLE.
        dead |= seen.keys() & set("bB")
    if seen.keys() == {"x"} or seen.keys() & set("1@"):  # This is how lifecat prints boards.
        dead |= seen.keys() & set("xX")
    marks = [symbol for symbol in seen if symbol not in dead]
    kinds = [marks, [symbol for symbol in seen if symbol in dead and symbol != " "]]
    mixed = [
        some for some in kinds if len({*map(str.lower, some)}) > 1 and set(some) - set("01@xX")
    ]
    if mixed and marks and dead:
        stray = next(x for x in reversed(mixed[0]) if x not in "01@x")
        raise damaged(
            seen[stray], f"{quoted(stray)} is not a cell; use two symbols, such as 1 and 0"
        )
    if mixed or (not dead and marks[0] not in _ALIVE):
        named = " and ".join(map(quoted, list(seen)[:2]))
        raise damaged(
            max(seen.values()), f"cannot tell from {named} what is alive; use 1 and 0, or O and ."
        )
    return set(marks)
