"""Clocks that stand still while kernels are compiled or checked. They do not import numba."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache


class Clock:
    """Call it for the time in seconds. Any number of threads may pause it at once."""

    def __init__(self, source: Callable[[], float]):
        self._source = source
        self._lock = threading.Lock()
        self._pauses = 0  # how many are in force
        self._paused_at = 0.0
        self._paused_for = 0.0  # in all the pauses that have ended

    def __call__(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else self._source()) - self._paused_for

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = self._source()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._paused_for += self._source() - self._paused_at


now = Clock(time.monotonic)
"""The time that the user waits."""

worked = Clock(time.process_time)
"""The processor time of all threads. It also stands still while the process is not running."""


@contextmanager
def paused() -> Iterator[None]:
    """Pause both clocks."""
    with now.paused(), worked.paused():
        yield


@contextmanager
def compiling(what: str) -> Iterator[None]:
    """Tell the user what is being compiled, and pause both clocks."""
    _announce(what)
    with paused():
        yield


@cache  # Several kernels may share a description, which is shown once.
def _announce(what: str) -> None:
    logging.getLogger("lifecat").info("Compiling %s, which is kept for later runs.", what)
