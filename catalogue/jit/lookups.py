"""Whether each word of a block is in a set of 16-bit numbers, in the quickest of four ways."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from .compiling import inlined, inner, nonallocating, u64
from .lanes import (
    LANES,
    WIDTH,
    address_in,
    broadcast,
    call,
    has_feature,
    load,
    register_width,
    splat,
    store,
)
from .slices import ZERO, Eight, Lanes, Places, Words, choose, exchange, load_eight, transposed

BITS = 16
_PACKED = 512  # bytes, which fill eight registers of AVX-512
_FEW_IF_PACKED, _FEW = 12, 4  # members, which are quicker to compare one by one
_SOME_A_LANE = 40  # and which are quicker to put together from their digits
_BYTE = ir.IntType(8)
_BYTES = ir.VectorType(_BYTE, 64)


class Numbers(NamedTuple):
    table: NDArray[np.uint8]  # 1 for a member; empty if they are few
    members: Words  # if they are few, a word of each of their bits
    packed: NDArray[np.uint8]  # if they are small, bit n of byte m is for 512 n + m
    digits: Places  # if they are not many


@inner
def lower_than(values: NDArray[np.int32], limit: int) -> Numbers:
    """The places of the values that are lower than the limit."""
    table, count = np.empty(len(values), np.uint8), np.int32(0)
    for n in range(len(values)):  # all in 32 bits, which doubles the pace of vectors
        table[n] = values[n] < np.int32(limit)
        count = np.int32(count + table[n])
    packed = np.zeros(_PACKED * (_can_permute() and len(values) <= 8 * _PACKED), np.uint8)
    for bit in range(8 if len(packed) else 0):
        piece = table[bit * _PACKED : (bit + 1) * _PACKED]
        for n in range(len(piece)):
            packed[n] |= piece[n] << np.uint8(bit)
    few = count <= (_FEW_IF_PACKED if len(packed) else _FEW)
    members, n = np.empty(BITS * count * few, np.uint64), 0
    for first in range(0, len(members), BITS):
        while not table[n]:
            n += 1
        for bit in range(BITS):
            members[first + bit] = -(n >> bit & 1)
        n += 1
    some = not (few or len(packed)) and count <= _SOME_A_LANE * register_width()
    digits = np.empty(5 * count * some, np.uint16)
    size = _spell(table, digits) if some else 0
    return Numbers(table[: 0 if few else len(table)], members, packed, digits[:size])


@nonallocating
def _spell(table: NDArray[np.uint8], digits: Places) -> int:
    """Write the members in hexadecimal, as the places that `_by_digits` reads: how many.

    A run of them has its two high digits and where it ends, and then each one's two low digits.
    """
    size, run, high = 0, 0, -1
    for n in range(len(table)):
        if table[n]:
            if n >> 8 != high:
                size, run, high = size + 3, size, n >> 8
                digits[run], digits[run + 1] = _place(3, n >> 12), _place(2, n >> 8)
            digits[size], digits[size + 1] = _place(1, n >> 4), _place(0, n)
            digits[run + 2] = size = size + 2
    return size


@inlined
def _place(digit: int, value: int) -> int:
    return (16 * digit + (value & 15)) * WIDTH


@inlined
def among(numbers: Numbers, slices: Words, bits: Places, scratch: Words) -> Lanes:
    """`bits` are the places of 16 slices, least significant first. Spare ones must be `ZERO`."""
    if len(numbers.digits):
        return _by_digits(numbers.digits, slices, bits, scratch)
    low, high = load_eight(slices, bits), load_eight(slices, bits[8:])
    if not len(numbers.table):
        return _compared(numbers.members, low, high)
    if _can_permute() and len(numbers.packed):
        return _in_registers(numbers.packed, transposed(low, 1), high)
    return _in_table(numbers.table, transposed(low, 1), transposed(high, 1), scratch)


@inlined
def _by_digits(digits: Places, slices: Words, bits: Places, scratch: Words) -> Lanes:
    """`scratch` gets a slice for each value of each digit: the words that have it."""
    store(scratch, _place(3, 0), splat(-1))
    for digit in range(3 if bits[12] == ZERO else 4):
        low = _values(load(slices, bits[4 * digit]), load(slices, bits[4 * digit + 1]))
        high = _values(load(slices, bits[4 * digit + 2]), load(slices, bits[4 * digit + 3]))
        for n in range(16):
            store(scratch, _place(digit, n), high[n >> 2] & low[n & 3])
    found, n = splat(0), u64(0)
    while n < u64(len(digits)):
        begun = load(scratch, digits[n]) & load(scratch, digits[n + u64(1)])
        ended, n, end = splat(0), n + u64(3), digits[n + u64(2)]
        while n < end:
            ended |= load(scratch, digits[n]) & load(scratch, digits[n + u64(1)])
            n += u64(2)
        found |= begun & ended
    return found


@inlined
def _values(low: Lanes, high: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The words in which these two bits spell 0, 1, 2 and 3."""
    return ~(low | high), low & ~high, high & ~low, low & high


@inlined
def _compared(members: Words, low: Eight, high: Eight) -> Lanes:
    found = splat(0)
    for first in range(0, len(members), BITS):
        below = above = splat(0)  # where the low bits differ from the member's, and the high
        for n in range(8):
            below |= low[n] ^ members[u64(first + n)]
            above |= high[n] ^ members[u64(first + n + 8)]
        found |= ~(below | above)
    return found


@inlined
def _in_registers(packed: NDArray[np.uint8], low_bytes: Eight, high: Eight) -> Lanes:
    a, b, c, d, e, f, g, h = transposed(_permuted(packed, low_bytes, high[0]), 1)
    lower = choose(high[2], choose(high[1], a, b), choose(high[1], c, d))
    return choose(high[3], lower, choose(high[2], choose(high[1], e, f), choose(high[1], g, h)))


@inlined
def _in_table(table: NDArray[np.uint8], low: Eight, high: Eight, scratch: Words) -> Lanes:
    """From the numbers' low and high bytes."""
    for n in range(8):
        even, odd = exchange(low[n], high[n], 8)
        store(scratch, n * WIDTH, even)
        store(scratch, (n + 8) * WIDTH, odd)
    shorts = scratch.view(np.uint16)
    for i in range(u64(4 * WIDTH)):
        found = u64(0)
        for n in range(15, -1, -1):
            found += found + table[shorts[u64(4 * WIDTH * n) + i]]
        shorts[i] = found
    return load(scratch, 0)


@intrinsic  # type: ignore[untyped-decorator]
def _can_permute(_: Any) -> Any:
    return types.boolean(), lambda context, *_: ir.IntType(1)(has_feature(context, "avx512vbmi"))


@intrinsic  # type: ignore[untyped-decorator]
def _permuted(_: Any, packed: Any, low: Any, ninth: Any) -> Any:
    """The byte of `packed` for each byte of eight vectors. A slice has the places' ninth bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not has_feature(context, "avx512vbmi"):  # never run
            return args[1]

        def piece(n: int) -> Any:
            address = address_in(context, builder, packed, args[0], ir.IntType(64)(64 * n), _BYTES)
            return builder.load(address, align=1, typ=_BYTES)

        def found(n: int) -> Any:
            places = builder.bitcast(builder.extract_value(args[1], n), _BYTES)
            name = "llvm.x86.avx512.vpermi2var.qi.512"
            ways = [
                call(builder, name, _BYTES, piece(m), places, piece(m + 1)) for m in (0, 2, 4, 6)
            ]
            for where, bit in ((places, 7), (builder.bitcast(args[2], _BYTES), n)):
                bits = builder.and_(where, broadcast(builder, _BYTE(1 << bit), 64))
                clear = builder.icmp_unsigned("==", bits, _BYTES(None))
                ways = [builder.select(clear, *ways[m : m + 2]) for m in range(0, len(ways), 2)]
            return builder.bitcast(ways[0], args[2].type)

        return context.make_tuple(builder, low, [found(n) for n in range(8)])

    return low(packed, low, LANES), emit
