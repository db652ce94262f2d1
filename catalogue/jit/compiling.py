"""The decorators that compile code.

A *kernel* is a compiled function that Python calls. A *piece* is a function that kernels call.
"""

import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic, register_jitable

from ..errors import LifecatError
from . import cache, clock

# A compiler for the pieces of a kernel, which only ever run as part of it.
#
# numba would optimise each piece with all that it calls, and make machine code that nothing runs.
# Leaving both to the kernel does them once, however deep the calls go. With an empty cache,
# `lifecat populate --rows 6 --cols 6 --jobs 1` then takes 30% less time. numba's public option for
# this, `inline="always"`, takes over twice as long.
#
# This file overrides private methods of numba, so try each new release before allowing it.


class _OnlyLinked(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that can be linked into a caller's, but is never optimised or run by itself."""

    # numba would store an address in the machine code, and there is none.
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class PieceCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OnlyLinked(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


Function = TypeVar("Function", bound=Callable[..., Any])

# numba turns a mixture of signed and unsigned words into floats, so they are cast with these.
u64 = cast("Callable[[Any], Any]", np.uint64)
i64 = cast("Callable[[Any], int]", np.int64)

# Division is not checked for zero. Nothing is called from C, and a wrapper for that takes time.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_PIECE = {**_OPTIONS, "pipeline_class": PieceCompiler}

# These processors run a loop slowly if one of its jumps touches a 32-byte boundary (Intel's "JCC
# erratum"). Without padding, a full census gains or loses up to 10% by where its code lands.
if llvmlite.binding.get_host_cpu_name() in ("skylake", "skylake-avx512", "cascadelake"):
    llvmlite.binding.set_option("lifecat", "-x86-branches-within-32B-boundaries")

one_at_a_time = threading.RLock()  # A thread holds it while it loads or compiles any kernel.


def inner(function: Function) -> Function:
    """Make a piece. It is compiled as part of its caller, and stays callable from Python."""
    return cast("Function", register_jitable(**_PIECE)(function))


def nonallocating(function: Function) -> Function:
    """Like `inner`, but it may not make arrays, and so need not count references to any."""
    return cast("Function", register_jitable(**_PIECE, _nrt=False)(function))


def inlined(function: Function) -> Function:
    """Like `nonallocating`, but always inlined, so that the caller's constants fold in."""
    return cast("Function", register_jitable(**_PIECE, _nrt=False, forceinline=True)(function))


def kernel(what: str, variant: str = "") -> Callable[[Function], Function]:
    """Make a kernel. It is compiled on first use, cached on disk, and run without the GIL.

    The user is told that `what` is being compiled. A closure needs a different `variant` for each
    value that it closes over.
    """
    if numba.config.DISABLE_JIT:
        raise LifecatError("the searches only run as compiled code; unset NUMBA_DISABLE_JIT")
    jit = numba.njit(nogil=True, **_OPTIONS)

    def decorate(function: Function) -> Function:
        folder = name_variant(function, variant)
        name, dispatcher = folder.name, jit(function)
        dispatcher.folder = folder
        compile_uncached = dispatcher.compile

        def load_or_compile(signature: Any) -> Any:
            """numba calls this only for types of arguments that it has no code for in memory."""
            with one_at_a_time, event.install_listener("numba:compile", _Announcer(name, what)):
                if signature not in dispatcher.overloads:
                    _add_cached(dispatcher, jit(function), signature, what)
                return compile_uncached(signature)  # It does nothing if the code was added.

        dispatcher.compile = load_or_compile
        return cast("Function", dispatcher)

    return decorate


def name_variant(function: Callable[..., Any], variant: str) -> Path:
    """Give a kernel a name of its own, and return its folder in the cache."""
    identity = repr((inspect.getfile(function), function.__qualname__, variant))
    name = f"{function.__name__}_{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    function.__qualname__ = name  # This keeps the variants' symbols apart in machine code.
    return cache.kernels_folder() / name


def _add_cached(dispatcher: Any, twin: Any, signature: Any, what: str) -> None:
    """Load the code, or compile and save it, unless the cache is out of order.

    Caching cannot be turned off again, so it is turned on for a twin of the kernel.
    """
    twin.targetctx.refresh()  # numba is slow to start, so do that before others have to wait.
    # Loading can raise anything. An error in the kernel itself recurs without the cache.
    with suppress(Exception), cache.using(dispatcher.folder, twin, what):
        twin.compile(signature)
    for code in twin.overloads.values():  # There may be some even if saving it failed.
        dispatcher.add_overload(code)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Tells the user, and pauses the clocks, while numba compiles the kernel of this name."""

    def __init__(self, name: str, what: str):
        self._name, self._what = name, what
        self._compiling = ExitStack()

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__qualname__ == self._name:
            self._compiling.enter_context(clock.compiling(self._what))

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"].py_func.__qualname__ == self._name:
            self._compiling.close()


def is_compiled(kernel: Any) -> bool:
    """Whether a kernel is ready, in memory or on disk."""
    return bool(kernel.overloads) or cache.is_sealed(kernel.folder)


@intrinsic  # type: ignore[untyped-decorator]
def is_set(_: Any, flag: Any) -> Any:
    """Read a flag from `stopping.py`. The compiler would move an ordinary read out of its loop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = context.make_array(flag)(context, builder, args[0]).data
        byte = builder.load_atomic(address, "monotonic", 1)
        return builder.trunc(byte, context.get_value_type(numba.boolean))

    return numba.boolean(flag), emit


# Calling one kernel from another by its address.
#
# numba compiles a callee into each caller. So if a small part of a large kernel depends on the
# rule, all of it would be compiled again for each rule. By its address, only that part is.


def address_of(kernel: Any, *arguments: object) -> int:
    """Where the code is for arguments like these. It stays there while the kernel exists."""
    kinds = tuple(map(numba.typeof, arguments))
    kernel.compile(kinds)
    code = kernel.overloads[kinds]
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_func_name))


@intrinsic  # type: ignore[untyped-decorator]
def call_at(_: Any, address: Any, record: Any, number: Any) -> Any:
    """Call a kernel that takes a record and an integer, returns nothing and raises nothing."""
    kinds = record, types.int64

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        convention = context.call_conv
        shape = convention.get_function_type(types.none, kinds)
        function = builder.inttoptr(args[0], shape.as_pointer())
        convention.call_function(builder, function, types.none, kinds, args[1:])

    return types.void(types.int64, *kinds), emit


@inlined
def bit_count(word: Any) -> int:
    """The compiler makes one instruction of this loop."""
    count = 0
    while word:
        word &= word - u64(1)
        count += 1
    return count


# Fibonacci hashing, for the kernels' tables.


_GOLDEN_RATIO = 0x9E3779B97F4A7C15  # as a fraction of a word


@inlined
def scrambled(word: Any) -> Any:
    """A word whose highest bits depend on all of this one's. Those are the bits to take."""
    return u64(word) * u64(_GOLDEN_RATIO)
