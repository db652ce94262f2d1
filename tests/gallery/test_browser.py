"""The gallery in Chromium, opened from disk and from a sub-path of a server."""

import re
from dataclasses import replace
from urllib.parse import quote

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

import naive
from browsing import LAPTOP, PATHS, PHONE, find, live, ready, true_phases
from lifecat import Catalogue
from lifecat.gallery.addresses import has_page, key_of, pattern_address
from lifecat.life.grid import wall_names
from lifecat.patterns.columns import Columns
from lifecat.store import patterns
from lifecat.store.database import Database
from support import cells_in_path

KINDS_OF_PAGE = [
    "index.html",
    "b3s23/torus.html",
    "b3s23/bounded-grid-8x8.html",
    "b3s23/bounded-period-1-page-5.html",
    "b3s23/wp18_4x5_44622.html",
    "view.html#b3s23/xs8_rr",
    "search.html?grid=4x5&period=3-",
    "data.html",
    "b3s23/bounded-grid-4x5.html",
    "b3s23/plane.html",
    "b3s23/xq4_6frc.html",
    "counts.html",
    "b3s23/plane-fates-3x4.html",
]
REPEATS = ":is(ul:not(.key), ol, dl, .censuses tbody) > :nth-child(n + 4)"
GRAVE_FAULTS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    return grave.map(({ id, nodes }) => [id, nodes[0].html]);
}"""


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


@pytest.mark.parametrize(
    ("root", "address"),
    [("disk", "b3s23/wp18_4x5_44622.html"), ("served", "view.html#b3s23/wp18_4x5_44622")],
)
def test_rle_is_copied_and_downloaded(visit, request, stored, root, address):
    page = visit(request.getfixturevalue(root) + address)
    page.evaluate("navigator.clipboard.writeText('')")
    rle = find(stored, id="wp18_4x5_44622").rle + "\n"
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == rle
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "wp18_4x5_44622.rle"
    assert download.value.path().read_text() == rle


def test_a_very_long_id_is_cut_short_on_the_screen_and_in_its_download(visit, disk, stored):
    id = max((p.id for p in stored), key=len)
    page = visit(f"{disk}view.html#b3s23/{id}", size=PHONE)
    expect(page.locator("#stage")).to_be_in_viewport()
    expect(page.locator("#id")).to_have_text(id)
    name = page.locator("#download").get_attribute("download")
    assert len(id) > 300 and len(page.title()) < 100 and re.fullmatch(r"[\w-]{48}\.rle", name)
    page.goto(f"{disk}search.html?q={id}")
    assert page.locator("#results li").bounding_box()["height"] < PHONE["height"] / 2


def test_the_viewer_shows_just_what_a_page_does(visit, disk, stored):
    def shown():
        expect(page.locator("#portrait")).to_be_visible()
        *rest, paths = page.evaluate(f"""() => {{
            const [article, svg] = ["#portrait", "#stage svg"].map(x => document.querySelector(x));
            const links = [...article.querySelectorAll("a")].filter(a => a.checkVisibility());
            const pages = links.map(a => a.href).filter(href => !href.startsWith("data:"));
            const words = article.innerText.split(/\\s+/).join(" ");
            return [document.title, words, pages, svg.getAttribute("viewBox"), ({PATHS})(svg)];
        }}""")
        walls = sorted(paths.pop("wall", "").split("M"))
        return rest, walls, {name: d for name, d in paths.items() if d}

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
    for pattern in sample:
        page = visit(disk + pattern_address(pattern))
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


def test_any_page_of_a_list_is_one_jump_away(visit, disk):
    for address, reached in {
        "b3s23/bounded-period-1.html": "period-1-page-4.html",
        "search.html": "search.html?page=4",
    }.items():
        page = visit(disk + address)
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


def test_a_pause_holds_on_the_next_page(visit, disk):
    page = visit(disk + "about.html", motion="no-preference", storage_state={})
    page.get_by_role("button", name="Pause all").click()
    page.goto(disk + "b3s23/xp2_7.html")
    expect(page.locator("#motion")).to_have_text("Play all")
    expect(page.locator("#play")).to_have_text("Play")


def test_going_back_in_the_viewer_returns_to_the_same_place(visit, disk):
    page = visit(disk + "view.html#b3s23/xs8_rr", size=PHONE)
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


@pytest.mark.parametrize("root", ["disk", "served"])
def test_the_json_is_saved_even_from_disk(visit, request, site, root):
    page = visit(request.getfixturevalue(root) + "data.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="catalogue.json").click()
    assert download.value.suggested_filename == "catalogue.json"
    assert download.value.path().read_bytes() == (site / "catalogue.json").read_bytes()


def test_only_what_is_on_screen_moves_and_only_if_motion_is_welcome(visit, disk):
    page = visit(disk + "b3s23/bounded-period-2.html", size=PHONE, fake_clock=True)
    page.evaluate("""() => {
        window.stepped = new Set();
        const all = [...document.querySelectorAll(".cards svg")];
        const note = ({ target }) => stepped.add(all.indexOf(target.closest("svg")));
        new MutationObserver(changes => changes.forEach(note))
            .observe(document.querySelector(".cards"), { attributes: true, subtree: true });
    }""")
    page.clock.run_for(1000)
    assert page.evaluate("stepped.size") == 0
    page.get_by_role("button", name="Play all").click()
    page.wait_for_function("stepped.has(0)")
    last = page.locator(".cards li").count() - 1
    assert not page.evaluate(f"stepped.has({last})")
    page.locator(".cards li").last.scroll_into_view_if_needed()
    page.wait_for_function(f"stepped.has({last})")


def test_a_spaceship_flies_over_a_field_and_its_card_follows_it(visit, disk, stored):
    ship = find(stored, id="xq4_6frc")
    page = visit(disk + pattern_address(ship))
    stage = page.locator("#stage svg")
    rows, cols = (n + 1 for n in max(cells_in_path(stage.evaluate(PATHS)["dead"])))
    assert min(rows, cols) >= 2 * max(ship.height, ship.width)
    cells = live(stage)
    assert len(cells) == ship.board.sum()
    for _ in range(3):  # by then it has crossed an edge of the field
        page.evaluate("for (let n = 0; n < 11; n++) byId('forward').click()")
        for _ in range(11):
            cells = naive.step(cells, rows, cols, "B3/S23", True)
        assert live(stage) == cells
    card = visit(disk + "b3s23/plane-period-4.html", motion="no-preference").locator(".cards svg")
    ground = card.first.locator(".mark")
    expect(ground).not_to_have_attribute("d", ground.get_attribute("d"))
    expect(page.locator("footer i.mark")).to_be_attached()


def test_a_long_lived_start_plays_as_it_does_on_the_plane(visit, disk):
    page = visit(disk + "b3s23/plane-fates-3x4.html", fake_clock=True)
    svg = page.locator("#longest svg").first
    start = live(svg)
    svg.scroll_into_view_if_needed()
    # The page learns what is on screen at its next frame, which the fake clock cannot hasten.
    expect(svg).to_be_in_viewport()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.locator("#motion").dispatch_event("click")
    page.clock.run_for(2050)
    for _ in range(25):
        start = naive.step(start, 64, 64)
    assert live(svg) == start


def test_every_kind_of_page_fits_the_screen_and_passes_axe(visit, served):
    """Axe is slow to start, so it sees the contents of all the pages in one frame."""
    contents, grave = "", []
    for address in KINDS_OF_PAGE:
        ready(page := visit(served + address, size=PHONE))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
        contents += page.locator("main").inner_html()
    for address, more in {"about.html": contents, "play.html": ""}.items():
        page = visit(served + address)
        page.evaluate("html => byId('main').insertAdjacentHTML('beforeend', html)", more)
        page.evaluate(f"document.querySelectorAll('{REPEATS}').forEach(item => item.remove())")
        page.evaluate(AXE_SCRIPT)
        for size, scheme in [(LAPTOP, "dark"), (PHONE, "light")]:
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            grave += [(scheme, *fault) for fault in page.evaluate(GRAVE_FAULTS)]
    assert not grave


def test_on_a_phone_the_table_of_grids_fits_and_ids_and_numbers_can_be_read(visit, disk):
    page = visit(disk + "b3s23/bounded.html", size=PHONE)
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    sizes = "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    assert min(page.locator(".grids :is(th, b, small):visible").evaluate_all(sizes)) >= 12
    expect(page.get_by_text("Another rule or topology")).to_be_in_viewport()
    page.goto(disk + "b1s1/bounded-period-1022.html")
    assert page.locator(".cards code").evaluate("id => id.scrollWidth <= id.clientWidth")
    page.goto(disk + "b3s23/bounded-grid-4x5.html")
    assert page.locator(".histogram span").all_inner_texts()[:4] == ["1", "10", "100", "1,000"]
    page.get_by_text("The numbers").click()
    expect(page.locator(".numbers li").first).to_be_visible()


def test_on_paper_a_page_is_white_and_whole_and_has_no_controls(visit, disk, stored):
    page = visit(disk + pattern_address(find(stored, period=126)))
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("h1")).to_have_css("color", "rgb(29, 36, 51)")
    expect(page.locator(":is(#controls, #copy, .masthead nav):visible")).to_have_count(0)
    assert page.locator("#strip").evaluate("strip => strip.scrollWidth <= strip.clientWidth")


def test_the_focus_stays_in_sight_in_the_strip_and_comes_back_with_the_page(visit, disk):
    page = visit(disk + "b1s1/bounded-period-126.html", motion="no-preference")
    page.locator(".cards a").press("Enter")
    expect(page.locator("#play")).to_have_text("Pause")
    page.locator("#strip").press("Tab")
    page.evaluate("for (let n = 0; n < 30; n++) byId('forward').click()")
    expect(page.locator("#strip :focus")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".cards a")).to_be_focused()


@pytest.mark.parametrize("address", ["view.html#b3s23/xs4_33", "search.html"])
def test_data_that_does_not_arrive_is_told_as_such(browser, served, address):
    answers = {
        "is missing": lambda route: route.abort(),
        "is damaged": lambda route: route.fulfill(body=""),
        "has not arrived": lambda route: None,
    }
    with browser.new_context() as context:
        page = context.new_page()
        page.clock.install()
        for cause, answer in answers.items():
            page.route("**/data/index.js", answer)
            with page.expect_request("**/data/index.js"):
                if page.url == "about:blank":
                    page.goto(served + address, wait_until="domcontentloaded")
                else:
                    page.get_by_role("button", name="Try again").click()
            if cause == "has not arrived":
                expect(page.locator("p[role=status]")).to_contain_text("…")
                page.clock.run_for(16_000)
            expect(page.locator("#failure")).to_contain_text(cause)
            expect(page.get_by_text("No such pattern")).to_be_hidden()
