"""The search, held to what `query` says."""

import json
import random
import re
from contextlib import closing
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browsing import PHONE, find, found, ready
from lifecat import Catalogue, Grid
from lifecat.errors import BadInputError, IncompleteError
from lifecat.gallery.atlas import Atlas
from lifecat.gallery.site import index_of
from lifecat.life.grid import Box, Plane, Topology
from lifecat.life.rule import LIFE
from lifecat.life.symmetry import CLASSES, FAMILIES
from lifecat.patterns.pattern import Kind
from lifecat.questions.coverage import coverage_of
from lifecat.questions.filter import parse_filter
from lifecat.questions.scope import Census, Question, Scope
from lifecat.store import censuses, patterns
from lifecat.store.database import Database

ANSWERS = """async queries => {
    const index = await load("index");
    const cardsIn = async ([world], n) => (await load(`cards-${n}`)).map(x => cardFrom(x, world));
    const cards = (await Promise.all(index.cards.map(cardsIn))).flat();
    return queries.map(fields => {
        const { worlds, passes, rank, notices } = planOf(new URLSearchParams(fields), index);
        const found = cards.filter(card => worlds.includes(card.world)).filter(passes ?? Boolean);
        const ids = found.sort(rank ?? (() => 0)).map(card => card.id);
        if (!new URLSearchParams(fields).has("sort")) ids.sort();
        return worlds.length ? [ids, Boolean(notices[0]?.complete)] : null;
    });
}"""


def answers(page, queries):
    """For each query: its ids, and whether they are proved whole; None if it is refused."""
    return page.evaluate(ANSWERS, queries)


def random_query(chance, topology):
    """The fields of the search, and the same as keywords of `query`."""
    choices = {
        "period": ["1", "2", "1-2", "2-", "3-4", "4"],
        "population": ["6", "1-8", "6-12", "9-"],
        "symmetry": [*FAMILIES, *FAMILIES, *CLASSES],
        "walls": ["free", "free", "walled"],
        "kind": ["single", "pseudo", "constellation"],
    }
    fields = {key: chance.choice(x) for key, x in choices.items() if chance.random() < 0.35}
    criteria = {key: fields[key] for key in fields.keys() - {"walls"}}
    criteria |= {fields["walls"]: True} if "walls" in fields else {}
    criteria |= {"spaceships": True} if topology == "plane" else {"topology": topology}
    if chance.random() < 0.9:
        rows = chance.choice([3, 4, 4, 5, 5, 6, 8])
        cols = chance.choice([rows, rows, rows + 1, rows - 1, 9])
        fields["grid"], criteria = f"{rows}x{cols}", criteria | {"rows": rows, "cols": cols}
    return fields | {"world": f"b3s23-{topology}"}, criteria


def filter_or_none(criteria):
    try:
        return parse_filter(**criteria).in_one_world()
    except BadInputError:
        return None


def test_random_filters_find_what_query_does(visit, disk, varied, seed=0, number=200):
    chance, expected = random.Random(seed), []
    topologies = chance.choices(["bounded", "torus", "plane"], [6, 1, 2], k=number)
    queries = [random_query(chance, topology) for topology in topologies]
    with closing(Database(varied)) as database, database.reading() as db:
        taken = censuses.listed(db)
        for where in (filter_or_none(criteria) for _, criteria in queries):
            answer = where and [sorted(patterns.ids(db, where)), coverage_of(where, taken).complete]
            expected.append(answer)
    assert {answer and (bool(answer[0]), answer[1]) for answer in expected} >= {None, (True, True)}
    given = answers(visit(disk + "search.html?q=xp2_7"), [fields for fields, _ in queries])
    for query, ours, theirs in zip(queries, given, expected, strict=True):
        assert ours == theirs, query


def random_census(chance, spaceships):
    if chance.random() < 0.2:
        period, kind = chance.randint(1, 4), chance.choice([Kind.SINGLE, Kind.PSEUDO])
        scope = Scope(period, not spaceships, chance.choice([8, 30]), None, spaceships, None, kind)
        return Census(Plane("plane" if spaceships else "bounded"), scope, 1.0, 0, "")
    place = Box if spaceships else Grid
    grid = place(rows := chance.randint(4, 9), chance.choice([rows, rows, rows + 1, 9]))
    families = ["D2_+", "D2_x"] if spaceships else [*FAMILIES, "D2_+1", "D2_+2"]
    period, free = chance.choice([None, 1, 2, 2, 3, 4]), chance.random() < 0.3
    symmetry, most = chance.choice([None, chance.choice(families)]), chance.choice([None, None, 8])
    try:
        question = Question(grid, Scope(period, free, most, symmetry, spaceships)).standard()
    except BadInputError:
        return random_census(chance, spaceships)
    return Census(question.place, question.scope, 1.0, 0, chance.choice(["", "", "", None]))


def test_random_censuses_prove_what_they_do_for_query(visit, disk, seed=0, number=30):
    chance, cases, expected = random.Random(seed), [], []
    for topology in chance.choices(["bounded", "plane"], [4, 1], k=number):
        taken = tuple(random_census(chance, topology == "plane") for _ in range(12))
        queries = [random_query(chance, topology) for _ in range(60)]
        asked = [(q, x) for q, criteria in queries if (x := filter_or_none(criteria)) and x.place]
        index = index_of([Atlas(LIFE, Topology(topology), {}, {}, taken, [])])
        cases.append([json.dumps(index), [fields for fields, _ in asked]])
        expected += [coverage_of(where, taken).complete for _, where in asked]
    verdicts = """cases => cases.flatMap(([text, queries]) => queries.map(fields =>
        planOf(new URLSearchParams(fields), JSON.parse(text)).notices[0].complete))"""
    assert 0.1 < sum(expected) / len(expected) < 0.9
    assert visit(disk + "search.html?q=xp2_7").evaluate(verdicts, cases) == expected


def test_names_and_what_only_the_search_can_ask(visit, disk, stored, varied):
    life = [p for p in stored if (p.rule, p.topology) == ("B3/S23", "bounded")]
    blinkers = [p for p in stored if p.id == "xp2_7"]
    cases = {
        "size=5x3": [p for p in stored if min(p.board.shape) <= 3 and max(p.board.shape) <= 5],
        "population=-5": [p for p in stored if p.population <= 5],
        "period=2,3": [p for p in stored if p.period in (2, 3)],
        "period=1, 4-": [p for p in stored if p.period not in (2, 3)],
        "from=sample": [p for p in stored if p.origins[0] == "sample"],
        "kind=travels": [p for p in stored if p.displacement],
        "grid=5&world=b3s23-bounded": [p for p in life if p.cycles_on(Grid(5, 5))],
        "q=https://catagolue.hatsya.com/object/xp2_7/b3s23": blinkers[:1],
        "q=" + quote("catagolue.appspot.com/object?apgcode=xp2_7&rule=b36s23"): blinkers[:1],
        "q=https://catagolue.hatsya.com/object/xp2_7": blinkers,
        "q=xp2_7/b3s2345": [],
    }
    with Catalogue(varied) as catalogue:
        for text in ("fishhook", "bi block", "long-boat", "octagon II", "BOAT"):
            named = list(catalogue.query(name=text))
            assert named
            cases[f"world=b3s23-bounded&q={text}"] = named
    given = answers(visit(disk + "search.html?q=xp2_7"), list(cases))
    assert [ids for ids, _ in given] == [sorted(p.id for p in x) for x in cases.values()]


def test_search_finds_by_name_and_by_id_and_leads_to_the_pattern_and_back(visit, disk, stored):
    page = visit(disk + "index.html")
    page.get_by_label("Name or id").fill("BeeHive")
    page.keyboard.press("Enter")
    assert found(page, sum("beehive" in (p.name or "") for p in stored))[0] == "beehive"
    wanted = find(stored, period=1022)
    page.get_by_role("searchbox").fill(wanted.id)
    assert found(page, 1) == [wanted.id]
    expect(page.locator("#results a")).to_contain_text("added by hand")
    page.locator("#results a").press("Enter")
    expect(page.locator("#name")).to_have_text(wanted.id)
    page.go_back()
    expect(page.locator("#results a")).to_be_focused()


def test_filters_and_sorting_are_shared_by_the_url(visit, served, stored):
    page = visit(served + "search.html?walls=nonsense&page=999")
    found(page, len(stored))
    page.get_by_label("Rule and topology").select_option("b3s23-bounded")
    page.get_by_label("Period", exact=True).fill("2-")
    page.get_by_label("Walls").select_option("walled")
    page.get_by_label("Sort by").select_option("-population")
    wanted = {p.id: p for p in stored if p.rule == "B3/S23" and p.period > 1 and p.walls}
    expect(page).to_have_url(re.compile("sort=-population"))
    ids = found(page, len(wanted))
    assert sorted(ids) == sorted(wanted)
    sizes = [wanted[id].population for id in ids]
    assert sizes == sorted(sizes, reverse=True)
    page.reload()
    assert found(page, len(wanted)) == ids
    expect(page.get_by_label("Walls")).to_have_value("walled")
    page.get_by_label("Period", exact=True).fill("6-2")
    expect(page.locator("#status")).to_contain_text("a number or a range")
    page.get_by_role("button", name="Clear").click()
    found(page, len(stored))


def test_ties_come_in_the_order_of_query(visit, disk, varied):
    orders = ["period", "-period", "population", "-population", "-heat", "share", "-share"]
    with Catalogue(varied) as catalogue:
        expected = [[p.id for p in catalogue.query(rows=4, cols=5, sort=x)] for x in orders]
    queries = [f"world=b3s23-bounded&grid=4x5&sort={order}" for order in orders]
    assert [ids for ids, _ in answers(visit(disk + "search.html?q=xp2_7"), queries)] == expected


def test_paging_goes_through_every_match_once_and_back(visit, disk, stored):
    wanted = sorted(p.name or p.id for p in stored if p.population <= 7)
    page = visit(disk + "search.html?population=1-7&sort=population")
    pages = [found(page, len(wanted))]
    while len(pages) * 60 < len(wanted):
        page.get_by_role("link", name="Next").last.press("Enter")
        expect(page.locator(".pager span").last).to_contain_text(f"Page {len(pages) + 1} of")
        expect(page.locator(":focus")).to_be_in_viewport()
        pages.append(found(page, len(wanted)))
    assert len(pages) > 1 and sorted(label for labels in pages for label in labels) == wanted
    page.go_back()
    expect(page.locator("#results :is(b, code)")).to_have_text(pages[-2])


def test_search_puts_the_commonest_first_or_says_what_query_does(visit, disk, varied):
    with Catalogue(varied) as catalogue:
        wanted = list(catalogue.query(rows=4, cols=4, sort="-basin"))
        with pytest.raises(IncompleteError) as refusal:
            catalogue.query(rows=6, cols=6, sort="-basin")
        unproved = str(catalogue.coverage(rows=5, cols=6, period=5)).partition(" To complete")[0]
    page = visit(f"{disk}search.html?world=b3s23-bounded&grid=4x4&sort=-share")
    assert found(page, 34)[:8] == [p.name or p.id for p in wanted[:8]]
    share = page.locator("#results em").first.inner_text()
    assert share == f"{100 * wanted[0].basin.share:.3g}% of 4×4"
    notices = page.locator("#notices")
    expect(notices).to_have_text("Complete for 4×4: proved by the census of 4×4.")
    expect(page.locator("#ignored")).to_be_hidden()
    page.get_by_label("Occurs on the grid").fill("6x6")
    expect(notices).to_have_text(str(refusal.value))
    expect(page.locator("#results li")).to_have_count(0)
    page.goto(f"{disk}search.html?world=b9s9-torus&grid=6x5&period=5")
    expect(page.locator("#ignored")).to_contain_text("world=b9s9-torus")
    expect(notices.locator("p").first).to_have_text(
        unproved + "For: Conway’s Life on bounded grids"
    )


def test_a_proof_and_a_share_that_were_imported_say_so(visit, merged_site):
    page = visit(f"{merged_site.as_uri()}/search.html?grid=4x4&sort=-share&world=b3s23-bounded")
    expect(page.locator("#notices")).to_contain_text("the census of 4×4 (imported)")
    expect(page.locator("#results em").first).to_contain_text("% of 4×4 (imported)")


def test_on_a_phone_enter_searches_and_the_results_are_on_the_screen(visit, disk):
    page = visit(disk + "search.html", size=PHONE)
    ready(page)
    expect(page.locator("#results li").first).to_be_in_viewport()
    page.get_by_text("Filters and order").click()
    page.get_by_label("Period", exact=True).fill("18")
    page.keyboard.press("Enter")
    found(page, 1)
    expect(page.locator("#results li").first).to_be_in_viewport()
