"""Testing whether each word of a sliced block is in a set of 16-bit numbers.

Slices suit bitwise operators but not tables, so the quickest way depends on the size of the set:

- The few members of a tiny set are compared with the slices one by one.
- The members of a small set are too, but they share the work for their hexadecimal digits.
- A large set is a table, for which the numbers are first put together again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .compiling import inlined, inner, nonallocating, u64
from .lanes import WIDTH, load, register_width, splat, store
from .slices import ZERO, Eight, Lanes, Places, Words, exchange, load_eight, transposed

BITS = 16
_TINY = 4  # The most members that a tiny set has.
_SMALL_PER_LANE = 40  # The most members that a small set has, for each lane of a register.
_HEADER = 3  # The length of a group's header in `Numbers.digits`.


class Numbers(NamedTuple):
    """A set of numbers, in one of three forms. The other two are empty arrays.

    In `digits`, the members are grouped by their two high hexadecimal digits. A group has a header,
    with those two and the index where the group ends, and then each member's two low digits. Each
    digit is given by its `_place`.
    """

    members: Words  # for each bit of each member, a word of all zeros or all ones
    digits: Places
    table: NDArray[np.uint8]  # 1 for each member


@inner
def lower_than(values: NDArray[np.int32], limit: int) -> Numbers:
    """The set of the indices whose values are lower than the limit."""
    table = np.empty(len(values), np.uint8)
    count = np.int32(0)
    for n in range(len(values)):  # Keeping to 32 bits fits twice as many in a vector.
        table[n] = values[n] < np.int32(limit)
        count = np.int32(count + table[n])
    is_tiny = count <= _TINY
    is_large = count > _SMALL_PER_LANE * register_width()
    members = np.empty(BITS * count if is_tiny else 0, np.uint64)
    _write_members(table, members)
    digits = np.empty(0 if is_tiny or is_large else (_HEADER + 2) * count, np.uint16)
    size = _write_digits(table, digits) if len(digits) else 0
    return Numbers(members, digits[:size], table[: len(table) if is_large else 0])


@nonallocating
def _write_members(table: NDArray[np.uint8], members: Words) -> None:
    """Fill `members` with as many members of a table as it has room for."""
    n = 0
    for first in range(0, len(members), BITS):
        while not table[n]:
            n += 1
        for bit in range(BITS):
            members[first + bit] = -((n >> bit) & 1)
        n += 1


@nonallocating
def _write_digits(table: NDArray[np.uint8], digits: Places) -> int:
    """Fill `digits` with the members of a table, and return the length used."""
    size = header = 0
    high_byte = -1
    for n in range(len(table)):
        if not table[n]:
            continue
        if (n >> 8) != high_byte:
            high_byte = n >> 8
            header = size
            digits[header] = _place(3, n >> 12)
            digits[header + 1] = _place(2, n >> 8)
            size += _HEADER
        digits[size] = _place(1, n >> 4)
        digits[size + 1] = _place(0, n)
        size += 2
        digits[header + 2] = size
    return size


@inlined
def _place(digit: int, value: int) -> int:
    """Where `_by_digits` keeps the slice that says which words have this value in this digit."""
    return (16 * digit + (value & 15)) * WIDTH


@inlined
def among(numbers: Numbers, slices: Words, bits: Places, scratch: Words) -> Lanes:
    """A slice with a bit set for each word of the block whose number is in the set.

    `bits` are the places of the number's 16 slices, least significant first. A shorter number is
    padded with `ZERO`. `scratch` is room for a block.
    """
    if len(numbers.digits):
        return _by_digits(numbers.digits, slices, bits, scratch)
    low, high = load_eight(slices, bits), load_eight(slices, bits[8:])
    if not len(numbers.table):
        return _one_by_one(numbers.members, low, high)
    return _by_table(numbers.table, low, high, scratch)


@inlined
def _one_by_one(members: Words, low: Eight, high: Eight) -> Lanes:
    """Compare each member with the slices of the numbers' low and high bytes.

    Under Life, `lifecat populate --rows 6 --cols 7 --topology torus --jobs 1` takes 3% less time
    with this than with `_by_digits` in its place. That is little, but it is the main search.
    """
    found = splat(0)
    for first in range(0, len(members), BITS):
        low_differs = high_differs = splat(0)
        for n in range(8):
            low_differs |= low[n] ^ members[u64(first + n)]
            high_differs |= high[n] ^ members[u64(first + n + 8)]
        found |= ~(low_differs | high_differs)
    return found


@inlined
def _by_digits(digits: Places, slices: Words, bits: Places, scratch: Words) -> Lanes:
    """Make a slice for each value of each digit. A member is then the AND of four of them.

    Under a random isotropic rule, `lifecat populate --rows 6 --cols 6 --jobs 1` takes 24% less time
    with this than with `_by_table` alone.
    """
    store(scratch, _place(3, 0), splat(-1))  # This stands if the numbers have only three digits.
    for digit in range(3 if bits[12] == ZERO else 4):
        low = _decoded(load(slices, bits[4 * digit]), load(slices, bits[4 * digit + 1]))
        high = _decoded(load(slices, bits[4 * digit + 2]), load(slices, bits[4 * digit + 3]))
        for value in range(16):
            store(scratch, _place(digit, value), high[value >> 2] & low[value & 3])
    found = splat(0)
    n = u64(0)  # An unsigned index spares numba's test for a negative one.
    while n < u64(len(digits)):
        high_digits_match = load(scratch, digits[n]) & load(scratch, digits[n + u64(1)])
        end = digits[n + u64(2)]
        n += u64(_HEADER)
        low_digits_match = splat(0)
        while n < end:
            low_digits_match |= load(scratch, digits[n]) & load(scratch, digits[n + u64(1)])
            n += u64(2)
        found |= high_digits_match & low_digits_match
    return found


@inlined
def _decoded(low: Lanes, high: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Four slices, for the words in which these two bits have the value 0, 1, 2 and 3."""
    return ~(low | high), low & ~high, high & ~low, low & high


@inlined
def _by_table(table: NDArray[np.uint8], low: Eight, high: Eight, scratch: Words) -> Lanes:
    """Transpose the 16 slices into 16 vectors of 16-bit numbers, and look up one at a time.

    The answer for a number in vector n belongs in bit n of the same 16-bit field of the result.
    """
    low_bytes, high_bytes = transposed(low, 1), transposed(high, 1)
    for n in range(8):
        even, odd = exchange(low_bytes[n], high_bytes[n], 8)
        store(scratch, n * WIDTH, even)
        store(scratch, (n + 8) * WIDTH, odd)
    fields, per_vector = scratch.view(np.uint16), 4 * WIDTH
    for field in range(u64(per_vector)):
        answers = u64(0)
        for n in range(15, -1, -1):
            answers = (answers << u64(1)) + table[fields[u64(per_vector * n) + field]]
        fields[field] = answers
    return load(scratch, 0)
