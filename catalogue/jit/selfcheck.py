"""No compiler is trusted: compiled code must first agree with plainer code on some trials.

That it has is noted beside the compiled code, so each trial runs once for each machine.
"""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from ..errors import ANOTHER_PROCESSOR, miscompiled
from . import cache, clock

Trial = TypeVar("Trial")


def self_check(
    what: str,
    trials: Iterable[Trial],
    passes: Callable[[Trial], bool],
    cure: str = ANOTHER_PROCESSOR,
) -> None:
    """Raise an error about `what` unless it passes each trial."""
    folder = cache.kernels_folder()
    for trial in trials:
        note = folder / hashlib.sha256(repr((what, trial)).encode()).hexdigest()[:16]
        if os.path.exists(note):  # noqa: PTH110 (Path's own raises without permission.)
            continue
        with clock.paused():
            if not passes(trial):
                raise miscompiled(f"{what}, tried on {trial},", cure)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            note.touch()
