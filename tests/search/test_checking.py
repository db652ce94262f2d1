"""No compiler is trusted."""

import os
from unittest import mock

import pytest

from lifecat import Catalogue
from lifecat.errors import LifecatError
from lifecat.patterns.pattern import Kind
from lifecat.search import checking
from lifecat.search.full import plan as full
from lifecat.search.period import plan as by_period
from lifecat.search.running.tasks import forget_plan
from lifecat.search.running.units import Cycles, Progress
from lifecat.search.symmetric import plan as by_symmetry
from support import contents, in_a_process


@pytest.mark.parametrize(
    ("search", "scope"), [(full, {}), (by_period, {"period": 2}), (by_symmetry, {"symmetry": "C2"})]
)
def test_a_kernel_that_loses_a_cycle_is_caught_before_it_is_used(db, monkeypatch, search, scope):
    def losing(reached, cycles, stepped):
        return Progress(reached, Cycles(cycles.boards[1:], cycles.periods[1:]), stepped)

    monkeypatch.setattr(search, "Progress", losing)
    monkeypatch.setattr(checking, "cache", mock.Mock(folder_for=lambda _: db.parent / "new"))
    forget_plan()
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.populate(6, 6, **scope)
    assert list(db.parent.iterdir()) == []


def test_a_wrong_description_is_caught(db, tuned, monkeypatch):
    monkeypatch.setattr("lifecat.patterns.batch.reduce._KINDS", tuple(Kind)[::-1])
    monkeypatch.setattr("lifecat.patterns.reduce._checked", set())
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.populate(4, 4)


def test_the_portable_code_for_any_processor_is_right(db, long_census):
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    assert in_a_process(*long_census[0], "--db", db, env=generic).returncode == 0
    assert contents(db) == long_census[1]
