"""Exporting for a class or a forum, and where `show` says that a pattern stands."""

import json
import re
import subprocess
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader

import naive
from lifecat import Catalogue, evolve, identify, lookup
from lifecat.api.sources import drawing_in
from lifecat.life.board import cropped
from support import LIFECAT, cells_in_path, copied, execute, in_golly, lifecat, program, refused

SVG = "{http://www.w3.org/2000/svg}"
R_PENTOMINO = "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _svg(*arguments):
    """The live cells of its first frame, its labels, and its number of grid lines."""
    root = ElementTree.fromstring(lifecat("export", *arguments, "--format", "svg").stdout)
    ruled = [path.get("d") for path in root.iter(f"{SVG}path") if path.get("style")]
    labels = [text.text for text in root.iter(f"{SVG}text")]
    return cells_in_path(root.find(f"{SVG}path").get("d")), labels, "".join(ruled).count("M")


def test_a_sheet_for_a_class_has_names_and_grid_lines_in_every_format():
    sheet = "glider", "blinker", "toad", "--sheet", "--labels", "--grid-lines"
    cells, labels, lines = _svg(*sheet)
    assert (len(cells), labels, lines) == (14, ["glider", "blinker", "toad"], 14 + 12 + 14)
    assert _svg(*sheet[:4])[1:] == ([], 0)
    for name in ("class.pdf", "class.png", "class.gif"):
        assert lifecat("export", *sheet, "--file", name).stderr == f"Wrote 3 patterns to {name}.\n"
    (page,) = PdfReader("class.pdf").pages
    assert page.extract_text().split() == labels
    assert page.get_contents().get_data().count(b" re f") == len(cells)
    png, gif = Image.open("class.png"), Image.open("class.gif")
    assert np.array_equal(png.convert("RGB"), gif.convert("RGB")) and gif.n_frames == 4
    middles = np.array(png)[24::16, 24::16]
    assert naive.cells_of(middles == 1) == cells
    assert {3, 11} <= set(np.unique(png))  # The grid lines, and the darkest shade of a letter.


def _labelled(title, format):
    lifecat("export", f"#N {title}\n2o$2o!", "--labels", "--file", name := f"label.{format}")
    return Path(name).read_bytes()


@pytest.mark.parametrize("format", ["png", "gif"])
def test_each_letter_of_a_label_has_its_own_shape(format):
    """A font draws every letter that it lacks as the same box, as it does the last of these."""
    letters = "eéü×ŻółćğșőþệЖΩ生"
    pictures = [Image.open(BytesIO(_labelled(letter, format))).tobytes() for letter in letters]
    assert len(set(pictures)) == len(letters)
    assert Image.open(BytesIO(_labelled("e\u0301", format))).tobytes() == pictures[1]


def test_a_pdf_carries_the_letters_of_its_labels():
    (page,) = PdfReader(BytesIO(_labelled("Żółć cafe\u0301 Müller 3×3", "pdf"))).pages
    assert page.extract_text().strip() == "Żółć café Müller 3×3"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "delays"),
    [
        ("block --fps 0.1", [655_350]),
        ("2o$o! --steps 7000", [100, 655_350]),
        ("2o$o! --steps 3", [100, 300]),
    ],
)
def test_a_gif_holds_a_still_board_for_as_long_as_it_can(run, delays):
    data = subprocess.check_output([*LIFECAT, "evolve", *run.split(), "--format", "gif"])
    frames = ImageSequence.Iterator(Image.open(BytesIO(data)))
    assert [frame.info["duration"] for frame in frames] == delays


def test_a_long_sheet_goes_in_pages_with_each_pattern_once(small_grids):
    grid = "--rows", 5, "--cols", 5, "--db", small_grids
    lifecat("export", *grid, "--labels", "--file", "all.pdf")
    pages = [page.extract_text().split() for page in PdfReader("all.pdf").pages]
    records = json.loads(lifecat("query", *grid, "--format", "json").stdout)
    assert len(pages) > 2
    labels = " ".join(p["name"] or p["id"] for p in records)
    assert [word for page in pages for word in page] == labels.split()


@pytest.mark.parametrize("source", ["r-pentomino", "glider", "wp3_4x4_6aa6", "tp20_5x5_gwok"])
def test_steps_are_the_generations_side_by_side_and_blank_leaves_only_the_first(source):
    key, labels, lines = _svg(source, "--steps", 3, "--grid-lines")
    assert labels == [f"generation {time}" for time in range(4)]
    exercise, same_labels, same_lines = _svg(source, "--steps", 3, "--blank")
    assert (same_labels[-5:], same_lines) == (["Exercise 1", *labels], lines)
    root = ElementTree.fromstring(lifecat("export", source, "--steps=3", "--format=svg").stdout)
    lefts = [int(text.get("x")) for text in root.iter(f"{SVG}text")]
    panels = [{(r, c - left) for r, c in key if 0 <= c - left < lefts[1]} for left in lefts]
    run = list(map(naive.cells_of, evolve(source, 3, first=0)))
    shift = np.subtract(min(panels[0]), min(run[0]))
    assert panels == [{tuple(shift + cell) for cell in cells} for cells in run]
    heading = min(exercise)[0] - min(panels[0])[0]
    assert exercise == {(r + heading, c) for r, c in panels[0]}


def _worksheet(*arguments):
    lifecat("export", *arguments, "--steps", 2, "--labels", "--file", "sheet.pdf")
    return [" ".join(page.extract_text().split()) for page in PdfReader("sheet.pdf").pages]


def test_a_worksheet_states_the_rule_and_only_its_key_names_the_exercises():
    sources = "blinker", "3o$o!", "wp3_4x4_6aa6"
    (exercises,) = _worksheet(*sources, "--blank", "--title", "Year 8")
    (key,) = _worksheet(*sources, "--title", "Answers")
    rule = "comes alive if there are 3. A live cell stays alive if there are 2 or 3."
    assert exercises.startswith("Year 8 Name: ___") and key.startswith("Answers The rule is")
    assert all(rule in page and "is a wall" in page for page in (exercises, key))
    assert re.findall(r"Exercise (\d)", exercises) == ["1", "2", "3"]
    for label in ("1. blinker", "2. a start of 4 cells", "3. wp3_4x4_6aa6"):
        assert label in key and label[3:] not in exercises
    assert (
        "blinker" not in lifecat("export", "blinker", "--steps=1", "--blank", "--format=svg").stdout
    )


def test_a_worksheet_of_several_rules_and_pages_says_which_rule_is_whose():
    pages = _worksheet(*["pulsar"] * 4, "xq5_27/tlife", "#r B2/S\n2o!", "--blank")
    assert len(pages) > 1 and "Exercise 6" in pages[-1]
    for page in pages:
        assert "For 5: The rule is tlife" in page and "2 (not as i), 3 or 4 (only as q)" in page
        assert "For 6: The rule is Seeds" in page and "No live cell lasts" in page


def test_a_stamp_collection_is_in_the_order_of_its_key_and_runs_undisturbed_in_golly(tmp_path):
    rows = {
        "still lifes": ["block", "pond"],
        "period 2": ["toad"],
        "period 15": ["pentadecathlon"],
        "c/7 orthogonal, period 7": ["loafer"],
        "c/2 orthogonal, period 4": ["LWSS", "HWSS"],
        "(2,1)c/6, period 6": ["Sir Robin"],
        "c/4 diagonal, period 4": ["glider", "Canada goose"],
    }
    names = [name for row in reversed(rows.values()) for name in row]
    post = lifecat("export", *names, "--sheet", "--format", "post").stdout
    title, rle, key = re.split(r"\n\[/?code]\n", post)
    assert title == "[b]10 patterns of Conway’s Life (B3/S23)[/b]"
    lines = [f"Row {n}, {kind}: {', '.join(row)}" for n, (kind, row) in enumerate(rows.items(), 1)]
    assert key.splitlines() == lines
    assert np.array_equal(drawing_in(post).board[:2, :2], lookup("block").board)
    (tmp_path / "stamps.rle").write_text(rle)
    golly = [program("bgolly"), "-m", "840", "-i", "1", "stamps.rle"]
    populations = re.findall(r"^\d+: (\d+)$", subprocess.check_output(golly, text=True), re.M)
    each = [lookup(name).populations for name in names]
    assert list(map(int, populations)) == [sum(x[t % len(x)] for x in each) for t in range(841)]


def test_a_stamp_collection_of_a_filter_has_its_spaceships_too(db):
    for options in (), ("--spaceships", "--period", 4):
        lifecat("populate", "--rows", 3, "--cols", 4, *options, "--db", db)
    command = "export", "--rows", 3, "--cols", 4, "--sheet", "--format", "post", "--db", db
    done = lifecat(*command, "--free", "--max-population", 5)
    assert done.stdout.endswith(
        "Row 1, still lifes: tub, block, boat\nRow 2, period 2: blinker\n"
        "Row 3, c/4 diagonal, period 4: glider\n"
    )
    assert done.stderr.startswith("Complete") and "\nSpaceships: Incomplete" in done.stderr
    assert "glider" not in lifecat(*command, "--free", "--topology", "bounded").stdout
    assert "block" not in lifecat(*command, "--spaceships").stdout
    assert "choose --free" in refused(lifecat(*command))


def test_a_start_is_exported_as_it_is_drawn_unless_settled_is_asked_for(tmp_path):
    assert lifecat("export", "r-pentomino").stdout == f"#N R-pentomino\n{R_PENTOMINO}"
    assert lifecat("export", "obo$2o$bo!").stdout.endswith(
        "xq4_153\nx = 3, y = 3, rule = B3/S23\nobo$2o$bo!\n"
    )
    assert identify(lifecat("export", "pi-heptomino").stdout).population == 7
    assert identify(lifecat("export", "pi-heptomino", "--settled").stdout).transient == 0
    for format in ("rle", "cells", "life106", "post"):
        written = lifecat("export", "gosper glider gun", "--format", format).stdout
        assert np.array_equal(drawing_in(written).board, drawing_in("gosper glider gun").board)
    on_a_torus = "x = 6, y = 5, rule = B36/S23:T6,5\n2$3b2o$2b2o$3bo!\n"
    assert lifecat("export", on_a_torus).stdout == on_a_torus
    lifecat("export", "acorn", "3o$o!", "3o$2bo!", "block", "--out", "some")
    assert len(list((tmp_path / "some").iterdir())) == 4


def test_a_post_has_what_the_forums_ask_for():
    assert lifecat("export", "obo$2o$bo!", "r-pentomino", "--format", "post").stdout == (
        "[b]glider[/b]\nSpaceship, period 4, c/4 diagonal\napgcode: xq4_153\n"
        "Works in: B3aijn/S2ae3jnr to B2ikn34-r5-n678/S0234-k5678 (2^82 rules)\n"
        "[code]\nx = 3, y = 3, rule = B3/S23\nobo$2o$bo!\n[/code]\n"
        "[url]https://catagolue.hatsya.com/object/xq4_153/b3s23[/url]\n\n"
        "[b]R-pentomino[/b]\nSettles at generation 1,103 into 8 blocks, 6 gliders, 4 beehives, "
        f"4 blinkers, boat, loaf, ship\n[code]\n{R_PENTOMINO}[/code]\n"
    )
    walled = lifecat("export", "wp3_4x4_6aa6", "--format", "post").stdout
    assert "lifecat id: wp3_4x4_6aa6" in walled and ":P4,4" in walled and "[url]" not in walled
    assert "Dies out at generation 1" in lifecat("export", "o!", "--format", "post").stdout


def test_a_title_stays_text():
    source = "#N [/b]<b>&\x1b[31m\n3o$o!"
    assert lifecat("export", source, "--format", "post").stdout.startswith("[b](/b)<b>& (31m[/b]\n")
    assert _svg(source, "--labels")[1] == ["[/b]<b>& [31m"]
    titled = "block", "--sheet", "--title", "[/b]<&\n3o!"
    assert _svg(*titled)[1] == ["[/b]<& 3o!"]
    assert lifecat("export", *titled).stdout.startswith("#N [/b]<& 3o!\n#C 1 pattern\nx =")
    assert lifecat("export", *titled, "--format", "post").stdout.startswith("[b](/b)<& 3o![/b]\n")


def test_evolve_writes_rle_that_golly_runs_from_any_generation(tmp_path):
    both = lifecat("evolve", "r-pentomino", "--first", 0, "--format", "rle").stdout
    assert both.startswith(f"#C generation 0\n{R_PENTOMINO}\n#C generation 1\n")
    later = lifecat("evolve", "r-pentomino", "--first", 9, "--steps", 9, "--format", "rle").stdout
    (tmp_path / "nine.rle").write_text(later)
    cells = np.array(sorted(in_golly(tmp_path / "nine.rle", 1)[1]))
    (tenth,) = evolve("r-pentomino", 10, first=10)
    assert np.array_equal(cells - cells.min(axis=0), np.argwhere(cropped(tenth)))
    assert identify(lifecat("evolve", "o!", "--format", "rle").stdout).apgcode == "xs0_0"
    random = "evolve", "--random", "--rows", 3, "--cols", 9, "--seed", 1, "--topology", "torus"
    first = lifecat(*random, "--first", 0, "--steps", 0, "--format", "rle").stdout
    assert lifecat("evolve", first).stdout == lifecat(*random).stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export glider --grid-lines", "--grid-lines is for pictures"),
        ("export glider --title x", "is for a picture or a --sheet"),
        (f"export glider --format svg --title {'x' * 201}", "at most 200"),
        ("export tp20_5x5_gwok --sheet --format post", "is on a torus"),
        ("export glider --steps 2", "--steps is for pictures"),
        ("export glider --blank --format svg", "give --steps"),
        ("export glider --steps 101 --format svg", "from 1 to 100"),
        ("export glider toad --format png", "make a --sheet"),
        ("export glider acorn --sheet", "acorn is no cycle"),
        ("export glider xq5_27/b3s2-i34q --sheet", "only one rule"),
        ("export r-pentomino --settled", "does not repeat"),
        ("evolve glider --first 5", "raise --steps"),
    ],
)
def test_what_cannot_be_drawn_is_refused(command, cause):
    assert cause in refused(lifecat(*command.split()))


def test_show_says_where_a_pattern_stands_only_while_that_is_proved(small_grids, db):
    with Catalogue(copied(small_grids, db)) as catalogue:
        standing = {
            name: catalogue.show(name).standing
            for name in ("blinker", "tub", "toad", "mold", "wp18_4x5_44622")
        }
        assert standing == {
            "blinker": ("the smallest period 2 that fits 6×6", "the longest period on 3×6"),
            "tub": ("the smallest still life that fits 6×6, tied with 1 more",),
            "toad": (),
            "mold": ("the smallest free period 4 that fits 6×6", "the longest period on 6×6"),
            "wp18_4x5_44622": ("the smallest period 18 on 4×5", "the longest period on 4×5"),
        }
        execute(db, "DELETE FROM patterns WHERE name = 'blinker'")
        assert catalogue.show("toad").standing == ()
    assert "proved  " in lifecat("show", "tub", "--db", small_grids).stdout


def test_show_gives_a_spaceships_least_box():
    assert "3×4" in lifecat("show", "glider").stdout
    boxes = [
        json.loads(lifecat("show", x, "--format=json").stdout)["least_box"] for x in ("lwss", "tub")
    ]
    assert boxes == [{"rows": 5, "cols": 6}, None]


def test_the_patterns_of_an_introduction_to_life_are_known_by_name():
    assert [lookup(name).period for name in ("spider", "snark", "twin bees shuttle")] == [5, 1, 46]
    first, later = (next(evolve("Simkin glider gun", n, first=n)).sum() for n in (240, 360))
    assert later - first == 5


def test_small_patterns_do_not_take_the_room_of_a_large_one_beside_them():
    for name, sources in ("alone", ["pulsar"]), ("mixed", ["pulsar", "block", "blinker"]):
        lifecat("export", *sources, "--steps", 7, "--file", f"{name}.pdf")
    assert len(PdfReader("mixed.pdf").pages) == len(PdfReader("alone.pdf").pages) == 1


def test_a_picture_that_may_mislead_says_so():
    assert "the picture is turned" in lifecat("identify", "bo$2bo$3o!").stdout
    assert "turned" not in lifecat("identify", lookup("glider").rle).stdout
    assert "evolve --format gif" in lifecat("export", "acorn", "--file", "acorn.gif").stderr
    assert "evolve" not in lifecat("export", "toad", "--file", "toad.gif").stderr
