"""The full census against two references: `naive`, and a NumPy walk over every board."""

import random

import numpy as np
import pytest

import naive
from lifecat import Grid
from lifecat.life.board import step
from lifecat.life.rule import Rule
from lifecat.search.boards import recurring_words
from lifecat.search.full import bitboard, floors, windows
from lifecat.search.full.plan import plan

_chance = random.Random(2026)
RULES = [str(Rule(_chance.getrandbits(9) & ~1, _chance.getrandbits(9))) for _ in range(40)]
# The kernel is compiled for each rule and topology, which takes seconds.
WORLDS = [(rule, topology) for rule in ("B3/S23", *RULES[:2]) for topology in ("bounded", "torus")]


def _words(boards):
    cells = np.reshape(boards, (len(boards), -1)).astype(np.uint64)
    return cells @ (np.uint64(1) << np.arange(cells.shape[1], dtype=np.uint64)[::-1])


def _searched(grid, cuts=(), effort=10**7):
    units, found = plan(grid), [np.zeros(1, np.uint64)]
    reached = 0
    for end in (*sorted(int(cut * units.units) for cut in cuts), units.units):
        while reached < end:
            reached, cycles, _ = units.advance(reached, end, effort)
            if len(cycles.periods):
                found += recurring_words(cycles, grid, shape=(grid.rows, grid.cols))
    return np.unique(np.concatenate(found))


def _recurring(grid):
    """The image of every board under ever more generations, until it stops shrinking."""
    law, shape = bitboard.law_of(grid.rule, grid.torus), bitboard.shape_of(grid.rows, grid.cols)
    boards = np.arange(1 << grid.cells, dtype=np.uint64)
    batches = np.array_split(boards, len(boards) // 8192 + 1)
    later = np.concatenate([bitboard.step(law, shape, b).astype(np.int32) for b in batches])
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
    for rule in ("B3/S23", *RULES):
        for size in ((1, 1), (1, 7), (64, 1), (2, 2), (9, 2), (5, 7), (8, 8)):
            board = chance.random(size) < chance.random()
            after = naive.board_of(naive.step(naive.cells_of(board), *size, rule, torus), *size)
            law, shape = bitboard.law_of(rule, torus), bitboard.shape_of(*size)
            assert bitboard.step(law, shape, _words([board])) == _words([after])
            assert step(board, rule, torus).tolist() == after


@pytest.mark.parametrize(("rule", "topology"), WORLDS)
def test_it_finds_exactly_the_boards_that_recur(rule, topology):
    for size in ((1, 1), (1, 2), (1, 9), (2, 2), (2, 5), (3, 3), (3, 4)):
        cycles = naive.cycles(*size, rule, topology == "torus")
        expected = _words([naive.board_of(phase, *size) for cycle in cycles for phase in cycle])
        assert _searched(Grid(*size, topology, rule)).tolist() == sorted(expected.tolist())
    large = ((1, 24), (2, 12), (4, 6), (5, 5))  # enough for all the tables
    for size in ((3, 7), (4, 5), *large * (rule != RULES[1])):  # which has millions of still lifes
        grid = Grid(*size, topology, rule)
        assert np.array_equal(_searched(grid), _recurring(grid))


@pytest.mark.parametrize(
    "grid", [Grid(5, 6), Grid(3, 10), Grid(2, 15), Grid(5, 5, "torus")], ids=str
)
def test_any_cuts_and_any_effort_give_the_same_boards(grid):
    cuts = np.random.default_rng(3).random(40) ** 4
    assert np.array_equal(_searched(grid, cuts, effort=20_000), _searched(grid))


@pytest.mark.parametrize("rule", ["B3/S23", *RULES[:8]])
def test_no_table_rules_out_a_board_that_recurs(rule):
    law, boards = bitboard.law_of(rule, False), _recurring(Grid(7, 3, rule=rule))
    level = floors.floor_table(law, 3, 2, 4, np.zeros(1 << 6, np.int32))
    assert level[boards & np.uint64(0xFFF)].all()
    possible = windows.window_table(law, 4, 3)
    assert all(possible[boards >> np.uint64(shift) & np.uint64(0xFFF)].all() for shift in (3, 6))
