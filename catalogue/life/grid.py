"""Grids: where a search or a pattern runs."""

from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral
from typing import Any

from ..errors import BadInputError, quoted
from .rule import LIFE, Rule

MAX_SIDE = 4096


class Topology(StrEnum):
    BOUNDED = "bounded"
    TORUS = "torus"
    PLANE = "plane"


def parse_topology(text: str) -> Topology:
    try:
        return Topology(str(text).lower())
    except ValueError:
        raise BadInputError(f"unsupported topology {quoted(text)}; use bounded or torus") from None


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """`value` as a plain int within these limits."""
    if not isinstance(value, Integral) or int(value) < least or (most and int(value) > most):
        limits = f"from {least} to {most}" if most else f"of at least {least}"
        raise BadInputError(f"{name} must be a whole number {limits}, not {quoted(value)}")
    return int(value)


def positive(name: str, value: object) -> int:
    return whole_number(name, value, 1)


@dataclass(frozen=True, order=True)
class World:
    """One rule on one topology."""

    rule: Rule
    topology: Topology

    @property
    def torus(self) -> bool:
        return self.topology is Topology.TORUS


@dataclass(frozen=True, order=True)
class Grid:
    """A size, a topology and a rule. The rule is held in its one standard spelling."""

    rows: int
    cols: int
    topology: Topology = Topology.BOUNDED
    rule: Rule = LIFE

    def __init__(self, rows: int, cols: int, topology: str = Topology.BOUNDED, rule: str = LIFE):
        vars(self).update(
            rows=positive("rows", rows),
            cols=positive("cols", cols),
            topology=parse_topology(topology),
            rule=Rule(rule),
        )
        if self.topology is Topology.PLANE:
            raise BadInputError("the plane has no rows or cols; use bounded or torus")
        if max(self.rows, self.cols) > MAX_SIDE:
            raise BadInputError(f"a grid of {self.size} is too large; a side is at most {MAX_SIDE}")

    def __str__(self) -> str:
        return (
            self.size
            + (" torus" if self.torus else "")
            + (f" under {self.rule}" if self.rule != LIFE else "")
        )

    @property
    def size(self) -> str:
        return f"{self.rows}×{self.cols}"

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def torus(self) -> bool:
        return self.topology is Topology.TORUS

    @property
    def world(self) -> World:
        return World(self.rule, self.topology)

    def lying(self) -> "Grid":
        """The same grid with rows ≤ cols, as it is stored."""
        return replace(self, rows=min(self.rows, self.cols), cols=max(self.rows, self.cols))

    def record(self) -> dict[str, Any]:
        """The keys that name a grid in JSON."""
        return {
            "rule": str(self.rule),
            "topology": str(self.topology),
            "rows": self.rows,
            "cols": self.cols,
        }
