"""What a search will take."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from humanize import naturalsize

from ...census.scope import Question
from ...census.spans import Span
from ...errors import TooLargeError
from ...jit import clock
from ..running.units import Plan
from .profile import Profile
from .sampling import FOR_EVER, sample

BRIEF = 3.0
"""Seconds below which a search is not worth announcing."""

_DAY, _MANY_PATTERNS = 24 * 3600, 10_000_000
_QUICK_WIDTH, _QUICK_EFFORT = 24, 10_000
_PROBE_SECONDS = 1.5e-3  # shorter probes are mostly overhead, and longer ones are too few
_LONGEST_SAMPLE = 20.0  # core-seconds
_ROUGHLY = 1e9  # core-seconds beyond which no one needs a better figure
_SAVE_SECONDS = 12e-6  # for the coordinator to store one pattern
_ROW_BYTES = 78  # of a row in SQLite, besides its id and cells


@dataclass(frozen=True)
class Estimate:
    """A projection for what is left of a census. `patterns` includes any already stored."""

    question: Question
    seconds: float
    patterns: int
    disk_bytes: int
    workers: int
    at_least: bool = False  # sampling was given up, and the truth is larger still

    @property
    def huge(self) -> bool:
        """Whether it takes over a day, or finds over ten million patterns."""
        return self.seconds > _DAY or self.patterns > _MANY_PATTERNS

    def __str__(self) -> str:
        disk = naturalsize(float(f"{self.disk_bytes:.2g}"))
        about = "more than" if self.at_least else "about"
        return (
            f"{about} {duration(self.seconds)} on {self.workers} core{'s' * (self.workers != 1)}, "
            f"{_rounded(self.patterns)} patterns, {disk} of disk"
        )


Consent = bool | Callable[[Estimate], bool]


def profile_of(question: Question, plan: Plan, spans: list[Span], workers: int) -> Profile:
    """A quick sample, and for a search that is not brief a larger one."""
    if not spans:
        return Profile([0, plan.units], [0.0, 1e-6], 0, 0, 1e-6)
    plan.advance(spans[0][0], spans[0][0] + 1, 1)  # compiles
    began = clock.now()
    quick = sample(question, plan, spans, _QUICK_WIDTH, _QUICK_EFFORT, map)
    if not BRIEF < quick.seconds < _ROUGHLY:
        return quick
    longer = max(_PROBE_SECONDS / quick.probe_seconds, 1)
    cost = max(clock.now() - began, 0.01) * longer
    allowed = min(quick.seconds / 8, quick.seconds**0.5 / 2, _LONGEST_SAMPLE)
    width = max(int(_QUICK_WIDTH * allowed / cost), _QUICK_WIDTH)
    with ThreadPoolExecutor(min(workers, 4)) as pool:
        return sample(question, plan, spans, width, int(_QUICK_EFFORT * longer), pool.map)


def estimate_from(question: Question, profile: Profile, workers: int) -> Estimate:
    return Estimate(
        question,
        seconds=profile.seconds / workers + profile.patterns * _SAVE_SECONDS,
        patterns=round(profile.patterns),
        disk_bytes=round(profile.patterns * _ROW_BYTES + profile.pattern_bytes),
        workers=workers,
        at_least=profile.seconds >= FOR_EVER,
    )


def duration(seconds: float) -> str:
    for unit, length in (
        ("years", 365.25 * _DAY),
        ("days", _DAY),
        ("hours", 3600),
        ("minutes", 60),
    ):
        if seconds >= 2 * length:
            return f"{_rounded(seconds / length)} {unit}"
    return f"{_rounded(max(seconds, 0.1))} seconds"


def _rounded(number: float) -> str:
    """To two significant figures."""
    return f"{float(f'{number:.2g}'):,.12g}"


def require_consent(estimate: Estimate, yes: Consent) -> None:
    if estimate.huge and not (yes(estimate) if callable(yes) else yes):
        raise TooLargeError(
            f"{estimate.question} would take {estimate}; add `yes` to go ahead, "
            "or populate only a `period` or a `symmetry`"
        )
