"""The work units of fates on the plane: one for each start."""

from collections import Counter
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

import numpy as np

from ...jit import clock
from ...jit.selfcheck import self_check
from ...life.grid import Box
from ...life.rule import Rule
from ...life.runner import Runner
from ...questions.fates import AshCounts, FatesQuestion
from ...run.plans import EFFORT, Method, Part, Plan, Probe, Progress, Yield
from ..forecasts import forecast_from, kinds_expected, stored
from . import stretches
from .kernel import End, Follower
from .runners import runner_for
from .shapes import unknown_among
from .starts import chosen
from .tally import Ends, ashes_of, counts_of, identified, start_in

_MOST_AT_ONCE = 1 << 12
_LEAST_EFFORT = 1000  # of a typical start, under the quietest rules
_SHORTEST_CALL = 300_000  # Less effort is mostly overhead, which would swell an estimate.
_SHAPE_WORK = 50  # still lifes of a census that take as long as describing one shape


def plan(question: FatesQuestion) -> Plan:
    idle: SimpleQueue[Follower] = SimpleQueue()
    return Plan([Part(question.boards, partial(_run, question, idle))], "plane, with engines")


def _run(
    question: FatesQuestion, idle: SimpleQueue[Follower], first: int, end: int, effort: int
) -> Progress:
    """A thread takes a follower that no other is using, and leaves it for the next."""
    effort = max(effort, _SHORTEST_CALL)
    box, most = question.place, min(effort // _LEAST_EFFORT + 1, _MOST_AT_ONCE)
    starts, weights, units = chosen(question, first, end, most)
    try:
        follower = idle.get_nowait()
    except Empty:
        follower = Follower(box.rule)
    followed = follower.follow(box, starts, effort)
    if not follower.is_spent:
        idle.put(follower)
    # Those that do not settle are decided here, so that an estimate counts the time that they take.
    for n in np.flatnonzero(followed.ends == End.UNDECIDED):
        decided = identified(start_in(starts[n], box), runner_for(box.rule))[0]
        followed.ends[n] = decided if decided > End.RETURNS else End.UNDECIDED
    done = len(followed.starts)
    unknown = unknown_among(followed.shapes, box.rule) + int((followed.ends == End.RETURNS).sum())
    return Progress(
        int(units[done]), Ends([(followed, weights[:done])], _SHAPE_WORK * unknown), done
    )


def check(rule: Rule) -> None:
    """Only the step depends on the rule. Under another rule, a plain run can take minutes."""
    self_check("the search for fates on the plane", check, [FatesQuestion(Box(3, 3))], _ends_alike)
    stretches.check(rule)


def _ends_alike(trial: FatesQuestion) -> bool:
    box, (starts, weights, _) = trial.place, chosen(trial, 0, trial.boards, trial.boards)
    ashes = ashes_of(Follower(box.rule).follow(box, starts, 10 * EFFORT), box)
    for n in range(len(starts)):
        end, transient, objects = identified(start_in(starts[n], box), Runner(box.rule))
        ours = Counter(ashes.objects[kind] for kind in ashes.kinds[ashes.owners == n])
        if (ashes.ends[n], ashes.transients[n], ours) != (end, transient, Counter(objects)):
            return False
    return bool(weights.sum() == trial.boards)


_MOST_STARTS = 1 << 10
_STARTS_FOR_ONE = 64  # The trial runs one start for so many of the search's.
_START_SECONDS, _PATTERN_SECONDS = 1e-6, 4e-3  # to count one; to describe one, with its clusters


def _forecast(question: FatesQuestion, probes: list[Probe]) -> Yield:
    runs = max(sum(probe.weight * probe.finds for probe in probes), 1)
    counts, seconds = AshCounts(), 0.0

    def tally(found: Ends, tried: int) -> Yield:
        nonlocal seconds
        began = clock.worked()
        counts.add(counts_of(found, question.place))
        seconds += clock.worked() - began
        met = Counter({row: left.times for row, left in counts.objects.items()})
        met.update(counts.wholes - met.keys())
        patterns = kinds_expected(met.values(), runs / tried)
        # What an earlier trial has described costs this one nothing, so there is a least cost.
        each = max(seconds / max(len(met), 1), _PATTERN_SECONDS)
        return stored(met, patterns, _START_SECONDS + patterns * each / runs)

    most = min(int(runs) // _STARTS_FOR_ONE + 1, _MOST_STARTS)
    return forecast_from(plan(replace(question, sample=most)), tally)


METHOD = Method(
    lambda question, _: plan(question), lambda x: check(x.place.rule), counts_of, _forecast
)
