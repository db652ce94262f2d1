"""The playground, held to what the catalogue and `identify` say."""

import html
import json
import random
import re
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
import pytest
from playwright.sync_api import expect

import naive
from browsing import LAPTOP, PHONE, find, live
from lifecat import Catalogue, identify
from lifecat.errors import BadInputError
from lifecat.formats.drawing import start_of
from lifecat.formats.lines import text_of
from lifecat.formats.reading import read
from lifecat.gallery.addresses import has_page, pattern_address
from lifecat.life.board import cropped, pack
from lifecat.life.grid import Topology
from lifecat.life.rule import Rule
from lifecat.life.run_lengths import rle_of, setting_on
from lifecat.patterns.names import starts as known_starts
from support import DATA, seeded_rule

END_OF = """text => {
    const { grid, cells } = parseRle(text);
    const run = runOf(cells, grid);
    run.work(Infinity);
    const { generation, whole, objects } = run.end;
    const ash = objects.map(each => [each.id, each.count, each.move && speedOf(each)]).sort();
    return grid.topology === "plane" ? [generation, ash] : [generation, whole?.id ?? null];
}"""
READ = """text => {
    try {
        const { grid, cells } = parseRle(text);
        const corner = grid.topology === "plane" ? boundsOf(cells).corner : 0;
        const places = moved(cells, -corner).map(cell => [rowOf(cell), colOf(cell)]);
        return [grid.rule, grid.topology, grid.rows ? [grid.rows, grid.cols] : null, places];
    } catch (error) {
        if (error.constructor !== Error) throw error;
        return null;
    }
}"""
OPENED = """hash => {
    const { grid, cells } = boardAt(`#${hash}`);
    const places = moved(cells, -boundsOf(cells).corner).map(cell => [rowOf(cell), colOf(cell)]);
    return [grid.rule, grid.topology, places];
}"""
GUN = known_starts()["gospergun"][1]
BLINKER = naive.cells_of([[0, 0, 0], [1, 1, 1]])


@pytest.fixture
def play(visit, disk):
    return lambda board="", **options: visit(f"{disk}play.html#{board}", **options)


def each_in(page, function, values):
    """As one string, since Playwright is slow to pass many small values."""
    call = f"text => JSON.stringify(JSON.parse(text).map({function}))"
    return json.loads(page.evaluate(call, json.dumps(values)))


def rle(board, rule, topology):
    rows, cols = board.shape
    setting = setting_on(rule, rows, cols, Topology(topology))
    return rle_of(pack(board), rows, cols, setting)


def press(page, *buttons):
    for button in buttons:
        page.locator(f"button:text-is('{button}')").click()


def load(page, text):
    page.locator("#rle").fill(text)
    press(page, "Load")


def shown(page):
    return live(page.locator("#stage svg"))


def middle_of(page, row, col):
    """Where a cell is on the screen."""
    place = f"new DOMPoint({col + 0.45}, {row}).matrixTransform(svg.getScreenCTM())"
    return page.locator("#stage svg").evaluate(f"svg => (({{ x, y }}) => ({{ x, y }}))({place})")


def test_its_ids_are_the_catalogues_in_any_orientation_phase_and_place(play, stored):
    chance, staying, starts = np.random.default_rng(0), [p for p in stored if not p.spaceship], []
    for p in staying:
        board = np.rot90(p.first_phases(9)[chance.integers(min(p.period, 9))], chance.integers(4))
        board = np.roll(board, chance.integers(9, size=2), (0, 1)) if p.torus else board[::-1]
        starts.append(rle(np.pad(board, (2, 3)) if p.free else board, p.rule, p.topology))
    assert each_in(play(), END_OF, starts) == [[0, p.id] for p in staying]


def test_random_boards_end_as_identify_says(play, seed=1, number=90):
    chance, starts, expected = np.random.default_rng(seed), [], []
    for n in range(number):
        rule = Rule("Life") if n % 2 else seeded_rule(n)
        board = chance.random(chance.integers(1, 13 if n % 2 else 5, size=2)) < 0.4
        starts.append(rle(board, rule, "bounded" if n % 3 else "torus"))
        end = identify(starts[-1].encode())
        expected.append([end.transient, end.pattern and end.pattern.id])
    assert each_in(play(), END_OF, starts) == expected


def test_random_starts_on_the_plane_leave_the_ash_that_identify_says(play, seed=2, number=30):
    chance, expected = np.random.default_rng(seed), []
    starts = [
        "2ob2o$2ob2o!",  # two blocks that touch
        "bo$2bo$3o2$6bo$7bo$5b3o!",  # two gliders in one lane
        "bo$2bo$3o30$31b3o$31bo$32bo!",  # two that meet later
        "10o!",
        "ob2o$3o$bo!",
        "x = 5, y = 4, rule = B2n3-q/S23-a4i\n4bo$bob2o$b2obo$o!",  # a ship with a distant spark
    ]
    for rule in chance.choice(["B3/S23", "B36/S23", "B3/S2-i34q"], number):
        starts.append(rle(chance.random((4, 4)) < 0.5, rule, "plane"))
    settled = {start: identify(start.encode(), max_generations=200).ash for start in starts}
    for ash in filter(None, settled.values()):
        expected.append(
            [ash.generation, sorted([p.id, n, p.speed] for p, n in ash.objects.items())]
        )
    assert len(expected) > 0.7 * len(starts)
    assert each_in(play(), END_OF, [start for start in settled if settled[start]]) == expected


def random_file(chance):
    """RLE as people save and paste it, and now and then damaged."""
    pick = chance.choice
    rules = ["B3/S23", "b3s23", "23/36", "S23/B3", "23/S3", "HighLife", "LifeHistory", "tlife"]
    rules += ["B03/S23", "B1x/S", "Lief", "B2-a3/S12ce", "B3/S23/3", seeded_rule(chance.random())]
    grid = pick(["", "", ":P5,5", ":T6,4", ":t7", ":P4,9", ":P0,0", ":K4,4", ":T5,0", ":P2,2"])
    rule, (x, y) = pick(rules) + grid, chance.choices([0, 1, 3, 3, 3, 4, 9], k=2)
    header = pick(
        [
            *[f"x = {x}, y = {y}, rule = {rule}"] * 3,
            *(f"x={x},y={y},rule={rule}", f"X = {x}, Y = {y}", f"#r {rule}\nx = {x}, y = {y}"),
            *(f"x = {x}, y = {y}, rul = {rule}", f"x = {x}, y = a", f"#R {rule}", ""),
            f"5, {rule.partition(':')[0]}, 1, 1, 4,",
        ]
    )
    above = [f"#CXRLE Pos={chance.randint(-3, 0)},{chance.randint(-3, 0)}", "#CXRLE Gen=4"]
    above += ["#N name", "#C two = o!", "#R -2 -2", "#CXRLE Pos=1"]
    runs = ["3o", "bo$2bo$3o", "2o2$ob\no", ".A$2.C$3E", "$o$o", "2x$o", "BO$3O", "o0b", "o?", ""]
    body = pick(runs[:3] * 2 + runs) + pick(["!", "!", "! and words", "2!", "", "3"])
    text = "\n".join([*chance.sample(above, chance.randint(0, 2)), header]) + pick("\n\n ") + body
    forms = [text, text, text.replace("\n", "\r\n"), f"See:\n[code]{text}[/code] o!"]
    return pick([*forms, f"```\n{text}\n```", re.sub("(?m)^", "> ", text)])


def as_the_command_reads(text):
    try:
        drawing = read(text.encode())
    except BadInputError:
        return None
    start = start_of(drawing)
    size = start.grid and list(start.board.shape)
    places = np.argwhere(start.board).tolist()
    return [start.rule, start.topology, size, places] if drawing.format == "RLE" else None


def test_files_are_read_or_refused_as_the_command_does(play, seed=0, number=600):
    chance, saved = random.Random(seed), sorted((DATA / "inputs").iterdir())
    texts = [text_of(path.read_bytes()) for path in saved if path.suffix != ".gz"]
    texts += [random_file(chance) for _ in range(number)]
    texts += [f"x = 1, y = 1, rule = {seeded_rule(n)}\no!" for n in range(40)]
    von_neumann = ["B2/S013V", "b134s24v:T6,4", "013/2V", "B1V", "/V", "B2/S013VHistory", "V"]
    von_neumann += ["B5/S1V", "B2a/S1V", "B0/SV", "B2/S1/3V", "MAPYYaGGA==", "MAPQAAAAA"]
    texts += [f"x = 1, y = 1, rule = {rule}\no!" for rule in von_neumann]
    expected = list(map(as_the_command_reads, texts))
    assert 0.25 < expected.count(None) / len(texts) < 0.75
    given = zip(texts, each_in(play(), READ, texts), expected, strict=True)
    assert not [(text, ours, theirs) for text, ours, theirs in given if ours != theirs]


def test_the_browser_reads_rules_as_the_catalogue_does(play):
    rules = [str(seeded_rule(seed)) for seed in range(40)]
    tables = each_in(play(), "rule => [...tableOf(rule)]", rules)
    assert tables == [Rule(rule).table.tolist() for rule in rules]


def test_a_run_is_named_linked_timed_and_weighed(visit, served, varied):
    with Catalogue(varied) as catalogue:
        (sample,), (fates,) = catalogue.fates(5, 6, sample=300), catalogue.fates(4, 5)
    page = visit(served + "play.html")
    ending = page.locator("#ending")
    press(page, "To the end")
    expect(ending).to_contain_text(f"After {sample.longest_transient} generations")
    load(page, "#C three cells\nx = 2, y = 2, rule = 23/3:P5,4\n2o$o!")
    expect(ending).to_be_empty()
    press(page, "Play")
    share = f"{100 * fates.basins['xs4_33'] / 2**20:.3g}% of all boards of the 4×5 grid"
    expect(ending).to_contain_text("After 1 generation it is a still life: block.")
    expect(ending).to_contain_text(share)
    page.locator("#ending a").click()
    expect(page.locator("#name")).to_have_text("block")


def test_a_share_that_was_imported_says_so(visit, merged_site):
    page = visit(f"{merged_site.as_uri()}/play.html#rows=4&cols=4&board=2o$o")
    press(page, "To the end")
    expect(page.locator("#ending")).to_contain_text("the 4×4 grid end this way (imported).")


def test_endings_are_told_in_the_words_of_identify_with_links(play):
    page, glider = play(), "a spaceship of period 4 and speed c/4 diagonal: glider."
    for text, (words, *ids) in {
        "#CXRLE Pos=-2,-2\nx = 3, y = 1, rule = B3/S23:P5,5\n3o!": [
            "After 2 generations it has died"
        ],
        "x = 3, y = 3 bo$2bo$3o!": [f"From the start it is {glider}", "xq4_153"],
        "x = 3, y = 3, rule = Life:T30,31\nbo$2bo$3o!": [f"{glider}It goes round", "xq4_153"],
        "x = 7, y = 7, rule = Life:T7,7\n2o4bo!": [
            "it is an oscillator of period 2: blinker.",
            "xp2_7",
        ],
        "x = 3, y = 1, rule = B38/S23\n3o!": ["period 2: blinker.This gallery does not list it."],
        "x = 3, y = 1, rule = B3/S12\n2o!": ["it is a still life: xs2_3."],
        "x = 2, y = 2, rule = B2/S\n2o$2o!": ["cells, and has not settled."],
        f"x = 36, y = 9\n{GUN}": ["it gains 5 cells every 30 gen"],
        "x = 4, y = 3\nob2o$3o$bo!": [
            "After 148 generations it is 28 cells: 3 × block, 2 × glider, ship.They never meet",
            *("xs4_33", "xq4_153", "xs6_356"),
        ],
    }.items():
        load(page, text)
        press(page, "To the end")
        expect(page.locator("#ending")).to_contain_text(words)
        links = page.locator("#ending a").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        )
        assert links == [f"b3s23/{id}.html" for id in ids]


@pytest.mark.parametrize(
    "wanted", [{"period": 18}, {"name": "toad"}, {"period": 20}, {"id": "xq4_153"}]
)
def test_a_pattern_opens_in_it_as_itself(visit, disk, stored, wanted):
    pattern = find(stored, rule="B3/S23", **wanted)
    page = visit(disk + pattern_address(pattern))
    page.get_by_role("link", name="Open in the playground").click()
    press(page, "To the end")
    expect(page.locator("#ending")).to_contain_text("From the start")
    expect(page.locator("#ending a")).to_have_attribute("href", pattern_address(pattern))


def test_the_links_of_a_rule_range_run_the_pattern_in_those_rules(play, site, stored):
    links, expected = [], []
    for p in filter(has_page, stored[::10]):
        text = (site / pattern_address(p)).read_text("utf-8")
        for rule in (p.min_rule, p.max_rule):
            link = re.search(f'#(rule={re.escape(rule)}&[^"]*)">{re.escape(rule)}<', text)[1]
            links.append(html.unescape(link))
            expected.append([rule, 0, p.period])
    ended = """hash => {
        const { grid, cells } = boardAt(`#${hash}`);
        const run = runOf(cells, grid);
        run.work(Infinity);
        return [grid.rule, run.end.generation, run.end.period];
    }"""
    assert each_in(play(), ended, links) == expected


def test_every_link_into_it_opens_the_board_that_it_names(play, site):
    """The pages have them in attributes, and the viewer's data in strings."""
    links = set()
    for path in [*site.rglob("*.html"), *site.glob("data/portraits-*.js")]:
        own = "|#" if path.name == "play.html" else ""
        found = re.findall(
            f'"(?:(?:\\.\\./)?play\\.html#{own})([^"]*=[^"]*)"', path.read_text("utf-8")
        )
        links.update(map(html.unescape, found))
    links, expected = sorted(links), []
    assert len(links) > 500

    @cache
    def places(runs):
        return np.argwhere(cropped(read(f"x = 0, y = 0\n{runs}!".encode()).board)).tolist()

    for fields in (dict(parse_qsl(link, keep_blank_values=True)) for link in links):
        assert "o" in fields["board"], fields
        rule, topology = fields.get("rule", "B3/S23"), fields.get("topology", "bounded")
        expected.append([rule, topology, places(fields["board"])])
    assert each_in(play(), OPENED, links) == expected


def test_the_well_known_starts_open_as_themselves(play, visit, disk):
    page = play()
    for name, runs in dict(known_starts().values()).items():
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("#rle")).to_have_value(
            rle(read(runs.encode()).board, "B3/S23", "plane")
        )
    page = visit(disk + "about.html")
    page.get_by_role("link", name="over a thousand generations").click()
    press(page, "To the end")
    expect(page.locator("#ending")).to_contain_text("After 1,103 generations")


@pytest.mark.parametrize("finger", [False, True])
def test_what_is_typed_before_a_press_on_the_board_is_taken_or_refused(play, finger):
    page = play("rows=5&cols=5&board=$3o", **({"has_touch": True} if finger else {}))
    touch = page.touchscreen.tap if finger else page.mouse.click

    def type_and_press(name, text):
        page.locator(f"[name={name}]").fill(text)
        page.locator("#stage").scroll_into_view_if_needed()
        touch(**middle_of(page, 3, 3))

    type_and_press("rule", "highlife")
    expect(page).to_have_url(re.compile(r"rule=B36/S23.*board=\$3o2\$3bo$"))
    type_and_press("cols", "6")
    expect(page).to_have_url(re.compile("rule=B36/S23.*rows=5&cols=6"))
    type_and_press("cols", "1")
    expect(page.locator("#fault")).to_contain_text("cells fell outside")
    press(page, "Bring back")
    address = page.url
    type_and_press("rule", "Lief")
    press(page, "Clear", "Random board")
    expect(page.locator("#fault")).to_contain_text("not a rule")
    assert (page.url, page.locator("[name=rule]").input_value()) == (address, "Lief")


def test_a_board_is_drawn_by_keys_and_by_a_quick_drag_and_kept_in_the_address(play):
    page = play("rule=highlife&topology=torus&rows=5&cols=7")
    page.locator("#full").focus()
    for key in ("Tab", "ArrowDown", "Enter", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    page.mouse.move(**middle_of(page, 3, 0))
    page.mouse.down()
    page.mouse.move(**middle_of(page, 3, 5))
    page.mouse.up()
    drawn = {(1, 0), (1, 6), *((3, col) for col in range(6))}
    assert shown(page) == drawn
    expect(page).to_have_url(re.compile(re.escape("board=$o5bo2$6o") + "$"))
    page.keyboard.press("Control+z")
    assert shown(page) == {(1, 0), (1, 6)}
    page.keyboard.press("Control+Shift+Z")
    page.get_by_role("link", name="Skip to the content").press("Enter")
    page.reload()
    assert shown(page) == drawn
    expect(page.locator("#rle")).to_have_value(re.compile("rule = B36/S23:T7,5"))
    press(page, "Full screen")
    assert page.locator("#stage").bounding_box()["width"] == page.evaluate("innerWidth")
    page.keyboard.press("Escape")


def test_a_finger_taps_scrolls_and_draws_when_asked_to_and_two_move_the_view(play):
    page = play("rows=5&cols=5&board=$3o", size=PHONE, has_touch=True, is_mobile=True)
    address, session = page.url, page.context.new_cdp_session(page)

    def touch(*moves):
        """Each move is the cells that the fingers are on."""
        points = [[middle_of(page, *cell) | {"id": n} for n, cell in enumerate(x)] for x in moves]
        kinds = ["touchStart", *["touchMove"] * (len(moves) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*points, []], strict=True):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    page.touchscreen.tap(**middle_of(page, 4, 4))
    expect(page.locator("#counter")).to_contain_text("4 cells")
    press(page, "Undo", "Drag to draw")
    touch([(3, 0)], [(3, 1)], [(3, 4)])
    expect(page.locator("#counter")).to_contain_text("8 cells")
    press(page, "Undo")
    touch([(2, 2), (3, 2)], [(2, 2), (3, 2.1)])
    press(page, "Drag to draw", "Fit")
    page.evaluate("scrollTo(0, 0)")
    row, col, scale = view(page)
    touch([(2, 1), (2, 3)], [(2, 0.6), (2, 3.4)], [(2.5, 0.6), (2.5, 3.4)])
    page.wait_for_function(f"stage.view().row < {row - 0.3}")
    assert view(page) == pytest.approx([row - 0.5 / 1.4, col, 1.4 * scale], rel=0.1)
    press(page, "Fit")
    touch([(4, 2)], [(3, 2)], [(0, 2)])
    page.wait_for_function("scrollY > 0")
    assert shown(page) == BLINKER
    assert page.url.endswith(address.partition("#")[2])


def test_whatever_changes_the_board_can_be_undone_and_redone(play):
    page = play("rows=5&cols=5&board=$3o")
    unharmed = page.locator("#rle").input_value()
    for harm in (
        lambda: press(page, "Clear"),
        lambda: press(page, "Random board"),
        lambda: load(page, "x = 2, y = 2\n2o$2o!"),
        lambda: page.get_by_role("link", name="acorn").click(),
        lambda: page.locator("[name=rows]").press("Backspace") or page.keyboard.type("1\n"),
    ):
        page.locator("[name=rows]").select_text()
        harm()
        expect(page).not_to_have_url(re.compile(re.escape("rows=5&cols=5&board=$3o")))
        expect(page.locator("#rle")).not_to_have_value(unharmed)  # A link's address changes first.
        harmed = shown(page), page.url
        press(page, "Undo")
        assert shown(page) == BLINKER != harmed[0]
        press(page, "Redo")
        assert (shown(page), page.url) == harmed
        press(page, "Undo")
    page.get_by_label("Step forward").click()
    page.mouse.click(**middle_of(page, 4, 4))
    assert shown(page) == {(0, 1), (1, 1), (2, 1), (4, 4)}
    press(page, "Undo")
    expect(page.locator("#counter")).to_contain_text("Generation 1")
    press(page, "Restart")
    assert shown(page) == BLINKER


def test_a_fault_moves_nothing_and_a_change_is_undone_from_its_field_or_after_leaving(play):
    page = play("rows=5&cols=5&board=$3o", size=LAPTOP)
    place, cols = page.locator("#stage").bounding_box(), page.locator("[name=cols]")
    for undo in (lambda: cols.press("Control+z"), lambda: press(page, "Bring back")):
        cols.fill("1")
        cols.press("Enter")
        expect(page.locator("#fault")).to_contain_text("2 cells fell outside")
        assert page.locator("#stage").bounding_box() == place
        undo()
        assert (shown(page), cols.input_value()) == (BLINKER, "5")
    press(page, "Clear")
    page.get_by_role("link", name="Data").click()
    page.go_back()
    page.reload()
    press(page, "Undo")
    assert shown(page) == BLINKER


def view(page):
    """The row and column in the middle of the picture, and the pixels that a cell takes."""
    return page.locator("#stage svg").evaluate("""svg => {
        const [box, matrix] = [svg.getBoundingClientRect(), svg.getScreenCTM()];
        const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
        const { x, y } = middle.matrixTransform(matrix.inverse());
        return [y, x, matrix.a];
    }""")


def test_the_view_stays_on_a_gun_until_it_is_asked_to_fit(play):
    page = play(f"topology=plane&board={GUN.rstrip('!')}")
    first, gun, counter = view(page), shown(page), page.locator("#counter")
    page.evaluate("controls.stopAt(900)")
    assert view(page) == first and gun < shown(page)
    expect(counter).to_contain_text(f"186 cells, {186 - len(shown(page))} out of view")
    page.keyboard.press("f")
    assert len(shown(page)) == 186
    expect(counter).to_have_text("Generation 900 · 186 cells")
    fitted = view(page)
    press(page, "Restart")
    assert view(page) == fitted != first


def test_a_board_opens_whole_however_wide_and_its_cells_can_be_seen(play):
    page = play("topology=plane&board=3o9000b3o")
    assert len(shown(page)) == 6
    width = page.locator("#stage .rotor").evaluate("path => getComputedStyle(path).strokeWidth")
    assert float(width.removesuffix("px")) * view(page)[2] > 1.9


def test_mouse_and_keys_move_the_view_and_drawing_leaves_it_alone(play):
    page = play("topology=plane&rows=12&cols=12&board=$3o")
    start, place = view(page), middle_of(page, 1, 1)
    page.mouse.move(**place)
    page.mouse.wheel(0, 120)
    page.wait_for_function(f"stage.scale() < {0.9 * start[2]}")
    assert middle_of(page, 1, 1) == pytest.approx(place, abs=1)
    for button, key in (("right", "a"), ("left", "Shift")):
        page.keyboard.down(key)
        page.mouse.down(button=button)
        page.mouse.move(**(place := {"x": place["x"] + 40, "y": place["y"] + 20}))
        page.mouse.up(button=button)
        page.keyboard.up(key)
        assert middle_of(page, 1, 1) == pytest.approx(place, abs=2)
    row, col, scale = view(page)
    for key in ("Shift+ArrowUp", "Shift+ArrowLeft", "]", "]", "["):
        page.keyboard.press(key)
    moved = view(page)
    assert moved == pytest.approx([row - 60 / scale, col - 60 / scale, 1.5 * scale], abs=0.01)
    page.mouse.click(**middle_of(page, -2, -3))
    assert (shown(page), view(page)) == (BLINKER | {(-2, -3)}, moved)
    page.get_by_label("Zoom out").click()
    further = view(page)
    press(page, "Undo")
    assert (shown(page), view(page)) == (BLINKER, further) and further != moved


def test_a_grid_can_be_magnified_but_not_lost(play):
    page = play("rows=40&cols=40&board=$3o")
    whole = view(page)
    for key in ("[", "Shift+ArrowDown"):
        page.keyboard.press(key)
    assert view(page) == pytest.approx(whole)
    for key in "]]]":
        page.keyboard.press(key)
    expect(page.locator("#counter")).to_contain_text("3 out of view")
    page.locator("#full").press("Tab")
    for _ in range(10):
        page.keyboard.press("ArrowUp")
    expect(page.locator("#stage .cursor")).to_be_in_viewport(ratio=1)
    press(page, "Fit")
    assert view(page) == pytest.approx(whole)


@pytest.mark.parametrize("runs", ["2o$2o5000$5000b2o", "150o$" * 150], ids=["wide", "full"])
def test_a_drawing_on_a_very_large_board_can_be_undone_linked_and_loaded(play, runs):
    page = play("topology=plane&rows=8&cols=8")
    grow = "runs => change({ ...board, cells: parseRuns(runs).cells }, { view: stage.view() })"
    page.evaluate(grow, runs)
    cells = page.evaluate("board.cells.length") + 1
    for col in (3, 4):
        page.mouse.click(**middle_of(page, -1, col))
    for step in (lambda: press(page, "Undo"), page.reload, lambda: press(page, "Load")):
        step()
        expect(page.locator("#counter")).to_contain_text(f"· {cells:,} cells")
        expect(page.locator("#fault")).to_be_hidden()


@pytest.mark.parametrize("board", ["ob2o$3o$bo", "3o"])
def test_back_from_an_object_finds_the_ending_the_generation_and_the_view(play, board):
    page = play(f"topology=plane&board={board}")
    press(page, "To the end", "Fit")
    link = page.locator("#ending a").first
    expect(link).to_be_visible()
    before, looking = page.locator("#screen").inner_text(), view(page)
    link.click()
    page.go_back()
    expect(link).to_be_focused()
    assert (page.locator("#screen").inner_text(), view(page)) == (before, looking)


def test_a_smaller_grid_keeps_as_many_cells_as_fit(play):
    page = play("rows=9&cols=9&board=7$3o")
    carried = """([hash, rows, cols]) =>
        runsOf(carriedTo({ topology: "bounded", rows, cols }, boardAt(`#${hash}`)))"""
    cases = {
        ("rows=9&cols=9&board=$b3o", 5, 5): "$b3o",
        ("rows=9&cols=9&board=7$6b3o", 5, 5): "4$2b3o",
        ("rows=9&cols=9&board=o6$6b3o", 3, 3): "2$3o",
        ("topology=plane&rows=9&cols=9&top=-20&left=-3&board=3o", 9, 9): "3o",
        ("topology=torus&rows=9&cols=9&board=2o6bo", 4, 4): "b3o",
    }
    assert each_in(page, carried, list(cases)) == list(cases.values())
    page.locator("[name=rows]").fill("2")
    page.keyboard.press("Enter")
    assert shown(page) == BLINKER
    expect(page.locator("#fault")).to_be_hidden()


@pytest.mark.parametrize("text", ["2o$2o!", "#N block\nx = 2, y = 2, rule = B3/S23:P2,2\n2o$2o!"])
def test_a_click_in_the_box_and_a_paste_loads_what_was_pasted(play, text):
    page = play("rows=3&cols=3&board=$3o")
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#rle").click()
    page.keyboard.press("Control+v")
    assert shown(page) == {(0, 0), (0, 1), (1, 0), (1, 1)}


def test_typed_rle_stays_until_it_is_loaded_or_discarded(play):
    page = play("rows=3&cols=3&board=$3o")
    box = page.locator("#rle")
    box.fill("2o$2o")
    page.mouse.click(**middle_of(page, 0, 0))
    press(page, "Clear", "Undo", "Copy")
    expect(box).to_have_value("2o$2o")
    press(page, "Discard my text")
    expect(box).to_have_value(re.compile(re.escape("o$3o!")))


def test_the_box_gives_the_present_generation_and_takes_a_paste_in_part(play):
    page = play("rows=3&cols=3&board=$3o")
    box, header = page.locator("#rle"), "x = 3, y = 3, rule = B3/S23:P3,3\n"
    page.get_by_label("Step forward").click()
    press(page, "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == header + "bo$bo$bo!\n"
    page.evaluate("navigator.clipboard.writeText('2o')")
    box.evaluate(f"box => (box.focus(), box.setSelectionRange({len(header)}, {len(header) + 2}))")
    page.keyboard.press("Control+v")
    expect(box).to_have_value(header + "2o$bo$bo!")
    for key in ("Control+a", "Control+v"):
        page.keyboard.press(key)
    expect(box).to_have_value(header + "$2o!")


def test_a_long_run_shows_that_it_is_running_and_can_be_stopped(play):
    long = "rule=B2/S&topology=torus&rows=90&cols=97&board=2o$bo"
    page = play(long, motion="no-preference", storage_state={})
    for stop in ("Stop", "Pause all"):
        press(page, "To the end")
        expect(page.locator("#counter")).to_contain_text("Running…")
        press(page, stop)
        expect(page.locator("#counter")).to_contain_text("Generation")
    press(page, "Play all", "Play", "Pause all")
    expect(page.locator("#play")).to_have_text("Play")


def test_a_look_up_that_failed_is_tried_again(visit, served):
    page = visit(served + "play.html#rows=3&cols=3&board=$3o")
    page.route("**/data/index.js", lambda route: route.fulfill(body=""), times=1)
    press(page, "To the end", "Try again")
    expect(page.locator("#ending")).to_contain_text("period 2: blinker")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_ending_and_faults_are_on_the_screen(play, size):
    page = play("rows=3&cols=3&board=3o2", size=size)
    expect(page.locator("#fault")).to_contain_text("this link cannot be shown")
    expect(page.locator("#fault")).to_be_in_viewport(ratio=1)
    assert not shown(page) and page.url.endswith("board=3o2")
    page.evaluate("location.hash = 'rows=4&cols=5&board=2o$o'")
    page.evaluate("scrollTo(0, 0)")
    press(page, "To the end")
    expect(page.locator("#ending .note")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    load(page, "hello")
    expect(page.locator("#fault")).to_be_in_viewport(ratio=1)


def test_bad_input_is_named_and_changes_nothing(play):
    page = play("rows=3&cols=3&board=$3o")
    for text, cause in {
        "hello": "not RLE",
        "x = 3, y = 1, rule = B03/S23\n3o!": "B0",
        "x = 3, y = 1, rule = B1x/S\n3o!": "not a rule",
        "x = 3, y = 1, rule = B3/S23:K4,4\n3o!": "not supported",
        "x = 5, y = 1, rule = B3/S23:P2,2\n5o!": "outside",
        "x = 3, y = 1, rule = B3/S23:T101,5\n3o!": "from 1 to 100",
        "x = 3, y = 3": "No cells",
        "999999999o!": "too large",
    }.items():
        load(page, text)
        expect(page.locator("#fault")).to_contain_text(cause)
    page.evaluate("location.hash = 'rows=<b>&cols=3'")
    expect(page.locator("#fault")).to_contain_text("whole numbers")
    assert shown(page) == BLINKER
