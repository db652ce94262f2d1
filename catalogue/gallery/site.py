"""Writing the site. Every file is made from a stream, so memory does not grow with it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from more_itertools import chunked, spy
from sqlalchemy import Connection

from ..errors import BadInputError
from ..formats.writing import tabulated, write_json
from ..life.grid import Topology
from ..life.rule import rule_names
from ..life.symmetry import CLASSES, FAMILIES, FAMILY, Group, centred_axes, groups_on
from ..patterns.details import details_of
from ..patterns.names import entries
from ..patterns.names import starts as known_starts
from ..patterns.pattern import FIELDS, Pattern
from ..patterns.wording import measured_facts
from ..questions.coverage import Coverage, coverage_of
from ..questions.filter import Filter, Order
from ..questions.scope import Census
from ..search.advice import advised, check_order
from ..search.published import grids_with_fates
from ..store import censuses, summaries
from ..store.patterns import count
from .addresses import has_page, key_of
from .atlas import Atlas, BoxOfStarts, atlases_of, boxes_in, counts_in, tables_of
from .files import SYMMETRIES, Site
from .folder import replacing
from .lists import highlights_of, mosaic_of, write_box, write_lists
from .pictures import ORIGINS, Seed, card_head, card_values, card_with, examples, seed_of, sketch
from .portraits import Portrait, portraits_in
from .shelves import Shelves

_SHAPES = [(2, 4), (2, 3), (1, 2), (1, 3), (2, 2), (1, 1)]  # of every kind of centre


def index_of(worlds: Sequence[Atlas]) -> dict[str, object]:
    by_world: dict[str, Callable[[Atlas], object]] = {
        "worlds": str,
        "rules": lambda world: world.rule,
        "fates": _fates,
        "proofs": _proofs,
        "shortfalls": _shortfalls,
    }
    return {
        **{name: {world.key: of(world) for world in worlds} for name, of in by_world.items()},
        "names": {entry.id: [entry.name, *entry.aliases] for entry in entries().values()},
        "origins": ORIGINS,
        "publishedFates": [f"{x.rule} {x.topology} {x.size}" for x in grids_with_fates()],
        "centres": {f"{r % 2}{c % 2}{r == c:d}": _symmetries_on(r, c) for r, c in _SHAPES},
        "centredAxes": {group: centred_axes(group) for group in FAMILY},
    }


def _fates(world: Atlas) -> dict[str, Any]:
    return {
        size: {
            "boards": ends.boards,
            "dieOut": ends.die_out,
            "sample": bool(ends.sample),
            "imported": ends.imported,
        }
        for size, ends in world.fates.items()
    }


def _proofs(world: Atlas) -> list[dict[str, Any]]:
    """The finished censuses, the best witness first. The search cannot ask for a displacement."""
    finished = [c for c in world.censuses if c.complete and not c.scope.displacement]
    return [_proof(c) for c in sorted(finished, key=lambda c: (c.imported, c.grid.cells))]


def _proof(census: Census) -> dict[str, Any]:
    return {
        "name": str(census.question),
        "rows": census.grid.rows,
        "cols": census.grid.cols,
        "period": census.scope.period,
        "free": census.scope.free,
        "population": census.scope.max_population,
        "symmetry": census.scope.symmetry,
        "spaceships": census.scope.spaceships,
        "kind": census.scope.kind,
        "imported": census.imported,
    }


def _shortfalls(world: Atlas) -> dict[str, str]:
    """For each grid with a census, what `query` says of an answer that is not proved there."""
    return {
        place.size: str(Coverage(place.grid, False, here)).strip()
        for place in world.grids.values()
        if (here := tuple(c for c in world.censuses if c.place == place.where))
    }


def _symmetries_on(rows: int, cols: int) -> dict[str, tuple[Group, ...]]:
    """The groups of each symmetry that the centre of such a grid allows."""
    allowed = {}
    for name in (*FAMILIES, *CLASSES):
        with suppress(BadInputError):
            allowed[name] = groups_on(name, rows, cols)
    return allowed


TITLE = "The atlas of small Life"

_CARDS, _PORTRAITS = 2000, 200  # to a file, for the search and for the viewer
_STRIP, _CHART = 60, 240  # the most phases that are pictured, and that are charted
_PASSES = 3  # over the patterns: for the portraits, the lists and the downloads
_PIECE = 500_000  # characters of the JSON download, to a file


def build(
    db: Connection,
    where: Filter,
    out: Path,
    title: str | None,
    order: Order,
    limit: int | None,
    catalogue: Path | None,
    watch: Callable[[float], None],
) -> int:
    """Publish the chosen patterns in the folder `out`, and return their number."""
    check_order(db, where, () if limit is None else order)
    with (
        replacing(Path(out), catalogue) as folder,
        summaries.excerpt(db, where, order, limit) as copy,
        TemporaryFile() as file,
    ):
        taken = [census for census in censuses.listed(db) if where.admits(census.question.world)]
        taken = [censuses.checked(db, census) for census in taken]
        worlds = atlases_of(copy, where, taken)
        total = sum(world.count for world in worlds)
        cut = limit if total == limit and count(db, where) > total else None
        thinned = (
            cut is not None or replace(where, rule=None, topology=None, sought=None) != Filter()
        )
        counted = counts_in(db, where, taken)
        boxes = boxes_in(copy)
        site = Site(
            folder,
            lambda done: watch(done / (_PASSES * total or 1)),
            title=(title or "").strip() or TITLE,
            worlds=worlds,
            boxes=boxes,
            total=total,
            origins=summaries.by_origin(copy),
            selection=_selection(where, order, cut),
            caveat=where.caveat,
            cut=cut is not None,
            thinned=thinned,
            coverage=advised(coverage_of(where.in_one_world(), taken), where.in_one_world()),
            STRIP=_STRIP,
            CHART=_CHART,
        )
        site.copy_static()
        _write_overviews(site, copy, worlds)
        for box in boxes:
            write_box(site, copy, box)
        records = Shelves(file)
        places = _write_patterns(site, copy, worlds, boxes, records)
        site.data("index", index_of(worlds) | places | {"thinned": thinned})
        site.page("search.html", "search.html", families=SYMMETRIES, classes=CLASSES)
        site.page("view.html", "view.html", portrait=None)
        famous = dict(known_starts().values())
        site.page("play.html", "play.html", named_rules=rule_names(), starts=famous)
        site.page("about.html", "about.html", examples=examples(), sketch=sketch)
        site.page("counts.html", "counts.html", tables=tables_of(counted))
        downloads = _write_downloads(site, records)
        site.page("data.html", "data.html", counts=len(counted), **downloads)
    return total


def _selection(where: Filter, order: Order, cut: int | None) -> str:
    """The filter in words, or nothing for the whole catalogue. `cut` is a limit that was hit."""
    keys = ", then ".join(
        ("descending " if down else "") + key.replace("_", " ") for key, down in order
    )
    terms = [
        where.rule and where.rule.label,
        None if where.topology is Topology.PLANE else where.topology,
        f"on {where.census_place.size}" if where.census_place and where.place else None,
        f"left by the starts of {where.box.size} on the plane" if where.box else None,
        *where.terms(),
    ]
    terms += [f"the first {cut or 0:,}{f' by {keys}' if keys else ''}"] if cut is not None else []
    return ", ".join(filter(None, terms))


def _write_overviews(site: Site, copy: Connection, worlds: Sequence[Atlas]) -> None:
    """A page for each world, and the home page, which opens with the first."""
    highlights = {world.key: highlights_of(copy, world) for world in worlds}
    for world in worlds:
        site.page(world.address(), "world.html", world=world, highlights=highlights)
    mosaic = mosaic_of(next(iter(highlights.values()), []))
    site.page("index.html", "home.html", highlights=highlights, mosaic=mosaic)


def _write_patterns(
    site: Site,
    copy: Connection,
    worlds: Sequence[Atlas],
    boxes: Sequence[BoxOfStarts],
    records: Shelves,
) -> dict[str, object]:
    """The portraits and the lists. Returns what tells the scripts where their data is."""
    files: list[tuple[str, int]] = []  # of cards: each one's world, and how many it has
    portraits = {}
    for world in worlds:
        with TemporaryFile() as file:
            cards = Shelves(file)
            portraits[world.key] = _write_portraits(site, copy, world, boxes, cards, records)
            for some in chunked(site.counting(write_lists(site, copy, world, cards)), _CARDS):
                site.data(f"cards-{len(files)}", some)
                files.append((world.key, len(some)))
    return {"cards": files, "portraits": portraits}


def _write_portraits(
    site: Site,
    copy: Connection,
    world: Atlas,
    boxes: Sequence[BoxOfStarts],
    cards: Shelves,
    records: Shelves,
) -> list[str]:
    """The patterns' own pages, and the viewer's data in order of id.

    Each pattern is read only here, so its card and its record are shelved for their own orders.
    Returns where each file starts: as little of its first id as comes after the id before.
    """
    starts: list[str] = []
    last = ""
    kin_card = lru_cache(maxsize=1 << 14)(lambda p: card_head(p, seed_of(p)) + card_values(p))
    for some in chunked(site.counting(portraits_in(copy, world, boxes)), _PORTRAITS):
        shares = {id(like): like.portrait for _, like, _ in some}
        places = {key: place for place, key in enumerate(shares)}
        portraits, kin_cards = {}, dict[str, object]()
        for p, like, own in some:
            seed = seed_of(p)
            head, html = card_head(p, seed), card_with(p, seed, like.captions, "../")
            cards.put(like.interest, (like.lists, html, head, like.portrait["values"]))
            key = p.rule, p.topology, p.period, p.population  # as `query` orders them
            records.put(key, (like.record, p.id, own["rle"]))
            if has_page(p):
                _write_pattern(site, world, p, seed, like.portrait | own)
            own["shared"], own["card"] = places[id(like)], head
            for kind, kin in own.get("kin", {}).items():
                kin_cards |= {other.id: kin_card(other) for other, _, _ in kin}
                own["kin"][kind] = [(other.id, *rest) for other, *rest in kin]
            if "past" in own:
                own["past"] = [each._replace(seed=str(each.seed)) for each in own["past"]]
            portraits[p.id] = own
        contents = portraits, list(shares.values()), kin_cards
        site.data(f"portraits-{world.key}-{len(starts)}", contents)
        starts.append(next(start for start in accumulate(min(portraits)) if start > last))
        last = max(portraits)
    return starts


def _write_pattern(site: Site, world: Atlas, p: Pattern, seed: Seed, portrait: Portrait) -> None:
    facts = portrait["facts"] | portrait["range"]
    if not (seed.still or p.spaceship):
        facts |= measured_facts(details_of(p))
    populations = () if seed.still else p.populations[:_CHART]
    values = {"portrait": portrait, "facts": facts, "populations": populations}
    site.page(f"{key_of(p)}.html", "pattern.html", world=world, pattern=p, seed=seed, **values)


def _write_downloads(site: Site, shelved: Shelves) -> dict[str, Any]:
    """A browser shows JSON from disk and does not save it, so a script gets it in pieces too."""
    table, array, pieces = "catalogue.csv", "catalogue.json", 0
    first, records = spy(like | {"id": id, "rle": rle} for like, id, rle in site.counting(shelved))
    with site.open(array) as json_file, site.open(table) as csv_file:
        write_json(tabulated(records, csv_file), json_file)
    with (site.folder / array).open(encoding="utf-8", newline="") as file:
        for pieces, text in enumerate(iter(partial(file.read, _PIECE), ""), 1):
            site.data(f"json-{pieces}", text)
    sizes = {name: (site.folder / name).stat().st_size for name in (table, array)}
    return {"sizes": sizes, "json_pieces": pieces, "fields": first[0] if first else FIELDS}
