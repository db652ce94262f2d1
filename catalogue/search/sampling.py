"""The cost of a search, from a sample of its units.

Units differ in cost by many orders of magnitude, so a plain random sample misses where the work
is. Instead a population of spans is probed. What a probe does not finish is cut up, and when there
are too many pieces a weighted sample of them stands for all. Cheap spans die out, costly ones
multiply, and the weighted sum of the probes is unbiased (Rubinstein's stochastic enumeration).
"""

import math
import random
import statistics
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..life.pattern import Pattern
from ..life.scope import EVERYTHING, Question
from ..life.spans import Span
from .tasks import patterns_in
from .units import Plan

FOR_EVER = 1e11
"""Core-seconds, some three thousand years, at which sampling stops."""

_PIECES = 4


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
        """The spans, cut into about so many pieces of like cost."""
        cuts = {self.marks[bisect_left(self.costs, self.seconds * n / count)] for n in range(count)}
        ends = ([first, *sorted(c for c in cuts if first < c < end), end] for first, end in spans)
        return [piece for units in ends for piece in pairwise(units)]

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


def sample(question: Question, plan: Plan, spans: list[Span], width: int, effort: int) -> Profile:
    """Probe at most about `width` spans a round, each with this effort."""
    chance = random.Random(0)
    probes: list[tuple[int, float]] = []
    seconds = patterns = pattern_bytes = 0.0
    crowd = [
        _Candidate(piece, 1.0, 0.0)
        for span in spans
        for piece in _strata(span, width // len(spans))
    ]
    while crowd and seconds < FOR_EVER:
        rest = []
        for (first, end), weight, _ in crowd:
            began = time.thread_time()
            reached, cycles, _ = plan.advance(first, end, effort)
            found = patterns_in(cycles, question.grid) if len(cycles.periods) else []
            took = max(time.thread_time() - began, 1e-6)
            probes.append((first, weight * took))
            seconds += weight * took
            for pattern in found:
                new = weight / _times_found(pattern, question)
                patterns += new
                pattern_bytes += new * (len(pattern.id) + len(pattern.cells))
            rate = math.log(took) - math.log(reached - first)
            rest += [
                _Candidate((a, b), weight, rate + math.log(b - a))
                for a, b in _shattered((reached, end), chance)
            ]
        crowd = _thinned(rest, width, chance)
    probes.sort()
    marks = [*(first for first, _ in probes), plan.units]
    return Profile(marks, [0.0, *accumulate(cost for _, cost in probes)], patterns, pattern_bytes)


def _strata(span: Span, count: int) -> list[Span]:
    """Shorter towards the start, where a ranked search has its costliest units."""
    first, end = span
    count = max(count, 1)
    cuts = sorted({first + (end - first) * n**4 // count**4 for n in range(count + 1)})
    return list(pairwise(cuts))


def _shattered(span: Span, chance: random.Random) -> list[Span]:
    """About equal pieces. The cuts are uneven, as units with round numbers are not typical."""
    first, end = span
    step = max((end - first) // _PIECES, 1)
    cuts = {first + n * step + chance.randint(-(step // 4), step // 4) for n in range(1, _PIECES)}
    return list(pairwise(sorted({first, end, *(cut for cut in cuts if cut < end)})))


def _thinned(crowd: list[_Candidate], width: int, chance: random.Random) -> list[_Candidate]:
    """A systematic sample that favours what looks costly, as far as such a guess can be trusted."""
    if len(crowd) <= width:
        return crowd
    usual = statistics.median(c.size for c in crowd)
    worth = [c.weight * math.exp(max(-2.0, min(2.0, (c.size - usual) / 2))) for c in crowd]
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
