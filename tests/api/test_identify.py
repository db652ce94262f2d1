import csv
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import naive
from lifecat.api.identify import identify, lookup
from lifecat.errors import BadInputError
from lifecat.life.board import drawn
from support import seeded_rule

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
EXPECTED = list(csv.DictReader((INPUTS / "expected.tsv").read_text().splitlines(), delimiter="\t"))
COLUMNS = ("rule", "topology", "rows", "cols", "population", "transient", "period", "apgcode")
CAUSES = {
    "empty.rle": "the file is empty",
    "prose.txt": "line 1: no pattern found",
    "damaged-body.rle": r"line 2: unexpected character '\?'",
    "klein-bottle.rle": "line 1: unsupported topology.*Klein bottle",
    "shifted-torus.rle": "line 1: unsupported topology.*shifted torus",
    "b0-rule.rle": "line 1: unsupported rule.*B0, birth",
    "generations-rule.rle": "line 1: unsupported rule.*multi-state Generations",
    "huge-run.rle": "line 2: run count 99999999999 is too large",
}
GLIDER = b"bo$2bo$3o!"
GUN = (
    b"24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
    b"10bo5bo7bo$11bo3bo$12b2o!"
)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_each_sample_file_has_its_expected_outcome(row):
    if row["outcome"] == "error":
        with pytest.raises(BadInputError, match=CAUSES[row["file"]]):
            identify(INPUTS / row["file"])
    else:
        record = identify(INPUTS / row["file"]).record()
        found = {key: "" if record[key] is None else str(record[key]) for key in COLUMNS}
        assert found == {key: row[key] for key in COLUMNS}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    arrays(bool, st.tuples(st.integers(1, 4), st.integers(1, 5)), fill=st.nothing()),
    st.integers().map(seeded_rule),
    st.booleans(),
)
def test_transient_and_period_agree_with_the_slow_reference(board, rule, torus):
    text = "\n".join(drawn(board)).encode()
    found = identify(text, rule=rule, topology="torus" if torus else "bounded")
    cells, transient = naive.cells_of(board), 0
    cycle = naive.cycle_reached(cells, *board.shape, rule, torus)
    while cells not in cycle:
        cells, transient = naive.step(cells, *board.shape, rule, torus), transient + 1
    assert (found.transient, found.period) == (transient, len(cycle))
    if found.pattern:
        assert lookup(found.pattern.id, rule=rule) == found.pattern
    else:
        assert cycle == [frozenset()]


def test_a_path_an_open_file_and_bytes_are_all_read():
    path = INPUTS / "pulsar.rle"
    data = path.read_bytes()
    sources = [path, str(path), data, io.BytesIO(data), io.StringIO(data.decode())]
    assert {identify(source).pattern.name for source in sources} == {"pulsar"}


@pytest.mark.parametrize("grid", [{}, {"topology": "torus", "rows": 7, "cols": 6}])
@pytest.mark.parametrize(("down", "across"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_displacement_is_for_the_file_as_drawn(grid, down, across):
    board = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)[::down, ::across]
    found = identify("\n".join(drawn(board)).encode(), **grid)
    assert found.displacement == (down, across, 4)
    assert found.pattern == lookup("glider", **grid)


@pytest.mark.parametrize("source", [GUN, b"b2o$2o$bo!"], ids=["gun", "R-pentomino"])
def test_what_has_not_repeated_is_reported_as_that(source):
    found = identify(source, max_generations=1000)
    assert (found.outcome, found.generations) == ("not repeated", 1000)
    assert (found.period, found.pattern, found.apgcode) == (None, None, None)


def test_the_r_pentomino_leaves_116_cells():
    assert identify(b"b2o$2o$bo!", max_generations=1103).last_population == 116


def test_an_explosion_is_stopped_early():
    found = identify(b"o!", rule="B1/S012345678")
    assert (found.outcome, found.period) == ("exploded", None)
    assert found.generations < 200


def test_what_dies_out_is_the_empty_apgcode_and_no_pattern():
    found = identify(b"6bo$2o$bo3b3o!")  # the diehard
    assert (found.outcome, found.transient, found.period) == ("died out", 130, 1)
    assert (found.apgcode, found.record()["id"]) == ("xs0_0", None)


def test_a_cycle_too_large_to_describe_still_has_its_period():
    found = identify(GLIDER, topology="torus", rows=500, cols=500)
    assert (found.outcome, found.period, found.pattern) == ("settled", 2000, None)


@pytest.mark.parametrize("name", ["pulsar", "lwss", "beehive", "pentadecathlon"])
def test_a_cycle_too_large_to_describe_still_has_its_apgcode(name, monkeypatch):
    pattern = lookup(name)
    monkeypatch.setattr("lifecat.patterns.reached.MAX_VOLUME", 1)
    monkeypatch.setattr("lifecat.patterns.ash.Objects.counted", lambda _: None)
    found = identify(pattern.first_phases(2)[-1].T)
    assert (found.pattern, found.apgcode) == (None, pattern.id)


def test_options_override_the_file():
    path = INPUTS / "torus-glider-pos.rle"
    assert identify(path).grid_from == "file"
    assert identify(path, topology="plane").apgcode == "xq4_153"
    assert identify(path, rows=8, cols=8).period == 32
    assert identify(path, topology="bounded").period == 1
    assert identify(path, rule="highlife").pattern.rule == "B36/S23"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rows": 5}, "both sides"),
        ({"topology": "torus"}, "needs a size"),
        ({"rows": 2, "cols": 9}, "does not fit"),
        ({"rows": 0, "cols": 9}, "at least 1"),
        ({"rows": 9, "cols": 9, "topology": "plane"}, "the plane has no rows"),
        ({"max_generations": 0}, "at least 1"),
    ],
)
def test_impossible_options_are_refused(options, words):
    with pytest.raises(BadInputError, match=words):
        identify(GLIDER, **options)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="cannot read"):
        identify(tmp_path / "absent.rle")
