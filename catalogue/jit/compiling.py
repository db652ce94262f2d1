"""How kernels and their pieces are compiled."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable

from .cache import Cache
from .clock import compiling
from .pieces import PieceCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# numba turns a mixture of signed and unsigned words into floats, so they are cast with these.
u64 = cast("Callable[[Any], Any]", np.uint64)
i64 = cast("Callable[[Any], int]", np.int64)

# Nothing is called from C, and a wrapper for that is slow to compile.
_PIECE = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": PieceCompiler}


def inner(function: Function) -> Function:
    """A piece of a kernel. It is compiled as part of its caller, and stays callable from Python."""
    return cast("Function", register_jitable(**_PIECE)(function))


def nonallocating(function: Function) -> Function:
    """A piece that makes no arrays, and so is spared an atomic count for each that it is passed."""
    return cast("Function", register_jitable(**_PIECE, _nrt=False)(function))


def inlined(function: Function) -> Function:
    """Such a piece of an inner loop, which sees its caller's constants."""
    return cast("Function", register_jitable(**_PIECE, _nrt=False, forceinline=True)(function))


def kernel(what: str, variant: str = "") -> Callable[[Function], Function]:
    """An entry point: compiled on first use, cached on disk, and run without the GIL.

    The user is told that `what` is being compiled. Each `variant` of a closure gets files of its
    own, since processes that add to one index at the same time can pair a key with the wrong code.
    """

    def decorate(function: Function) -> Function:
        suffix = hashlib.sha256(variant.encode()).hexdigest()[:16]
        function.__qualname__ = f"{function.__name__}_{suffix}"
        dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
        dispatcher._cache, compiler = Cache(function), dispatcher._compiler
        compiler.compile = compiling(what)(compiler.compile)
        return cast("Function", dispatcher)

    return decorate


def is_compiled(kernel: Any) -> bool:
    """Whether a kernel is at hand, in memory or on disk."""
    return bool(kernel.overloads or kernel._cache.is_filled())


@intrinsic  # type: ignore[untyped-decorator]
def is_set(_: Any, flag: Any) -> Any:
    """Whether a kernel is to stop. An ordinary read would be hoisted out of its loop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte = builder.load_atomic(
            context.make_array(flag)(context, builder, args[0]).data, "monotonic", 1
        )
        return builder.trunc(byte, context.get_value_type(numba.boolean))

    return numba.boolean(flag), emit
