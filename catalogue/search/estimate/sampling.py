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

from ...census.fates import FatesQuestion
from ...census.scope import EVERYTHING, Question
from ...census.spans import Span
from ...jit import clock
from ...jit.stopping import StoppedError, stopping_when
from ...patterns.pattern import Pattern
from ...patterns.reduce import FEW
from ..running.tasks import describer_for
from ..running.units import Cycles, Plan
from .profile import Harvest, Profile

Map = Callable[..., Iterable[Any]]
"""`map`, perhaps on several threads."""

FOR_EVER = 1e11
"""Core-seconds, some three thousand years, at which sampling stops."""

_CYCLES_REDUCED, _AT_ONCE, _HARVEST_SECONDS = 1000, 50, 2.0


class _Candidate(NamedTuple):
    span: Span
    weight: float  # how many like it it stands for
    size: float  # the logarithm of a guess at its cost


class _Probe(NamedTuple):
    first: int
    reached: int
    weight: float
    seconds: float
    cycles: int
    example: Cycles | None  # one of them, if there is any


class _Round(NamedTuple):
    probes: list[_Probe]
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
        with stopping_when(late):  # for the whole round, as a watcher costs more than a probe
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
    if isinstance(question, FatesQuestion):
        from ..fates.forecast import harvest_of

        with stopping_when(_after(_HARVEST_SECONDS)):
            harvest = harvest_of(question)
    else:
        harvest = _harvest(question, probes, chance)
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


def _probe(plan: Plan, effort: int, watched: Context, member: tuple[Span, float]) -> _Probe:
    ((first, end), weight), began = member, time.thread_time()
    try:
        reached, found, stepped = watched.copy().run(plan.advance, first, end, effort)
    except StoppedError:
        return _Probe(first, first, weight, max(time.thread_time() - began, 1e-6), 0, None)
    seconds = max(time.thread_time() - began, 1e-6)
    if not isinstance(found, Cycles):
        return _Probe(first, reached, weight, seconds, stepped, None)
    (boards, periods), middle = found, len(found.periods) // 2
    example = Cycles(boards[middle : middle + 1].copy(), periods[middle : middle + 1].copy())
    return _Probe(first, reached, weight, seconds, len(periods), example)


def _harvest(question: Question, probes: list[_Probe], chance: random.Random) -> Harvest:
    """What the cycles of the whole search come to, from describing a few of those seen."""
    weights = [probe.weight * probe.cycles for probe in probes]
    cycles, seen = sum(weights), sum(probe.cycles for probe in probes)
    # A probe that saw nothing might have seen one cycle, and the heaviest would count for most.
    error = math.hypot(*(w for w, p in zip(weights, probes, strict=True) if p.weight > 1))
    vague = math.hypot(error, max(probe.weight for probe in probes) - 1) > cycles / 3
    vague |= bool(question.scope.period and error)  # a few rare branches may hold most of them
    if not seen:
        return Harvest(0.0, 0.0, 0.0, vague)
    count = min(seen, _CYCLES_REDUCED if cycles > FEW else _CYCLES_REDUCED // 10)
    chosen = (probe.example for probe in chance.choices(probes, weights, k=count))
    examples, found, seconds = Cycles.joined(filter(None, chosen)), list[Pattern](), 0.0
    to_come = cycles * examples.periods.mean()
    with suppress(StoppedError), stopping_when(_after(_HARVEST_SECONDS)):
        for first in (0, *range(0, count, _AT_ONCE)):  # the first call may compile, and is repeated
            some = Cycles(examples.boards[first:][:_AT_ONCE], examples.periods[first:][:_AT_ONCE])
            found, seconds, began = found[:first], seconds * bool(first), time.thread_time()
            found += describer_for(question)(some, question.grid, to_come)
            seconds += time.thread_time() - began
    if not found:
        return Harvest(seconds / count or _HARVEST_SECONDS / _AT_ONCE, 0.0, 0.0, True, not seconds)
    each = (max(cycles - 2 * error, seen) if vague else cycles) / len(found)
    new = [each / _times_found(pattern, question) for pattern in found]
    sizes = (share * (len(p.id) + len(p.cells)) for share, p in zip(new, found, strict=True))
    return Harvest(seconds / len(found), sum(new), sum(sizes), vague)


def _spread(
    rounds: list[_Round], spans: list[Span], cycle_seconds: float
) -> tuple[list[int], list[float]]:
    """The marks and costs of a profile. Work lies in the spans left out, not in their stand-ins."""
    tiles, to_come = [(end, 0.0) for _, end in spans], 0.0
    for probes, left_out in reversed(rounds):
        tiles += [(first, share * to_come) for first, share in left_out]
        for probe in probes:
            seconds = probe.seconds + probe.cycles * cycle_seconds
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


def _times_found(pattern: Pattern, question: Question) -> float:
    """A full census meets a pattern once for each position, up to the symmetries of the grid."""
    grid = question.grid
    if grid.torus or question.scope != EVERYTHING:
        return 1.0
    symmetries = 8 if grid.rows == grid.cols else 4
    return max(1.0, pattern.cycles_on(grid) / min(pattern.images, symmetries))
