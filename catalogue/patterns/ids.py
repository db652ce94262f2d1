"""Pattern ids: Catagolue's apgcodes, and ids in their spirit for walled and torus patterns."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from ..errors import BadInputError, quoted
from ..life.board import Board, cropped
from ..life.grid import MAX_SIDE, Topology
from ..life.symmetry import oriented

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
EMPTY = "xs0_0"
_ID = re.compile(
    r"(?:x[spq]\d+|(?P<on>[wt])[sp]\d+_(?P<rows>\d{1,4})x(?P<cols>\d{1,4}))_(?P<code>[0-9a-z]+)"
)
_WEIGHTS = np.array([1, 2, 4, 8, 16], np.uint8)
_SPELLED = DIGITS.encode().ljust(256)
_BLANKS = re.compile("y.?|[wx]")
_COLUMNS = np.zeros((256, 5), bool)  # the five cells that each letter draws
_COLUMNS[list(_SPELLED[:32])] = np.arange(32)[:, None] & _WEIGHTS


def encode(board: Board) -> str:
    """The board in strips of five rows, a base-32 digit to a column, from its top left cell."""
    strips = (board[first : first + 5] for first in range(0, len(board), 5))
    digits = ((_WEIGHTS[: len(s)] @ s).tobytes().translate(_SPELLED).decode() for s in strips)
    code = "z".join(strip.rstrip("0") for strip in digits).rstrip("z")
    return re.sub("0{2,39}", lambda run: _zeros(len(run[0])), code)


def _zeros(count: int) -> str:
    return "wx"[count - 2] if count < 4 else "y" + DIGITS[count - 4]


def least_code(phases: Iterable[Board]) -> str:
    """The apgcode after its prefix: the shortest code of any phase and orientation."""
    least = ""
    for phase in phases:
        # A digit draws at most five cells, so a phase with more than this has no code as short.
        if least and np.count_nonzero(phase) > 5 * len(least):
            continue
        shape = cropped(phase)
        codes = [encode(oriented(shape, way)) for way in range(8)]
        least = min([least, *codes] if least else codes, key=lambda code: (len(code), code))
    return least


def pattern_id(
    topology: Topology, walled: bool, period: int, population: int, size: tuple[int, int], code: str
) -> str:
    """A prefix that says what the pattern is, and then its code."""
    if topology is Topology.PLANE:
        return f"xq{period}_{code}"
    what = f"s{population}" if period == 1 else f"p{period}"
    if topology is Topology.TORUS or walled:
        return f"{'w' if walled else 't'}{what}_{size[0]}x{size[1]}_{code}"
    return f"x{what}_{code}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


class Prefix(NamedTuple):
    """What an id says of its pattern, before the cells."""

    topology: Topology  # under which it is stored
    walled: bool
    period: int
    population: int | None  # of a still life


def prefix_of(text: str) -> Prefix | None:
    if not (match := _ID.fullmatch(text)):
        return None
    kind, number = text[1], int(text[2:].partition("_")[0][:18])  # No pattern has a longer one.
    stays = Topology.TORUS if match["on"] == "t" else Topology.BOUNDED
    period, population = (1, number) if kind == "s" else (number, None)
    return Prefix(Topology.PLANE if kind == "q" else stays, match["on"] == "w", period, population)


def decode(text: str) -> tuple[Board, Topology]:
    """The board that an id draws, and what it runs on."""
    rows, cols, digits = digits_in(text)
    topology = {"w": Topology.BOUNDED, "t": Topology.TORUS, "x": Topology.PLANE}[text[0]]
    return boards_of([digits], rows, cols)[0], topology


def digits_in(text: str) -> tuple[int, int, str]:
    """The rows and columns that an id draws, and a digit for each column of each strip."""
    match = _ID.fullmatch(text)
    if not match:
        raise BadInputError(f"{quoted(text)} is not a pattern id; one looks like xs4_33")
    code = _BLANKS.sub(_spelled_out, match["code"]).rstrip("z0")
    strips = [strip.rstrip("0") for strip in code.split("z")]
    height = 5 * (len(strips) - 1) + int(max(strips[-1] or "1"), 32).bit_length()
    width = max(map(len, strips)) or 1
    rows, cols = (int(match["rows"]), int(match["cols"])) if match["on"] else (height, width)
    if not (height <= rows <= MAX_SIDE and width <= cols <= MAX_SIDE):
        raise BadInputError(f"the cells of {quoted(text)} do not fit its grid; check the id")
    digits = "".join([strip.ljust(cols, "0") for strip in strips])
    return rows, cols, digits.ljust((rows + 4) // 5 * cols, "0")


def boards_of(digits: Sequence[str], rows: int, cols: int) -> Board:
    """The stack of boards that the digits of some ids draw, all of one size."""
    columns = _COLUMNS[np.frombuffer("".join(digits).encode(), np.uint8)]
    strips = columns.reshape(-1, cols, 5).swapaxes(1, 2)
    return np.ascontiguousarray(strips.reshape(len(digits), -1, cols)[:, :rows])


def _spelled_out(blanks: re.Match[str]) -> str:
    letter, more = blanks[0][0], blanks[0][1:]
    return "0" * (2 + "wxy".index(letter) + int(more or "0", 36))


def digest_of_ids(ids: Iterable[str]) -> tuple[int, str]:
    """How many there are, and the SHA-256 of them, a line each."""
    total, hashed = 0, hashlib.sha256()
    for some in chunked(ids, 2000):
        total += len(some)
        hashed.update("\n".join([*map(str, some), ""]).encode(errors="replace"))
    return total, hashed.hexdigest()
