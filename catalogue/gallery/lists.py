"""Writing a world's lists, in one pass: each card is drawn once and dealt to all that hold it."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, repeat

from more_itertools import unique_everseen
from sqlalchemy import Connection

from ..patterns.pattern import Pattern
from ..questions.filter import Filter, Range
from ..store import summaries
from .atlas import Atlas, BoxOfStarts, GridList
from .files import Site
from .pictures import card
from .shelves import Shelves

_ROW = 6


@dataclass(frozen=True)
class Highlight:
    heading: str
    reason: str
    more: str  # the address that shows more of the kind
    patterns: list[Pattern]


def highlights_of(copy: Connection, world: Atlas) -> list[Highlight]:
    """Rows of patterns. One that would show nothing new is left out, so a small world has few."""
    rows, shown = [], set[str]()
    for heading, reason, more, patterns in _candidates(copy, world):
        row = list(islice(patterns, _ROW))
        if not shown.issuperset(ids := {pattern.id for pattern in row}):
            rows.append(Highlight(heading, reason, more, row))
            shown |= ids
    return rows


def _candidates(
    copy: Connection, world: Atlas
) -> Iterator[tuple[str, str, str, Iterable[Pattern]]]:
    where, search = world.filter, f"search.html?world={world.key}&"

    def each_name_once(patterns: Iterable[Pattern]) -> Iterator[Pattern]:
        """A name recurs on tori of different sizes."""
        return unique_everseen(patterns, lambda p: p.name or p.id)

    periods = (Range(n, n) for n in reversed(world.periods) if n > 1 or world.spaceships)
    yield (
        "The longest periods",
        "One pattern of each period, the longest first.",
        f"{search}sort=-period",
        chain.from_iterable(summaries.ranked(copy, replace(where, period=n), 1) for n in periods),
    )
    exact = {size: fates for size, fates in world.fates.items() if not fates.sample}
    for size, fates in list(exact.items())[-1:]:
        grid, credit = fates.grid, ", according to an imported search" if fates.imported else ""
        yield (
            "The commonest",
            f"What the boards of {grid.size} end as most often{credit}.",
            world.address(f"grid-{size}-commonest"),
            summaries.by_basin(copy, grid),
        )
        yield (
            "The rarest",
            f"What the boards of {grid.size} end as least often{credit}.",
            f"{search}grid={size}&sort=share",
            summaries.by_basin(copy, grid, rarest_first=True),
        )
    if world.torus:
        yield (
            "Travellers",
            "They leave by one edge and come back by the other.",
            f"{search}kind=travels",
            each_name_once(summaries.ranked(copy, where, 10 * _ROW, travelling=True)),
        )
    yield (
        "Known by name",
        "The classics.",
        f"{search}kind=named",
        each_name_once(summaries.ranked(copy, replace(where, named=True))),
    )
    yield (
        "The largest",
        "The most live cells, counted in the smallest phase.",
        f"{search}sort=-population",
        summaries.found(copy, where, (("population", True),), _ROW),
    )


def mosaic_of(rows: Iterable[Highlight]) -> list[Pattern]:
    """A square number of the highlights, for show: the moving, the symmetric and the large."""
    shown = sorted(
        unique_everseen(pattern for row in rows for pattern in row.patterns),
        key=lambda p: (p.period == 1, -p.group.bit_count() * p.period * p.width),
    )
    return shown[: min(math.isqrt(len(shown)), 3) ** 2]


PAGE = 120
"""Cards on a page of a list."""

_SHOWN = 6  # of the commonest, or of the rarest


class _Pages:
    """One list. It keeps only the page that is being filled."""

    def __init__(
        self,
        site: Site,
        template: str,
        address: Callable[[int], str],
        length: int,
        **values: object,
    ):
        self.site, self.template, self.address, self.values = site, template, address, values
        self.page, self.pages = 1, math.ceil(length / PAGE) or 1
        self.cards: list[str] = []

    def add(self, card: str) -> None:
        if len(self.cards) == PAGE:
            self.write()
            self.page, self.cards = self.page + 1, []
        self.cards.append(card)

    def write(self) -> None:
        self.site.page(
            self.address(self.page),
            self.template,
            address_of=self.address,
            cards="\n".join(self.cards),
            page=self.page,
            pages=self.pages,
            **self.values,
        )


def write_box(site: Site, copy: Connection, box: BoxOfStarts) -> None:
    """The objects that its starts leave, under their extremes if there are enough for that."""
    extremes = {
        heading: list(summaries.found(copy, box.filter, (("times", descending),), _SHOWN))
        for heading, descending in (("The commonest", True), ("The rarest", False))
        if len(box.left) >= 2 * _SHOWN
    }
    pages = _Pages(site, "box.html", box.address, len(box.left), box=box, extremes=extremes)
    for pattern in summaries.found(copy, box.filter, (("times", True),)):
        pages.add(card(pattern, "../"))
    pages.write()


def write_lists(
    site: Site, copy: Connection, world: Atlas, cards: Shelves
) -> Iterator[list[object]]:
    """Deals each card to the lists that it names, and yields its data for the search."""
    lists = {name: _list_of(site, world, name) for name in world.lists}
    for place in world.grids.values():
        if place.fates:
            first = islice(summaries.by_basin(copy, place.grid), _SHOWN)
            lists[place.name].values["common"] = list(first)
            for name, html in _by_basin(copy, world, place):
                lists[name].add(html)
    for names, html, head, values in cards:
        for name in names:
            lists[name].add(html)
        yield head + values
    for pages in lists.values():
        pages.write()


def _list_of(site: Site, world: Atlas, name: str) -> _Pages:
    listing, address = world.lists[name], partial(world.address, name)
    values = listing._asdict() | {"world": world, "name": name}
    return _Pages(site, "list.html", address, listing.number, **values)


def _by_basin(copy: Connection, world: Atlas, place: GridList) -> Iterator[tuple[str, str]]:
    """The cards of a grid's lists that go by basin, each after the name of its list."""
    commonest = summaries.found(copy, Filter().on(place.grid), (("basin", True),))
    for p, listed in world.described(commonest, lambda _, places: place in places):
        names = set()
        if listed:
            names |= {f"{place.name}-commonest", f"{place.name}-period-{p.period}-commonest"}
        if p.basin and p.basin.sample and p.basin.boards:
            names.add(place.sample_list)
        if names:
            yield from zip(names, repeat(card(p, "../")))
