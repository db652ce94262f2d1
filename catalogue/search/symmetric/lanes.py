"""A numba type for a vector of words, with `&`, `|`, `^`, `<<` and `>>`.

LLVM does not vectorise code that finds its operands through a table. This is its portable vector
type: one register with AVX-512, several with AVX2 or NEON.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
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
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.int64), emit


def _define(function: Any, instruction: str) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _LANES(a, b), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    @overload(function)  # type: ignore[untyped-decorator]
    def for_lanes(a, b):  # type: ignore[no-untyped-def]
        return (lambda a, b: apply(a, b)) if a == b == _LANES else None


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
