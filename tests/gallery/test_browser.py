"""The gallery in Chromium, opened from disk and from a sub-path of a server."""

import re
from dataclasses import replace
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import naive
from browsing import PATHS, find, found, live, ready, true_phases
from lifecat import Catalogue, Grid
from lifecat.gallery.addresses import has_page, key_of, pattern_address
from lifecat.life.rule import Rule
from lifecat.life.walls import wall_names
from lifecat.patterns.columns import Columns
from lifecat.store import patterns
from lifecat.store.database import Database
from support import cells_in_path, seeded_rule

KINDS_OF_PAGE = [
    "index.html",
    "b3s23/torus.html",
    "b3s23/bounded-grid-8x8.html",
    "b3s23/bounded-period-1-page-5.html",
    "b3s23/wp18_4x5_44622.html",
    "view.html#b3s23/xs8_rr",
    "search.html?period=3-",
    "data.html",
    "play.html",
    "b3s23/bounded-grid-4x5.html",
    "b3s23/plane.html",
    "b3s23/xq4_6frc.html",
]


def test_search_finds_by_name_and_by_id_and_leads_to_the_pattern(visit, root, stored):
    page = visit(root + "index.html")
    page.get_by_label("Name or id").fill("BeeHive")
    page.keyboard.press("Enter")
    assert found(page, sum("beehive" in (p.name or "") for p in stored))[0] == "beehive"
    wanted = find(stored, period=1022)
    page.get_by_role("searchbox").fill(wanted.id)
    assert found(page, 1) == [wanted.id]
    page.locator("#results a").click()
    expect(page.locator("#name")).to_have_text(wanted.id)


def test_filters_and_sorting_are_shared_by_the_url(visit, disk, stored):
    page = visit(disk + "search.html")
    found(page, len(stored))
    page.get_by_label("Rule and topology").select_option("b3s23-bounded")
    page.get_by_label("Period", exact=True).fill("2-")
    page.get_by_label("Walls").select_option("walled")
    page.get_by_label("Sort by").select_option("-population")
    wanted = {p.id: p for p in stored if p.rule == "B3/S23" and p.period > 1 and p.walls}
    ids = found(page, len(wanted))
    assert sorted(ids) == sorted(wanted)
    sizes = [wanted[id].population for id in ids]
    assert sizes == sorted(sizes, reverse=True)
    expect(page).to_have_url(re.compile("sort=-population"))
    shared = visit(page.url)
    assert found(shared, len(wanted)) == found(page, len(wanted))
    expect(shared.get_by_label("Walls")).to_have_value("walled")
    shared.get_by_role("button", name="Clear").click()
    found(shared, len(stored))


def test_each_filter_counts_what_the_catalogue_does(visit, disk, stored):
    page = visit(disk + "data.html")
    for query, passes in {
        "grid=5x4": lambda p: p.cycles_on(Grid(4, 5, "torus" if p.torus else "bounded", p.rule)),
        "grid=5": lambda p: p.cycles_on(Grid(5, 5, "torus" if p.torus else "bounded", p.rule)),
        "grid=3x20": lambda p: p.cycles_on(Grid(3, 20, rule=p.rule)),
        "population=-5": lambda p: p.population <= 5,
        "size=5x3": lambda p: min(p.height, p.width) <= 3 and max(p.height, p.width) <= 5,
        "population=6-8": lambda p: 6 <= p.population <= 8,
        "symmetry=D4_%2B": lambda p: (p.symmetry or "").startswith("D4_+"),
        "symmetry=C2_4": lambda p: p.symmetry == "C2_4",
        "walls=free": lambda p: p.free,
        "kind=travels": lambda p: p.displacement,
        "kind=constellation": lambda p: p.kind == "constellation",
        "walls=nonsense&page=999": lambda p: True,
    }.items():
        page.goto(f"{disk}search.html?{query}")
        assert found(page, sum(bool(passes(p)) for p in stored))
    page.goto(f"{disk}search.html?period=6-2")
    expect(page.locator("#status")).to_contain_text("a number or a range")


def test_paging_goes_through_every_match_once_and_back(visit, disk, stored):
    wanted = sorted(p.name or p.id for p in stored if p.population <= 8)
    page = visit(disk + "search.html?population=1-8&sort=population")
    pages = [found(page, len(wanted))]
    while len(pages) * 60 < len(wanted):
        page.get_by_role("link", name="Next").first.click()
        expect(page.locator(".pager span").last).to_contain_text(f"Page {len(pages) + 1} of")
        pages.append(found(page, len(wanted)))
    assert len(pages) > 1 and sorted(label for labels in pages for label in labels) == wanted
    page.go_back()
    expect(page.locator("#results :is(b, code)")).to_have_text(pages[-2])


@pytest.mark.parametrize(
    "wanted",
    [
        {"period": 18},
        {"name": "glider", "torus": True},
        {"name": "octagon 2"},
        {"period": 2, "width": 9},
        {"rule": "B3/S2-i34q", "period": 8},
    ],
    ids=["walled", "torus", "stator", "viewer", "isotropic"],
)
def test_the_frames_drawn_are_the_phases(visit, disk, stored, wanted):
    pattern = find(stored, **wanted)
    phases, (rows, cols) = true_phases(pattern), pattern.board.shape
    page = visit(disk + pattern_address(pattern))
    expect(page.locator("#strip svg")).to_have_count(len(phases))
    strip = page.locator("#strip svg").evaluate_all(f"all => all.map({PATHS})")
    ring = {(r, c) for r in range(-1, rows + 1) for c in range(-1, cols + 1)}
    ring -= {(r, c) for r in range(rows) for c in range(cols)}
    stator = frozenset.intersection(*phases)
    for phase, pictured in zip([*phases, phases[0]], [*strip, strip[0]], strict=True):
        echo = {(r, c) for r, c in ring if pattern.torus and (r % rows, c % cols) in phase}
        for paths in (page.locator("#stage svg").evaluate(PATHS), pictured):
            assert cells_in_path(paths.get("stator")) == stator
            assert cells_in_path(paths.get("rotor")) == phase - stator
            assert cells_in_path(paths.get("echo")) == echo
            assert ("seam" in paths, "wall" in paths) == (pattern.torus, bool(pattern.walls))
        page.keyboard.press("ArrowRight")
    assert page.locator("#chart li").all_text_contents() == [str(len(p)) for p in phases]


def test_the_player_plays_pauses_steps_and_changes_speed(visit, disk, stored):
    pattern = find(stored, period=1022)
    page = visit(disk + pattern_address(pattern), fake_clock=True)
    counter = page.locator("#counter")
    expect(counter).to_have_text("0 / 1022")
    expect(page.locator("#strip li")).to_have_count(60)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.keyboard.press("Space")
    page.clock.run_for(1100)
    expect(counter).to_have_text("4 / 1022")
    page.keyboard.press("+")
    page.clock.run_for(1050)
    page.get_by_role("button", name="Pause", exact=True).click()
    page.clock.run_for(2000)
    expect(counter).to_have_text("12 / 1022")
    page.keyboard.press("0")
    page.get_by_label("Step back").click()
    expect(counter).to_have_text("1021 / 1022")
    assert live(page.locator("#stage svg")) == true_phases(pattern)[-1]
    page.locator("#strip button").nth(7).click()
    assert live(page.locator("#stage svg")) == true_phases(pattern)[7]


@pytest.mark.parametrize("address", ["b3s23/wp18_4x5_44622.html", "view.html#b3s23/wp18_4x5_44622"])
def test_rle_is_copied_and_downloaded(visit, root, stored, address):
    page = visit(root + address, permissions=["clipboard-read", "clipboard-write"])
    rle = find(stored, id="wp18_4x5_44622").rle + "\n"
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == rle
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "wp18_4x5_44622.rle"
    assert download.value.path().read_text() == rle


def test_the_viewer_shows_just_what_a_page_does(visit, disk, stored):
    def shown():
        expect(page.locator("#portrait")).to_be_visible()
        links = page.locator("#portrait a:visible").evaluate_all("all => all.map(a => a.href)")
        stage = page.locator("#stage svg")
        paths = {name: d for name, d in stage.evaluate(PATHS).items() if d}
        paths["wall"] = sorted(paths.get("wall", "").split("M"))
        text = page.locator("#portrait").inner_text().split()
        links = [link for link in links if not link.startswith("data:")]
        return page.title(), text, links, paths, stage.get_attribute("viewBox")

    own = [p for p in stored if has_page(p)]
    sample = [
        *(find(own, period=period) for period in (2, 5, 20, 126)),
        find(own, id="xs8_rr"),
        find(own, id="xq4_6frc"),
        find(own, id="xp2_7", rule="B3/S23"),
        find(own, rule="B1/S3"),
        find(own, rule="B3/S2-i34q", period=8),
        next(p for p in own if len(wall_names(p.walls)) == 1),
    ]
    page = visit(disk + "data.html")
    for pattern in sample:
        page.goto(disk + pattern_address(pattern))
        expected = shown()
        page.goto(f"{disk}view.html#{key_of(pattern)}")
        assert shown() == expected


def test_the_viewer_finds_every_pattern_and_no_other(visit, disk, stored):
    page = visit(disk + "view.html#b3s23/constructor")
    expect(page.locator("#missing")).to_be_visible()
    look_up = """async keys => {
        const index = await load("index");
        return Promise.all(keys.map(async key => {
            const [rule, id] = key.split("/");
            return (await lookUp(index, worldOf(rule, id), id)).card[0];
        }));
    }"""
    assert page.evaluate(look_up, [key_of(p) for p in stored]) == [p.id for p in stored]
    page.evaluate("location.hash = 'b3s23/xs4_33'")
    expect(page.locator("#name")).to_have_text("block")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_only_what_is_on_screen_moves_and_only_if_motion_is_welcome(visit, disk, motion):
    address = disk + "b3s23/bounded-period-2.html"
    page = visit(address, reduced_motion=motion, viewport={"width": 360, "height": 640})
    page.evaluate("""() => {
        window.moved = new Set();
        const all = [...document.querySelectorAll(".cards svg")];
        const note = ({ target }) => moved.add(all.indexOf(target.closest("svg")));
        new MutationObserver(changes => changes.forEach(note))
            .observe(document.querySelector(".cards"), { attributes: true, subtree: true });
    }""")
    if motion == "reduce":
        page.wait_for_timeout(1000)
        assert page.evaluate("moved.size") == 0
        page.get_by_role("button", name="Play all").click()
    page.wait_for_function("moved.has(0)")
    last = page.locator(".cards li").count() - 1
    assert not page.evaluate(f"moved.has({last})")
    page.locator(".cards li").last.scroll_into_view_if_needed()
    page.wait_for_function(f"moved.has({last})")


def test_lists_and_pattern_pages_are_readable_without_scripts(visit, disk, stored):
    page = visit(disk + "b3s23/bounded-period-1.html", java_script_enabled=False)
    page.get_by_role("link", name="Next").first.click()
    expect(page.locator(".cards svg:visible")).to_have_count(120)
    page.get_by_role("link", name="p18", exact=True).click()
    page.locator(".cards a").first.click()
    pattern = find(stored, period=18)
    assert [live(svg) for svg in page.locator("#strip svg").all()] == true_phases(pattern)
    expect(page.locator("[data-fact=period] dd").first).to_have_text("18")
    expect(page.locator("#rle")).to_have_text(pattern.rle)


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_every_kind_of_page_fits_the_screen_and_passes_axe(visit, served, scheme, width):
    page = visit(served, color_scheme=scheme, viewport={"width": width, "height": 800})
    for address in KINDS_OF_PAGE:
        page.goto(served + address)
        ready(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        violations = Axe().run(page).response["violations"]
        grave = [v for v in violations if v["impact"] in ("serious", "critical")]
        assert not [(address, v["id"], v["nodes"][0]["html"]) for v in grave]


def test_titles_and_names_stay_text(visit, stored, tmp_path):
    text = """</title></script><img id="planted" src=x> "' &amp; {{ 1 }} \\ é"""
    database = Database(tmp_path / "odd.db")
    with database.writing() as connection:
        patterns.save(
            connection, Columns.of([replace(find(stored, id="xp2_7", rule="B3/S23"), name=text)])
        )
    database.close()
    with Catalogue(tmp_path / "odd.db") as catalogue:
        catalogue.gallery(tmp_path / "site", title=text, name="<img")
    root = (tmp_path / "site").as_uri()
    page = visit(f"{root}/data.html")
    for address, place in {
        "index.html": ".cards b",
        "b3s23/xp2_7.html": "#name",
        "view.html#b3s23/xp2_7": "#name",
        "search.html?q=" + quote("<img"): "#results b",
    }.items():
        page.goto(f"{root}/{address}")
        expect(page.locator(place)).to_have_text(text)
        assert page.title().endswith(text) and not page.locator("img").count()


def test_the_browser_reads_rules_as_the_catalogue_does(visit, disk):
    rules = [str(seeded_rule(seed)) for seed in range(40)]
    tables = visit(disk + "data.html").evaluate("all => all.map(x => [...tableOf(x)])", rules)
    assert tables == [Rule(rule).table.tolist() for rule in rules]


@pytest.mark.parametrize("text", ["fishhook", "bi block", "long-boat", "octagon II", "BOAT"])
def test_search_knows_the_names_that_query_does(visit, disk, varied, text):
    with Catalogue(varied) as catalogue:
        wanted = sorted(p.name for p in catalogue.query(name=text))
    page = visit(f"{disk}search.html?world=b3s23-bounded&q={quote(text)}")
    assert wanted and sorted(found(page, len(wanted))) == wanted


def test_search_puts_the_commonest_first_and_says_what_it_ignores(visit, disk, varied, stored):
    with Catalogue(varied) as catalogue:
        wanted = list(catalogue.query(rows=4, cols=4, sort="-basin"))
    page = visit(f"{disk}search.html?world=b3s23-bounded&grid=4x4&sort=-share")
    assert found(page, 34)[:8] == [p.name or p.id for p in wanted[:8]]
    share = page.locator("#results em").first.inner_text()
    assert share == f"{100 * wanted[0].basin.share:.3g}% of 4×4"
    expect(page.locator("#ignored")).to_be_hidden()
    page.goto(f"{disk}search.html?world=b9s9-torus")
    found(page, len(stored))
    expect(page.locator("#ignored")).to_contain_text("world=b9s9-torus")


def test_on_a_phone_enter_searches_and_the_results_are_on_the_screen(visit, disk):
    page = visit(disk + "search.html", viewport={"width": 360, "height": 640})
    ready(page)
    expect(page.locator("#results li").first).to_be_in_viewport()
    page.get_by_text("Filters and order").click()
    page.get_by_label("Period", exact=True).fill("18")
    page.keyboard.press("Enter")
    found(page, 1)
    expect(page.locator("#results li").first).to_be_in_viewport()


def test_any_page_of_a_list_is_one_jump_away(visit, disk):
    page = visit(disk + "data.html")
    for address, reached in {
        "b3s23/bounded-period-1.html": "period-1-page-4.html",
        "search.html": "search.html?page=4",
    }.items():
        page.goto(disk + address)
        page.get_by_role("spinbutton", name="Page").first.fill("4")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(re.escape(reached) + "$"))


def test_the_keys_work_after_a_click_on_any_control(visit, disk, stored):
    page = visit(disk + pattern_address(find(stored, period=126)))
    for control in ("#forward", "#strip li:nth-child(3) button", "#phase", "#chart li", "#speed"):
        page.locator(control).first.click()
        if control == "#speed":
            page.keyboard.press("Escape")
        expect(page.locator("#stage")).to_be_in_viewport()
        for key in ("0", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
        expect(page.locator("#counter")).to_have_text("2 / 126")
        for label in ("Pause", "Play"):
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_text(label)


def test_the_player_follows_a_spaceship(visit, disk, stored):
    ship = find(stored, id="xq4_6frc")
    page = visit(disk + pattern_address(ship))
    stage, grounds = page.locator("#stage svg"), set()
    for time in range(9):
        assert live(stage) == naive.cells_of(ship.phases[time % 4])
        down, across = (int(length * (time % 4) / 4) for length in ship.displacement[:2])
        assert stage.locator(".rotor").get_attribute("transform") == f"translate({-across} {-down})"
        grounds.add(stage.evaluate(PATHS)["mark"])
        page.keyboard.press("ArrowRight")
    assert len(grounds) == 3


def test_a_pause_holds_on_the_next_page(visit, root):
    page = visit(root + "index.html", reduced_motion="no-preference")
    page.get_by_role("button", name="Pause all").click()
    page.goto(root + "b3s23/xp2_7.html")
    expect(page.locator("#motion")).to_have_text("Play all")
    expect(page.locator("#play")).to_have_text("Play")


def test_going_back_in_the_viewer_returns_to_the_same_place(visit, disk):
    page = visit(disk + "view.html#b3s23/xs8_rr", viewport={"width": 360, "height": 640})
    part = page.locator("#parts a").first
    part.evaluate("a => a.href = 'view.html#b3s23/xs4_33'")
    part.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 200
    part.click()
    expect(page.locator("#name")).to_have_text("block")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(page.locator("#name")).to_have_text("bi-block")
    page.wait_for_function(f"Math.abs(scrollY - {place}) < 2")


def test_the_json_is_saved_even_from_disk(visit, root, site):
    page = visit(root + "data.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="catalogue.json").click()
    assert download.value.suggested_filename == "catalogue.json"
    assert download.value.path().read_bytes() == (site / "catalogue.json").read_bytes()


@pytest.mark.parametrize("address", ["view.html#b3s23/xs4_33", "search.html"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda route: route.abort(), "is missing"),
        (lambda route: route.fulfill(body=""), "is damaged"),
        (lambda route: None, "has not arrived"),
    ],
    ids=["missing", "damaged", "hanging"],
)
def test_data_that_does_not_arrive_is_told_as_such(browser, served, address, answer, cause):
    with browser.new_context() as context:
        page = context.new_page()
        page.clock.install()
        page.route("**/data/index.js", answer)
        with page.expect_request("**/data/index.js"):
            page.goto(served + address, wait_until="domcontentloaded")
        if cause == "has not arrived":
            expect(page.locator("[role=status]")).to_contain_text("…")
            page.clock.run_for(16_000)
        expect(page.locator("#failure")).to_contain_text(cause)
        expect(page.get_by_text("No such pattern")).to_be_hidden()


def test_the_table_of_grids_fits_a_phone(visit, disk):
    page = visit(disk + "b3s23/bounded.html", viewport={"width": 360, "height": 640})
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
