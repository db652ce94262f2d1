"""What goes into a student's report: fates across grids, plots and state graphs."""

import csv
import json
import re
import sys
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

import naive
from lifecat import BadInputError, Catalogue, plot
from support import FATES, lifecat, refused


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _run(command):
    return lifecat(*command.split())


def _rows(command):
    return list(csv.DictReader(_run(f"{command} --format csv").stdout.splitlines()))


def test_a_range_of_fates_has_a_row_for_each_grid():
    rows = _rows("fates --rows 3-4 --square")
    assert len(rows) == 2
    for row in rows:
        grid = "rule", "topology", "rows", "cols"
        (golden,) = (x for x in FATES if all(str(x[key]) == row[key] for key in grid))
        for key in ("die_out", "gardens_of_eden", "longest_transient"):
            assert int(row[key]) == golden[key]
        assert float(row["mean_transient"]) == golden["transient_sum"] / int(row["boards"])
        assert int(row["longest_period"]) == max(map(int, golden["ends"]))
    table = _run("fates --rows 2-3 --cols 1-3").stdout.splitlines()[3:]
    assert [line.split()[0] for line in table] == ["2×1", "2×2", "2×3", "3×1", "3×2", "3×3"]
    assert table[-1].split() == ["3×3", "70.7%", "61.5%", "6", "2.5", "2", "block"]
    assert len(json.loads(_run("fates --cols 1-3 --square --format json").stdout)) == 3


def test_the_rows_of_samples_have_intervals_and_those_of_the_plane_have_its_objects():
    sample = "fates --rows 3-4 --cols 4 --sample 200"
    for row in _rows(sample):
        assert float(row["die_out_low"]) < float(row["die_out_share"]) < float(row["die_out_high"])
        assert (row["sample"], row["gardens_of_eden"]) == ("200", "")
    assert "sample of 200" in _run(sample).stderr
    small, large = _rows("fates --rows 2-3 --cols 3 --topology plane")
    assert (small["longest_period"], large["longest_period"], large["unsettled"]) == ("2", "4", "0")
    with Catalogue() as catalogue:
        (some,) = catalogue.fates(3, 3, topology="plane", commonest=1)
    assert some.summary()["longest_period"] is None


def _images(cells, rows, cols, torus):
    shifts = product(range(rows), range(cols)) if torus else [(0, 0)]
    for (down, across), flip, mirror in product(shifts, (0, 1), (0, 1)):
        image = {
            (
                ((rows - 1 - r if flip else r) + down) % rows,
                ((cols - 1 - c if mirror else c) + across) % cols,
            )
            for r, c in cells
        }
        yield frozenset(image)
        if rows == cols:
            yield frozenset((c, r) for r, c in image)


@pytest.mark.parametrize(
    ("rows", "cols", "topology", "rule"),
    [(3, 3, "bounded", "B3/S23"), (3, 3, "torus", "B2/S"), (4, 2, "torus", "B36/S23")],
)
def test_a_state_graph_is_that_of_a_naive_life(rows, cols, topology, rule):
    grid, torus = f"--rows {rows} --cols {cols} --topology {topology}", topology == "torus"
    graph = _run(f"fates {grid} --rule {rule} --format dot").stdout
    boards = {
        node: naive.cells_of([[mark == "■" for mark in row.split()] for row in label.split(r"\n")])
        for node, label in re.findall(r'(\d+) \[label="(.*?)"', graph)
    }
    classes = {node: set(_images(cells, rows, cols, torus)) for node, cells in boards.items()}
    node_of = {cells: node for node, alike in classes.items() for cells in alike}
    assert len(node_of) == sum(map(len, classes.values())) == 2 ** (rows * cols)
    assert re.findall(r"(\d+) -> (\d+)", graph) == [
        (node, node_of[naive.step(cells, rows, cols, rule, torus)])
        for node, cells in boards.items()
    ]
    frames = re.findall(r'cluster_\d+ {label="(.*?)(?:, period (\d+))?".*" ([\d ]+)}', graph)
    assert {frozenset(nodes.split()): int(period or 1) for _, period, nodes in frames} == {
        frozenset(map(node_of.get, cycle)): len(cycle)
        for cycle in naive.cycles(rows, cols, rule, torus)
    }
    if rule == "B3/S23":
        assert {name for name, *_ in frames} == {"empty", "block", "tub", "boat", "ship", "blinker"}


def _words_in(svg):
    texts = ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
    return " ".join("".join(text.itertext()) for text in texts)


def test_each_command_plots_in_the_format_of_its_file_and_still_prints():
    for command, file in (
        ("fates --rows 3 --cols 3 --rule HighLife", "fates.pdf"),
        ("sequence die-out --size 1-3", "terms.PNG"),
        (r"stats --rows 2-4 --square --name $\x$", "counts.svg"),
    ):
        assert _run(f"{command} --plot {file}").stdout == _run(command).stdout != ""
    assert "3×3 bounded grid, HighLife" in PdfReader("fates.pdf").pages[0].extract_text()
    assert Image.open("terms.PNG").format == "PNG"
    assert r"$\x$" in _words_in("counts.svg") and "not proved" in _words_in("counts.svg")


def test_a_plot_has_the_numbers_of_its_table():
    with Catalogue() as catalogue:
        (axes,) = plot(catalogue.sequence("gardens-of-eden", "1-4")).axes
        assert axes.lines[0].get_xydata().tolist() == [[1, 1], [2, 14], [3, 315], [4, 53877]]
        assert axes.get_yscale() == "symlog"
        figure = plot(catalogue.stats(4, 4, period="2-"))
        assert [bar.get_height() for bar in figure.axes[0].containers[0]] == [4, 1]
        assert "period 2 or more" in figure.get_suptitle()
        above, below = plot(catalogue.summaries("3-5", "3-5", square=True)).axes
        assert np.array_equal(above.lines[0].get_ydata(), [5, 34, np.nan], equal_nan=True)
        assert below.images[0].get_array().T[:2].tolist() == [[4, 1, 0], [29, 4, 1]]
        (fates,) = catalogue.fates(3, 3)
        heights = [bar.get_height() for bar in plot(fates).axes[0].patches]
        assert heights == [100 * boards / 512 for boards in fates.transients.values()]
        with pytest.raises(BadInputError, match="plot them apart"):
            plot([catalogue.stats(3, 3), catalogue.stats(4, 4, period=2)])


def test_a_plot_of_samples_has_their_intervals_beside_exact_fates():
    with Catalogue() as catalogue:
        exact = catalogue.fates("2-3", 3)
        samples = catalogue.fates("2-3", 3, topology="torus", sample=50)
    figure = plot(exact + samples)
    assert "sample of 50" in figure.get_suptitle()
    die_out, _, sampled = figure.axes[0].containers
    assert (die_out.has_yerr, die_out[0].get_ydata()[1]) == (False, 100 * 362 / 512)
    bars = np.array(sampled[2][0].get_segments())[:, :, 1]
    assert np.allclose(bars / 100, [each.die_out_interval for each in samples])


def test_a_plot_says_how_many_starts_it_leaves_out():
    _run("fates --rows 4 --cols 4 --rule B2/S --topology plane --sample 5 --plot seeds.svg")
    assert re.search(r"Not shown: \d starts? that did not settle", _words_in("seeds.svg"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fates --rows 3", "--rows and --cols"),
        ("fates --rows 2 --cols 3 --square", "no grid of these sides is square"),
        ("fates --rows 3 --cols 6 --format dot", "at most 16 cells"),
        ("fates --rows 3 --cols 3 --format dot --topology plane", "bounded or torus"),
        ("fates --rows 3 --cols 3 --format dot --sample 9", "every board of one grid"),
        ("fates --rows 2-3 --cols 3 --format dot", "every board of one grid"),
        ("fates --rows 3 --cols 3 --plot x.jpg", ".png, .svg or .pdf"),
        ("sequence die-out --size 1-3 --plot no/x.png", "does not exist"),
        ("sequence --plot x.png", "give its name"),
        ("stats --plot x.png", "give --rows"),
    ],
)
def test_what_cannot_be_reported_is_refused_before_any_search(command, cause, tmp_path):
    assert cause in refused(_run(command))
    assert not list(tmp_path.iterdir())


def test_nothing_is_plotted_without_matplotlib_or_without_proof(tmp_path, monkeypatch):
    _run("populate --rows 2 --cols 2")
    assert "no count is proved" in refused(_run("stats --rows 3-4 --square --plot x.png"))
    assert "Incomplete" in refused(_run("stats --rows 3 --cols 3 --plot x.png"))
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plots]" in refused(_run("fates --rows 3 --cols 3 --plot x.png --db new.db"))
    assert [path.name for path in tmp_path.iterdir()] == ["lifecat.db"]
