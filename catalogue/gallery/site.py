"""Writing the site. Every file is made from a stream, so memory does not grow with it."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import accumulate, islice
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from more_itertools import chunked
from sqlalchemy import Connection

from ..census.coverage import coverage_of
from ..census.filter import Filter, Order
from ..census.ranges import Range
from ..formats.records import FIELDS, record_of, write_csv, write_json
from ..life.symmetry import CLASSES, FAMILIES
from ..patterns.details import details_of
from ..patterns.pattern import Pattern
from ..patterns.wording import counted, measured_facts
from ..store import censuses, summaries
from ..store.patterns import count, find
from .addresses import has_page, key_of, pattern_address
from .atlas import Atlas, atlases_of
from .folder import replacing
from .highlights import highlights_of, mosaic_of
from .pictures import phase_pictures, picture
from .portraits import Portrait, caption, card_of, period_label, portraits_for, tag

TITLE = "The atlas of small Life"
PAGE = 120
"""Cards on a page of a list."""

_CARDS, _PORTRAITS = 2000, 200  # to a file, for the search and for the viewer
_STRIP, _CHART = 60, 240  # the most phases that are pictured, and that are charted


@dataclass(frozen=True)
class Site:
    folder: Path
    templates: Environment

    def open(self, address: str) -> TextIO:
        path = self.folder / address
        path.parent.mkdir(exist_ok=True)
        return path.open("w", encoding="utf-8", errors="replace", newline="")

    def page(self, address: str, template: str, **values: object) -> None:
        root = "../" * address.count("/")
        with self.open(address) as file:
            file.write(self.templates.get_template(template).render(root=root, **values))

    def data(self, name: str, value: object) -> None:
        """JSON in a script, which unlike plain JSON can be loaded by a page opened from disk."""
        with self.open(f"data/{name}.js") as file:
            file.write(f'deliver("{name}",{json.dumps(value, separators=(",", ":"))});\n')


def build(
    db: Connection,
    where: Filter,
    out: Path,
    *,
    title: str | None = None,
    order: Order = (),
    limit: int | None = None,
) -> int:
    """Publish the chosen patterns in the folder `out`, and return their number."""
    with replacing(Path(out)) as folder, summaries.excerpt(db, where, order, limit) as copy:
        taken = [census for census in censuses.listed(db) if where.admits(census.grid.world)]
        taken = [censuses.checked(db, census) for census in taken]
        worlds = atlases_of(copy, where, taken)
        total = sum(world.count for world in worlds)
        cut = limit if total == limit and count(db, where) > total else None
        shared = {
            "title": (title or "").strip() or TITLE,
            "worlds": worlds,
            "total": total,
            "selection": _selection(where, order, cut),
            "cut": cut is not None,
            "thinned": cut is not None or replace(where, rule=None, topology=None) != Filter(),
            "coverage": coverage_of(where.in_one_world(), taken),
        }
        site = Site(folder, _templates(shared))
        _write_static(site)
        _write_overviews(site, copy, worlds)
        for world in worlds:
            _write_lists(site, copy, world)
        index = {
            "worlds": {world.key: str(world) for world in worlds},
            "cards": _write_cards(site, copy, worlds),
            "portraits": {world.key: _write_portraits(site, copy, world) for world in worlds},
        }
        site.data("index", index)
        site.page("search.html", "search.html", families=FAMILIES, classes=CLASSES)
        site.page("view.html", "view.html", portrait=None)
        site.page("data.html", "data.html", censuses=taken, sizes=_write_downloads(site, copy))
    return total


def _selection(where: Filter, order: Order, cut: int | None) -> str:
    """The filter in words, or nothing for the whole catalogue. `cut` is a limit that was hit."""
    keys = ", then ".join("descending " * down + key.replace("_", " ") for key, down in order)
    terms = [
        where.rule,
        where.topology,
        f"on {where.grid.size}" if where.grid else None,
        *where.terms(),
    ]
    terms += [f"the first {cut or 0:,}{f' by {keys}' * bool(keys)}"] * (cut is not None)
    return ", ".join(filter(None, terms))


def _templates(shared: dict[str, object]) -> Environment:
    templates = Environment(
        loader=PackageLoader("lifecat.templates", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= shared | {"fields": FIELDS, "STRIP": _STRIP, "CHART": _CHART}
    templates.filters |= {
        "address": pattern_address,
        "caption": caption,
        "counted": counted,
        "log": math.log,
        "period": period_label,
        "picture": picture,
        "tag": tag,
        "thousands": "{:,}".format,
    }
    return templates


def _write_static(site: Site) -> None:
    for source in files("lifecat.templates").joinpath("static").iterdir():
        if source.name.endswith((".css", ".js", ".svg")):
            with site.open(f"static/{source.name}") as file:
                file.write(source.read_text("utf-8"))


def _write_overviews(site: Site, copy: Connection, worlds: Sequence[Atlas]) -> None:
    """A page for each world, and the home page, which opens with the first."""
    highlights = {world.key: highlights_of(copy, world) for world in worlds}
    for world in worlds:
        site.page(world.address(), "world.html", world=world, highlights=highlights)
    mosaic = mosaic_of(next(iter(highlights.values()), []))
    site.page("index.html", "home.html", highlights=highlights, mosaic=mosaic)


def _write_lists(site: Site, copy: Connection, world: Atlas) -> None:
    def write(name: str, filters: Sequence[Filter], number: int, **values: object) -> None:
        patterns = summaries.ranked(copy, filters)
        values |= {"world": world, "name": name, "number": number}
        pages = math.ceil(number / PAGE) or 1
        for page in range(1, pages + 1):
            cards = list(islice(patterns, PAGE))
            site.page(
                world.address(name, page),
                "list.html",
                cards=cards,
                page=page,
                pages=pages,
                **values,
            )

    for period, number in world.periods.items():
        alike = replace(world.filter, period=Range(period, period))
        write(f"period-{period}", [alike], number, period=period, listing=None)
    for listing in world.grids.values():
        write(listing.name, listing.filters, listing.count, period=None, listing=listing)


def _write_cards(site: Site, copy: Connection, worlds: Sequence[Atlas]) -> list[tuple[str, int]]:
    """The search's data, the interesting first. Returns each file's world and number of cards."""
    written: list[tuple[str, int]] = []
    for world in worlds:
        for cards in chunked(map(card_of, summaries.ranked(copy, [world.filter])), _CARDS):
            site.data(f"cards-{len(written)}", cards)
            written.append((world.key, len(cards)))
    return written


def _write_portraits(site: Site, copy: Connection, world: Atlas) -> list[str]:
    """The patterns' own pages, and the viewer's data in order of id.

    Returns where each file starts: as little of its first id as comes after the id before.
    """
    starts: list[str] = []
    portrait_of, last = portraits_for(copy, world), ""
    for patterns in chunked(find(copy, world.filter, (("id", False),)), _PORTRAITS):
        portraits = {}
        for pattern in patterns:
            portrait = portrait_of(pattern)
            if has_page(pattern):
                _write_pattern(site, world, pattern, portrait)
            parts = [(card_of(part), *rest) for part, *rest in portrait["parts"]]
            portraits[pattern.id] = portrait | {"card": card_of(pattern), "parts": parts}
        site.data(f"portraits-{world.key}-{len(starts)}", portraits)
        starts.append(next(start for start in accumulate(patterns[0].id) if start > last))
        last = patterns[-1].id
    return starts


def _write_pattern(site: Site, world: Atlas, pattern: Pattern, portrait: Portrait) -> None:
    values: dict[str, object] = {"portrait": portrait, "strip": (), "populations": ()}
    if pattern.period > 1:
        details = details_of(pattern)
        values = {
            "portrait": portrait | {"facts": portrait["facts"] | measured_facts(details)},
            "strip": phase_pictures(pattern, _STRIP),
            "populations": details.populations[:_CHART],
        }
    site.page(f"{key_of(pattern)}.html", "pattern.html", world=world, pattern=pattern, **values)


def _write_downloads(site: Site, copy: Connection) -> dict[str, int]:
    sizes = {}
    for name, write in (("catalogue.csv", write_csv), ("catalogue.json", write_json)):
        with site.open(name) as file:
            write(map(record_of, find(copy, Filter())), file)
        sizes[name] = (site.folder / name).stat().st_size
    return sizes
