"""An estimate ends, and says what it cannot know."""

import re

import pytest

from lifecat import Catalogue
from lifecat.census.scope import Question
from lifecat.jit.stopping import StoppedError, stopping_when
from lifecat.life.grid import Grid
from lifecat.search import plain
from lifecat.search.estimate import estimate
from lifecat.search.estimate.profile import Harvest, Profile
from lifecat.search.full.plan import plan
from support import lifecat


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr("lifecat.search.estimate.estimate._QUICK_SAMPLE", 0.3)
    monkeypatch.setattr("lifecat.search.estimate.estimate._LONGEST_SAMPLE", 0.3)
    monkeypatch.setattr("lifecat.search.estimate.sampling._HARVEST_SECONDS", 0.3)


@pytest.mark.parametrize(
    "options",
    [
        "--rows 12 --cols 12 --period 60",
        "--rows 2 --cols 58 --symmetry C2 --rule B1357/S1357",
    ],
)
def test_a_search_with_no_end_in_sight_gets_a_lower_bound_and_needs_consent(hurried, db, options):
    result = lifecat("populate", *options.split(), "--db", db)
    assert result.returncode == 1
    assert re.search("would take at least .* no end in sight.*; add --yes", result.stderr)


def test_a_unit_of_the_full_search_can_be_stopped_part_way():
    units, looks = plan(Grid(8, 8, "torus")), iter([False])
    with pytest.raises(StoppedError), stopping_when(lambda: next(looks, True)):
        units.advance(0, units.units, 10**11)


def test_what_a_sample_cannot_know_is_at_least(hurried, db):
    with Catalogue(db) as catalogue:
        (by_period,), (torus,) = (
            catalogue.estimate(8, 9, period=4),
            catalogue.estimate(7, 7, topology="torus"),
        )
        (small,) = catalogue.estimate(2, 2)
    assert str(by_period).startswith("at least")
    assert re.search(r"at least \d+ patterns", str(torus))
    assert "at least" not in str(small)


@pytest.mark.parametrize(("seconds", "count"), [(1, 1), (9, 1), (10**6, 2)])
def test_a_second_sample_is_taken_only_if_it_costs_less_than_the_search(
    monkeypatch, seconds, count
):
    """With probes this short, the second would take ten seconds or more."""
    samples, profile = [], Profile([0, 1], [0, seconds], Harvest(0, 0, 0, False), 1.5e-6)
    monkeypatch.setattr(estimate, "sample", lambda *options: samples.append(options) or profile)
    estimate.profile_of(Question(Grid(2, 2)), plain.plan(Grid(2, 2)), [(0, 1)], 1)
    assert len(samples) == count


def test_the_user_is_told_once_when_a_run_outgrows_its_estimate(db, monkeypatch):
    monkeypatch.setattr("lifecat.api.running._OUTGROWN", (0, 0))
    monkeypatch.setattr("lifecat.api.running._SAVE_SECONDS", 0)
    result = lifecat("populate", "--rows", 4, "--cols", 5, "--db", db)
    assert result.stderr.count("4×5 has outgrown its estimate") == 1
