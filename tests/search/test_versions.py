"""A unit's number means the same in every release, so that an unfinished census resumes."""

from pkgutil import resolve_name

import pytest

from lifecat import Grid, Kind
from lifecat.life.grid import Box, Plane
from lifecat.questions.counts import ObjectCount
from lifecat.questions.fates import FatesQuestion
from lifecat.questions.scope import Question, Scope
from lifecat.search.table import search_for
from support import CHAOTIC

VERSIONS = {
    Question(Grid(6, 6)): "1-4f4b288255d5",
    Question(Grid(5, 7)): "1-c23fd0adac59",
    Question(Grid(5, 6, "torus")): "1-f25e43d01027",
    Question(Grid(3, 10, rule="B36/S23")): "1-29f965060294",
    Question(Grid(5, 6, rule=CHAOTIC)): "1-b73fc7c475c5",
    Question(Grid(7, 7), Scope(2, True)): "1-4b931a5855c9",
    Question(Grid(6, 7), Scope(3, False, 12, "D2_+")): "1-b2d2ea1d1a2f",
    Question(Grid(5, 6, "torus"), Scope(4)): "1-064307321ba2",
    Question(Grid(9, 9), Scope(symmetry="D8")): "1-155bf952ce2a",
    Question(Grid(6, 8, rule="B2/S"), Scope(symmetry="D2_+")): "1-ba3556f543e6",
    Question(Box(5, 6), Scope(4, spaceships=True)): "1-66d6356bc9ce",
    Question(Box(6, 6), Scope(4, symmetry="D2_x", spaceships=True)): "1-3f365f7addb2",
    Question(Box(5, 7), Scope(3, symmetry="D2_+", spaceships=True)): "1-bacfa3c5eec1",
    Question(Box(5, 7), Scope(9, symmetry="D2_+", spaceships=True)): "1-a6568b769d95",
    Question(Plane(), Scope(1, True, 12, kind=Kind.SINGLE)): "1-ab5e60b09cac",
    Question(Plane("plane"), Scope(3, False, 9, None, True, kind=Kind.SINGLE)): "1-cfd817f2a5cb",
    ObjectCount(Plane(), Scope(2, True, 20)): "1-d4a39b2d7ec0",
    FatesQuestion(Grid(4, 5)): "1-5dea016a349c",
    FatesQuestion(Grid(4, 5), sample=1000): "1-c4e6809e3084",
    FatesQuestion(Box(4, 5)): "1-e29f92cae567",
}


@pytest.mark.parametrize("question", VERSIONS, ids=str)
def test_units_mean_the_same_on_every_machine(question):
    """If this fails on purpose, censuses that were left unfinished start again."""
    assert resolve_name(search_for(question).code).plan(question).version == VERSIONS[question]
