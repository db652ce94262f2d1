"""What a kind of search provides, so that it can be estimated, run, stored and verified."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from sqlalchemy import Connection

from ..census.scope import Question
from ..life.grid import Grid
from ..store.runs import Asked, Runs
from .harvest import Harvest, Probe
from .units import Plan

Described = TypeVar("Described")

InReach = Callable[[Question], bool]
"""Whether any search can take a question."""

UNSTORED: Any = None
"""The `results` of a search that only lists what it finds."""


class Results(Protocol[Asked, Described]):
    """How one kind of result is kept. A module provides it, and searches can share one."""

    RUNS: Runs[Asked]

    def title(self, question: Asked) -> str:
        """What a line of `verify` calls the record."""

    def is_answered(self, db: Connection, question: Asked) -> bool:
        """Whether the catalogue holds the whole answer, undamaged."""

    def is_damaged(self, db: Connection, question: Asked) -> bool:
        """Whether rows that the question's own run has stored were lost or added."""

    def clear(self, db: Connection, question: Asked, damaged: bool) -> dict[str, Any]:
        """Make ready for a run from its first unit: the values that its record starts with."""

    def save(self, db: Connection, question: Asked, found: list[Described]) -> None:
        """Store what some units have found. No unit comes twice."""

    def closing_values(self, db: Connection, question: Asked) -> dict[str, Any] | None:
        """What the record gains once every unit is saved; None if it must not be completed."""

    def answer(self, db: Connection, question: Asked, searched: bool, seconds: float) -> Any:
        """What the user is given."""

    def faults(self, db: Connection, question: Asked, soups: int, seed: int) -> Iterator[str]:
        """What can be found wrong without searching again, perhaps from so many random boards."""

    def differences(self, db: Connection, fresh: Connection, question: Asked) -> Iterator[str]:
        """How a complete answer differs from that of a new run."""

    def merge(self, db: Connection, source: Connection) -> int:
        """Add another catalogue's complete answers, after its patterns: how many are new."""


@dataclass(frozen=True)
class Search(Generic[Asked, Described]):
    """A kind of search. It is planned and run for standard questions only."""

    takes: Callable[[Question], bool]
    """Whether a question is of its kind, however large."""

    past_limit: Callable[[Asked], str | None]
    """The limit that a question is past, if any. It may go on to a cure, after a semicolon."""

    ask_less: Callable[[Asked, InReach], str]
    """What the user might ask instead of something that is too large."""

    plan: Callable[[Asked, str | None], Plan]
    """Its units. Given the version of an unfinished run, it keeps to that version if it can."""

    self_check: Callable[[Asked], None]
    """Raises an error unless the kernels that a question needs agree with plain ones."""

    describe: Callable[[Any, Grid], Described]
    """Turns what a task has found into what is saved. It runs on the workers."""

    harvest: Callable[[Asked, list[Probe]], Harvest]
    """What the whole search will find, given the probes of an estimate."""

    results: Results[Asked, Described]

    may_be_brief: Callable[[Asked], bool]
    """Whether it is worth an estimate to see if `verify` can run it again unasked."""

    lumpy: bool = False
    """Whether its cost can lie in a few rare units, so that an estimate is a lower bound."""

    needs: Callable[[Asked], list[Question]] = lambda _: []
    """The questions that must be answered first. It is they that find its patterns."""
