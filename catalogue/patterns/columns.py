"""Many patterns as one list for each property.

The describing kernel makes columns and the store takes them, so a search that finds millions of
patterns never makes a `Pattern` of any.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

from .pattern import Pattern


class Row(NamedTuple):
    """A pattern as plain values. The fields are the store's columns, and the first five its key."""

    rule: str
    topology: str
    period: int
    population: int
    id: str
    height: int
    width: int
    walls: int
    symmetry_group: int
    images: int
    cells: bytes
    greatest_population: int
    heat: float
    volatility: float
    mod: int
    kind: str
    symmetry: str | None
    name: str | None
    moves_rows: int | None
    moves_cols: int | None
    moves_generations: int | None
    boxes: str | None


def row_of(p: Pattern) -> Row:
    moves = p.displacement
    return Row(
        rule=str(p.rule),
        topology=str(p.topology),
        period=p.period,
        population=p.population,
        id=p.id,
        height=p.height,
        width=p.width,
        walls=p.walls,
        symmetry_group=p.group,
        images=p.images,
        cells=p.cells,
        greatest_population=p.greatest_population,
        heat=p.heat,
        volatility=p.volatility,
        mod=p.mod,
        kind=str(p.kind),
        symmetry=p.symmetry,
        name=p.name,
        moves_rows=moves.rows if moves else None,
        moves_cols=moves.cols if moves else None,
        moves_generations=moves.generations if moves else None,
        boxes=p.boxes,
    )


@dataclass(frozen=True)
class Columns:
    """A list for each field of `Row`, all of one length."""

    lists: Mapping[str, Sequence[Any]]

    @classmethod
    def of(cls, patterns: Iterable[Pattern]) -> "Columns":
        return cls.from_rows(map(row_of, patterns))

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> "Columns":
        lists = list(zip(*rows, strict=True)) or [()] * len(Row._fields)
        return cls(dict(zip(Row._fields, lists, strict=True)))

    @classmethod
    def joined(cls, batches: Sequence["Columns"]) -> "Columns":
        lists = {name: list[Any]() for name in Row._fields}
        for some in batches:
            for name, column in lists.items():
                column.extend(some[name])
        return cls(lists)

    def __len__(self) -> int:
        return len(self["id"])

    def __getitem__(self, name: str) -> Sequence[Any]:
        return self.lists[name]

    def rows(self) -> Iterator[Row]:
        return map(Row._make, zip(*(self[name] for name in Row._fields), strict=True))

    def where(self, chosen: Sequence[bool]) -> "Columns":
        if all(chosen):
            return self
        return Columns({name: list(compress(self[name], chosen)) for name in Row._fields})
