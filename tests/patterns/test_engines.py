"""Guns, puffers and rakes: what is said of them, and when that is called proved."""

import json
from collections import Counter

import numpy as np
import pytest

from lifecat import BadInputError, Catalogue, identify, lookup
from lifecat.api.sources import drawing_in
from lifecat.life.rule import LIFE, Rule
from lifecat.life.run_lengths import rle_of_board
from lifecat.life.start import Start, bounds, cell_at, union, window
from lifecat.life.symmetry import oriented
from lifecat.patterns.ash import objects_in
from lifecat.patterns.cores import cores_in
from lifecat.patterns.engines import never_interact
from lifecat.patterns.names import engine_names
from lifecat.search.plane.runners import runner_for
from support import DATA, lifecat, refused

GROWTH = [json.loads(line) for line in (DATA / "growth.jsonl").read_text().splitlines()]
KEYS = "type", "period", "displacement", "output"
MWSS_GUN = GROWTH[2]["rle"]
CALLAHAN = "3obo$o$3b2o$b2obo$obobo!"


def cells_of(source, row=0, col=0, way=0):
    return Start(oriented(drawing_in(source).board, way)).cells + cell_at(row, col)


def board_of(*parts):
    cells = union(parts)
    return window(cells, *bounds([cells]))


def on_the_lane(source, distance, aside=0):
    """Where the Gosper gun's gliders pass."""
    return cells_of(source, distance, distance + 14 + aside)


@pytest.mark.parametrize("line", GROWTH, ids=lambda line: line["title"])
def test_each_golden_engine_is_told_and_proved_in_a_seeded_phase_and_orientation(line):
    """`benchmarks/identify.py phases` tries many more."""
    chance = np.random.default_rng(len(line["rle"]))
    cells = runner_for(Rule(line["rule"])).after(
        cells_of(line["rle"]), int(chance.integers(line["period"]))
    )
    found = identify(oriented(board_of(cells), int(chance.integers(8))), rule=line["rule"])
    growth = json.loads(json.dumps(found.record()))["growth"]
    assert {key: growth[key] for key in KEYS} == {key: line[key] for key in KEYS}
    assert (found.outcome, growth["proved"], growth["observed"]) == ("not repeated", True, None)
    assert growth["name"] == (None if line["title"].startswith(("a ", "an ")) else line["title"])
    assert growth["engines"] == [{key: growth[key] for key in growth["engines"][0]}]


def test_every_named_engine_is_a_known_start():
    assert all(drawing_in(name).format == "name" for name in engine_names().values())


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("gosper glider gun", "A gun of period 30, which emits a glider"),
        (CALLAHAN, "A puffer of period 288, c/12 diagonal, which leaves 8 blocks"),
        ("space rake", "A rake of period 20, c/2 orthogonal, which emits a glider"),
        (MWSS_GUN, "A gun of period 46, which emits an MWSS"),
    ],
    ids=range(4),
)
def test_an_engine_is_told_in_a_line_as_soon_as_it_is_proved(source, text):
    first, *rest = lifecat("identify", source).stdout.splitlines()
    assert first == text and any("which is proved" in line for line in rest)
    assert identify(source).generations < 1500
    assert f"\n{text}\n[code]" in "\n" + lifecat("export", source, "--format", "post").stdout


def test_the_gain_is_still_given():
    growth = identify("B-52 bomber").record()["growth"]
    assert (growth["cells"], growth["generations"], growth["speed"]) == (10, 104, None)


def test_a_gun_aimed_at_a_distant_block_is_never_proved_before_the_hit():
    gun, block = cells_of("gosper gun"), on_the_lane("block", 400)
    runner = runner_for(LIFE)
    hit = np.flatnonzero(
        runner.run(union([gun, block]), 2000).populations != runner.run(gun, 2000).populations + 4
    )[0]
    assert 1500 < hit < 1700
    for limit in (200, 700, int(hit)):
        found = identify(board_of(gun, block), max_generations=limit)
        (engine,) = found.growth.engines
        assert (found.growth.proved, engine.period) == (False, 30)
        assert 2 <= engine.observed <= limit // 30
    rle = rle_of_board(board_of(gun, block), LIFE)
    text = lifecat("identify", rle, "--max-generations", 700).stdout
    assert "emits a glider, as observed for " in text and "which is proved" not in text
    after = identify(board_of(gun, block))
    assert after.growth.proved and after.generations > hit


@pytest.mark.parametrize(
    ("obstacle", "row", "col"),
    [
        ("block", 150, 164),  # in the lane
        ("bo$2bo$3o!", -20, -34),  # It flies at the gun.
        ("bo$o$3o!", 20, 180),  # It crosses the lane about when the first glider comes.
        ("bo$o$3o!", -150, 174),  # It crosses it long after, or else passes behind the gun.
    ],
)
def test_the_proof_holds_only_where_a_long_run_shows_no_hit(obstacle, row, col):
    runner, verdicts = runner_for(LIFE), Counter()
    (core,) = cores_in(runner, runner.after(cells_of("gosper gun"), 120), 60, hasty=True)
    for aside in range(-60, 61, 3):
        other = cells_of(obstacle, row + aside, col)
        both = union([core.cells, other])
        together, *apart = (runner.after(x, 1500) for x in (both, core.cells, other))
        proved = never_interact([core], objects_in(runner, other, 16))
        verdicts[proved, np.array_equal(together, union(apart))] += 1
    assert not verdicts[True, False] and verdicts[False, False] and verdicts[True, True]


def test_a_core_that_is_cut_so_short_that_its_batches_collide_is_not_taken():
    """At this generation, the first cut around the engine leaves what looks like other ash."""
    runner = runner_for(LIFE)
    (core,) = cores_in(runner, runner.after(cells_of("GPSE"), 2401), 600, hasty=True)
    assert (core.period, sum(core.output.values()), core.goes_on_alone) == (384, 13, True)


def test_a_puffer_that_will_be_overtaken_is_not_proved():
    engine = cells_of("block-laying switch engine")
    chased = identify(board_of(engine, cells_of("3o$o$bo!", 900, 905)), max_generations=2000)
    assert [each.period for each in chased.growth.engines] == [288]
    assert not chased.growth.proved


def test_a_gun_whose_gliders_are_eaten_is_an_oscillator():
    found = identify(board_of(cells_of("gosper gun"), on_the_lane("2o$obo$2bo$2b2o!", 100)))
    assert (found.growth, found.period) == (None, 30)


def test_several_engines_are_each_listed():
    board = board_of(
        cells_of("gosper gun"),
        cells_of("gosper gun", 0, 60),
        cells_of("blinker puffer", -80, -40),
        cells_of("pentadecathlon", 60, -20),
    )
    growth = identify(board).record()["growth"]
    names = [engine["name"] for engine in growth["engines"]]
    assert names == ["Gosper glider gun", "Gosper glider gun", "blinker puffer 1"]
    assert (growth["type"], growth["proved"]) == (None, True)
    assert (growth["cells"], growth["generations"]) == (2 * 4 * 5 + 15 * 3, 120)


def test_an_oscillator_that_is_close_but_takes_no_part_does_not_lengthen_the_period():
    gun, eight = cells_of("gosper gun"), cells_of("figure eight", -2, -5)
    runner = runner_for(LIFE)
    (core,) = cores_in(runner, runner.after(union([gun, eight]), 240), 128, hasty=True)
    assert core.period == 30


def test_a_wickstretcher_is_said_to_grow_but_is_no_engine():
    rule = "B3-eqy4w5kr6k7/S23-ry4aceiwy5knr6ace"
    growth = identify("ob3o2$b4o$b2o$o2bo!", rule=rule).record()["growth"]
    assert (growth["cells"], growth["generations"]) == (4, 3)
    assert (growth["type"], growth["engines"], growth["proved"]) == (None, [], False)


def test_show_describes_an_engine_and_nothing_stores_one(db):
    with Catalogue(db) as catalogue:
        (engine,) = catalogue.show(CALLAHAN).engines
        assert (engine.name, engine.speed) == ("block-laying switch engine", "c/12 diagonal")
        assert identify(engine.board).growth.engines == (engine,)
        with pytest.raises(BadInputError, match="keeps growing"):
            lookup("gosper gun")
    facts = lifecat("show", "gosper gun").stdout.split("\n\n")[1].split()
    assert {"Gosper", "gun", "30", "glider", "proved"} <= set(facts)
    shown = json.loads(lifecat("show", "gosper gun", "--format", "json").stdout)
    assert shown == json.loads(json.dumps(identify("gosper gun").record()["growth"]))
    result = lifecat("add", "gosper gun", "--db", db)
    assert refused(result) and "keeps growing" in result.stderr
