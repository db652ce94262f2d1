"""The few vector operations that LLVM does not find by itself.

They are written in LLVM's portable vector types: single instructions with AVX-512, short
sequences with AVX2 or NEON. Each reads or writes a whole vector, so arrays need room to spare.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_BIT, _BYTE, _WORD = ir.IntType(1), ir.IntType(8), ir.IntType(64)
_WORDS = ir.VectorType(_WORD, LANES)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    vector = ir.Constant(ir.VectorType(value.type, lanes), None)
    first = builder.insert_element(vector, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, vector, ir.VectorType(ir.IntType(32), lanes)(None))


def _mask(builder: Any, flags: Any) -> Any:
    bits = builder.bitcast(flags, ir.IntType(flags.type.count))
    return bits if flags.type.count == 64 else builder.zext(bits, _WORD)


def _store_chosen(builder: Any, words: Any, flags: Any, address: Any) -> None:
    shape = ir.FunctionType(_WORDS, [_WORDS, flags.type, _WORDS])
    name = f"llvm.experimental.vector.compress.v{LANES}i64"
    compress = cgutils.get_or_insert_function(builder.module, shape, name)
    builder.store(builder.call(compress, [words, flags, _WORDS(ir.Undefined)]), address, align=8)


@intrinsic  # type: ignore[untyped-decorator]
def keep_nonzero(_: Any, keys: Any, values: Any, source: Any, target: Any) -> Any:
    """Move those of 8 words at `source` whose key is not 0 to `target`, in both arrays: how many."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def at(array: int, index: int) -> Any:
            return _address(context, builder, keys, args[array], args[index], _WORDS)

        loaded = [builder.load(at(array, 2), align=8, typ=_WORDS) for array in (0, 1)]
        flags = builder.icmp_unsigned("!=", loaded[0], _WORDS(None))
        for array in (0, 1):
            _store_chosen(builder, loaded[array], flags, at(array, 3))
        return builder.ctpop(_mask(builder, flags))

    return types.int64(keys, values, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def append_chosen(_: Any, words: Any, target: Any, first: Any, chosen: Any) -> Any:
    """Write `first + n` at `target` for each bit n in the low byte of `chosen`: how many."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.bitcast(builder.trunc(args[3], _BYTE), ir.VectorType(_BIT, LANES))
        run = builder.or_(_splat(builder, args[2], LANES), _WORDS(list(range(LANES))))
        _store_chosen(builder, run, flags, _address(context, builder, words, *args[:2], _WORDS))
        return builder.ctpop(_mask(builder, flags))

    return types.int64(words, types.int64, types.uint64, types.uint64), emit


def _at_least(lanes: int) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def at_least(_: Any, table: Any, first: Any, level: Any) -> Any:
        """Bit n says whether the byte `table[first + n]` is at least `level`."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = ir.VectorType(_BYTE, lanes)
            address = _address(context, builder, table, *args[:2], vector)
            loaded = builder.load(address, align=1, typ=vector)
            levels = _splat(builder, args[2], lanes)
            return _mask(builder, builder.icmp_unsigned(">=", loaded, levels))

        return types.uint64(table, types.uint64, types.uint8), emit

    return at_least


at_least_16, at_least_64 = _at_least(16), _at_least(64)
