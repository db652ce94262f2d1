"""Run-length encoded files, as Golly reads and writes them."""

import re
from bisect import bisect_right
from itertools import accumulate

from more_itertools import sliced

from ..errors import quoted
from ..life.board import Board
from ..life.grid import MAX_SIDE
from ..patterns.wording import remarks_on
from .drawing import NO_SKETCH, Drawing, Setting, check_extent, on_grid, parse_setting, stacked
from .exhibit import Exhibit
from .lines import Lines, damaged, is_comment, log, numbered, on_line, printable, warn_of_more
from .textgrid import rule_in

HEADER = re.compile(r"(?:x|y|rule)\s*=", re.IGNORECASE)

_FIELD = re.compile(r"\b([a-z]+) ?=(?!=)", re.IGNORECASE)
_POSITION = re.compile(r"Pos ?= ?([-+]?[0-9]{1,18}) ?, ?([-+]?[0-9]{1,18})(?!\S)", re.IGNORECASE)
_BAD_POSITION = "unreadable position; write #CXRLE Pos=x,y"
_DATA = re.compile(r"[0-9boxy.$]*[bo$][0-9boxy.$]*!?|[.O*]{2,}|-?\d+ -?\d+|.*CXRLE.*")
_5S = re.compile(r"^\s*\d+,\s*([^\s,]+),(?:\s*-?\d+,){3}\s*(?=[\dbo]*[$!])")
_TOKEN = re.compile(r"([0-9]*)(\$|[^0-9$]+|\Z)")

Value = tuple[int, str]
"""A value in a file, after the number of its line."""


def rle_file(exhibit: Exhibit) -> str:
    """A whole file, with its name and any id."""
    comments = [f"#N {exhibit.name}"] if exhibit.name else []
    if pattern := exhibit.pattern:
        comments += [f"#C {part}" for part in sliced(pattern.id, 67)]
        comments += [f"#C {remark}" for remark in remarks_on(pattern)]
    return "\n".join([*comments, exhibit.start.rle, ""])


def with_5s_as_rle(lines: Lines) -> Lines:
    """A line of the 5S collection of ships is population, rule, dx, dy, period and then RLE."""
    return [_5S.sub(r"x = 0, y = 0, rule = \1 ", line) if "," in line else line for line in lines]


def read_rle(lines: Lines, sketch: bool = False) -> Drawing:
    fields, body = _sections(lines)
    setting = Setting()
    if "rule" in fields:
        with on_line(fields["rule"][0]):
            setting = parse_setting(fields["rule"][1])
    width, height = (_size(fields.get(axis)) for axis in "xy")
    last = body[-1][0] if body else max(number for number, _ in fields.values())
    board = _board(body, setting.history, sketch)
    grid, ended = setting.grid, bool(body) and body[-1][1].endswith("!")
    if not board.size and width and height and not (grid and ended):
        raise damaged(last, "no cells follow the header; copy the whole pattern")
    if not ended and len(board) < height != (grid and grid.rows):
        raise damaged(
            last, f"the data stops short of its {height} rows; copy it all, or end it with !"
        )
    x, y = -(width // 2), -(height // 2)
    if grid and "pos" in fields:
        x, y = _position(fields["pos"])
    elif grid and not (0 < width <= grid.cols and 0 < height <= grid.rows):
        x, y = -(grid.cols // 2), -(grid.rows // 2)
    board = on_grid(board, grid, x, y, fields.get("rule", (last,))[0])
    size = (height, width) if height and width and not grid else None
    return Drawing("RLE", board, setting, printable(fields.get("name", (0, ""))[1]) or None, size)


def _sections(lines: Lines) -> tuple[dict[str, Value], list[Value]]:
    """What the comments and the header say, and the lines of data up to `!`."""
    fields: dict[str, Value] = {}
    body: list[Value] = []
    awaited, at_top = has_header(lines), True
    for number, line in numbered(lines):
        at_top = at_top and line.startswith("#CXRLE")  # Golly heeds it nowhere else
        if re.match(r"#(?!CXRLE\s|C\s)\S*\s*Pos=", line):
            raise damaged(number, _BAD_POSITION)
        if line.startswith("#"):
            key, value = _comment(line, at_top)
            if key and not (key == "rule" and "x" in fields):
                fields.setdefault(key, (number, value))
            continue
        if not body and HEADER.match(line):
            values, line = _header(number, line)
            fields |= {key: (number, value) for key, value in values.items()}
            awaited = False
        elif not (body or awaited) and (rule := rule_in(line)):
            fields.setdefault("rule", (number, rule))
            continue
        elif awaited or (not body and "x" not in fields and line.startswith("!")):
            continue  # words before the pattern
        data, end, _ = line.partition("!")
        if data or end:
            body.append((number, "".join(data.split()) + end))
        if end:
            _look_for_more(lines, number)
            break
    return fields, body


def _look_for_more(lines: Lines, last: int) -> None:
    for number, line in enumerate(lines[last:], last + 1):
        if re.match(r"(?i)\s*(x\s*=\s*\d|[\dbo$]*o[\dbo$]*!)", line[:1000]):
            warn_of_more(number)
            return


def has_header(lines: Lines) -> bool:
    """Whether a header comes before anything that could be cells.

    A rule alone may also stand above a picture, so it takes a size or a sign of RLE as well.
    """
    for number, line in numbered(lines):
        if HEADER.match(line):
            rest = (text for _, text in numbered(lines[number - 1 :]) if not is_comment(text))
            return any(re.search(r"(?i)\b[xy]\s*=|[$!]", text) for text in rest)
        if not line.startswith(("#", "!")) and _DATA.fullmatch(line[:200]):
            break
    return False


def _comment(line: str, at_top: bool) -> tuple[str | None, str]:
    tag, text = line[:2], line[2:].strip()
    if at_top and re.sub(r"#CXRLE|(?i:Gen)\s*=\S*", "", line).strip():
        return "pos", text
    spelled = tag == "#R" and re.fullmatch(r"(?i)[bs]?(\d[-\da-z]*)?/\S*", text)  # not an offset
    if (tag == "#r" and not re.match("[a-z]{3}", line[2:])) or spelled:
        return "rule", text
    return "name" if tag == "#N" else None, text


def _header(number: int, line: str) -> tuple[dict[str, str], str]:
    """The header's values, and any data that has lost the line end before it."""
    words = line.split()
    first = next((n for n, word in enumerate(words) if "$" in word or "!" in word), len(words))
    if "=" in "".join(words[first : first + 1]):
        raise damaged(number, "the header runs into the cells; start a new line after it")
    _, *pairs = _FIELD.split(" ".join(words[:first]))
    values = {k.lower(): v.strip(" ,;") for k, v in zip(pairs[::2], pairs[1::2], strict=True)}
    for key in values.keys() - {"x", "y", "rule"}:
        is_misspelt = re.search(r"\d/|/\w*\d", values.pop(key)) or not {"x", "y"} <= values.keys()
        if is_misspelt:
            raise damaged(number, f"unknown {quoted(key)} in the header; give x, y and rule")
    return values, " ".join(words[first:])


def _size(field: Value | None) -> int:
    number, text = field or (0, "0")
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise damaged(number, f"{quoted(text)} is not a size; write x = 3, y = 3, rule = B3/S23")
    return max(int(text), 0)


def _position(field: Value) -> tuple[int, int]:
    if not (match := _POSITION.search(" ".join(field[1].split()))):
        raise damaged(field[0], _BAD_POSITION)
    return int(match[1]), int(match[2])


def _board(body: list[Value], history: bool, sketch: bool) -> Board:
    data = "".join(text for _, text in body)
    data = data[:-1].rstrip("0123456789") if data.endswith("!") else data
    ends = list(accumulate(len(text) for _, text in body))

    def line_at(offset: int) -> int:
        return body[min(bisect_right(ends, offset), len(body) - 1)][0]

    dead, alive = ("b.BDFHJLNPRTVX", "oACEGIKMOQSUW") if history else ("b.", "oA")
    if history:
        data = re.sub("pA", "A", data)  # the last state of LifeSuper
    if not re.search("[p-y][A-X]", data):  # which would be a state beyond the first 24
        alive += "pqrstuvwxy"
    if history and "F" in data:
        log.warning("State F kills the cells beside it, but is read as dead; Golly may differ.")
    if not history and "O" in data and data.isupper():
        dead, alive = "B", "O"
    if stray := re.search(f"[^0-9${dead}{alive}{'?' if sketch else ''}]", data):
        cure = (
            NO_SKETCH
            if stray[0] == "?"
            else "only counts, b, o and $ may come before the closing !"
        )
        raise damaged(
            line_at(stray.start()),
            f"unexpected character {quoted(stray[0])} in the RLE data; {cure}",
        )
    states = bytes.maketrans(
        f"{dead}{alive}?".encode(), bytes(len(dead)) + b"\1" * len(alive) + b"\2"
    )
    rows = [bytearray()]
    for token in _TOKEN.finditer(data):
        digits, symbols = token.groups()
        count = int(digits.lstrip("0")[:9] or 0) if digits else 1
        if not 0 < count <= MAX_SIDE or (digits and not symbols):
            raise damaged(line_at(token.start()), _bad_count(digits, count, symbols))
        if symbols == "$":
            rows += [bytearray() for _ in range(count)]
        else:
            rows[-1] += (symbols[:1] * count + symbols[1:]).encode().translate(states)
        if len(rows) > MAX_SIDE or len(rows[-1]) > MAX_SIDE:
            check_extent(line_at(token.start()), len(rows) - (not rows[-1]), len(rows[-1]))
    return stacked([bytes(row) for row in rows])


def _bad_count(digits: str, count: int, symbols: str) -> str:
    shown = quoted(digits).strip("'")
    if count > MAX_SIDE:
        return f"run count {shown} is too large; the limit is {MAX_SIDE}"
    if not symbols:
        return f"run count {shown} has no cell after it; copy the whole pattern"
    return "run count 0 draws nothing; remove it or mend it"
