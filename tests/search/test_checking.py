"""No compiler is trusted, and the cache of kernels is only a cache."""

import os
from unittest import mock

import pytest

from lifecat import Catalogue
from lifecat.errors import LifecatError
from lifecat.jit import cache, checking
from lifecat.jit.compiling import kernel
from lifecat.patterns.pattern import Kind
from lifecat.search.fates import following
from lifecat.search.full import plan as full
from lifecat.search.period import plan as by_period
from lifecat.search.running.tasks import forget_plan
from lifecat.search.symmetric import plan as by_symmetry
from lifecat.search.units import Cycles, Progress
from support import ROOT, contents, in_a_process


@pytest.fixture
def unchecked(tmp_path_factory, monkeypatch):
    """No trial has been passed on this machine."""
    notes = tmp_path_factory.mktemp("notes")
    monkeypatch.setattr(checking, "cache", mock.Mock(folder_for=lambda _: notes))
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
    def late(grid, tuned=following.tuned_follow):
        def follow(starts, count, out):
            effort = tuned(grid)(starts, count, out)
            out[following.TRANSIENT, 0] += 1
            return effort

        return follow

    monkeypatch.setattr("lifecat.search.fates.trials.tuned_follow", late)
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.fates(6, 6, sample=10)


def test_a_wrong_description_is_caught(unchecked, db, monkeypatch):
    monkeypatch.setattr("lifecat.patterns.reduce.FEW", 0)
    monkeypatch.setattr("lifecat.patterns.batch.reduce._KINDS", list(Kind)[::-1])
    with Catalogue(db) as catalogue, pytest.raises(LifecatError, match="wrong answers as compiled"):
        catalogue.populate(4, 4)


def test_the_portable_code_for_any_processor_is_right(db, long_census):
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    assert in_a_process(*long_census[0], "--db", db, env=generic).returncode == 0
    assert contents(db) == long_census[1]


def _doubled(number):
    return 2 * number


def _flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 255]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize(
    ("files", "damage"),
    [("*.nbi", lambda _: b""), ("*.nbc", lambda x: x[:99]), ("*.nbc", _flip_a_byte)],
)
def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, files, damage):
    monkeypatch.setattr(cache, "folder_for", lambda _: tmp_path)
    assert kernel("this")(_doubled)(1) == 2
    (file,) = tmp_path.glob(files)
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        assert (again := kernel("this")(_doubled))(2) == 4
        assert sum(again.stats.cache_hits.values()) == hits


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "folder_for", lambda _: tmp_path / "file" / "kernels")
    assert kernel("this")(_doubled)(1) == 2


def test_the_key_of_the_cache_covers_every_file_that_is_compiled_in():
    files = cache._imported(ROOT / "catalogue/search/full/kernel.py")
    assert {"lanes", "circuits", "bitboard", "least", "rule"} <= {file.stem for file in files}
    assert "symmetry" in {
        file.stem for file in cache._imported(ROOT / "catalogue/patterns/batch/kernel.py")
    }
