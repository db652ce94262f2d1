"""A clock that stands still while kernels are compiled or checked. It does not import numba."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

_lock = threading.Lock()
_pauses = 0  # that are in force
_paused_at = _paused_for = 0.0


def now() -> float:
    with _lock:
        return (_paused_at if _pauses else time.monotonic()) - _paused_for


@contextmanager
def paused() -> Iterator[None]:
    global _pauses, _paused_at, _paused_for
    with _lock:
        _pauses, _paused_at = _pauses + 1, _paused_at if _pauses else time.monotonic()
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            _paused_for += 0 if _pauses else time.monotonic() - _paused_at


@contextmanager
def compiling(what: str) -> Iterator[None]:
    _announce(what)
    with paused():
        yield


@lru_cache(maxsize=1)  # several kernels in a row can be one thing to the user
def _announce(what: str) -> None:
    logging.getLogger("lifecat").info("Compiling %s, which is kept for later runs.", what)
