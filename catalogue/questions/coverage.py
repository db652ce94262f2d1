"""The counts of a census, and what the censuses prove about an answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from more_itertools import map_reduce

from ..figures import few
from ..life.grid import Box, Grid, Place, Plane, by_size
from ..life.rule import LIFE
from ..patterns.pattern import Origin
from ..patterns.wording import origins_text
from .filter import Filter, Range
from .scope import EVERYTHING, Census, Question, Scope
from .spans import merged

_NAMED_LENGTH = 32


@dataclass(frozen=True)
class Coverage:
    """Whether an answer is proved whole, by which censuses, and else what would complete it."""

    grid: Grid | None
    complete: bool
    censuses: tuple[Census, ...]
    command: str | None = None
    advice: str = ""  # What to ask instead, if there is no command.
    spaceships: bool = False
    other_rules: tuple[str, ...] = ()  # Those that have such censuses, if this rule has none.
    caveat: str = ""  # What even a complete answer does not prove.
    others: tuple[Origin, ...] = ()  # What else has stored patterns under this rule.
    of_box: str = ""  # The verdict on the objects of a box, which rests on its fates.
    published: bool = False  # The results that come with lifecat would complete it.

    def __str__(self) -> str:
        verdict = f"{self.caveat} {self.of_box or self._verdict}".lstrip()
        if self.other_rules:
            rules = few(list(self.other_rules), 8)
            return f"There are censuses only under another `rule`: {rules}. {verdict}"
        return verdict

    @property
    def imported(self) -> bool:
        """Whether any of its censuses came by a merge."""
        return any(census.imported for census in self.censuses)

    @property
    def _verdict(self) -> str:
        if not self.grid:
            others = ""
            if self.others:
                others = f"Some patterns come from {origins_text(self.others, ' or ')}. "
            if not self.censuses:
                return f"{others}No census says whether there are more. Start with: {self.command}"
            return (
                f"Drawn from {_summary(self.censuses)}. {others}"
                "Other grids may hold more; give `rows` and `cols` for a proved answer."
                f"{self.advice}"
            )
        if self.complete and isinstance(self.grid, Plane):
            return f"Complete on {self.grid}, proved by {_summary(self.censuses)}."
        if self.complete:
            return f"Complete for {self.grid}: proved by {_summary(self.censuses)}."
        if damaged := [str(census.question) for census in self.censuses if census.damaged]:
            state = f"patterns were lost or added, so the census of {few(damaged)} is damaged"
        elif self.censuses:
            state = f"{self.grid} is only {few(_claims_of_all(self.censuses))}"
        else:
            state = f"{self.grid} has not been searched"
            if isinstance(self.grid, Plane):
                state += " for these"
            elif self.spaceships:
                state += " for spaceships"
        if self.published:
            search = f", or search anew with: {self.command}" if self.command else ""
            return f"Incomplete: {state}. To complete it: lifecat merge --published{search}"
        if self.command:
            return f"Incomplete: {state}. To complete it: {self.command}"
        return f"Incomplete: {state}. {self.advice}"


def coverage_of(where: Filter, censuses: Sequence[Census]) -> Coverage:
    """How far the censuses answer a filter that has a rule and a topology.

    What would complete the answer for a grid depends on the searches; `search/advice.py` adds it.
    """
    return replace(_coverage_of(where, censuses), caveat=where.caveat)


def _coverage_of(where: Filter, censuses: Sequence[Census]) -> Coverage:
    ours = [c for c in censuses if where.admits(c.question.world)]
    alike = {c.grid.rule for c in censuses if c.question.world.topology == where.topology}
    other_rules = () if ours else tuple(sorted(alike))
    if not (place := where.census_place):
        ships = Question(Box(4, 4, rule=where.rule or LIFE), Scope(4, spaceships=True))
        first = ships if where.spaceships else Question(where.place_of(4, 4).grid)
        command, advice = None if ours else first.command(), ""
        if where.free or where.spaceships or any(isinstance(c.place, Plane) for c in ours):
            sought = "spaceships" if where.spaceships else "free"
            advice = f" For the plane, give `{sought}`, `single`, a `period` and a `population`."
        return Coverage(None, False, tuple(ours), command, advice, other_rules=other_rules)
    if proof := proofs_for(where, place, ours):
        return Coverage(place.grid, True, proof)
    if isinstance(place, Plane) and (periods := where.period):  # The others have no bearing.
        ours = [
            c for c in ours if c.scope.kind is where.kind and periods.holds(c.scope.period or 0)
        ]
    here = tuple(c for c in ours if c.place == place.lying() or c.damaged)
    return Coverage(place.grid, False, here, spaceships=where.spaceships, other_rules=other_rules)


def proof_of(question: Question, censuses: Iterable[Census]) -> Census | None:
    """The census that best proves the answer to a question, if any does."""
    proofs = (c for c in censuses if c.complete and c.question.answers(question))
    return min(proofs, key=lambda census: (census.imported, census.grid.cells), default=None)


def proofs_for(where: Filter, place: Place, censuses: Sequence[Census]) -> tuple[Census, ...]:
    """One census that holds the whole answer, or one for each period; none if any is missing."""
    if whole := proof_of(Question(place, where.scope()), censuses):
        return (whole,)
    proofs: list[Census] = []
    while where.period and where.period.holds(period := int(where.period.low) + len(proofs)):
        if not (proof := proof_of(Question(place, where.scope(period)), censuses)):
            return ()
        proofs.append(proof)
    return tuple(proofs)


def joined_periods(scopes: Sequence[Scope]) -> Iterator[tuple[Scope, Range | None]]:
    """The scopes, with those that differ only in consecutive periods made one."""
    spans = defaultdict(list)
    for scope in scopes:
        if scope.period:
            spans[replace(scope, period=None)].append((scope.period, scope.period + 1))
        else:
            yield scope, None
    for scope, periods in spans.items():
        for first, end in merged(periods):
            yield replace(scope, period=first), Range(first, end - 1)


def claims_of(proved: Sequence[Scope], status: str = "complete") -> list[str]:
    """Such as "complete for periods 1 to 4"."""
    return [f"{status} for {scope.up_to(last)}" for scope, last in _with_last_periods(proved)]


def _with_last_periods(scopes: Sequence[Scope]) -> list[tuple[Scope, int | None]]:
    return [(scope, int(r.high) if r else None) for scope, r in joined_periods(scopes)]


def _claims_of_all(censuses: Sequence[Census]) -> list[str]:
    claims = []
    for status in sorted({census.status for census in censuses if census.complete}):
        claims += claims_of([c.scope for c in censuses if c.status == status], status)
    return claims + [census.coverage for census in censuses if not census.complete]


def _summary(censuses: Sequence[Census]) -> str:
    """A few by name, or else their number, their sizes and what is amiss with any."""

    def remark(census: Census) -> str:
        if not census.complete:
            return f" ({census.status})"
        return " (imported)" if census.imported else ""

    scopes = map_reduce(censuses, lambda c: (c.place, remark(c)), lambda c: c.scope)
    names = [
        f"{place}{'' if scope == EVERYTHING else f' for {scope.up_to(last)}'}{state}"
        for (place, state), own in scopes.items()
        for scope, last in _with_last_periods(own)
    ]
    if len(names) == 1 or sum(map(len, names)) < _NAMED_LENGTH:
        return f"the {'census' if len(censuses) == 1 else 'censuses'} of {few(names, len(names))}"
    grids = sorted((c.grid for c in censuses if not isinstance(c.place, Plane)), key=by_size)
    sizes = " to ".join(dict.fromkeys(grid.size for grid in grids[:1] + grids[-1:]))
    places = " and ".join(filter(None, [sizes, "the plane" if len(grids) < len(censuses) else ""]))
    counts = {
        "for only some patterns": sum(c.scope != EVERYTHING and not c.scope.kind for c in censuses),
        "unfinished": sum(not c.complete for c in censuses),
        "imported": sum(c.imported for c in censuses),
    }
    remarks = ", ".join(f"{number} {word}" for word, number in counts.items() if number)
    summary = f"{len(censuses)} censuses of {places}"
    return f"{summary} ({remarks})" if remarks else summary


class Counts(NamedTuple):
    period: int
    patterns: int
    free: int | None
    cycles: int


@dataclass(frozen=True)
class Tally:
    """What repeats on a grid. The dictionaries go up `by` period or population."""

    grid: Grid
    cycles: dict[int, int]  # every position and orientation apart, the empty board included
    patterns: dict[int, int]
    free: dict[int, int] | None  # None on a torus
    by: str = "period"
    boards: int = 0  # that return to themselves
    where: Filter = field(default=Filter(), compare=False, repr=False)  # what was counted

    def by_period(self) -> list[Counts]:
        """A row for each period, or for each population if it is counted so."""
        return [
            Counts(
                p, self.patterns.get(p, 0), None if self.free is None else self.free.get(p, 0), n
            )
            for p, n in self.cycles.items()
        ]

    def as_dict(self) -> dict[str, Any]:
        """The counts as plain values, fit for JSON."""
        counts = {"cycles": self.cycles, "patterns": self.patterns, "free": self.free}
        return {
            **self.grid.record(),
            "boards": self.boards,
        } | {
            key: {str(period): number for period, number in by_period.items()}
            for key, by_period in counts.items()
            if by_period is not None
        }

    def record(self, digest: str | None = None) -> dict[str, Any]:
        """The same, with what was counted."""
        more = {"filter": self.where.record(), "digest": digest}
        return self.as_dict() | more | ({} if self.by == "period" else {"by": self.by})


@dataclass(frozen=True)
class Result:
    """A question that is now answered, by a new search or by the censuses already there."""

    question: Question
    tally: Tally
    searched: bool
    seconds: float  # without any compiling
    imported: bool = False  # The census that proves it came by a merge.
