"""What can be held of the GPU's census on any machine."""

import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from lifecat import Catalogue, Grid
from lifecat.run import machine
from lifecat.search.full.ranking import rank_strips
from lifecat.search.full.tables import tables_of
from support import in_a_process, lifecat, refused

POPULATE = "populate", "--rows", 6, "--cols", 6, "--gpu"

pytest.importorskip("numba_cuda")  # It has no wheels for macOS.


@pytest.mark.slow
def test_the_kernels_are_right_in_the_simulator():
    """It must be turned on before numba is imported."""
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("simulated.py")]
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    done = subprocess.run(command, env=own | {"NUMBA_ENABLE_CUDASIM": "1"}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize("grid", [Grid(7, 7), Grid(6, 6, "torus", "tlife")], ids=str)
def test_the_kernels_compile_and_keep_their_slices_in_registers(grid, monkeypatch):
    from numba import cuda

    from lifecat.search.full.gpu.circuits import Layout
    from lifecat.search.full.gpu.kernels import kernels_for

    card = mock.Mock(compute_capability=(7, 5))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: card)
    layouts = [(grid.rows, grid.cols)]
    (tables,) = tables_of(grid.world, layouts, rank_strips(grid.world, layouts)[1], 0, True, 36)
    compiled = kernels_for(
        Layout(grid.world, tables),
        lambda function, signature, _: cuda.compile_ptx(function, signature, cc=(7, 5))[0],
    )
    assert compiled.sift.count("lop3.b32") > 9 * grid.cells
    for ptx in compiled:  # numba makes floats of a signed and an unsigned word.
        assert ".entry" in ptx and ".local" not in ptx and ".f64" not in ptx


@pytest.mark.slow
def test_with_no_card_or_no_driver_one_line_says_which_and_nothing_is_changed(tmp_path):
    done = in_a_process(*POPULATE, cwd=tmp_path, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert any(words in refused(done) for words in ("no NVIDIA driver", "driver finds no GPU"))
    assert list(tmp_path.iterdir()) == []


def test_without_the_extra_it_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "find_spec", lambda _: None)
    monkeypatch.setattr("lifecat.run.workers.gpu_fault", machine.gpu_fault.__wrapped__)
    assert "extra: [cuda]" in refused(lifecat(*POPULATE, cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("narrower", [("--period", 2), ("--symmetry", "D8")])
def test_only_a_full_census_is_taken(narrower, tmp_path):
    assert "only the full census" in refused(lifecat(*POPULATE, *narrower, cwd=tmp_path))


def test_a_small_grid_is_searched_by_the_processor_but_not_in_silence(db, monkeypatch):
    monkeypatch.setattr("lifecat.run.workers.gpu_fault", lambda: None)
    done = lifecat("populate", "--rows", 3, "--cols", 3, "--gpu", "--db", db)
    assert "5 patterns" in done.stdout and "so the processor searches it" in done.stderr


def test_only_a_long_estimate_of_a_full_census_mentions_the_gpu(db, monkeypatch):
    with Catalogue(db) as catalogue:
        (full,), (by_period,) = catalogue.estimate(5, 6), catalogue.estimate(5, 6, period=2)
    assert "--gpu" not in str(full)
    monkeypatch.setattr("lifecat.run.estimates._LONG", 0)
    assert ("--gpu" in str(full), "--gpu" in str(by_period)) == (True, False)
