"""Both kernels of the full census against `naive`, and against a NumPy walk over every board."""

import numpy as np
import pytest

import naive
from lifecat import Grid
from lifecat.life.board import step
from lifecat.life.grid import Topology, World
from lifecat.life.rule import LIFE
from lifecat.search import bitboard, plain
from lifecat.search.cycles import Cycles, recurring_words
from lifecat.search.full import ranking, tables
from lifecat.search.full.plan import plan
from lifecat.search.full.ranking import band_table, coarse_rank, rank_strips, torus_band_table
from support import CHAOTIC, seeded_rule, with_peak, words_of

RULES = [seeded_rule(seed) for seed in range(40)]
# The tuned kernel is compiled for each rule and topology, which takes seconds.
TUNED = [
    (LIFE, "bounded"),
    (LIFE, "torus"),
    ("B2378/S157", "bounded"),
    ("B3/S2-i34q", "torus"),
    (CHAOTIC, "bounded"),
]
PLAIN = [(rule, topology) for rule in (LIFE, *RULES[:6]) for topology in ("bounded", "torus")]


def _searched(grid, plan=plan, cuts=(), effort=10**7):
    units, found = plan(grid), [np.zeros(1, np.uint64)]
    reached = 0
    for end in (*sorted(int(cut * units.units) for cut in cuts), units.units):
        while reached < end:
            reached, cycles, _ = units.advance(reached, end, effort)
            if len(cycles.periods):
                found.append(recurring_words(cycles, grid, shape=(grid.rows, grid.cols)))
    return np.unique(np.concatenate(found))


def _recurring(grid):
    """The image of every board under ever more generations, until it stops shrinking."""
    world, shape = grid.world, bitboard.shape_of(grid.rows, grid.cols)
    boards = np.arange(1 << grid.cells, dtype=np.uint64)
    batches = np.array_split(boards, len(boards) // 8192 + 1)
    later = np.concatenate([bitboard.step(world, shape, b).astype(np.int32) for b in batches])
    while True:
        image = np.zeros(len(later), bool)
        image[later[boards]] = True
        if image.sum() == len(boards):
            return boards.astype(np.uint64)
        boards = image.nonzero()[0]
        later[boards] = later[later[boards]]  # twice as many generations


@pytest.mark.parametrize("torus", [False, True])
def test_a_word_and_an_array_step_as_the_naive_board_does(torus):
    chance = np.random.default_rng(1)
    for rule in (LIFE, *RULES):
        for size in ((1, 1), (1, 7), (64, 1), (2, 2), (9, 2), (5, 7), (8, 8)):
            board = chance.random(size) < chance.random()
            after = naive.board_of(naive.step(naive.cells_of(board), *size, rule, torus), *size)
            world = World(rule, Topology.TORUS if torus else Topology.BOUNDED)
            shape = bitboard.shape_of(*size)
            assert bitboard.step(world, shape, words_of([board])) == words_of([after])
            assert step(board, rule, torus).tolist() == after


@pytest.mark.parametrize(
    ("plan", "rule", "topology"),
    [*((plan, *world) for world in TUNED), *((plain.plan, *world) for world in PLAIN)],
)
def test_it_finds_exactly_the_boards_that_recur(plan, rule, topology):
    for size in ((1, 1), (1, 2), (1, 9), (2, 2), (2, 5), (3, 3)):
        cycles = naive.cycles(*size, rule, topology == "torus")
        expected = words_of([naive.board_of(phase, *size) for cycle in cycles for phase in cycle])
        assert _searched(Grid(*size, topology, rule), plan).tolist() == sorted(expected.tolist())
    for size in ((3, 6), (4, 4)):
        grid = Grid(*size, topology, rule)
        assert np.array_equal(_searched(grid, plan), _recurring(grid))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "topology"), TUNED)
def test_the_kernels_agree_on_grids_large_enough_for_all_the_tables(rule, topology):
    for size in ((3, 7), (1, 24), (2, 12), (4, 6), (5, 5)):
        grid = Grid(*size, topology, rule)
        assert np.array_equal(_searched(grid), _searched(grid, plain.plan))


def test_a_cycle_that_is_long_enough_to_be_a_trap_is_still_found():
    """The figures are the plain kernel's, which is too slow on this grid to run each time."""
    found = Cycles.joined(x.found for x in plan(Grid(4, 7, rule=CHAOTIC)).advances(10**8))
    assert (len(found.periods), found.periods.sum(), found.periods.max()) == (93, 1865, 994)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("rule", "topology"), TUNED)
def test_any_order_gives_the_same_boards(monkeypatch, rule, topology, seed):
    """The commonest strips are shuffled, with or without the empty one first, over any board."""
    chance, scores = np.random.default_rng(seed), ranking._scores
    sizes = [(2, 6), (3, 5), (4, 4), (4, 5), (5, 5), *[(5, 6)] * (rule == LIFE)]
    grids = [Grid(*size, topology, rule) for size in sizes]
    expected = [_searched(grid) for grid in grids]

    def shuffled(*arguments):
        strips, values = zip(*sorted(scores(*arguments), key=lambda x: -x[1]), strict=True)
        return list(
            zip([*chance.permutation(strips[:8]).tolist(), *strips[8:]], values, strict=True)
        )

    monkeypatch.setattr(ranking, "_scores", shuffled)
    monkeypatch.setattr(ranking, "_COMMON", 8 * seed)
    monkeypatch.setattr(
        "lifecat.search.full.plan.usual_board", lambda *_: int(chance.integers(2**30))
    )
    for grid, boards in zip(grids, expected, strict=True):
        assert np.array_equal(_searched(grid), boards)


def test_an_empty_strip_ranks_lowest_only_under_a_rule_that_often_makes_one():
    for rule, lowest in ((LIFE, [True, True]), (CHAOTIC, [False, False])):
        classes, _ = rank_strips(Grid(5, 6, rule=rule).world, [(6, 5), (5, 6)])
        assert [each.strip == 0 for each in classes[:2]] == lowest


def test_the_plain_kernel_reports_each_cycle_once_up_to_the_symmetries_of_the_grid():
    units = plain.plan(Grid(4, 4, "torus"))
    assert len(units.advance(0, units.units, 10**9).found.periods) == 16


@pytest.mark.parametrize(
    "grid", [Grid(5, 6), Grid(3, 10), Grid(2, 15), Grid(5, 5, "torus")], ids=str
)
def test_any_cuts_and_any_effort_give_the_same_boards(grid):
    cuts = np.random.default_rng(3).random(40) ** 4
    assert np.array_equal(_searched(grid, plan, cuts, effort=20_000), _searched(grid))


@pytest.mark.parametrize("rule", [LIFE, *RULES[:8]])
def test_no_table_rules_out_a_board_that_recurs(rule):
    """A band's entry is just the lowest rank that its strip takes on the board's own cycle."""
    grid, shape = Grid(6, 3, rule=rule), bitboard.shape_of(6, 3)
    ranks, boards = np.random.default_rng(0).permutation(1 << 6), _recurring(grid)
    lowest, later = np.full(len(boards), 255), boards
    for _ in range(3):  # a band of four rows decides a strip of two for two generations
        lowest = np.minimum(
            lowest, coarse_rank(ranks[bitboard.flipped(shape, later) >> np.uint64(12)])
        )
        later = bitboard.step(grid.world, shape, later)
    table = band_table(grid.world, 3, 2, 4, ranks.astype(np.int32))
    assert np.array_equal(table[boards & np.uint64(0xFFF)], lowest)
    possible = tables.window_table(grid.world, 4, 3)
    assert possible[boards >> np.uint64(3) & np.uint64(0xFFF)].all()


def test_the_table_of_the_widest_bands_is_built_in_a_few_times_its_own_size():
    world, ranks = Grid(5, 8).world, np.arange(1 << 16, dtype=np.int32)
    band_table(world, 3, 2, 3, ranks[:64])  # This loads the kernels.
    table, peak = with_peak(band_table, world, 8, 2, 3, ranks)
    assert peak < 4 * table.nbytes


@pytest.mark.parametrize("rule", [LIFE, *RULES[:3]])
def test_a_band_of_a_torus_is_as_low_as_its_three_strips_and_the_one_that_they_decide(rule):
    world, shape = Grid(4, 5, "torus", rule).world, bitboard.shape_of(4, 5)
    ranks, bands = np.random.default_rng(0).permutation(1 << 10), np.arange(1 << 20, dtype="u8")
    strips = [bands >> np.uint64(shift) for shift in (0, 5, 10)]
    strips.append(bitboard.step(world, shape, bands) >> np.uint64(5))
    lowest = np.min([coarse_rank(ranks[strip & np.uint64(1023)]) for strip in strips], axis=0)
    assert np.array_equal(torus_band_table(world, 5, ranks.astype(np.int32))[: 1 << 20], lowest)
