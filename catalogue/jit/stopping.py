"""Stopping a kernel part-way. It reads a flag in its long loops, which another thread can set.

This module does not import numba; a kernel reads the flag with `compiling.is_set`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import NDArray

Flag = NDArray[np.uint8]

_POLL_SECONDS = 0.1
_NEVER_SET = np.zeros(1, np.uint8)
_flag = ContextVar("flag", default=_NEVER_SET)


class StoppedError(Exception):
    """Work that was given up, and whose results must not be used."""


def stop_flag() -> Flag:
    """The flag to give a kernel that this thread is about to call."""
    return _flag.get()


def raise_if_stopped() -> None:
    if stop_flag()[0]:
        raise StoppedError


@contextmanager
def stopping_when(condition: Callable[[], bool]) -> Iterator[None]:
    """Once a condition holds, stop the kernels that this thread calls inside the `with`."""
    flag = np.array([condition()], np.uint8)
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            flag[0] |= condition()

    threading.Thread(target=watch, daemon=True).start()
    token = _flag.set(flag)
    try:
        yield
    finally:
        _flag.reset(token)
        finished.set()
