"""Which format a file is in, judged by its content alone."""

import re

from ..errors import BadInputError
from .drawing import Drawing
from .lif import read_lif
from .lines import Lines, damaged, is_comment, lines_of, numbered
from .macrocell import read_macrocell
from .plaintext import read_plaintext
from .rle import has_header, read_rle
from .textgrid import bare, read_text_grid, symbols_in

_FORMATS = "RLE, plaintext, Life 1.05 or 1.06, macrocell, or a grid of two symbols"
_SAMPLE = 4096
_ALPHABETS = (
    ("01,;|", read_text_grid),
    ("@xX,;|", read_text_grid),
    (".Oo*", read_plaintext),
    ("0123456789boxy$!", read_rle),
    ("0123456789BO$!", read_rle),
    ("0123456789.A$!", read_rle),
)


def read(data: bytes) -> Drawing:
    """The contents of a pattern file in any supported format and encoding."""
    lines = lines_of(data)
    if not any(numbered(lines)):
        raise BadInputError(f"the file is empty; give a pattern as {_FORMATS}")
    if next(numbered(lines))[1].startswith("[M2]"):
        return read_macrocell(lines)
    version, blocks = _declared(lines)
    if has_header(lines):
        return read_rle(lines)
    if version:
        return read_lif(lines, version)
    first, sample = _sample(lines)
    cells = "".join(sample).replace(" ", "")
    if _all_pairs(sample):
        raise damaged(first, "these look like positions; if so, put #Life 1.06 above them")
    # A damaged file still goes to its own format's reader, which can say what is wrong with it.
    runs = re.search("[boBOA]", cells) and (len(sample) == 1 or re.search("[$!]", cells))
    possible = (entry for entry in _ALPHABETS if runs or entry[1] is not read_rle)
    alphabet, reader = max(possible, key=lambda entry: sum(map(cells.count, entry[0])))
    if not blocks and not (reader is read_rle and set(cells) <= set(alphabet)):
        symbols = symbols_in(lines)
        on_dots = symbols <= set(".Oo*") and not re.search("[,;| ]", "".join(sample))
        if symbols and len({symbol.lower() for symbol in symbols}) <= 2 and not on_dots:
            return read_text_grid(lines)
    if 2 * sum(map(cells.count, alphabet)) <= len(cells):
        raise damaged(first, f"no pattern found; give one as {_FORMATS}")
    return read_lif(lines, "1.05") if blocks and reader is read_plaintext else reader(lines)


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
        if not is_comment(line):
            data, end, _ = line[:_SAMPLE].partition("!")
            sample.append(" ".join(bare(data).split()) + end)
            first, size = first or number, size + len(data)
            if end or size > _SAMPLE:
                break
    return first or 1, sample


def _all_pairs(sample: list[str]) -> bool:
    pairs = all(re.fullmatch(r"-?\d+ -?\d+", line) for line in sample)
    return pairs and bool(set(" ".join(sample).split()) - {"0", "1"})
