"""The cost of a search, from a sample of its units.

Units differ in cost by many orders of magnitude, so a plain random sample misses where the work
is. Instead a population of spans is probed. What a probe does not finish is halved, and when there
are too many such spans a weighted sample of them stands for all. Cheap spans die out, costly ones
multiply, and the weighted sum of the probes is unbiased (Rubinstein's stochastic enumeration).
"""

import math
import random
import statistics
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ..life.pattern import Pattern
from ..life.scope import EVERYTHING, Question
from ..life.spans import Span
from .tasks import patterns_in
from .units import Plan

Map = Callable[..., Iterable[Any]]
"""`map`, perhaps on several threads."""

FOR_EVER = 1e11
"""Core-seconds, some three thousand years, at which sampling stops."""


@dataclass(frozen=True)
class Profile:
    """How the work is spread: `costs[n]` core-seconds lie before the unit `marks[n]`."""

    marks: list[int]
    costs: list[float]
    patterns: float
    pattern_bytes: float  # in their ids and cells

    @property
    def seconds(self) -> float:
        return self.costs[-1]

    def share(self, spans: Iterable[Span]) -> float:
        """The fraction of the work that lies in these spans."""
        return sum(self._before(end) - self._before(first) for first, end in spans) / self.seconds

    def cut(self, spans: Iterable[Span], count: int) -> list[Span]:
        """The spans in about so many pieces of like cost.

        They are shuffled, so that the pace so far is a fair guide to the rest even where the
        profile is wrong.
        """
        cuts = {self.marks[bisect_left(self.costs, self.seconds * n / count)] for n in range(count)}
        ends = ([first, *sorted(c for c in cuts if first < c < end), end] for first, end in spans)
        pieces = [piece for units in ends for piece in pairwise(units)]
        return random.Random(0).sample(pieces, len(pieces))

    def _before(self, unit: int) -> float:
        n = bisect_right(self.marks, unit)
        if n in (0, len(self.marks)):
            return self.costs[-1] if n else 0.0
        part = (unit - self.marks[n - 1]) / (self.marks[n] - self.marks[n - 1])
        return self.costs[n - 1] + part * (self.costs[n] - self.costs[n - 1])


class _Candidate(NamedTuple):
    span: Span
    weight: float  # how many like it it stands for
    size: float  # the logarithm of a guess at its cost


class _Probe(NamedTuple):
    reached: int
    seconds: float
    patterns: float
    pattern_bytes: float


def sample(
    question: Question, plan: Plan, spans: list[Span], width: int, effort: int, each: Map
) -> Profile:
    """Follow about `width` spans at a time, probing each with this effort."""
    chance = random.Random(0)
    probes: list[tuple[int, float]] = []
    seconds = patterns = pattern_bytes = 0.0
    crowd = [(piece, 1.0) for span in spans for piece in _strata(span, width // len(spans))]
    while crowd and seconds < FOR_EVER:
        rest = []
        results = each(partial(_probe, question, plan, effort), [span for span, _ in crowd])
        for ((first, end), weight), probe in zip(crowd, results, strict=True):
            probes.append((first, weight * probe.seconds))
            seconds += weight * probe.seconds
            patterns += weight * probe.patterns
            pattern_bytes += weight * probe.pattern_bytes
            if probe.reached < end:
                left = math.log(end - probe.reached) - math.log(probe.reached - first)
                rest.append(
                    _Candidate((probe.reached, end), weight, math.log(probe.seconds) + left)
                )
        crowd = [
            (half, c.weight)
            for c in _thinned(rest, width, chance)
            for half in _halves(c.span, chance)
        ]
    probes.sort()
    marks = [*(first for first, _ in probes), plan.units]
    return Profile(marks, [0.0, *accumulate(cost for _, cost in probes)], patterns, pattern_bytes)


def _probe(question: Question, plan: Plan, effort: int, span: Span) -> _Probe:
    began = time.thread_time()
    reached, cycles, _ = plan.advance(*span, effort)
    found = patterns_in(cycles, question.grid) if len(cycles.periods) else []
    seconds = max(time.thread_time() - began, 1e-6)
    new = [1 / _times_found(pattern, question) for pattern in found]
    sizes = (share * (len(p.id) + len(p.cells)) for share, p in zip(new, found, strict=True))
    return _Probe(reached, seconds, sum(new), sum(sizes))


def _strata(span: Span, count: int) -> list[Span]:
    """Shorter towards the start, where a ranked search has its costliest units."""
    first, end = span
    count = max(count, 1)
    cuts = sorted({first + (end - first) * n**4 // count**4 for n in range(count + 1)})
    return list(pairwise(cuts))


def _halves(span: Span, chance: random.Random) -> list[Span]:
    """The cut is off centre, as units with round numbers are not typical."""
    first, end = span
    leeway = (end - first) // 8
    return list(
        pairwise(sorted({first, (first + end) // 2 + chance.randint(-leeway, leeway), end}))
    )


def _thinned(crowd: list[_Candidate], width: int, chance: random.Random) -> list[_Candidate]:
    """A systematic sample that favours what looks costly, as far as such a guess can be trusted."""
    if len(crowd) <= width:
        return crowd
    usual = statistics.median(c.size for c in crowd)
    worth = [c.weight * math.exp(max(-1.0, min(1.0, (c.size - usual) / 3))) for c in crowd]
    scale = width / sum(worth)
    for _ in range(4):  # what is certain to be kept leaves its surplus to the others
        scale *= width / sum(min(1.0, value * scale) for value in worth)
    kept, due = [], chance.random()
    for candidate, value in zip(crowd, worth, strict=True):
        odds = min(1.0, value * scale)
        due += odds
        if due >= 1:
            kept.append(candidate._replace(weight=candidate.weight / odds))
            due -= 1
    return kept


def _times_found(pattern: Pattern, question: Question) -> float:
    """A full census meets a pattern once for each position, up to the symmetries of the grid."""
    grid = question.grid
    if grid.torus or question.scope != EVERYTHING:
        return 1.0
    symmetries = 8 if grid.rows == grid.cols else 4
    return max(1.0, pattern.cycles_on(grid) / min(pattern.images, symmetries))
