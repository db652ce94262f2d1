"""A clock that stands still while a kernel is compiled. It does not import numba."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

_compiling: list[float] = [0.0]  # the seconds so far, and then when the present compile began


def now() -> float:
    spent, *began = _compiling
    return (began[0] if began else time.monotonic()) - spent


@contextmanager
def compiling(what: str) -> Iterator[None]:
    """numba compiles one kernel at a time, so these do not overlap."""
    _announce(what)
    _compiling.append(time.monotonic())
    try:
        yield
    finally:
        spent, began = _compiling
        _compiling[:] = [spent + time.monotonic() - began]


@lru_cache(maxsize=1)  # several kernels in a row can be one thing to the user
def _announce(what: str) -> None:
    logging.getLogger("lifecat").info("Compiling %s, which is kept for later runs.", what)
