"""Fibonacci hashing, for the kernels' tables."""

from typing import Any

from .compiling import inlined, u64

_GOLDEN_RATIO = 0x9E3779B97F4A7C15  # as a fraction of a word


@inlined
def scrambled(word: Any) -> Any:
    """A word whose highest bits depend on all of this one's. Those are the bits to take."""
    return u64(word) * u64(_GOLDEN_RATIO)
