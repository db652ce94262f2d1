"""Reading a file in whichever format its content shows, and the formats Life 1.05 and 1.06."""

import re
from itertools import pairwise

import numpy as np

from ..errors import BadInputError, quoted
from ..life.board import UNKNOWN
from ..life.rule import LIFE
from ..life.start import Start
from .drawing import NO_SKETCH, Drawing, Setting, check_extent, on_grid, parse_setting, start_of
from .exhibit import Exhibit
from .lines import FORMATS, Lines, damaged, is_comment, lines_of, numbered, on_line, printable
from .macrocell import read_macrocell
from .rle import has_header, read_rle, with_5s_as_rle
from .textgrid import picture_row, read_picture, rule_in

_PAIR = re.compile(r"([-+]?[0-9]{1,18})(?:\s*,\s*|\s+)([-+]?[0-9]{1,18})")
_POSITION_OR_RULE = re.compile(rf"(?i){_PAIR.pattern}|(b\d|s\d|\d*/\d)\S*")
_SAMPLE = 4096
_NO_SKETCH = f"unexpected character '?'; {NO_SKETCH}"


def life106_file(exhibit: Exhibit) -> str:
    """Any rule or grid but plain Life goes in an `#R` line. The cells are centred, as in Golly."""
    setting, board = exhibit.start.setting, exhibit.start.board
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
            if UNKNOWN in run:
                raise damaged(number, _NO_SKETCH)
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


def read(data: bytes, sketch: bool = False) -> Drawing:
    """The contents of a pattern file in any supported format and encoding."""
    drawing = _read(lines := with_5s_as_rle(lines_of(data)), sketch)
    if drawing.board.dtype != bool and not sketch:
        numbers = [number for number, line in numbered(lines) if "?" in line]
        first = min(numbers, key=lambda n: is_comment(lines[n - 1].strip()), default=1)
        raise damaged(first, _NO_SKETCH)
    return drawing


def start_from(rle: str) -> Start:
    """A start that lifecat has stored."""
    return start_of(read(rle.encode()))


def each_rle_in(data: bytes) -> list[bytes]:
    """The patterns of a file that has RLE after RLE. Any other file is a single one."""
    lines, cuts = lines_of(data), [0]
    headers = [n for n, line in enumerate(lines) if re.match(r"\s*x\s*=\s*\d", line)]
    for first, after in pairwise(headers):
        cuts += [n + 1 for n in range(first, after) if re.match(r"[^#]*!", lines[n])][:1]
    return ["\n".join(lines[first:end]).encode() for first, end in pairwise([*cuts, len(lines)])]


def _read(lines: Lines, sketch: bool) -> Drawing:
    if not any(numbered(lines)):
        raise BadInputError(f"the file is empty; give a pattern as {FORMATS}")
    if next(numbered(lines))[1].startswith("[M2]"):
        return read_macrocell(lines)
    version, blocks = _declared(lines)
    if has_header(lines):
        return read_rle(lines, sketch)
    if version:
        return read_lif(lines, version)
    first, sample = _sample(lines)
    if _all_pairs(sample):
        raise damaged(first, "these look like positions; if so, put #Life 1.06 above them")
    if _mostly_runs(sample):
        return read_rle(lines, sketch)
    return read_lif(lines, "1.05") if blocks else read_picture(lines)


def _declared(lines: Lines) -> tuple[str | None, bool]:
    """The Life 1.0x version that the opening comments declare, and whether they begin a block."""
    version, blocks = None, False
    for number, line in numbered(lines):
        if line.startswith("#MCell"):
            raise damaged(number, "MCell files are not supported; save it as RLE in Golly")
        if not is_comment(line):
            break
        if match := re.match(r"(?i)#\s*Life\s*(1\.0[56])", line):
            version = match[1]
        blocks = blocks or bool(re.match(r"#P\s+-?\d", line))
    return version, blocks


def _sample(lines: Lines) -> tuple[int, list[str]]:
    """The first lines of data, up to any `!`, and the number of the line where they begin."""
    sample: list[str] = []
    first = size = 0
    for number, line in numbered(lines):
        if line == "!" and sample and re.search("[b$]|[0-9]o", "".join(sample)):
            return first, [*sample, line]
        if not is_comment(line) and rule_in(line) is None:
            data, end, _ = line[:_SAMPLE].partition("!")
            sample.append(" ".join(data.split()) + end)
            first, size = first or number, size + len(data)
            if end or size > _SAMPLE:
                break
    return first or 1, sample


def _mostly_runs(sample: list[str]) -> bool:
    """Whether it is RLE with no header. If damaged it still counts, so that its fault is named."""
    data = "".join(sample).replace(" ", "")
    signs = r"[$!]|\d[boBOA]|^[bo]*b[bo]*$" if len(sample) == 1 else "[$!]"
    runs = re.search("[boBOA?]", data) and re.search(signs, data)
    return bool(runs) and 2 * len(re.findall(r"[\dboxyBOA.$!?]", data)) > len(data)


def _all_pairs(sample: list[str]) -> bool:
    pairs = all(re.fullmatch(r"-?\d+(, ?| )-?\d+", line) for line in sample)
    return pairs and bool(set(re.findall(r"-?\d+", " ".join(sample))) - {"0", "1"})
