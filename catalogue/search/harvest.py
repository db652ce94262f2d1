"""What an estimate sees of a search, and what it expects the whole search to find."""

from typing import Any, NamedTuple


class Probe(NamedTuple):
    """A short run of some units."""

    first: int
    reached: int  # the first unit that it did not search
    weight: float  # how many like it it stands for
    seconds: float
    finds: int
    example: Any  # of its finds, or None


class Harvest(NamedTuple):
    """What a search finds."""

    seconds: float  # to describe one find
    patterns: float
    pattern_bytes: float  # in their ids and cells
    at_least: bool  # Too few were seen to say how many more there are.
    given_up: bool = False  # Not even one could be described in the time allowed.
    rows: int = 1  # that are written for each pattern
