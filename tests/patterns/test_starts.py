"""The named starts, run by Golly and held to the figures of the Life Lexicon and LifeWiki."""

import re
import subprocess

import pytest

from lifecat import identify
from lifecat.patterns.names import starts
from support import program

RLES = dict(starts().values())
SETTLING = {  # the cells at first, the generation that it settles at, and the cells then
    "R-pentomino": (5, 1103, 116),
    "B-heptomino": (7, 148, 28),
    "pi-heptomino": (7, 173, 55),
    "Herschel": (7, 128, 24),
    "T-tetromino": (4, 9, 12),
    "acorn": (7, 5206, 633),
    "diehard": (7, 130, 0),
    "thunderbird": (6, 243, 46),
    "rabbits": (9, 17331, 1744),
    "century": (6, 103, 15),
    "queen bee": (12, 191, 30),
    "stairstep hexomino": (6, 63, 16),
    "bunnies": (9, 17332, 1744),
    "Lidka": (13, 29055, 1625),
    "multum in parvo": (7, 3933, 633),
    "switch engine": (8, 3911, 842),
}
GROWING = {  # the cells at first, and the cells that it gains in so many generations
    "Gosper glider gun": (36, 5, 30),
    "Simkin glider gun": (36, 5, 120),
    "blinker puffer": (37, 3, 8),
    "space rake": (65, 5, 20),
    "puffer train": (22, 3 * 440, 3 * 140),  # Its oldest debris has period 3.
    "B-52 bomber": (85, 10, 104),
    "block-laying switch engine": (43, 32, 288),
    "glider-producing switch engine": (123, 59, 384),
    "Noah's ark": (16, 560, 1344),
}


def populations(name, generations, step, folder):
    """From generation 0, and then after each step."""
    (path := folder / "start.rle").write_text(f"x = 0, y = 0, rule = B3/S23\n{RLES[name]}\n")
    run = [program("bgolly"), "-m", str(generations), "-i", str(step), path]
    output = subprocess.run(run, capture_output=True, text=True, timeout=60).stdout
    return [int(cells) for cells in re.findall(r"^\d+: (\d+)$", output.replace(",", ""), re.M)]


def test_every_start_has_its_figures():
    assert sorted(RLES) == sorted([*SETTLING, *GROWING])


@pytest.mark.parametrize("name", SETTLING)
def test_a_start_settles_when_and_as_it_is_known_to(name, tmp_path):
    first, generation, last = SETTLING[name]
    assert populations(name, generation, generation, tmp_path) == [first, last]
    ash = identify(name).ash
    assert (ash.generation, ash.population) == (generation, last)


@pytest.mark.parametrize("name", GROWING)
def test_a_gun_or_puffer_gains_its_known_cells_in_every_period(name, tmp_path):
    first, gain, period = GROWING[name]
    start, *_, a, b, c = populations(name, 6000 + 3 * period, period, tmp_path)
    assert (start, b - a, c - b) == (first, gain, gain)
