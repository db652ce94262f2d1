"""The codes in ids, as bytes."""

from typing import Any

import numpy as np

from ...jit.compiling import i64, inlined, nonallocating, u64
from ...life.symmetry import FLIP, TRANSPOSE
from ..ids import DIGITS
from .canvas import Bytes, View, place, turned

_DIGITS = np.frombuffer(DIGITS.encode(), np.uint8)
_FEW_ZEROS = np.frombuffer(b"0wx", np.uint8)
_Y, _Z = b"yz"


def longest_code(rows: int, cols: int) -> int:
    return max((rows + 4) // 5 * (cols + 1), (cols + 4) // 5 * (rows + 1))


@nonallocating
def encode(cells: Bytes, view: View, digits: Bytes, code: Bytes) -> int:
    """Write the code of a view: its length."""
    _read_digits(cells, view, digits)
    return _spell(digits, view, False, code)


@nonallocating
def improve(cells: Bytes, view: View, best: Bytes, length: int, digits: Bytes, code: Bytes) -> int:
    """Replace `best` by any shorter or earlier code of the view's orientations: its length."""
    for orientation in (0, FLIP, TRANSPOSE, TRANSPOSE | FLIP):
        oriented = turned(view, orientation)
        _read_digits(cells, oriented, digits)
        for mirrored in (False, True):  # A mirror image has the same digits, in reverse.
            size, same = _spell(digits, oriented, mirrored, code), 0
            if size > length:
                continue
            while same < size - 1 and code[same] == best[same]:
                same += 1
            if size < length or code[same] < best[same]:
                length = size
                for i in range(size):
                    best[i] = code[i]
    return length


@inlined
def _read_digits(cells: Bytes, view: View, digits: Bytes) -> None:
    """A digit is five cells of a column. They go strip by strip, and from left to right."""
    for strip in range((view.height + 4) // 5):
        first = strip * view.width
        within = (1 << min(view.height - 5 * strip, 5)) - 1
        for col in range(view.width):
            digit = 0
            for row in range(5):  # Rows past the last repeat it, so that the loop can be unrolled.
                digit |= cells[place(view, min(5 * strip + row, view.height - 1), col)] << row
            digits[u64(first + col)] = digit & within


@inlined
def _spell(digits: Bytes, view: View, mirrored: bool, code: Bytes) -> int:
    """Write the code of a view's digits: its length. Blanks are only written before a digit."""
    length, strips = u64(0), 0
    for strip in range((view.height + 4) // 5):
        zeros = 0
        for col in range(view.width):
            digit = digits[u64(strip * view.width + (view.width - 1 - col if mirrored else col))]
            if not digit:
                zeros += 1
                continue
            while strips:
                length = _write(code, length, _Z)
                strips -= 1
            while zeros > 3:
                run = min(zeros, 39)
                length = _write(code, _write(code, length, _Y), _DIGITS[run - 4])
                zeros -= run
            if zeros:
                length = _write(code, length, _FEW_ZEROS[zeros - 1])
                zeros = 0
            length = _write(code, length, _DIGITS[digit])
        strips += 1
    return i64(length)


@inlined
def _write(code: Bytes, length: Any, letter: int) -> Any:
    code[length] = letter
    return length + u64(1)
