import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import naive
from lifecat import Grid, Life
from lifecat.life.rule import LIFE, Rule
from lifecat.life.symmetry import oriented
from lifecat.patterns.batch.kernel import columns_of
from lifecat.patterns.canonical import pattern_of
from lifecat.patterns.columns import row_of
from lifecat.patterns.ids import decode
from lifecat.patterns.names import named
from lifecat.patterns.parts import part_cells
from support import DATA, seeded_rule

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)
any_rule = st.integers().map(seeded_rule)


@st.composite
def cycles(draw):
    """The phases of a cycle, its rule, and whether it is on a torus."""
    calm = draw(st.booleans())
    rule = draw(
        st.sampled_from(["B3/S23", "B3/S12", "B36/S125", "B3/S0123", "B2-a/S12", "B2n3/S23-q"])
        if calm
        else any_rule
    )
    rows = draw(st.integers(1, 8 if calm else 3))
    size, torus = (rows, draw(st.integers(rows, 12 if calm else 5))), draw(st.booleans())
    board = np.random.default_rng(draw(st.integers(0, 999))).random(size) < 0.4
    phases = naive.cycle_reached(naive.cells_of(board), *size, rule, torus)
    assume(phases[0])
    return np.array([naive.board_of(phase, *size) for phase in phases]), Rule(rule), torus


@quick
@given(cycles(), st.integers(0, 7), st.integers(0, 20), st.integers(0, 3), st.integers(0, 3))
def test_a_pattern_ignores_position_orientation_and_phase(cycle, way, time, down, across):
    phases, rule, torus = cycle
    moved = np.roll(oriented(phases, way), time, axis=0)
    moved = (
        np.roll(moved, (down, across), (1, 2))
        if torus
        else np.pad(moved, ((0, 0), (down, 0), (across, 1)))
    )
    assert pattern_of(moved, rule, torus) == pattern_of(phases, rule, torus)


@quick
@given(cycles())
def test_the_canonical_form_is_a_cycle_of_its_own_grid(cycle):
    pattern = pattern_of(*cycle)
    size, (_, rule, torus) = (pattern.height, pattern.width), cycle
    phases = naive.cycle_reached(naive.cells_of(pattern.board), *size, rule, torus)
    assert pattern.height <= pattern.width
    assert [naive.cells_of(phase) for phase in pattern.phases] == phases
    assert pattern_of(pattern.phases, rule, torus) == pattern
    if not pattern.free:
        assert np.array_equal(decode(pattern.id)[0], pattern.board)


@settings(quick, max_examples=400)
@given(cycles())
def test_the_compiled_reduction_agrees_with_the_plain_one(cycle):
    phases, rule, torus = cycle
    grid = Grid(*phases.shape[1:], "torus" if torus else "bounded", rule)
    compiled = columns_of(phases[:3], np.full(len(phases[:3]), len(phases)), grid)
    assert set(compiled.rows()) == {row_of(named(pattern_of(phases, rule, torus)))}


def test_long_runs_of_empty_columns_get_the_same_code_both_ways():
    for gap in (1, 2, 3, 4, 38, 39, 40, 41, 43, 80):
        board = np.zeros((1, 2, gap + 4), bool)
        board[..., :2] = board[..., -2:] = True
        (compiled,) = columns_of(board, np.ones(1, int), Grid(2, gap + 4)).rows()
        assert compiled == row_of(named(pattern_of(board, LIFE)))


@pytest.mark.parametrize("rule", ["B3/S23", "B1/S", "B12/S0", "B2/S013", "B14/S1234", "B1c2k/S1e2"])
def test_positions_times_orientations_count_the_cycles(rule):
    found = [cycle for cycle in naive.cycles(3, 4, rule) if cycle[0]]
    patterns = [
        pattern_of(np.array([naive.board_of(p, 3, 4) for p in cycle]), Rule(rule))
        for cycle in found
    ]
    assert patterns
    for pattern in set(patterns):
        assert pattern.cycles_on(Grid(4, 3, rule=rule)) == patterns.count(pattern)


def test_the_simulator_runs_a_glider_into_the_corner(capsys):
    life = Life(6, 6)
    for r, c in ((0, 1), (1, 2), (2, 0), (2, 1), (2, 2)):
        life.board[r][c] = 1
    assert (life.get(-1, 1), life.get(0, 1), life.get(6, 6), life.add(1, 1)) == (0, 1, 0, 5)
    for _ in range(12):
        life.next()
        life.show()
    assert capsys.readouterr().out == (DATA / "glider-6x6.txt").read_text()


@quick
@given(cycles())
def test_each_part_evolves_alone_as_it_does_in_the_whole(cycle):
    p = pattern_of(*cycle)
    masks = [
        naive.board_of(set(zip(*cells, strict=True)), p.height, p.width)
        for cells in part_cells(p.phases, p.rule, p.walls, p.torus)
    ]
    assert (len(masks) == 1) == (p.kind == "single")
    for mask in masks:
        part = [naive.cells_of(phase & mask) for phase in p.phases]
        later = [naive.step(cells, p.height, p.width, p.rule, p.torus) for cells in part]
        assert later == part[1:] + part[:1]
