"""Exported files, with Golly's own engine as the judge."""

import io
from pathlib import Path

import numpy as np
import pytest

import naive
from lifecat import BadInputError, Catalogue, identify, lookup
from lifecat.api.sources import drawing_in
from lifecat.formats.drawing import start_of
from lifecat.life.grid import Topology
from lifecat.life.rule import Rule
from lifecat.life.start import Start
from support import catalogue_of, in_golly, settled

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    options = "--rows 5 --cols 5", "--rows 5 --cols 5 --topology torus"
    with Catalogue(catalogue_of(tmp_path_factory, "five", *options)) as catalogue:
        yield catalogue


def check_periods(patterns, folder, format):
    assert Catalogue("none.db").export(*patterns, out=folder, format=format) == len(patterns) > 0
    for pattern in patterns:
        (path,) = folder.glob(f"{pattern.id}.*")
        first, *later = in_golly(path, pattern.period)
        assert len(first) == pattern.board.sum(), pattern.id
        assert [cells == first for cells in later].index(True) + 1 == pattern.period, pattern.id


@pytest.mark.parametrize("format", ["rle", "life106"])
@pytest.mark.parametrize("topology", ["bounded", "torus"])
def test_golly_runs_every_pattern_of_5x5_with_its_period(catalogue, tmp_path, topology, format):
    patterns = list(catalogue.query(rows=5, cols=5, topology=topology))
    assert {pattern.free for pattern in patterns} in ({True, False}, {None})
    check_periods(patterns, tmp_path, format)


def test_golly_runs_free_patterns_from_plaintext(catalogue, tmp_path):
    check_periods(list(catalogue.query(free=True)), tmp_path, "cells")


@pytest.mark.parametrize("topology", [Topology.BOUNDED, Topology.TORUS])
def test_golly_agrees_on_other_rules_and_on_thin_grids(tmp_path, topology):
    random = np.random.default_rng(0)
    starts = [
        Start(random.random(size) < 0.4, topology, Rule(rule))
        for rule in ("B36/S23", "B2/S", "B1357/S1357", "B1/S12", "B1c2k/S1e2", "Snowflakes")
        for size in [(1, 7), (2, 2), (2, 7), (3, 4), (4, 7), (6, 5)] * 3
    ]
    patterns = {p.id: p for start in starts if (p := settled(start, 200))}
    check_periods(list(patterns.values()), tmp_path, "rle")


PLACINGS = [
    f"{position}x = {x}, y = {y}, rule = B3/S23:{kind}{size}\nbo$2bo$3o!\n"
    for position in ("", "#CXRLE Pos=-3,-1\n", "#N late\n#CXRLE Pos=-3,-1\n")
    for x, y in ((3, 3), (4, 6), (0, 3), (3, 99))
    for kind, size in (("P", "8,7"), ("T", "7,10"), ("T", "9"))
]


@pytest.mark.parametrize("text", PLACINGS, ids=range(len(PLACINGS)))
def test_a_file_is_placed_on_its_grid_as_golly_places_it(tmp_path, text):
    (path := tmp_path / "placed.rle").write_text(text)
    board = start_of(drawing_in(path)).board
    rows, cols = board.shape
    (cells,) = in_golly(path, 0)
    assert naive.cells_of(board) == {(r + rows // 2, c + cols // 2) for r, c in cells}


def test_a_filter_goes_to_one_stream_and_each_part_reads_back(catalogue):
    out = io.BytesIO()
    assert catalogue.export(out=out, period="4-") == 3
    ids = [identify(part).pattern.id for part in out.getvalue().split(b"\n\n")]
    assert ids == [pattern.id for pattern in catalogue.query(period="4-")]


def test_several_pictures_need_a_folder(catalogue):
    with pytest.raises(BadInputError, match="`out`"):
        catalogue.export(out=(out := io.BytesIO()), format="svg")
    assert not out.getvalue()


def test_a_bad_request_makes_no_folder(catalogue, tmp_path):
    for request in ({"format": "jpg"}, {"id_or_name": "block", "period": 2}, {"period": "3-2"}):
        with pytest.raises(BadInputError):
            catalogue.export(out=tmp_path / "out", **request)
    assert not (tmp_path / "out").exists()


def test_ids_too_long_for_file_names_still_get_a_file_each(tmp_path):
    ids = [f"xs{4 * n}_" + "0".join(["33"] * n) for n in (100, 101)]
    patterns = [lookup(id) for id in ids]
    assert Catalogue("none.db").export(*patterns, out=tmp_path) == 2
    assert sorted(identify(path).apgcode for path in tmp_path.iterdir()) == [p.id for p in patterns]


def test_the_catalogue_says_what_it_has(catalogue):
    assert catalogue.identify(INPUTS / "loaf-zero-one.txt").catalogued is True
    assert catalogue.identify(INPUTS / "pulsar.rle").catalogued is False
    assert catalogue.identify(INPUTS / "glider-negative.lif").catalogued is False
    assert [grid.size for grid in catalogue.show("toad").found_on] == ["5×5"]
    assert catalogue.show("pulsar").found_on == ()
    assert catalogue.show("glider", topology="torus", rows=5, cols=5).catalogued is True


def test_each_stored_pattern_is_what_its_id_alone_gives(catalogue):
    for pattern in [*catalogue.query(), *catalogue.query(topology="torus")]:
        assert lookup(pattern.id) == pattern == catalogue.show(pattern.id).pattern


def test_the_small_strict_still_lifes_of_6x6_are_all_there_and_named(small_grids):
    with Catalogue(small_grids) as six:
        found = list(six.query(rows=6, cols=6, period=1, free=True, single=True, population="4-8"))
    assert [sum(p.population == cells for p in found) for cells in range(4, 9)] == [2, 1, 5, 4, 9]
    assert all(pattern.name for pattern in found)
