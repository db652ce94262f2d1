"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# numba turns a mixture of signed and unsigned words into floats, so they are cast with these.
u64 = cast("Callable[[Any], Any]", np.uint64)
i64 = cast("Callable[[Any], int]", np.int64)


def inner(function: Function) -> Function:
    """A piece of a kernel. It is compiled as part of its caller, and stays callable from Python."""
    return cast("Function", register_jitable(error_model="numpy")(function))


def lean(function: Function) -> Function:
    """A piece that makes no arrays, and so is spared an atomic count for each that it is passed."""
    return cast("Function", register_jitable(error_model="numpy", _nrt=False)(function))


def inlined(function: Function) -> Function:
    """A lean piece of an inner loop, which sees its caller's constants."""
    options = {"error_model": "numpy", "forceinline": True, "_nrt": False}
    return cast("Function", register_jitable(**options)(function))


def kernel(function: Function, variant: str = "") -> Function:
    """An entry point: compiled on first use, cached on disk, and run without the GIL.

    numba would miss a change in another file, so the cache folder is named for all the source
    that a kernel can use. Each `variant` of a closure gets files of its own, since processes that
    add to one index at the same time can pair a key with the wrong code.
    """
    function.__qualname__ = function.__name__ + variant
    source = Path(function.__code__.co_filename).parent
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(usual or _cache_home()) / _digest(source))
    try:
        return cast("Function", numba.njit(nogil=True, error_model="numpy", cache=True)(function))
    except RuntimeError:  # nowhere is writable
        return cast("Function", numba.njit(nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual


def _cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "lifecat"  # noqa: PTH111


@cache
def _digest(folder: Path) -> str:
    files = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
