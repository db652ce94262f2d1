"""Work units: the numbered pieces of a search.

A unit is tiny, so that a search can stop almost anywhere, and there are very many. They are always
handled in spans of consecutive numbers, and running a span always finds the same things.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, Self

from ..jit.stopping import raise_if_stopped
from ..life.grid import Grid
from ..questions.scope import Question
from ..questions.spans import Span

ALGORITHM = 1
"""Raise this whenever a unit's number comes to stand for other boards, or a unit finds others."""

EFFORT = 10_000_000
"""A few hundredths of a second's work, which a task does between looks at the clock."""


class Finds(Protocol):
    """What some units have found, before it is described."""

    @property
    def size(self) -> int:
        """How many things there are, each of which costs about as much to describe."""

    @property
    def work(self) -> int:
        """Roughly how many still lifes would take as long to describe and save."""

    def example(self) -> Self | None:
        """A small part that is typical of the whole, if the estimate needs one."""

    @classmethod
    def joined(cls, batches: Iterable[Any]) -> Self: ...


class Progress(NamedTuple):
    reached: int  # the first unit that was not searched
    found: Any  # `Cycles`, or another kind of `Finds`
    stepped: int  # starts that survived pruning, or choices made in backtracking


class Part(NamedTuple):
    """Units numbered from 0. `advance(first, end, effort)` runs some, and at least one.

    Effort is a measure of time that is the same on every machine. One is a few nanoseconds.
    """

    units: int
    advance: Callable[[int, int, int], Progress]


class Plan:
    """The units of a search: its parts, numbered end to end.

    Its version is made of the parts' sizes and `order`, which stands for whatever else gives a unit
    its meaning, unless it has a `name`. A `plain` plan runs the code that the others are checked
    against, and so has no check of its own. If a GPU can run the same units, `on_gpu` gives the
    checked plan for that.
    """

    def __init__(
        self, parts: Sequence[Part], order: object = None, name: str = "", plain: bool = False
    ):
        self.plain = plain
        self.on_gpu: Callable[[], Plan] | None = None
        self._parts = parts
        self.firsts = [0, *accumulate(part.units for part in parts)]
        self.units = self.firsts[-1]
        # Python refuses to write out a very long integer, but not the same number as a Decimal.
        firsts = ", ".join(str(Decimal(first)) for first in self.firsts)
        digest = hashlib.sha256(f"([{firsts}], {order!r})".encode()).hexdigest()
        self.version = f"{ALGORITHM}-{name or digest[:12]}"
        """Plans with the same version give their units the same meaning."""

    def advance(self, first: int, end: int, effort: int) -> Progress:
        n = bisect_right(self.firsts, first) - 1
        part, base = self._parts[n], self.firsts[n]
        done = part.advance(first - base, min(end - base, part.units), effort)
        raise_if_stopped()
        return done._replace(reached=base + done.reached)

    def advances(self, effort: int, span: Span | None = None) -> Iterator[Progress]:
        """Search a span of units, or all of them, a call at a time."""
        first, end = span or (0, self.units)
        while first < end:
            yield (progress := self.advance(first, end, effort))
            first = progress.reached


class Probe(NamedTuple):
    """A short run of some units."""

    first: int
    reached: int  # the first unit that it did not search
    weight: float  # how many like it it stands for
    seconds: float
    finds: int
    example: Any  # of its finds, or None


class Yield(NamedTuple):
    """What a search finds."""

    seconds: float  # to describe one find
    patterns: float
    pattern_bytes: float  # in their ids and cells
    at_least: bool  # Too few were seen to say how many more there are.
    given_up: bool = False  # Not even one could be described in the time allowed.
    rows: int = 1  # that are written for each pattern


class Limit(NamedTuple):
    """Why a question is too large. Without a cure of its own, it has the search's advice."""

    cause: str
    cure: str = ""


@dataclass(frozen=True)
class Method:
    """The part of a search that needs numba, if it has units. It is given standard questions."""

    plan: Callable[[Any], Plan]
    """Its units."""

    self_check: Callable[[Any], None]
    """Raises an error unless the kernels that a question needs agree with plain ones."""

    describe: Callable[[Any, Grid], Any]
    """Turns what a task has found into what is kept. It runs on the workers."""

    forecast: Callable[[Any, list[Probe]], Yield]
    """What the whole search will find, given the probes of an estimate."""

    lumpy: bool = False
    """Whether its cost can lie in a few rare units, so that an estimate is a lower bound."""

    other_plan: Callable[[Any], Plan] | None = None
    """Other units that an unfinished run may have been begun with."""


@dataclass(frozen=True)
class Search:
    """A kind of search: all that must be known of it without importing numba."""

    code: str
    """Its `Method`, as `module:NAME`. For a search with no units, that makes its `Work`."""

    limit: Callable[[Any], Limit | None]
    """The limit that a question is past, if any."""

    ask_less: Callable[[Any], str]
    """What the user might ask instead of something that is too large."""

    patience: Callable[[Any, int], float]
    """The seconds that `verify` gives so many cores to run it unasked. None need no estimate."""

    needs: Callable[[Any], list[Question]]
    """The questions that must be answered first. It is they that find its patterns."""
