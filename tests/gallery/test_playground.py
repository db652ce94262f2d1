"""The playground, held to what the catalogue and `identify` say."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import naive
from browsing import find, live
from lifecat import Catalogue, identify
from lifecat.gallery.addresses import pattern_address
from lifecat.life.rule import Rule
from support import seeded_rule

END_OF = """([rule, torus, rows]) => {
    const grid = { rule, torus, rows: rows.length, cols: rows[0].length };
    const run = runFrom(Uint8Array.from(rows.flat()), grid);
    run.reach(run.limit);
    const { transient, cycle } = run.end();
    return [transient, cycle[0].includes(1) ? idOf(cycle, grid) : null];
}"""


def ends_of(page, starts):
    starts = [(str(rule), torus, board.astype(int).tolist()) for rule, torus, board in starts]
    return page.evaluate(f"all => all.map({END_OF})", starts)


def test_its_ids_are_the_catalogues_in_any_orientation_phase_and_place(visit, disk, stored):
    chance, staying, starts = np.random.default_rng(0), [p for p in stored if not p.spaceship], []
    for p in staying:
        board = np.rot90(p.first_phases(9)[chance.integers(min(p.period, 9))], chance.integers(4))
        board = np.roll(board, chance.integers(9, size=2), (0, 1)) if p.torus else board[::-1]
        starts.append((p.rule, p.torus, np.pad(board, (2, 3)) if p.free else board))
    assert ends_of(visit(disk + "play.html"), starts) == [[0, p.id] for p in staying]


def test_random_boards_end_as_identify_says(visit, disk):
    chance, starts, expected = np.random.default_rng(1), [], []
    for n in range(90):
        rule, torus = Rule("Life") if n % 2 else seeded_rule(n), n % 3 == 0
        board = chance.random(chance.integers(1, 13 if n % 2 else 5, size=2)) < 0.4
        topology, (rows, cols) = "torus" if torus else "bounded", board.shape
        end = identify(board, rows=rows, cols=cols, rule=rule, topology=topology)
        starts.append((rule, torus, board))
        expected.append([end.transient, end.pattern and end.pattern.id])
    assert ends_of(visit(disk + "play.html"), starts) == expected


def test_a_run_is_named_linked_timed_and_weighed(visit, root, varied):
    with Catalogue(varied) as catalogue:
        (fates,) = catalogue.fates(4, 5)
    page = visit(root + "index.html")
    page.get_by_role("link", name="Try a board of your own").click()
    page.get_by_role("button", name="To the end").click()
    expect(page.locator("#ending")).to_contain_text(f"After {fates.longest_transient} generations")
    page.get_by_label("RLE:").fill("#C three cells\nx = 2, y = 2, rule = 23/3\n2o$o!")
    page.get_by_role("button", name="Load").click()
    expect(page.locator("#ending")).to_be_empty()
    page.get_by_role("button", name="Play", exact=True).click()
    share = f"{100 * fates.basins['xs4_33'] / 2**20:.3g}% of all boards of the 4×5 grid"
    expect(page.locator("#ending")).to_contain_text("After 1 generation it is block, a still life.")
    expect(page.locator("#ending")).to_contain_text(share)
    page.locator("#ending a").click()
    expect(page.locator("#name")).to_have_text("block")


def test_a_board_is_drawn_by_touch_and_by_keys_and_kept_in_the_address(visit, disk):
    page = visit(disk + "play.html#rule=highlife&topology=torus&rows=5&cols=7", has_touch=True)
    stage = page.locator("#stage svg")
    page.get_by_role("link", name="Skip to the content").focus()
    for key in ("Enter", "Tab", "ArrowDown", "Enter", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    page.locator("#stage").tap()
    assert live(stage) == {(1, 0), (1, 6), (2, 3)}
    expect(page).to_have_url(re.compile(re.escape("board=$o5bo$3bo") + "$"))
    shared = visit(page.url)
    assert live(shared.locator("#stage svg")) == live(stage)
    expect(shared.get_by_label("RLE:")).to_have_value(re.compile("rule = B36/S23:T7,5"))
    shared.get_by_role("button", name="Random board").click()
    assert len(live(shared.locator("#stage svg"))) > 3
    shared.get_by_role("button", name="Full screen").click()
    assert shared.locator("#stage").bounding_box()["width"] == shared.evaluate("innerWidth")


@pytest.mark.parametrize("wanted", [{"period": 18}, {"name": "toad"}, {"period": 20}])
def test_a_pattern_opens_in_it_as_itself(visit, disk, stored, wanted):
    pattern = find(stored, rule="B3/S23", **wanted)
    page = visit(disk + pattern_address(pattern))
    page.get_by_role("link", name="Open in the playground").click()
    page.get_by_role("button", name="To the end").click()
    expect(page.locator("#ending")).to_contain_text("From the start")
    expect(page.locator("#ending a")).to_have_attribute("href", pattern_address(pattern))


def test_bad_input_is_named_and_changes_nothing(visit, disk):
    page = visit(disk + "play.html#rows=3&cols=3&board=3o")
    for text, cause in {
        "hello": "not RLE",
        "x = 3, y = 1, rule = B03/S23\n3o!": "B0",
        "x = 3, y = 1, rule = B1x/S\n3o!": "not a rule",
        "x = 3, y = 1, rule = B3/S23:K4,4\n3o!": "not supported",
        "x = 5, y = 1, rule = B3/S23:P2,2\n5o!": "outside",
        "999999999o!": "at most 100",
    }.items():
        page.get_by_label("RLE:").fill(text)
        page.get_by_role("button", name="Load").click()
        expect(page.locator("#fault")).to_contain_text(cause)
        assert live(page.locator("#stage svg")) == naive.cells_of([[1, 1, 1]])
    page.goto(disk + "play.html#rows=<b>&cols=3")
    expect(page.locator("#fault")).to_contain_text("whole numbers")
