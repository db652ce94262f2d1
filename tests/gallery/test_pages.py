"""What the files say, without a browser."""

import csv
import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest

from browsing import find
from lifecat import Catalogue
from lifecat.errors import StoreError
from lifecat.formats.reading import read
from lifecat.gallery.addresses import has_page, key_of, pattern_address, plane_address
from lifecat.gallery.pictures import ORIGINS, seed_of
from lifecat.life.board import cropped, pack, step, unpack
from lifecat.life.grid import Grid
from lifecat.life.rule import LIFE
from lifecat.patterns.columns import Columns
from lifecat.patterns.details import on_the_plane
from lifecat.patterns.names import pattern_through
from lifecat.patterns.pattern import Kind, Pattern
from lifecat.store import censuses, fates, origins, patterns
from lifecat.store.database import Database
from support import execute

OUTWARD = ("data:text/plain,", "https://catagolue.hatsya.com/object/", "https://oeis.org/A")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.needs, self.ids, self.text = [], [], set(), ""
        self.feed(path.read_text("utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.ids.add(values.get("id"))
        addresses = [values[key] for key in ("href", "src", "action") if key in values]
        (self.links if tag == "a" else self.needs).extend(addresses)

    def handle_data(self, data):
        self.text += data


def crawl(site):
    """Every file that the home page leads to, and the addresses in the viewer. All must exist."""
    pages, reached, viewed, waiting = {}, set(), set(), [(site / "index.html", "")]
    while waiting:
        path, fragment = waiting.pop()
        assert path.is_file() and path.is_relative_to(site), path
        reached.add(path)
        if path.suffix == ".html" and path not in pages:
            page = pages[path] = Page(path)
            for link in {*page.needs, *(a for a in page.links if not a.startswith(OUTWARD))}:
                url = urlsplit(link)
                assert not url.scheme and not url.netloc and not url.path.startswith("/")
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                waiting.append((target, url.fragment))
        if path.name == "view.html" and "/" in fragment:
            viewed.add(fragment)
        elif fragment and path.name != "play.html":
            assert fragment in pages[path].ids
    return reached, viewed


def ids_in(html):
    return re.findall(r'<li><a href="[^"]*/(\w+)(?:\.html)?"><svg', html)


def listed(site, name):
    """The ids on all the pages of a list, in order."""
    ids, page = [], site / f"{name}.html"
    while True:
        html = page.read_text("utf-8")
        ids += ids_in(html.partition('id="patterns"')[2])
        if not (after := re.search(r'rel="next" href="([^"]+)"', html)):
            return ids
        page = page.parent / after[1]


def ancestor_in(html, title):
    """The board that a link with this title opens in the playground."""
    runs = re.search(f'board=([^"]+)"><svg(?:(?!</a>).)*{title}', html)[1]
    return read(f"{runs}!".encode()).board


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_full_crawl_reaches_every_page_and_pattern_and_no_broken_link(site, stored):
    reached, viewed = crawl(site)
    assert set(site.rglob("*.html")) <= reached
    assert {site / pattern_address(p) for p in stored if has_page(p)} <= reached
    assert viewed == {key_of(p) for p in stored if not has_page(p)} != set()


def test_parts_that_a_filter_leaves_out_are_shown_but_not_linked(publish, tmp_path):
    site = publish(tmp_path / "site", kind="pseudo", free=True)
    crawl(site)
    page = Page(site / "b3s23/xs8_rr.html")
    assert "block" in page.text and "× 2" in page.text and "not in this gallery" in page.text
    assert not [link for link in page.links if "xs4_33" in link]


def test_lists_hold_all_their_patterns_single_objects_first(site, stored):
    life = {p.id: p for p in stored if (p.rule, p.topology) == ("B3/S23", "bounded")}
    still = listed(site, "b3s23/bounded-period-1")
    assert len(still) > 240 and sorted(still) == sorted(i for i in life if life[i].period == 1)
    ranks = [list(Kind).index(life[i].kind) for i in still]
    assert ranks == sorted(ranks) and len(set(ranks)) == 3
    on_grid = listed(site, "b3s23/bounded-grid-4x5")
    assert sorted(on_grid) == sorted(i for i in life if life[i].cycles_on(Grid(4, 5)))
    assert life[on_grid[0]].period == 18


@pytest.mark.parametrize(
    ("grid", "claim"),
    [
        ("5x6", "complete for periods 1 to 2"),
        ("8x8", "complete for D8 about the centre"),
        ("3x9", "25.0% searched"),
    ],
)
def test_a_narrow_or_partial_census_never_passes_for_a_full_one(site, grid, claim):
    text = Page(site / f"b3s23/bounded-grid-{grid}.html").text
    assert f"Not a full census: {grid.replace('x', '×')} is {claim}." in text
    assert "Complete." not in text
    assert "Complete." in Page(site / "b3s23/bounded-grid-4x5.html").text
    assert claim in Page(site / "index.html").text


def test_a_narrow_grid_lists_only_its_scope(site):
    ids = listed(site, "b3s23/bounded-grid-8x8")
    assert "xs4_33" in ids and "xs6_696" not in ids


def test_the_table_tells_the_states_of_grids_apart(site):
    states = re.findall(r'<td class="(\w+)', (site / "index.html").read_text("utf-8"))
    assert {"complete", "narrow", "partial", "unsearched"} <= set(states)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"period": "3-", "walled": True}, "period 3 or more, walled"),
        ({"limit": 5, "sort": "-period"}, "the first 5 by descending period"),
        ({"rows": 5, "cols": 4, "period": 2}, "Conway’s Life (B3/S23), bounded, on 5×4, period 2"),
    ],
)
def test_a_filtered_gallery_says_so_on_every_page(publish, tmp_path, options, words):
    site = publish(tmp_path / "site", **options)
    crawl(site)
    for path in site.rglob("*.html"):
        text = Page(path).text
        assert f"A selection, not the whole catalogue: {words}." in text
        assert "Complete." not in text


def test_works_in_chooses_patterns_and_claims_nothing_of_that_rule(publish, stored, tmp_path):
    site = publish(tmp_path / "site", works_in="tlife", period="2-4", free=True)
    published = {(r["rule"], r["id"]) for r in json.loads((site / "catalogue.json").read_text())}
    offered = [p for p in stored if p.free and 2 <= p.period <= 4]
    assert published == {(p.rule, p.id) for p in offered if "tlife" in p.rule_range}
    assert 0 < len(published) < len(offered)
    assert "proves nothing about that rule's own census" in Page(site / "index.html").text


def test_sort_and_limit_choose_the_patterns(varied, stored, tmp_path):
    with Catalogue(varied) as catalogue:
        assert catalogue.gallery(tmp_path / "site", sort="-period", limit=3) == 3
    published = json.loads((tmp_path / "site/catalogue.json").read_text())
    assert sorted(r["period"] for r in published) == sorted(p.period for p in stored)[-3:]


def test_every_rule_and_topology_is_on_the_home_page(site):
    home = Page(site / "index.html")
    assert {"b3s23/bounded.html", "b3s23/torus.html", "b36s23/bounded.html"} <= set(home.links)
    assert "A selection" not in home.text


def test_the_downloads_are_the_catalogue(site, stored):
    assert json.loads((site / "catalogue.json").read_text()) == list(map(Pattern.record, stored))
    with (site / "catalogue.csv").open(newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == [p.id for p in stored]


def test_the_data_page_gives_each_digest_and_what_is_unfinished(site, varied):
    text, database = Page(site / "data.html").text, Database(varied)
    with database.reading() as connection:
        digests = [census.digest for census in censuses.listed(connection) if census.complete]
    database.close()
    assert len(digests) == 17 and all(digest in text for digest in digests)
    assert "complete for period 2" in text and "lifecat populate --rows 3 --cols 9" in text


def test_the_location_of_the_database_appears_nowhere(site, varied):
    for data in contents(site).values():
        assert varied.stem.encode() not in data and varied.parent.name.encode() + b"/" not in data


def test_only_free_patterns_link_to_catagolue(site, stored):
    assert (
        "https://catagolue.hatsya.com/object/xp2_7/b3s23" in Page(site / "b3s23/xp2_7.html").links
    )
    for pattern in filter(has_page, stored):
        html = (site / pattern_address(pattern)).read_text("utf-8")
        assert ("catagolue.hatsya.com" in html) == bool(pattern.free or on_the_plane(pattern))


def test_a_torus_glider_is_shown_as_travelling(site, stored):
    glider = next(p for p in stored if p.name == "glider" and p.torus)
    assert re.search("travelling .* in 4 generations", Page(site / pattern_address(glider)).text)
    assert "../b3s23/xq4_153.html" in Page(site / pattern_address(glider)).links
    assert "Travellers" in Page(site / "b3s23/torus.html").text


def test_a_long_cycle_has_a_short_strip(site, stored):
    path = site / pattern_address(next(p for p in stored if p.period == 126))
    assert path.read_text("utf-8").count("<li><button") == 60
    assert "The first 60 of 126" in Page(path).text


def test_the_pattern_alone_decides_its_address(stored):
    block = next(p for p in stored if p.id == "xs4_33" and p.rule == "B3/S23")
    large = replace(block, height=7, width=7, name=None)
    assert (
        pattern_address(block) == pattern_address(replace(large, name="x")) == "b3s23/xs4_33.html"
    )
    assert pattern_address(large) == "view.html#b3s23/xs4_33"
    assert pattern_address(replace(block, rule="B36/S23")) == "b36s23/xs4_33.html"
    assert not has_page(replace(block, id="xs4_" + "3" * 300))
    assert not has_page(replace(block, id="../../xs4_33"))


def test_file_names_differ_in_more_than_case(site):
    assert all(str(name).islower() for name in contents(site))


def test_the_quick_stator_is_the_true_one(stored):
    for pattern in stored:
        if not pattern.spaceship:
            seed = seed_of(pattern)
            assert seed.stator == pack(replace(pattern, cells=seed.cells).phases.all(axis=0))


def test_a_torus_pattern_is_drawn_whole_where_it_can_be(stored):
    for p in (p for p in stored if p.torus):
        drawn = unpack(seed_of(p).cells, p.height, p.width)
        assert pattern_through(drawn, p.period, p.rule, True) == p
        assert p.name != "beehive" or sorted(cropped(drawn).shape) == [3, 4]


def test_a_pattern_links_only_to_the_grids_whose_lists_hold_it(site):
    toad, block = (Page(site / f"b3s23/{id}.html").links for id in ("xp2_7e", "xs4_33"))
    assert "../b3s23/bounded-grid-5x6.html" in toad
    assert "../b3s23/bounded-grid-8x8.html" in set(block) - set(toad)


def test_the_same_catalogue_gives_the_same_bytes_on_any_database(
    varied, stored, publish, postgres, tmp_path
):
    source, other = Database(varied), Database(postgres)
    with source.reading() as connection, other.writing() as copy:
        for pattern in reversed(stored):
            patterns.save(copy, Columns.of([pattern]))
        for census in reversed(censuses.listed(connection)):
            if census.complete:
                censuses.adopt(copy, census)
                censuses.RUNS.update(copy, census.question, imported=False)
        for question in fates.RUNS.finished(connection):
            fates.RUNS.copy(connection, copy, question)
        origins.copy(connection, copy)
    source.close()
    other.close()
    choice = {"topology": "torus", "sort": "name,-heat", "limit": 40}
    with Catalogue(postgres) as catalogue:
        assert catalogue.gallery(tmp_path / "b", **choice) == 40
    assert contents(publish(tmp_path / "a", **choice)) == contents(tmp_path / "b")


def test_an_empty_catalogue_says_what_to_run(tmp_path):
    database = Database(tmp_path / "empty.db")
    with database.writing():
        pass
    database.close()
    with Catalogue(tmp_path / "empty.db") as catalogue:
        assert catalogue.gallery(tmp_path / "site") == 0
    crawl(tmp_path / "site")
    assert "lifecat populate --rows 4 --cols 4" in Page(tmp_path / "site/index.html").text


@pytest.mark.parametrize("column", ["topology", "period", "population", "kind"])
def test_a_damaged_pattern_is_refused(db, tmp_path, column):
    with Catalogue(db) as catalogue:
        catalogue.populate(3, 3)
        execute(db, f"UPDATE patterns SET {column} = 'x' WHERE id = 'xp2_7'")
        with pytest.raises(StoreError, match="damaged"):
            catalogue.gallery(tmp_path / "site")


def test_a_filter_that_nothing_passes_says_so(publish, tmp_path):
    site = publish(tmp_path / "site", period=999)
    crawl(site)
    assert "No pattern matches" in Page(site / "index.html").text


def test_a_grids_page_is_its_census(site, stored):
    on_grid = [p for p in stored if p.cycles_on(Grid(4, 5))]
    page = Page(site / "b3s23/bounded-grid-4x5.html")
    for period, number in Counter(p.period for p in on_grid).items():
        name = f"b3s23/bounded-grid-4x5-period-{period}"
        assert f"../{name}.html" in page.links
        assert f"{f'p{period}' if period > 1 else 'still'} {number}" in page.text
        assert sorted(listed(site, name)) == sorted(p.id for p in on_grid if p.period == period)
    assert {"../b36s23/bounded-grid-4x5.html", "../b3s23/torus.html"} <= set(page.links)
    assert "../data.html#b36s23-bounded-4x5" in Page(site / "b36s23/bounded-grid-4x5.html").links


def test_fates_are_shown_for_grids_and_for_patterns(site, varied):
    with Catalogue(varied) as catalogue:
        (exact,), (sample,) = catalogue.fates(4, 5), catalogue.fates(3, 6, sample=500)
    text = Page(site / "b3s23/bounded-grid-4x5.html").text
    assert f"die out {100 * exact.die_out / 2**20:.3g}%" in text
    assert f"It lasts {exact.longest_transient} generations" in text
    assert f"1: {exact.transients[1]:,} boards" in text
    assert listed(site, "b3s23/bounded-grid-4x5-commonest") == list(exact.basins)
    assert listed(site, "b3s23/bounded-grid-3x6-commonest") == list(sample.basins)
    assert "A sample of 500 boards" in Page(site / "b3s23/bounded-grid-3x6.html").text
    block = Page(site / "b3s23/xs4_33.html").text
    assert f"4×5 12 cycles · {100 * exact.basins['xs4_33'] / 2**20:.3g}% of boards" in block
    assert f"{100 * sample.basins['xs4_33'] / 500:.3g}% of a sample" in block


@pytest.mark.parametrize(("topology", "size"), [("bounded", (4, 5)), ("torus", (4, 4))])
def test_each_caption_is_true_of_its_patterns(site, stored, varied, topology, size):
    world = {p.id: p for p in stored if (p.rule, p.topology) == ("B3/S23", topology)}
    sections = (site / f"b3s23/{topology}.html").read_text("utf-8").split("<h2>")[1:]
    rows = {text.partition("<")[0]: [world.get(id) for id in ids_in(text)] for text in sections}
    with Catalogue(varied) as catalogue:
        basins = catalogue.fates(*size, topology=topology)[0].basins
    periods = {p.period for p in world.values()}
    populations = [p.population for p in world.values()]
    assert [p.period for p in rows["The longest periods"]] == sorted(periods)[::-1][:6]
    assert [basins[p.id] for p in rows["The rarest"]] == sorted(basins.values())[:6]
    assert [basins[p.id] for p in rows["The commonest"]] == sorted(basins.values())[::-1][:6]
    assert [p.population for p in rows["The largest"]] == sorted(populations)[::-1][:6]
    assert all(p.name for p in rows["Known by name"])
    assert all(p.displacement for p in rows.get("Travellers", ()))


def test_nothing_is_called_rare_without_fates_and_figures_say_whose_they_are(site):
    highlife = Page(site / "b36s23/bounded.html").text
    assert "HighLife on bounded grids" in highlife and "The rarest" not in highlife
    assert "grid searched in full" in highlife
    home = Page(site / "index.html").text
    assert "longest period, on a bounded grid under Gnarl1,022" in home
    assert "HighLife on bounded grids" in home
    assert home.index("D8 means every turn") < home.index("complete for D8")


def test_spaceships_have_a_section_and_can_be_chosen_alone(site, publish, tmp_path):
    assert listed(site, "b3s23/plane-grid-5x6") == ["xq4_153", "xq4_6frc"]
    text = Page(site / "b3s23/plane-grid-5x6.html").text
    assert "5×6 is complete for spaceships, periods 1 to 4" in text and "c/4 diagonal" in text
    assert "xq4_153" not in listed(site, "b3s23/bounded-grid-5x6")
    crawl(alone := publish(tmp_path / "site", spaceships=True))
    assert len(json.loads((alone / "catalogue.json").read_text())) == 2


def test_commonest_first_is_the_same_list_in_another_order(site, varied):
    with Catalogue(varied) as catalogue:
        (sample,) = catalogue.fates(5, 6, sample=300)
    for name in ("5x6", "5x6-period-2", "3x6", "3x6-period-1", "4x5-period-1"):
        name = f"b3s23/bounded-grid-{name}"
        assert f"../{name}-commonest.html" in Page(site / f"{name}.html").links
        plain, commonest = listed(site, name), listed(site, f"{name}-commonest")
        assert sorted(plain) == sorted(commonest) and plain != commonest
    assert listed(site, "b3s23/bounded-grid-5x6-sample") == list(sample.basins)
    assert "not in the sample" in Page(site / "b3s23/bounded-grid-5x6-commonest.html").text


def test_a_grid_with_only_a_sample_lists_the_sample_and_the_data_page_has_its_fates(site, varied):
    with Catalogue(varied) as catalogue:
        (sample,) = catalogue.fates(3, 6, sample=500)
    text = Page(site / "b3s23/bounded-grid-3x6.html").text
    assert f"{len(sample.basins)} patterns. Only a sample." in text and "not searched" not in text
    assert "3×6 only sampled, with 500 boards" in Page(site / "index.html").text
    text = Page(site / "data.html").text
    assert (
        f"a sample of 500{len(sample.basins)}lifecat fates --rows 3 --cols 6 --sample 500" in text
    )
    assert "4×5all 1,048,576" in text


def test_the_table_of_sequences_has_what_counts_and_censuses_prove(db, tmp_path):
    with Catalogue(db) as catalogue, Catalogue(tmp_path / "other.db") as other:
        catalogue.populate(3, "3-4")
        catalogue.populate(3, 3, topology="torus")
        catalogue.count_cycles(5, 5, 1, free=True)
        other.populate(5, 5, period=2, free=True)
        other.populate(6, 6, symmetry="D8")
        catalogue.merge(other)
        catalogue.gallery(tmp_path / "site")
    html = (tmp_path / "site/counts.html").read_text("utf-8")
    rows = re.findall(r'<th scope="row">(.*?)</tr>', re.sub("<small>.*?</small>", "", html), re.S)
    assert [re.sub("<.*?>", " ", row).split() for row in rows] == [
        ["1×1", "–", "1", "–", "0"],
        ["2×2", "–", "2", "–", "0"],
        ["3×3", "12", "12", "1", "1"],
        ["4×4", "–", "–", "–", "12*"],
        ["5×5", "–", "417", "–", "43*"],
        ["3×4", "42", "28", "2", "2"],
        ["3×3", "127", "0"],
    ]
    assert {"https://oeis.org/A136278", "https://oeis.org/A136279"} <= set(
        Page(tmp_path / "site/counts.html").links
    )


@pytest.mark.parametrize(
    ("address", "claim"),
    [
        ("index", r"grid searched in full \(1 imported\)"),
        ("index", r"\* Imported: searched elsewhere.* 34\* p3"),
        ("index", r"4×5 complete for period 2; some of it imported"),
        ("index", r"only sampled, with 50 boards \(imported\)"),
        ("index", r"All 512 starts \(imported\)"),
        ("index", "4×4 end as most often, according to an imported search"),
        ("data", r"complete \(imported\).*all 65,536 \(imported\)"),
        ("b3s23/bounded-grid-4x4", "rests on an imported census.*boards, from an imported search"),
        ("b3s23/bounded-grid-4x4-commonest", "end as each, from an imported search"),
        ("b3s23/bounded-grid-3x5-period-1", "The sample was imported"),
        ("b3s23/plane-fates-3x3", "This search was imported"),
        ("b3s23/plane-grid-3x3", "rests on an imported census"),
        ("b3s23/xs4_33", r"sample \(imported\).*boards \(imported\).*objects \(imported\)"),
        ("b3s23/xs4_33", "leaves it on the plane. This rests on an imported search"),
        ("../selection/b3s23/bounded-grid-4x4", "drawn from a finished, imported census"),
    ],
)
def test_a_claim_that_rests_on_an_import_says_so(merged_site, address, claim):
    assert re.search(claim, Page(merged_site / f"{address}.html").text)


def test_nothing_is_called_imported_without_a_merge(site):
    assert not [path for path in site.rglob("*.html") if b"mported" in path.read_bytes()]


def test_no_caption_names_a_shade_that_dark_mode_reverses(site):
    assert not re.search(r"\b(dark|light|black|white)\b", Page(site / "about.html").text)


def test_each_page_has_a_title_of_its_own_that_names_its_rule(site):
    pages = {path: path.read_text("utf-8") for path in site.rglob("*.html")}
    titles = {path: re.search("<title>(.*)</title>", html)[1] for path, html in pages.items()}
    assert [title for title, times in Counter(titles.values()).items() if times > 1] == []
    assert titles[site / "b36s23/xp2_7.html"].startswith("blinker · HighLife (B36/S23) · ")


def test_a_pattern_gives_its_other_names(site):
    assert re.search("Also called[^A-Z]*fishhook", Page(site / "b3s23/xs7_178c.html").text)
    assert "Also called" not in Page(site / "b3s23/wp18_4x5_44622.html").text


def test_a_pattern_gives_its_rule_range(site, stored):
    for p in stored[::40]:
        if has_page(p):
            text = Page(site / pattern_address(p)).text
            assert f"Min rule{p.min_rule}Only" in text and f"Max rule{p.max_rule}All" in text
    assert "Rule range2⁸² rules" in Page(site / "b3s23/xq4_153.html").text


@pytest.mark.parametrize(("id", "cells"), [("xs4_33", 3), ("xs7_2596", 6), ("xq4_6frc", 8)])
def test_a_small_pattern_links_to_its_smallest_parent(site, stored, id, cells):
    html = (site / f"b3s23/{id}.html").read_text("utf-8")
    parent = np.pad(ancestor_in(html, f"Smallest parent: {cells} cells"), 1)
    assert parent.sum() == cells
    child = find(stored, id=id, rule="B3/S23").board
    assert np.array_equal(cropped(step(parent, LIFE)), cropped(child))


@pytest.mark.slow
def test_a_gallery_is_built_without_the_solver(varied, tmp_path):
    program = "import sys; sys.modules['pysat'] = None; from lifecat.cli import main; main()"
    options = ["--name", "block", "--db", varied, "--out", tmp_path / "site"]
    command = [sys.executable, "-c", program, "gallery", *options]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr.count("need python-sat")) == (0, 1)
    text = Page(tmp_path / "site/b3s23/xs4_33.html").text
    assert "Smallest start" in text and "Smallest parent" not in text


def test_a_box_shows_what_its_starts_leave_on_the_plane(site, varied):
    with Catalogue(varied) as catalogue:
        (exact,) = catalogue.fates(3, 4, topology="plane")
        ranked = list(catalogue.query(rows=3, cols=4, topology="plane", sort="-times"))
    path = site / "b3s23/plane-fates-3x4.html"
    page, sections = Page(path), path.read_text("utf-8").split("<h2>")[1:]
    rows = {text.partition("<")[0]: ids_in(text) for text in sections}
    assert rows["The objects"] == [p.id for p in ranked] and len(ranked) == exact.patterns
    assert rows["The commonest"] == rows["The objects"][:6]
    assert [exact.objects[id] for id in rows["The rarest"]] == sorted(exact.objects.values())[:6]
    assert "Complete. Every start was run." in page.text
    for rle, transient in exact.longest_starts:
        assert f"../{plane_address(LIFE, rle)}" in page.links and f"{transient:,}" in page.text
    assert "Only a sample." in Page(site / "b3s23/plane-fates-5x5.html").text
    assert "lifecat fates --rows 3 --cols 4 --topology plane" in Page(site / "data.html").text
    ships = Page(site / "b3s23/plane-grid-3x4.html").text
    assert "Complete. No other spaceship of any period fits 3×4." in ships


def test_a_box_owns_up_to_unsettled_starts_and_to_a_selection(publish, db, tmp_path):
    with Catalogue(db) as catalogue:
        (fates,) = catalogue.fates(2, 2, topology="plane", rule="B2/S")
        catalogue.gallery(tmp_path / "wild")
    crawl(tmp_path / "wild")
    text = Page(tmp_path / "wild/b2s/plane-fates-2x2.html").text
    assert f"Nothing is listed for the {fates.unsettled} starts that did not settle." in text
    assert "4 cells explosion" in text
    crawl(site := publish(tmp_path / "site", rows=3, cols=4, topology="plane", period="2-"))
    text = Page(site / "b3s23/plane-fates-3x4.html").text
    assert "left by the starts of 3×4 on the plane, period 2 or more" in text
    assert "Only the selection is listed" in text and "Complete." not in text


def test_a_pattern_gives_its_smallest_start_as_show_does(site, varied):
    with Catalogue(varied) as catalogue:
        shown = catalogue.show("glider")
    path = site / "b3s23/xq4_153.html"
    start = ancestor_in(path.read_text("utf-8"), "Smallest start: 5 cells")
    assert np.array_equal(start, read(shown.smallest_start.encode()).board)
    assert f"3×4 on the plane left {shown.frequencies[0].times:,} times" in Page(path).text


def test_each_pattern_is_credited_to_its_origins(site, stored):
    firsts = Counter(p.origins[0] for p in stored)
    credits = f"{firsts['census']:,} from a census, {firsts['sample']} more from a sample, "
    for name in ("index", "data"):
        assert credits in Page(site / f"{name}.html").text
        assert f"{firsts['add']} more added by hand." in Page(site / f"{name}.html").text
    for p in {p.origins: p for p in stored if has_page(p)}.values():
        said = ", ".join(map(ORIGINS.get, p.origins))
        assert f"Origin{said}How" in Page(site / pattern_address(p)).text
    life = {p.id: p for p in stored if (p.rule, p.topology) == ("B3/S23", "bounded")}
    for name in ("period-2", "grid-3x6-commonest"):
        html = (site / f"b3s23/bounded-{name}.html").read_text("utf-8")
        said = re.findall("</span><span>([^<]+)", html)
        assert said == [ORIGINS[life[id].origins[0]] for id in ids_in(html)]
        assert len(set(said)) > 1
