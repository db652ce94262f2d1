"""Counting objects: the same units as for their census, of which only the tallies are kept."""

from collections.abc import Iterable
from typing import NamedTuple

from ...run.plans import Method, Yield
from .plan import Numbers, check, plan_giving


class Tallies(NamedTuple):
    """There is nothing in them to describe."""

    numbers: Numbers  # by kind and population
    size: int = 0
    work: int = 0

    def example(self) -> None:
        return None

    @classmethod
    def joined(cls, batches: Iterable["Tallies"]) -> "Tallies":
        first, *others = (batch.numbers for batch in batches)
        return cls(sum(others, first))


METHOD = Method(
    plan=lambda question, _: plan_giving(question, lambda numbers, _: Tallies(numbers)),
    self_check=check,
    describe=lambda tallies, _: tallies.numbers,
    forecast=lambda *_: Yield(0.0, 0.0, 0.0, at_least=False, rows=0),
    lumpy=True,
)
