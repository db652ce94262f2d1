"""A numba type for eight words at once, with the bitwise operators, minus and comparisons.

It is LLVM's portable vector type: one register with AVX-512, several with AVX2 or NEON. LLVM's own
vectoriser uses half the width, and cannot compact or follow a table. A plain word beside lanes
stands for itself in each lane, so one function can serve both. A comparison gives all ones in the
lanes where it holds. Loads and stores touch a whole vector, so arrays need room to spare.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from .compiling import inner

WIDTH = 8
_BIT, _BYTE, _INT, _WORD = (ir.IntType(bits) for bits in (1, 8, 32, 64))
_VECTOR = ir.VectorType(_WORD, WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


LANES = _Lanes("word_lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@inner
def aligned(count: int, zeroed: bool = True) -> NDArray[np.uint64]:
    """Words that start on a cache line, so that no vector straddles two."""
    words = np.zeros(count + 8, np.uint64) if zeroed else np.empty(count + 8, np.uint64)
    return words[-np.int64(words.ctypes.data) % 64 // 8 :][:count]


def address_in(
    context: Any, builder: Any, kind: Any, array: Any, index: Any, to: Any = _VECTOR
) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), to.as_pointer())


def broadcast(builder: Any, value: Any, width: int = WIDTH) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, width)(None), value, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))


def call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    shape = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), operands)


def _bits(builder: Any, flags: Any) -> Any:
    bits = builder.bitcast(flags, ir.IntType(flags.type.count))
    return bits if flags.type.count == 64 else builder.zext(bits, _WORD)


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, words: Any, first: Any) -> Any:
    """The words, or shorter unsigned numbers, from `first` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(words.dtype.bitwidth), WIDTH)
        address = address_in(context, builder, words, args[0], args[1], vector)
        return builder.zext(builder.load(address, align=1, typ=vector), _VECTOR)

    return LANES(words, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, words: Any, first: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address_in(context, builder, words, *args[:2]), align=8)

    return types.void(words, types.int64, LANES), emit


def _in_a_register(context: Any) -> int:
    return WIDTH if has_feature(context, "avx512f") else 4 if has_feature(context, "avx2") else 2


@intrinsic  # type: ignore[untyped-decorator]
def register_width(_: Any) -> Any:
    """How many of the lanes fit in one of this processor's registers."""
    return types.int64(), lambda context, *_: _WORD(_in_a_register(context))


@intrinsic  # type: ignore[untyped-decorator]
def store_register(_: Any, words: Any, first: Any, lanes: Any) -> Any:
    """Store only the first `register_width()` lanes, so that the others are never worked out."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        which = list(range(_in_a_register(context)))
        part = builder.shuffle_vector(args[2], args[2], ir.VectorType(_INT, len(which))(which))
        address = address_in(context, builder, words, args[0], args[1], part.type)
        builder.store(part, address, align=8)

    return types.void(words, types.int64, LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def align_stack(_: Any) -> Any:
    """Start the caller's frame on a cache line, for the vectors that do not fit in registers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.function.attributes.add("noinline")  # so that the frame is its own
        builder.function.attributes.alignstack = 8 * WIDTH

    return types.void(), emit


@intrinsic  # type: ignore[untyped-decorator]
def splat(_: Any, word: Any) -> Any:
    """The same word in every lane."""
    return LANES(types.int64), lambda _, builder, __, args: broadcast(builder, args[0])


@intrinsic  # type: ignore[untyped-decorator]
def counting(_: Any) -> Any:
    """0, 1, 2 and so on."""
    return LANES(), lambda *_: _VECTOR(list(range(WIDTH)))


@intrinsic  # type: ignore[untyped-decorator]
def movemask(_: Any, comparison: Any) -> Any:
    """Bit n says whether a comparison holds in lane n."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _bits(builder, builder.icmp_signed("<", args[0], _VECTOR(None)))

    return types.uint64(LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counts = call(builder, f"llvm.ctpop.v{WIDTH}i64", _VECTOR, args[0])
        return call(builder, f"llvm.vector.reduce.add.v{WIDTH}i64", _WORD, counts)

    return types.int64(LANES), emit


def has_feature(context: Any, name: str) -> bool:
    return f"+{name}" in context.codegen().magic_tuple()[2].split(",")


def _put(builder: Any, address: Any, size: Any, vector: Any, chosen: Any) -> Any:
    """Store a vector at `address[size]`, of which as many lanes count as bits are set."""
    target = builder.bitcast(builder.gep(address, [size]), vector.type.as_pointer())
    builder.store(vector, target, align=1)
    return builder.add(size, builder.ctpop(chosen))


def _compress(builder: Any, address: Any, size: Any, vector: Any, chosen: Any) -> Any:
    """For AVX-512 only, where it is one instruction. LLVM 22 miscompiles it for Arm's SVE."""
    count = vector.type.count
    flags = builder.bitcast(builder.trunc(chosen, ir.IntType(count)), ir.VectorType(_BIT, count))
    name = f"llvm.experimental.vector.compress.v{count}{vector.type.element}"
    packed = call(builder, name, vector.type, vector, flags, vector.type(None))
    return _put(builder, address, size, packed, _bits(builder, flags))


def _set_places(context: Any, builder: Any, bits: Any, each: int, element: Any) -> Any:
    """Eight places: those of the set bits and then of the others, `each` places to a bit."""
    rows = [
        [n for state in (1, 0) for n in range(8) if value >> n // each & 1 == state]
        for value in range(1 << 8 // each)
    ]
    row = ir.VectorType(element, 8)
    table = ir.ArrayType(row, len(rows))([row(places) for places in rows])
    address = context.insert_unique_const(builder.module, f"set_places_{each}", table)
    return builder.load(builder.gep(address, [_WORD(0), bits]))


def _field(builder: Any, word: Any, first: int, count: int) -> Any:
    return builder.and_(builder.lshr(word, _WORD(first)), _WORD((1 << count) - 1))


@intrinsic  # type: ignore[untyped-decorator]
def compress_store(_: Any, words: Any, size: Any, lanes: Any, chosen: Any) -> Any:
    """Write the lanes named by the low byte of `chosen` from `size` on: the new size.

    The rest of a vector's room gets zeros, or some of the other lanes.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, size = context.make_array(words)(context, builder, args[0]).data, args[1]
        if has_feature(context, "avx512f"):
            return _compress(builder, address, size, *args[2:])
        if not has_feature(context, "avx2"):
            for n in range(WIDTH):
                builder.store(
                    builder.extract_element(args[2], _INT(n)), builder.gep(address, [size])
                )
                size = builder.add(size, _field(builder, args[3], n, 1))
            return size
        halves = builder.bitcast(args[2], ir.VectorType(_INT, 16))
        for first in (0, 4):  # AVX2 permutes the eight half words of four lanes
            which = ir.VectorType(_INT, 8)(list(range(2 * first, 2 * first + 8)))
            four = builder.shuffle_vector(halves, halves, which)
            bits = _field(builder, args[3], first, 4)
            places = _set_places(context, builder, bits, 2, _INT)
            packed = call(builder, "llvm.x86.avx2.permd", four.type, four, places)
            size = _put(builder, address, size, packed, bits)
        return size

    return types.int64(words, types.int64, LANES, types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def compress_store_numbers(_: Any, shorts: Any, size: Any, first: Any, chosen: Any) -> Any:
    """Write the 16-bit number `first + n` for each of the low 32 bits n set in `chosen`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, size = context.make_array(shorts)(context, builder, args[0]).data, args[1]
        if has_feature(context, "avx512vbmi2"):
            firsts = broadcast(builder, args[2], 32)
            numbers = builder.add(firsts, firsts.type(list(range(32))))
            return _compress(builder, address, size, numbers, args[3])
        firsts = broadcast(builder, args[2])
        for n in range(0, 32, 8):
            bits = _field(builder, args[3], n, 8)
            places = _set_places(context, builder, bits, 1, args[2].type)
            numbers = builder.add(builder.add(firsts, firsts.type([n] * 8)), places)
            size = _put(builder, address, size, numbers, bits)
        return size

    return types.int64(shorts, types.int64, types.uint16, types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def gather(_: Any, table: Any, places: Any) -> Any:
    """The entries at these places of a table of 32-bit numbers that are not negative."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        entries = ir.VectorType(_INT, WIDTH)
        data = context.make_array(table)(context, builder, args[0]).data
        start = broadcast(builder, builder.ptrtoint(data, _WORD))
        addresses = builder.add(start, builder.mul(args[1], _VECTOR([4] * WIDTH)))
        pointers = builder.inttoptr(addresses, ir.VectorType(data.type, WIDTH))
        every = ir.VectorType(_BIT, WIDTH)([1] * WIDTH)
        name = f"llvm.masked.gather.v{WIDTH}i32.v{WIDTH}p0"
        return builder.zext(
            call(builder, name, entries, pointers, _INT(4), every, entries(None)), _VECTOR
        )

    return LANES(table, LANES), emit


def _bytes_at_least(count: int) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def at_least(_: Any, table: Any, first: Any, level: Any) -> Any:
        """Bit n says whether the byte `table[first + n]` is at least `level`."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = ir.VectorType(_BYTE, count)
            address = address_in(context, builder, table, args[0], args[1], vector)
            loaded = builder.load(address, align=1, typ=vector)
            return _bits(
                builder, builder.icmp_unsigned(">=", loaded, broadcast(builder, args[2], count))
            )

        return types.uint64(table, types.uint64, types.uint8), emit

    return at_least


at_least_16, at_least_64 = _bytes_at_least(16), _bytes_at_least(64)


def _define(function: Any, instruction: Callable[..., Any]) -> None:
    @type_callable(function)  # type: ignore[untyped-decorator]
    def typing(_: Any) -> Any:
        words = (LANES, types.uint64)
        return lambda a, b: LANES if LANES in (a, b) and a in words and b in words else None

    for kinds in ((_Lanes, _Lanes), (_Lanes, types.uint64), (types.uint64, _Lanes)):
        lower_builtin(function, *kinds)(
            lambda _, builder, __, args: instruction(
                builder, *(broadcast(builder, x) for x in args)
            )
        )


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_unsigned(sign, a, b), _VECTOR)


for _name, _instruction in {
    "and": "and_",
    "or": "or_",
    "xor": "xor",
    "sub": "sub",
    "lshift": "shl",
    "rshift": "lshr",
}.items():
    for _form in (f"__{_name}__", f"__i{_name}__"):
        _define(getattr(operator, _form), getattr(ir.IRBuilder, _instruction))
for _name, _sign in {"eq": "==", "ne": "!=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _comparison(_sign))
type_callable(operator.invert)(lambda _: lambda a: LANES if a == LANES else None)
lower_builtin(operator.invert, _Lanes)(lambda _, builder, __, args: builder.not_(args[0]))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, table: Any, place: Any) -> Any:
    """Begin to bring an entry into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = address_in(context, builder, table, args[0], args[1], _BYTE)
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(table, types.uint64), emit
