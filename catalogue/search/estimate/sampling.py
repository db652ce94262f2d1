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
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import Context, copy_context
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ...census.scope import Question
from ...census.spans import Span
from ...jit import clock
from ...jit.stopping import StoppedError, stopping_when
from ..harvest import Probe
from ..table import search_for
from ..units import Plan
from .profile import Profile

Map = Callable[..., Iterable[Any]]
"""`map`, perhaps on several threads."""

FOR_EVER = 1e11
"""Core-seconds, some three thousand years, at which sampling stops."""

_HARVEST_SECONDS = 2.0


class _Candidate(NamedTuple):
    span: Span
    weight: float  # how many like it it stands for
    size: float  # the logarithm of a guess at its cost


class _Round(NamedTuple):
    probes: list[Probe]
    left_out: list[tuple[int, float]]  # a span's first unit, and its share of the work to come


def sample(
    question: Question,
    plan: Plan,
    spans: list[Span],
    width: int,
    effort: int,
    seconds: float,
    each: Map = map,
) -> Profile:
    """Follow about `width` spans at a time, probing each with this effort, for so long at most."""
    chance, rounds, total, spent = random.Random(0), list[_Round](), 0.0, list[float]()
    crowd = [(piece, 1.0) for span in spans for piece in _strata(span, width // len(spans))]
    late = _after(seconds)
    while crowd and total < FOR_EVER and not late():
        with stopping_when(late):  # One watcher serves the round, as it costs more than a probe.
            probes, rest = list(each(partial(_probe, plan, effort, copy_context()), crowd)), []
        for ((first, end), weight), probe in zip(crowd, probes, strict=True):
            total += weight * probe.seconds
            if probe.reached < end:
                spent.append(probe.seconds)
                left = math.log(end - probe.reached) - math.log(probe.reached - first or 1)
                size = math.log(probe.seconds) + left
                rest.append(_Candidate((probe.reached, end), weight, size))
        kept, left_out = _thinned(rest, width, chance)
        rounds.append(_Round(probes, left_out))
        crowd = [(half, c.weight) for c in kept for half in _halves(c.span, chance)]
    probes = [probe for each in rounds for probe in each.probes]
    with stopping_when(_after(_HARVEST_SECONDS)):
        harvest = search_for(question).harvest(question, probes)
    marks, costs = _spread(rounds, spans, harvest.seconds)
    return Profile(
        marks,
        costs,
        harvest,
        probe_seconds=statistics.median(spent or [total]),
        exhaustive=not crowd and not any(each.left_out for each in rounds),
        cut_short=bool(crowd),
    )


def _after(seconds: float) -> Callable[[], bool]:
    deadline = clock.worked() + seconds
    return lambda: clock.worked() > deadline


def _probe(plan: Plan, effort: int, watched: Context, member: tuple[Span, float]) -> Probe:
    """`watched` lets a probe on any thread see the flag that stops the sample."""
    (first, end), weight = member
    began = time.thread_time()
    reached, finds, example = first, 0, None
    with suppress(StoppedError):
        reached, found, _ = watched.copy().run(plan.advance, first, end, effort)
        finds, example = found.size, found.example()
    return Probe(first, reached, weight, max(time.thread_time() - began, 1e-6), finds, example)


def _spread(
    rounds: list[_Round], spans: list[Span], find_seconds: float
) -> tuple[list[int], list[float]]:
    """The marks and costs of a profile. Work lies in the spans left out, not in their stand-ins."""
    tiles, to_come = [(end, 0.0) for _, end in spans], 0.0
    for probes, left_out in reversed(rounds):
        tiles += [(first, share * to_come) for first, share in left_out]
        for probe in probes:
            seconds = probe.seconds + probe.finds * find_seconds
            tiles.append((probe.first, seconds))
            to_come += probe.weight * seconds
    tiles.sort()
    scale = to_come / sum(cost for _, cost in tiles)
    return [first for first, _ in tiles], [0.0, *accumulate(c * scale for _, c in tiles[:-1])]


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


def _thinned(
    crowd: list[_Candidate], width: int, chance: random.Random
) -> tuple[list[_Candidate], list[tuple[int, float]]]:
    """A systematic sample that favours what looks costly, as far as such a guess can be trusted.

    With it come the spans left out, as `_Round` has them.
    """
    if len(crowd) <= width:
        return crowd, []
    usual = statistics.median(c.size for c in crowd)
    worth = [c.weight * math.exp(max(-1.0, min(1.0, (c.size - usual) / 3))) for c in crowd]
    total = sum(worth)
    scale = width / total
    for _ in range(4):  # what is certain to be kept leaves its surplus to the others
        scale *= width / sum(min(1.0, value * scale) for value in worth)
    kept, left_out, due = [], [], chance.random()
    for candidate, value in zip(crowd, worth, strict=True):
        odds = min(1.0, value * scale)
        due += odds
        if due >= 1:
            kept.append(candidate._replace(weight=candidate.weight / odds))
            due -= 1
        else:
            left_out.append((candidate.span[0], value / total / candidate.weight))
    return kept, left_out
