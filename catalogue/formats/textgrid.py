"""Pictures in two symbols: plaintext (.cells), typed grids, spreadsheets, and arrays."""

import json
import re
from difflib import get_close_matches
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np

from ..errors import BadInputError, quoted
from ..life.board import UNKNOWN, Board, drawn
from ..life.grid import MAX_SIDE
from ..life.rule import LIFE, TERMS
from ..patterns.wording import remarks_on
from .drawing import TEXT_GRID, Drawing, Setting, check_extent, on_grid, parse_setting, stacked
from .exhibit import Exhibit
from .lines import FORMATS, Lines, Numbered, damaged, is_comment, log, numbered, on_line, printable

_STATES = bytes.maketrans(b".Oo*?", b"\0\1\1\1\2")
_NAME = re.compile(r"!\s*name\s*[:=](.*)", re.IGNORECASE)
_COUNTS = rf"b{TERMS}/s{TERMS}[hv]?(?::\S+)?"
_RULE = re.compile(
    r"(?:!|#[cd]?)?\s*(?:"
    r"rule\s*[:=]"  # Whatever follows this label must be a rule.
    r"|(?:rules?|rulestring|(?<=#)r)[:=,;\s]+(?=\S+$)"  # So must a single word after these.
    rf"|(?={_COUNTS}$)"  # A rule that is spelled out needs no label.
    r")(.*)",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(rf"[!#]\s*(\S{{3,6}}?)[:=\s]+{_COUNTS}", re.IGNORECASE)


class Heading(NamedTuple):
    setting: Setting
    where: int  # the line of the rule
    title: str | None


def cells_file(exhibit: Exhibit) -> str:
    """The format has no rule or grid of its own, so any but plain Life goes in a comment."""
    setting, pattern = exhibit.start.setting, exhibit.pattern
    comments = [f"!Name: {exhibit.label}"]
    comments += [f"!{pattern.id}"] if pattern and exhibit.name else []
    comments += [f"!Rule: {setting}"] if setting != LIFE else []
    comments += [f"!{remark}" for remark in remarks_on(pattern)] if pattern else []
    return "\n".join([*comments, *drawn(exhibit.start.board, ".", "O"), ""])


def rule_in(line: str) -> str | None:
    """What a line such as `!Rule: B36/S23`, `#R 23/36` or `Rule = HighLife` gives as the rule."""
    match = _RULE.match(line[:1000].replace('"', "").strip(" \t,;"))
    return match[1].strip(" \t,;") if match else None


def heading_of(lines: Numbered) -> tuple[Heading, Numbered]:
    """The rule and the name that the lines give, and all the other lines."""
    setting, where, title, rest = Setting(), 0, None, Numbered()
    for number, line in lines:
        other = _OTHER_LABEL.fullmatch(line[:1000].strip())
        if name := _NAME.match(line.strip()):
            if title and any(text.strip()[:1] not in "!#" for _, text in rest):
                raise damaged(number, "a second pattern begins; give only one")
            title = printable(name[1]) or None
        elif (rule := rule_in(line)) is not None:
            with on_line(number):
                given = parse_setting(rule)
            if where and given != setting:
                raise damaged(number, f"this rule differs from that of line {where}; give only one")
            setting, where = given, number
        elif other and get_close_matches(other[1].lower(), ["rule"], cutoff=0.7):
            raise damaged(number, f"unknown label {quoted(other[1])}; write !Rule: before a rule")
        else:
            rest.append((number, line))
    return Heading(setting, where, title), rest


def picture_row(number: int, line: str) -> bytes:
    if stray := re.search(r"[^.Oo*?]", line):
        raise damaged(
            number,
            f"unexpected character {quoted(stray[0])} in a row of cells; "
            "use . for dead and O or * for alive",
        )
    check_extent(number, len(line))
    return line.encode().translate(_STATES)


# Every layout is first brought to one character a cell, with a space for a blank. One rule then
# tells which symbols are alive. An array may also list the live cells instead of drawing them.


_DECIMALS = re.compile(r"\b([01])(?:\.0+(?:e\+?0+)?\b|e\+?0+\b|\.(?=\]|,$|[,\s]+[01]\.))", re.I)
_WORDS = re.compile(r"\b(?:(true|alive|live|on)|false|dead|off)\b", re.IGNORECASE)
_SPOILT_ROW = re.compile(r'[,;|\t]"?[01]"?[,;|]*$|^.[01@x][01@x ]*$')
_DEAD = set(" 0.-_\u00b7\u2219\u25a1\u25cb\u25fb\u2591\u2b1c")
_ALIVE = set("1@xXoO*#\u2588\u25a0\u25cf")
_BETWEEN = set(' \t,;|"')
_SIZE = re.compile(r'[\s"]*([1-9][0-9]{0,8})(?:[\s",;x×]+([1-9][0-9]{0,8}))?[\s",;]*')
_POSITION = re.compile(r"[-+]?[0-9]{1,18}")

_OBJECT = re.compile(r'\s*\{\s*("[^"]*"\s*|[^][{}()]*):')
_DECLARATION = re.compile(r"\A\s*[a-z][\w\s[\]]*=", re.IGNORECASE)  # such as `int a[3][3] =`
_SQUARE_BRACKETS = str.maketrans("{}()", "[][]")
_ARRAY = re.compile(r"\s*(\w+\[)?\[\s*\[|\s*\[[^][]*\](,|\s*$)", re.MULTILINE)


def read_picture(lines: Lines) -> Drawing:
    first = next(numbered(lines))[0]
    is_object = _OBJECT.match("\n".join(lines))
    heading, rows = heading_of(_of_json(lines) if is_object else list(enumerate(lines, 1)))
    rows = _without_margins([(number, _bare(line)) for number, line in _uncommented(rows)], " ")
    if not rows:
        raise _no_pattern(first)
    top, sides = rows[0][0], _stated_sides(rows)
    if sides:
        rows = _without_margins(rows[1:], " ")
    arrays = _arrays(rows)
    if arrays and not sides and _are_positions(arrays):
        return _listed(top, arrays, heading)
    board, loose = _board(rows, arrays)
    if sides and sides != sorted(board.shape):
        raise damaged(top, "the grid below is {}×{}; mend or remove this size".format(*board.shape))
    setting = heading.setting
    board = on_grid(board, setting.grid, -(board.shape[1] // 2), -(len(board) // 2), heading.where)
    return Drawing("plaintext" if loose and not sides else TEXT_GRID, board, setting, heading.title)


def _no_pattern(number: int) -> BadInputError:
    return damaged(number, f"no pattern found; give one as {FORMATS}")


def _stated_sides(rows: Numbered) -> list[int] | None:
    """The shorter and the longer side, if the first line is a size and not a row of cells.

    A line such as `10 10` is a size only above ten rows of ten.
    """
    line, *below = (row for _, row in rows)
    if not (below and (size := _SIZE.fullmatch(line))):
        return None
    sides = sorted(map(int, size.groups(size[1])))
    new_digits = (set(line) & set("23456789")) - set("".join(below))
    shape = len(below), sum(mark not in _BETWEEN for mark in below[0])
    return sides if new_digits or sides == sorted(shape) != [1, 1] else None


def _are_positions(arrays: list[list[str]]) -> bool:
    """Whether they are pairs of whole numbers, which could not be a grid of 0 and 1."""
    pairs = all(len(pair) == 2 and all(map(_POSITION.fullmatch, pair)) for pair in arrays)
    return pairs and any(set(pair) - {"0", "1"} for pair in arrays)


def _listed(number: int, pairs: list[list[str]], heading: Heading) -> Drawing:
    cells = np.array(pairs).astype(np.int64)
    corner = cells.min(axis=0)
    xs, ys = (cells - corner).T
    check_extent(number, xs.max() + 1, ys.max() + 1)
    board = np.zeros((ys.max() + 1, xs.max() + 1), bool)
    board[ys, xs] = True
    log.info("Each pair was read as x and y: first the column of a live cell, and then its row.")
    left, top = corner.tolist()
    board = on_grid(board, heading.setting.grid, left, top, heading.where)
    return Drawing("coordinates", board, heading.setting, heading.title)


def _board(rows: Numbered, arrays: list[list[str]]) -> tuple[Board, bool]:
    """The board of some arrays or else of the rows, and whether it is drawn as plaintext is."""
    first = rows[0][0]
    if arrays:
        check_extent(first, len(arrays))
        cells, separated = [_joined(first, array) for array in arrays], True
    else:
        sample = "".join(line[:200] for _, line in rows[:20]).lower()
        marks = [mark for mark in sample if mark not in _BETWEEN and mark not in "'[]"]
        known = sum(mark in _DEAD or mark in _ALIVE or mark == "?" for mark in marks)
        if len(set(marks)) > 2 and 2 * known < len(marks):
            raise _no_pattern(first)
        check_extent(rows[min(MAX_SIDE, len(rows) - 1)][0], len(rows))
        cells, separated = _cells(rows)
    if not any(row for _, row in cells):
        raise damaged(first, "the grid has no cells; write them as 0 and 1")
    states, loose = _states(cells, separated)
    return stacked(states), loose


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
    if "#" in symbols or symbols <= _DEAD | _BETWEEN | {"?"}:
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
    rows = [(number, line.replace('"', "")) for number, line in rows]
    text = "\n".join(line for _, line in rows)
    marks = {mark.lower() for mark in set(text) if not mark.isspace()} - _BETWEEN - {"?"}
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


def _arrays(rows: Numbered) -> list[list[str]]:
    """The innermost lists, in brackets of any kind, if the text is an array."""
    number, text = rows[0][0], "\n".join(line for _, line in rows)
    text = _DECLARATION.sub("", text).translate(_SQUARE_BRACKETS)
    if not _ARRAY.match(text):
        return []
    pieces = re.split(r"\[([^][]*)\]", text)
    outside = " ".join(pieces[::2])
    if text.count("[") != text.count("]") or re.search(r"\b\d+\b", outside):
        raise damaged(number, "the brackets of the array do not match; copy all of it")
    if len(pieces) == 3 and "[" not in outside and outside.strip(",; \t\n"):
        raise damaged(number, "other text follows this list; give an array or a grid alone")
    if "..." in outside:
        raise damaged(number, "rows of the array are left out at '...'; print all of it")
    if len(re.findall(r"(?<!\w)\[", outside)) > 1:  # That of `array(` is no part of the board.
        raise damaged(number, "the array holds several boards; give only one")
    cells = (re.findall(r"""'.'|"."|[^\s,]+""", row) for row in pieces[1::2])
    return [[cell.strip("'\"") for cell in row] for row in cells]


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
        seen |= dict.fromkeys(sorted(set(row) - seen.keys() - {"?"}, key=row.index), number)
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
    states = {ord(cell): int(cell in alive) for cell in (" ", *seen)} | {ord("?"): UNKNOWN}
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
    if mixed or (marks and not dead and marks[0] not in _ALIVE):
        named = " and ".join(map(quoted, list(seen)[:2]))
        raise damaged(
            max(seen.values()), f"cannot tell from {named} what is alive; use 1 and 0, or O and ."
        )
    return set(marks)
