"""Boolean circuits: Python functions of words that are compiled by running them once.

`circuit` calls the function on symbolic wires and keeps the instructions that it makes. So one
definition serves NumPy arrays, a single word and `lanes`, and its first argument is a constant
that Python itself can work with. On AVX-512 each `gate` is one instruction; LLVM would otherwise
rearrange the circuit into a third more.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ...life.compiled.jit import Function
from ...life.compiled.lanes import broadcast, call, has_feature


class _Constant(types.Type):  # type: ignore[misc]
    """A number that is part of a type, so that it stays known through any depth of calls."""

    def __init__(self, value: int):
        super().__init__(f"constant_{value}")
        self.value = value


register_model(_Constant)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.IntType(64))
)
type_callable(operator.and_)(
    lambda _: lambda a, b: types.int64 if isinstance(a, _Constant) and b == types.int64 else None
)
lower_builtin(operator.and_, _Constant, types.int64)(
    lambda _, builder, __, args: builder.and_(*args)
)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def constant(_: Any, number: Any) -> Any:
    return _Constant(number.literal_value)(number), lambda *emitting: emitting[-1][0]


def _operation(name: str, reflected: bool = False) -> Callable[["_Wire", Any], "_Wire"]:
    def apply(wire: "_Wire", other: Any) -> "_Wire":
        values = [
            wire.value,
            other.value if isinstance(other, _Wire) else ir.IntType(64)(int(other)),
        ]
        if values[0].type != values[1].type:
            values = [broadcast(wire.builder, value) for value in values]
        instruction = getattr(wire.builder, name)
        return _Wire(wire.builder, instruction(*values[:: -1 if reflected else 1]), wire.ternary)

    return apply


@dataclass(frozen=True)
class _Wire:
    builder: Any
    value: Any
    ternary: bool  # whether the machine has an instruction for any function of three vectors

    __and__, __or__, __xor__ = _operation("and_"), _operation("or_"), _operation("xor")
    __lshift__, __rshift__ = _operation("shl"), _operation("lshr")
    __sub__, __mul__ = _operation("sub"), _operation("mul")

    def __invert__(self) -> "_Wire":
        return _Wire(self.builder, self.builder.not_(self.value), self.ternary)


def gate(function: Callable[[Any, Any, Any], Any], a: Any, b: Any, c: Any) -> Any:
    """A bitwise function of three words."""
    if not (isinstance(a, _Wire) and a.ternary):
        return function(a, b, c)
    table = ir.IntType(32)(function(0xF0, 0xCC, 0xAA) & 0xFF)
    inputs = [broadcast(a.builder, wire.value) for wire in (a, b, c)]
    output = call(a.builder, "llvm.x86.avx512.pternlog.q.512", inputs[0].type, *inputs, table)
    return _Wire(a.builder, output, True)


def circuit(function: Function) -> Function:
    """Let kernels call `function(constant, named tuple of words, word or lanes)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ternary = isinstance(args[2].type, ir.VectorType) and has_feature(context, "avx512f")
        fields = [_Wire(builder, word, ternary) for word in cgutils.unpack_tuple(builder, args[1])]
        number, words, _ = signature.args
        return function(
            number.value, words.instance_class(*fields), _Wire(builder, args[2], ternary)
        ).value

    type_callable(function)(lambda _: lambda number, words, x: x)
    lower_builtin(function, _Constant, types.Any, types.Any)(emit)
    return function
