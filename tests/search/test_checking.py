"""No compiler is trusted."""

import os
from unittest import mock

import pytest

from lifecat import Catalogue
from lifecat.errors import LifecatError
from lifecat.jit import selfcheck
from lifecat.patterns.pattern import Kind
from lifecat.run.plans import Progress
from lifecat.run.tasks import forget_plan
from lifecat.search.cycles import Cycles
from lifecat.search.fates import kernel
from lifecat.search.full import plan as full
from lifecat.search.period import plan as by_period
from lifecat.search.plane.kernel import Follower
from lifecat.search.symmetric import plan as by_symmetry
from support import contents, in_a_process


@pytest.fixture
def unchecked(tmp_path_factory, monkeypatch):
    """No trial has been passed on this machine."""
    notes = tmp_path_factory.mktemp("notes")
    monkeypatch.setattr(selfcheck, "cache", mock.Mock(kernels_folder=lambda: notes))
    forget_plan()


@pytest.mark.parametrize(
    ("search", "scope"), [(full, {}), (by_period, {"period": 2}), (by_symmetry, {"symmetry": "C2"})]
)
def test_a_kernel_that_loses_a_cycle_is_caught_before_it_is_used(
    unchecked, db, monkeypatch, search, scope
):
    def losing(reached, cycles, stepped):
        return Progress(reached, Cycles(cycles.boards[1:], cycles.periods[1:]), stepped)

    monkeypatch.setattr(search, "Progress", losing)
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.populate(6, 6, **scope)
    assert list(db.parent.iterdir()) == []


def test_a_wrong_transient_is_caught(unchecked, db, monkeypatch):
    def late(grid, tuned=kernel.tuned_follow):
        def follow(starts, count, out):
            effort = tuned(grid)(starts, count, out)
            out[kernel.TRANSIENT, 0] += 1
            return effort

        return follow

    monkeypatch.setattr("lifecat.search.fates.plan.tuned_follow", late)
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.fates(6, 6, sample=10)


def test_a_wrong_generation_of_ash_is_caught(unchecked, db, monkeypatch):
    def late(follower, *arguments, follow=Follower.follow):
        followed = follow(follower, *arguments)
        return followed._replace(transients=followed.transients + 1)

    monkeypatch.setattr(Follower, "follow", late)
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.fates(2, 2, topology="plane")


def test_a_wrong_description_is_caught(unchecked, db, monkeypatch):
    monkeypatch.setattr("lifecat.patterns.reduce.FEW", 0)
    monkeypatch.setattr("lifecat.patterns.batch.kernel._KINDS", list(Kind)[::-1])
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.populate(4, 4)


@pytest.mark.slow
def test_the_portable_code_for_any_processor_is_right(db, long_census):
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    assert in_a_process(*long_census[0], "--db", db, env=generic).returncode == 0
    assert contents(db) == long_census[1]
