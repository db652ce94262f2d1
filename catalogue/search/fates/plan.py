"""The work units of fates: a board each, and then the tops of Gardens of Eden."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...census.fates import FatesQuestion, Totals
from ...errors import miscompiled
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from .. import plain
from ..boards import Words, subsets
from ..checking import checked_once
from ..running.tasks import EFFORT
from ..running.units import Part, Plan, Progress
from .classes import head_cells, heads_on
from .endings import SPARE, Endings, plain_endings, tuned_endings
from .ends import Ends, Tallier, totals_in, unknown_among
from .gardens import garden_parts

Starts = Callable[[int, Words], None]
"""Fills an array with the starts from the nth on."""

_MOST_AT_ONCE = 1 << 15


def plan_of(question: FatesQuestion) -> Plan:
    grid, bits = question.grid, plain.bits_of(question.grid)
    small = grid.cells <= plain.MOST_CELLS
    if not small:
        _check_kernel(grid)
    endings = plain_endings(grid) if small else tuned_endings(grid)
    orders = np.array([plain.symmetries_of(way, grid.torus) for way in (bits, bits.T)])
    runs = (
        [(question.boards, 1, _sampled(question))] if question.sample else _classes(grid, orders[1])
    )
    parts = [
        Part(count, partial(_run, grid, endings, orders, weight, starts))
        for count, weight, starts in runs
    ]
    if question.has_gardens:
        parts += [Part(count, partial(_count, gardens)) for count, gardens in garden_parts(grid)]
    return Plan(parts, "fates")


def _sampled(question: FatesQuestion) -> Starts:
    """The nth board is the nth word of a stream that is the same on every machine."""

    def starts(first: int, into: Words) -> None:
        stream = np.random.PCG64(question.seed).advance(first)
        into[:] = stream.random_raw(len(into)) >> np.uint64(64 - question.grid.cells)

    return starts


def _classes(grid: Grid, symmetries: NDArray[np.int64]) -> list[tuple[int, int, Starts]]:
    """Runs of boards: how many there are, how many each stands for, and their starts."""
    cells = head_cells(grid, symmetries)
    rest = np.setdiff1d(np.arange(grid.cells), cells).tolist()
    low = subsets(rest[:12]).astype(np.uint64)  # the tails come in rows of these

    def starts(heads: Words, first: int, into: Words) -> None:
        rows = np.arange(
            first // len(low), (first + len(into) - 1) // len(low) + 1, dtype=np.uint64
        )
        high = heads[rows >> np.uint64(len(rest[12:]))]
        for n, bit in enumerate(rest[12:]):
            high |= (rows >> np.uint64(n) & np.uint64(1)) << np.uint64(bit)
        into[:] = (high[:, None] | low).ravel()[first % len(low) :][: len(into)]

    return [
        (len(heads) << len(rest), size, partial(starts, heads))
        for size, heads in heads_on(cells, symmetries)
    ]


def _run(
    grid: Grid,
    endings: Endings,
    orders: NDArray[np.int64],
    weight: int,
    starts: Starts,
    first: int,
    end: int,
    effort: int,
) -> Progress:
    most, reached = min(_MOST_AT_ONCE, effort // 4 + 1), first
    batch, out = np.zeros(most + SPARE, np.uint64), np.zeros((3, most + SPARE), np.uint64)
    tallier = Tallier(orders, most)
    while reached < end and effort > 0 and not tallier.full:
        count = min(most, end - reached)
        starts(reached, batch[:count])
        effort -= endings(batch, count, out)
        tallier.add(out, count)
        raise_if_stopped()
        reached += count
    ends = tallier.ends(weight)
    return Progress(reached, ends._replace(work=unknown_among(ends.words, grid)), reached - first)


def _count(
    gardens: Callable[[int], tuple[int, int]], first: int, end: int, effort: int
) -> Progress:
    totals = Totals()
    while first < end and effort > 0:
        found, spent = gardens(first)
        totals.gardens, first, effort = totals.gardens + found, first + 1, effort - spent
    return Progress(first, Ends(totals, np.zeros(0, np.uint64), np.zeros(0, np.int64)), 0)


def _check_kernel(grid: Grid) -> None:
    """The tuned kernel must agree with the plain one on boards of a small grid."""
    trial = FatesQuestion(Grid(4, 5, grid.topology, grid.rule), sample=5000)
    with checked_once(__file__, repr(trial)) as needed:
        if needed:
            bits = plain.bits_of(trial.grid)
            orders, totals = np.array([[bits.ravel()], [bits.T.ravel()]]), []
            for endings in (plain_endings(trial.grid), tuned_endings(trial.grid)):
                run = partial(_run, trial.grid, endings, orders, 1, _sampled(trial))
                found = (
                    progress.found for progress in Plan([Part(trial.boards, run)]).advances(EFFORT)
                )
                totals.append(totals_in(Ends.joined(found), trial.grid))
            if totals[0] != totals[1]:
                raise miscompiled("the search for fates")
