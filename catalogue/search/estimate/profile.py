"""How the work of a search is spread over its units."""

import random
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ...census.spans import Span
from ..harvest import Harvest


@dataclass(frozen=True)
class Profile:
    """`costs[n]` core-seconds lie before the unit `marks[n]`, and evenly between two marks."""

    marks: list[int]
    costs: list[float]
    harvest: Harvest
    probe_seconds: float  # of a typical probe that spent all its effort
    exhaustive: bool = True  # The sample was the whole search.
    cut_short: bool = False  # The sample was given up before it reached the end.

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
        cuts = {self._unit_after(self.seconds * n / count) for n in range(count)}
        ends = ([first, *sorted(c for c in cuts if first < c < end), end] for first, end in spans)
        pieces = [piece for units in ends for piece in pairwise(units)]
        return random.Random(0).sample(pieces, len(pieces))

    def _before(self, unit: int) -> float:
        n = bisect_right(self.marks, unit)
        if n in (0, len(self.marks)):
            return self.costs[-1] if n else 0.0
        part = (unit - self.marks[n - 1]) / (self.marks[n] - self.marks[n - 1])
        return self.costs[n - 1] + part * (self.costs[n] - self.costs[n - 1])

    def _unit_after(self, seconds: float) -> int:
        n = bisect_right(self.costs, seconds)
        part = (seconds - self.costs[n - 1]) / (self.costs[n] - self.costs[n - 1])
        return self.marks[n - 1] + (self.marks[n] - self.marks[n - 1]) * int(part * 2**32) // 2**32
