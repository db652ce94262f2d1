"""The kernel that runs one pattern, against plain NumPy, and when it is used."""

from functools import partial

import numpy as np
import pytest

from lifecat import identify
from lifecat.api.identify import random_board
from lifecat.api.sources import drawing_in
from lifecat.cli.descriptions import show_running
from lifecat.life.rule import LIFE, Rule
from lifecat.life.runner import ANY_POPULATION, LONGEST_STRETCH, ExplosionError, Runner
from lifecat.life.start import Start, cell_at, union
from lifecat.patterns.endings import run_out
from lifecat.search.plane import runners, stretches

GLIDER = Start(drawing_in("bo$2bo$3o!").board).cells


def compiled(rule):
    def faster(*asked):
        stretch = stretches.stretch_of(rule, *asked)
        assert stretch
        return stretch

    return Runner(rule, faster)


def agree(rule, *asked):
    plain = Runner(rule).run(*asked)
    for _ in range(2):
        assert all(map(np.array_equal, compiled(rule).run(*asked), plain))
    return plain


@pytest.mark.parametrize("rule", [LIFE, Rule("tlife")])
def test_a_soup_runs_alike(rule):
    cells = Start(random_board(150, 200, 1)).cells - cell_at(70, 5000)
    assert len(agree(rule, cells, 60, 0, True).ever) > len(cells)


def test_more_tiles_than_are_kept_untidied_run_alike():
    """The gliders leave empty tiles behind, which are dropped while the cells are being noted."""
    fleet = union([GLIDER + cell_at(40 * n, 130 * (n % 7) + 57) for n in range(1500)])
    agree(LIFE, fleet, 70, 0, True)
    assert stretches._own.plane["tidy_at"] > 4096


def test_a_run_of_several_stretches_and_one_that_dies_out_run_alike():
    assert len(agree(LIFE, GLIDER, LONGEST_STRETCH + 3, 0, True).populations) == LONGEST_STRETCH + 3
    assert not len(agree(LIFE, GLIDER[:2], 5, 0, False).cells)


def test_both_stop_at_the_first_population_that_is_too_large():
    rule, block = Rule("B2/S"), Start(np.ones((2, 2), bool)).cells
    *earlier, last = agree(rule, block, 1000, 500, False).populations
    assert max(earlier) <= 500 < last
    with pytest.raises(ExplosionError):
        compiled(rule).run(block, 5000)


def test_what_the_kernel_has_no_room_for_is_run_plainly():
    blinkers = (np.arange(140_000)[:, None] * cell_at(8, 0) + np.arange(9, 12)).ravel()
    assert stretches.stretch_of(LIFE, blinkers, 2, ANY_POPULATION, False) is None
    runner = Runner(LIFE, partial(stretches.stretch_of, LIFE))
    assert np.array_equal(runner.after(blinkers, 2), blinkers)


@pytest.mark.parametrize("source", ["r-pentomino", "diehard", "pi", "gosper gun", "10o!"])
def test_the_whole_answer_is_the_same_either_way(source):
    start = Start(drawing_in(source).board)
    ours, plain = (run_out(start, runner) for runner in (compiled(LIFE), Runner(LIFE)))
    assert ours[1:] == plain[1:]
    assert all(map(np.array_equal, vars(ours[0]).values(), vars(plain[0]).values()))


def test_a_long_run_goes_to_the_kernel(monkeypatch):
    monkeypatch.setattr(runners, "_loaded", set())
    assert identify("rabbits").ash.generation == 17_331
    assert runners._loaded == {LIFE}


def test_the_progress_line_gives_the_population_of_its_own_generation():
    class Meter(list):
        def show(self, *arguments):
            self.append(arguments[-1])

    identify("r-pentomino", max_generations=130, watch=partial(show_running, meter := Meter()))
    populations = Runner(LIFE).run(Start(drawing_in("r-pentomino").board).cells, 128).populations
    assert meter == [f"generation {n}, {populations[n - 1]} cells" for n in (64, 128)]
