"""Testing whether each word of a sliced block is in a set of 16-bit numbers.

Slices suit bitwise operators but not tables. So a large set is a table, for which the numbers are
first put together again, and a small set is tested on the slices, by its members' digits. Some
processors can hold the table of a set of 12-bit numbers in their registers, which is quicker.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .compiling import inlined, inner, nonallocating, u64
from .lanes import WIDTH, can_permute_bytes, load, look_up_bytes, register_width, splat, store
from .slices import ZERO, Lanes, Places, Words, choose, exchange, load_eight, transposed

BITS = 16
_SMALL_PER_LANE = 40  # The most members that a small set has, for each lane of a register.
_PACKED_BYTES = 512  # These fill eight registers, and have a bit for each number of 12 bits.
_SMALL_IF_PACKED = 12  # The most members that a small set has, where a larger can be packed.
_HEADER = 3  # The length of a group's header in `Numbers.digits`.


class Numbers(NamedTuple):
    """A set of numbers, in one of three forms. The others are empty arrays.

    In `digits`, the members are grouped by their two high hexadecimal digits. A group has a header,
    with those two and the index where the group ends, and then each member's two low digits. Each
    digit is given by its `_place`.
    """

    table: NDArray[np.uint8]  # 1 for each member
    packed: NDArray[np.uint8]  # Bit n of byte m is for the number 512 n + m.
    digits: Places


@inner
def lower_than(values: NDArray[np.int32], limit: int) -> Numbers:
    """The set of the indices whose values are lower than the limit."""
    table = np.empty(len(values), np.uint8)
    count = np.int32(0)
    for n in range(len(values)):  # Keeping to 32 bits fits twice as many in a vector.
        table[n] = values[n] < np.int32(limit)
        count = np.int32(count + table[n])
    unused, no_digits = table[:0], np.empty(0, np.uint16)
    if can_permute_bytes() and len(table) <= 8 * _PACKED_BYTES and count > _SMALL_IF_PACKED:
        return Numbers(unused, _packed(table), no_digits)
    if count > _SMALL_PER_LANE * register_width():
        return Numbers(table, unused, no_digits)
    digits = np.empty((_HEADER + 2) * count, np.uint16)
    size = _write_digits(table, digits) if count else 0
    return Numbers(unused, unused, digits[:size])


@inner
def _packed(table: NDArray[np.uint8]) -> NDArray[np.uint8]:
    packed = np.zeros(_PACKED_BYTES, np.uint8)
    for bit in range(8):
        eighth = table[bit * _PACKED_BYTES : (bit + 1) * _PACKED_BYTES]
        for n in range(len(eighth)):
            packed[n] |= eighth[n] << np.uint8(bit)
    return packed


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
    if can_permute_bytes() and len(numbers.packed):
        return _in_registers(numbers.packed, slices, bits)
    if len(numbers.table):
        return _by_table(numbers.table, slices, bits, scratch)
    if len(numbers.digits):
        return _by_digits(numbers.digits, slices, bits, scratch)
    return splat(0)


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
def _by_table(table: NDArray[np.uint8], slices: Words, bits: Places, scratch: Words) -> Lanes:
    """Transpose the 16 slices into 16 vectors of 16-bit numbers, and look up one at a time.

    The answer for a number in vector n belongs in bit n of the same 16-bit field of the result.
    """
    low_bytes = transposed(load_eight(slices, bits), 1)
    high_bytes = transposed(load_eight(slices, bits[8:]), 1)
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


@inlined
def _in_registers(packed: NDArray[np.uint8], slices: Words, bits: Places) -> Lanes:
    """A number's low nine bits pick a byte, 64 numbers at a time, and its top three a bit of that.

    Under random isotropic rules, `lifecat populate --rows 6 --cols 6 --jobs 1` takes 17% to 24%
    less time with this than without.
    """
    low_bytes, high = transposed(load_eight(slices, bits), 1), load_eight(slices, bits[8:])
    a, b, c, d, e, f, g, h = transposed(look_up_bytes(packed, low_bytes, high[0]), 1)
    lower = choose(high[2], choose(high[1], a, b), choose(high[1], c, d))
    upper = choose(high[2], choose(high[1], e, f), choose(high[1], g, h))
    return choose(high[3], lower, upper)
