"""Boolean circuits: Python functions of words that are compiled by running them once.

`circuit` calls the function on symbolic wires and keeps the instructions that it makes. So one
definition serves NumPy arrays, a single word and `lanes`, and its first argument is a constant
that Python itself can work with. On AVX-512 each `gate` is one instruction; LLVM would otherwise
rearrange the circuit into a third more.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from .compiling import Function
from .diagrams import Diagram
from .gates import Pairs, Triples
from .lanes import LANES, broadcast, call, has_feature


class Constant:
    """Any value, as part of a type, so that it stays known through any depth of calls.

    A kernel closes over one. It can pass it to a circuit, or read its boolean attributes.
    """

    def __init__(self, value: object):
        self.value = value


class _ConstantType(types.Dummy):  # type: ignore[misc]
    def __init__(self, value: object):
        super().__init__(f"constant_{hashlib.sha256(repr(value).encode()).hexdigest()[:16]}")
        self.value = value


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _ConstantType

    def generic_resolve(self, kind: _ConstantType, name: str) -> Any:
        return types.boolean


register_model(_ConstantType)(models.OpaqueModel)
typeof_impl.register(Constant)(lambda constant, _: _ConstantType(constant.value))
lower_getattr_generic(_ConstantType)(
    lambda context, _, kind, __, name: context.get_constant(
        types.boolean, getattr(kind.value, name)
    )
)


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


def diagram_for(word: Any) -> Callable[[int], Diagram]:
    """The kind that suits such words. A search for gates pays only where it is compiled in."""
    if not isinstance(word, _Wire):
        return Diagram
    return Triples if word.ternary else Pairs


def gate(function: Callable[[Any, Any, Any], Any], a: Any, b: Any, c: Any) -> Any:
    """A bitwise function of three words."""
    if diagram_for(a) is not Triples:
        return function(a, b, c)
    table = ir.IntType(32)(function(0xF0, 0xCC, 0xAA) & 0xFF)
    inputs = [broadcast(a.builder, wire.value) for wire in (a, b, c)]
    output = call(a.builder, "llvm.x86.avx512.pternlog.q.512", inputs[0].type, *inputs, table)
    return _Wire(a.builder, output, True)


def circuit(function: Function) -> Function:
    """Let kernels call `function(constant, *arguments)`, for a result like the last argument.

    An argument is a word, lanes, or a tuple of them.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = signature.return_type
        ternary = getattr(result, "dtype", result) == LANES and has_feature(context, "avx512f")

        def wired(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.BaseTuple):
                return _Wire(builder, value, ternary)
            wires = [_Wire(builder, each, ternary) for each in cgutils.unpack_tuple(builder, value)]
            return kind.instance_class(*wires) if isinstance(kind, types.BaseNamedTuple) else wires

        made = function(signature.args[0].value, *map(wired, signature.args[1:], args[1:]))
        if isinstance(made, _Wire):
            return made.value
        return context.make_tuple(builder, result, [wire.value for wire in made])

    type_callable(function)(lambda _: wraps(function)(lambda *kinds: kinds[-1]))
    lower_builtin(function, _ConstantType, types.VarArg(types.Any))(emit)
    return function
