"""The codes in ids, as bytes."""

from ...jit.compiling import nonallocating
from ..ids import DIGITS
from .canvas import Bytes, View, place, turned

_DIGITS = tuple(DIGITS.encode())
_W, _Y, _Z = b"wyz"


def longest_code(rows: int, cols: int) -> int:
    return max((rows + 4) // 5 * (cols + 1), (cols + 4) // 5 * (rows + 1))


@nonallocating
def encode(cells: Bytes, view: View, code: Bytes) -> int:
    """Write the code of a view: its length. Blanks are only written before a live column."""
    length = strips = 0
    for top in range(0, view.height, 5):
        zeros, within = 0, (1 << min(view.height - top, 5)) - 1
        for col in range(view.width):
            digit = 0
            for row in range(5):  # Rows past the last repeat it, so that the loop can be unrolled.
                digit |= cells[place(view, min(top + row, view.height - 1), col)] << row
            digit &= within
            if not digit:
                zeros += 1
                continue
            while strips:
                code[length], length, strips = _Z, length + 1, strips - 1
            while zeros > 3:
                run = min(zeros, 39)
                code[length], code[length + 1] = _Y, _DIGITS[run - 4]
                length, zeros = length + 2, zeros - run
            if zeros:
                code[length], length, zeros = (
                    (_W + zeros - 2 if zeros > 1 else _DIGITS[0]),
                    length + 1,
                    0,
                )
            code[length], length = _DIGITS[digit], length + 1
        strips += 1
    return length


@nonallocating
def improve(cells: Bytes, view: View, best: Bytes, length: int, scratch: Bytes) -> int:
    """Replace `best` by any shorter or earlier code of the view's orientations: its length."""
    for orientation in range(8):
        size = encode(cells, turned(view, orientation), scratch)
        same = 0
        while same < size - 1 and scratch[same] == best[same]:
            same += 1
        if size < length or (size == length and scratch[same] < best[same]):
            length = size
            for i in range(size):
                best[i] = scratch[i]
    return length
