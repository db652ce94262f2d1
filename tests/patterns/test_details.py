from collections import Counter

import numpy as np
import pytest

from lifecat import Catalogue, Grid, lookup
from lifecat.life.grid import Topology
from lifecat.life.rule import Rule
from lifecat.life.start import Start
from lifecat.patterns.details import details_of, parts_of, parts_of_each
from lifecat.patterns.ids import decode
from lifecat.patterns.wording import parts_text
from support import settled


def pictured(picture, topology=Topology.PLANE, rule="B3/S23"):
    board = np.array([[cell == "o" for cell in row] for row in picture.split()])
    return settled(Start(board, topology, Rule(rule)), 10_000)


def of_id(id):
    return settled(Start(decode(id)[0]), 100)


@pytest.mark.parametrize(
    ("id", "rotor", "stator", "strict", "temperature", "populations"),
    [
        ("xs4_33", 0, 4, 0, 0, {4}),
        ("xp2_7", 4, 1, 0.8, 0.8, {3}),
        ("xp2_318c", 2, 6, 0.25, 0.25, {6, 8}),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 64, 24, 0.727, 0.485, {48, 56, 72}),
    ],
)
def test_well_known_patterns_measure_as_published(
    id, rotor, stator, strict, temperature, populations
):
    details = details_of(of_id(id))
    assert (details.rotor, details.stator, set(details.populations)) == (rotor, stator, populations)
    assert details.strict_volatility == pytest.approx(strict, abs=1e-3)
    assert details.temperature == pytest.approx(temperature, abs=1e-3)


def test_a_pattern_has_its_apgcode_and_what_show_measures():
    toad, glider, walled, wrapped = map(
        lookup, ("xp2_7e", "xq4_153", "wp3_4x4_6aa6", "tp20_5x5_gwok")
    )
    assert [p.apgcode for p in (toad, glider, walled, wrapped)] == ["xp2_7e", "xq4_153", None, None]
    assert (toad.rotor, toad.stator, toad.populations, toad.least_box) == (8, 2, (6, 6), None)
    assert (toad.strict_volatility, toad.temperature) == (0.8, 0.8)
    assert (glider.stator, glider.strict_volatility, glider.least_box) == (0, 1, (3, 4))


def test_no_cell_has_the_full_period_of_a_blinker_beside_a_caterer():
    board = np.pad(decode("xp3_4hh186z07")[0], 10)
    board[0, :3] = True
    pattern = settled(Start(board), 10)
    details = details_of(pattern)
    assert (pattern.period, details.strict_volatility) == (6, 0)
    assert sorted((part.name, part.period) for part in details.parts) == [
        ("blinker", 2),
        ("caterer", 3),
    ]


@pytest.mark.parametrize(
    ("picture", "topology", "text"),
    [
        ("oo oo", Topology.PLANE, "block"),
        ("oo.oo oo.oo", Topology.PLANE, "2 blocks"),
        ("oo...o...oo oo...o...oo .....o.....", Topology.PLANE, "2 blocks + blinker"),
        (".oo.....oo. o..o...o..o .o.o...o.o. ..o.....o..", Topology.PLANE, "2 loaves"),
        (".o......o. ..o......o ooo....ooo", Topology.PLANE, "2 gliders"),
        ("oo..oo.. oo..oo.. ........ ........", Topology.TORUS, "2 blocks"),
    ],
)
def test_parts_are_named_and_counted(picture, topology, text):
    assert parts_text(details_of(pictured(picture, topology)).parts) == text


def test_a_long_cycle_is_measured_in_full():
    pattern = pictured("o" + "." * 22, Topology.TORUS, "B1357/S02468")
    details = details_of(pattern)
    assert len(details.populations) == pattern.period > 1000
    assert min(details.populations) == pattern.population


@pytest.mark.parametrize(
    "grid",
    [
        Grid(5, 6),
        Grid(5, 6, "torus"),
        Grid(4, 5, rule="B2ce3/S012"),
        Grid(3, 5, "torus", "B4/S01"),
    ],
    ids=str,
)
def test_the_parts_of_many_patterns_are_those_of_each(db, grid):
    with Catalogue(db) as catalogue:
        catalogue.populate(**grid.record(), period="1-2")
        patterns = list(catalogue.query(rule=grid.rule, topology=grid.topology))
    expected = [Counter(parts_of(p)) for p in patterns]
    assert list(map(Counter, parts_of_each(patterns))) == expected
    assert max(parts.total() for parts in expected) > 1
