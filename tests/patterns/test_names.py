from collections import Counter

import numpy as np
import pytest

import naive
from lifecat import lookup
from lifecat.life.grid import Topology
from lifecat.life.rule import Rule
from lifecat.life.start import Start, settle
from lifecat.patterns.canonical import pattern_of
from lifecat.patterns.ids import decode
from lifecat.patterns.names import entries, named
from lifecat.patterns.reached import pattern_reached
from support import settled

GLIDER = {(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)}
BLINKER = {(1, 0), (1, 1), (1, 2)}
BLOCK = {(0, 0), (0, 1), (1, 0), (1, 1)}


def reached(cells, rows, cols, rule="B3/S23", torus=False):
    cycle = naive.cycle_reached(cells, rows, cols, rule, torus)
    return pattern_of(np.array([naive.board_of(c, rows, cols) for c in cycle]), Rule(rule), torus)


@pytest.mark.parametrize("entry", entries().values(), ids=lambda entry: entry.name)
def test_each_entry_has_its_stated_id_period_and_population(entry):
    ending = settle(start := Start(decode(entry.id)[0]), entry.period)
    assert (ending.transient, ending.period) == (0, entry.period)
    pattern = pattern_reached(start, ending)
    assert (pattern.id, pattern.population, pattern.name) == (
        entry.id,
        entry.population,
        entry.name,
    )


def test_there_are_sixty_names_and_none_is_used_twice():
    names = [name.lower() for e in entries().values() for name in (e.name, *e.aliases)]
    assert len(entries()) >= 60
    assert len(set(names)) == len(names)


def test_every_strict_still_life_of_up_to_twelve_cells_has_a_name():
    small = (lookup(e.id) for e in entries().values() if e.period == 1 and e.population <= 12)
    strict = Counter(p.population for p in small if p.kind == "single")
    assert [strict[cells] for cells in range(4, 13)] == [2, 1, 5, 4, 9, 10, 25, 46, 121]  # A019473


def test_a_name_holds_under_a_rule_where_the_pattern_evolves_alike():
    assert named(reached(BLINKER, 3, 3, "B36/S23")).name == "blinker"
    assert named(reached(BLOCK, 2, 2, "B3/S012345678")).name == "block"


def test_a_name_does_not_follow_a_shared_apgcode_to_another_evolution():
    pattern = settled(Start(decode("xp2_2a54")[0], rule=Rule("B456/S01278")), 2)
    assert (pattern.id, pattern.name) == ("xp2_2a54", None)  # the clock's cells, but not its way


@pytest.mark.parametrize(("rows", "cols"), [(5, 5), (6, 8), (9, 6)])
def test_a_glider_on_a_torus_is_a_glider(rows, cols):
    assert named(reached(GLIDER, rows, cols, torus=True)).name == "glider"


def test_a_shape_that_the_wrap_keeps_still_is_not_its_namesake():
    ring = reached(BLINKER, 5, 3, "B/S2", torus=True)
    assert (ring.period, ring.population, named(ring).name) == (1, 3, None)


def test_names_hold_on_a_torus_in_either_orientation():
    beehive = decode("xs6_696")[0]
    for board in (beehive, beehive.T):
        start = Start(np.pad(board, ((0, 7 - len(board)), (0, 9 - len(board.T)))), Topology.TORUS)
        assert settled(start, 1).name == "beehive"
