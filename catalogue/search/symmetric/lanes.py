"""A numba type for a vector of words, with `&`, `|`, `^`, `<<`, `>>`, `==`, `!=` and `>`.

LLVM does not vectorise code that finds its operands through a table. This is its portable vector
type: one register with AVX-512, several with AVX2 or NEON.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, words: Any, first: Any) -> Any:
    """The `WIDTH` words from `first` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, words, *args), align=8, typ=_VECTOR)

    return _LANES(words, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, words: Any, first: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, words, *args[:2]), align=8)

    return types.void(words, types.int64, _LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def splat(_: Any, word: Any) -> Any:
    """The same word in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _splat(builder, args[0])

    return _LANES(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def gather(_: Any, table: Any, places: Any) -> Any:
    """The entries at these places of a table of `uint32`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        entries = ir.VectorType(ir.IntType(32), WIDTH)
        data = context.make_array(table)(context, builder, args[0]).data
        start = _splat(builder, builder.ptrtoint(data, _WORD))
        addresses = builder.add(start, builder.mul(args[1], _VECTOR([4] * WIDTH)))
        pointers = builder.inttoptr(addresses, ir.VectorType(data.type, WIDTH))
        every = ir.VectorType(ir.IntType(1), WIDTH)([1] * WIDTH)
        operands = [pointers, ir.IntType(32)(4), every, entries(None)]
        shape = ir.FunctionType(entries, [operand.type for operand in operands])
        name = f"llvm.masked.gather.v{WIDTH}i32.v{WIDTH}p0"
        call = builder.call(cgutils.get_or_insert_function(builder.module, shape, name), operands)
        return builder.zext(call, _VECTOR)

    return _LANES(table, _LANES), emit


def _comparison(sign: str) -> Callable[..., Any]:
    """A lane becomes all ones where the comparison holds, and 0 elsewhere."""
    return lambda builder, a, b: builder.sext(builder.icmp_unsigned(sign, a, b), _VECTOR)


def _define(function: Any, instruction: Callable[..., Any]) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _LANES(a, b), lambda _, builder, __, args: instruction(builder, *args)

    @overload(function)
    def for_lanes(a, b):  # type: ignore[no-untyped-def]
        return (lambda a, b: apply(a, b)) if a == b == _LANES else None


_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.eq, _comparison("=="))
_define(operator.ne, _comparison("!="))
_define(operator.gt, _comparison(">"))
