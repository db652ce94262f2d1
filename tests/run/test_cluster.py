import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client

from lifecat import Catalogue, LifecatError
from support import (
    SLOWLY,
    advance,
    contents,
    fates_progress,
    free_port,
    lifecat,
    messages,
    refused,
    started,
    wait_for,
)

OTHER_VERSION = "from lifecat.run import plans; plans.ALGORITHM += 1"


class Cluster:
    """A real `dask scheduler` and its `dask worker` processes, on loopback."""

    def __init__(self, folder):
        self.folder, self.processes, port = folder, [], free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._dask("scheduler", "--port", str(port))
        self.client = Client(self.address, timeout=120, set_as_default=False)

    def worker(self, *options):
        known = self.client.nthreads().keys()
        process = self._dask("worker", self.address, "--nthreads", "1", "--no-nanny", *options)
        wait_for(lambda: self.client.nthreads().keys() - known)
        return process

    def _dask(self, *arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *arguments, *local]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.client.close()
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_census_survives_moving_to_a_cluster_and_losing_its_coordinator_and_worker(
    cluster, db, long_census
):
    command, whole = long_census
    slow = cluster.worker("--preload", SLOWLY)
    for where in (("--jobs", 1), ("--scheduler", cluster.address)):
        coordinator = started(*command, *where, "--db", db, slowly=True)
        advance(db)
        coordinator.kill()
        coordinator.communicate()
    with Catalogue(db) as catalogue, ThreadPoolExecutor() as thread:
        last = thread.submit(catalogue.populate, 5, 6, scheduler=cluster.client)
        advance(db)
        slow.kill()
        wait_for(lambda: not cluster.client.nthreads())
        assert not last.done()
        cluster.worker()
        assert last.result()[0].searched
    assert contents(db) == whole
    assert cluster.client.status == "running"


def test_a_worker_of_another_version_is_refused_by_name_early_or_late(cluster, tmp_path):
    db = tmp_path / "lifecat.db"
    late = started("populate", "--rows", 4, "--cols", 5, "--scheduler", cluster.address, "--db", db)
    wait_for(db.exists)
    cluster.worker("--name", "elder", "--preload", OTHER_VERSION)
    assert "worker 'elder'" in late.communicate()[1]
    assert late.returncode == 1
    with Catalogue(db) as catalogue:
        with pytest.raises(LifecatError, match="worker 'elder'"):
            catalogue.populate(4, 4, scheduler=cluster.client)
        assert catalogue.count() == 0


def test_a_search_across_rules_is_shared_out_too(cluster):
    cluster.worker()
    command = "rules", "--rows", 3, "--cols", 3, "--period", "1-4", "--count"
    assert (
        lifecat(*command, "--scheduler", cluster.address).stdout == lifecat(*command).stdout != ""
    )


def test_the_objects_of_the_plane_are_shared_out_too(cluster, db):
    cluster.worker()
    with Catalogue(db) as catalogue:
        (result,) = catalogue.populate(period=2, max_population=8, scheduler=cluster.client)
        counted = catalogue.sequence("strict-still-lifes", "4-6", scheduler=cluster.client)
    assert (result.tally.patterns, counted.terms) == ({3: 1, 6: 3, 8: 1}, {4: 2, 5: 1, 6: 5})


def test_a_lost_scheduler_is_named(cluster, tmp_path):
    db = tmp_path / "lifecat.db"
    run = started("populate", "--rows", 4, "--cols", 5, "--scheduler", cluster.address, "--db", db)
    wait_for(db.exists)
    cluster.client.close()
    cluster.scheduler.kill()
    errors = run.communicate(timeout=120)[1]
    assert run.returncode == 1
    assert messages(errors)[0].startswith("error: lost the Dask scheduler"), errors


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1:{}"])
def test_an_unreachable_scheduler_is_named(tmp_path, monkeypatch, address):
    monkeypatch.setattr("lifecat.run.cluster._CONNECT_SECONDS", 0.2)
    arguments = ("--rows", 4, "--cols", 4, "--scheduler", address.format(free_port()))
    assert "cannot reach a Dask scheduler" in refused(lifecat("populate", *arguments, cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_task_that_kills_its_workers_is_not_tried_for_ever(cluster, db):
    deadly = "import os, lifecat.run.tasks as t; t.plan_for = lambda *_: os._exit(1)"
    cluster.client.run_on_scheduler(
        lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0)
    )
    cluster.worker("--preload", deadly)
    result = lifecat(
        "populate", "--rows", 3, "--cols", 3, "--scheduler", cluster.address, "--db", db
    )
    assert "running out of memory" in refused(result)


def test_fates_on_the_plane_are_the_same_on_a_cluster(cluster, db, tmp_path):
    command = "fates", "--rows", 3, "--cols", 4, "--topology", "plane", "--format", "json"
    cluster.worker()
    shared = lifecat(*command, "--scheduler", cluster.address, "--db", db)
    assert json.loads(shared.stdout) == json.loads(lifecat(*command, "--db", tmp_path / "a").stdout)


def test_fates_count_a_task_once_though_dask_runs_it_again(cluster, db, long_fates):
    command, whole = long_fates
    lifecat("populate", *command[1:5], "--db", db)
    first = cluster.worker("--preload", SLOWLY)
    coordinator = started(*command, "--scheduler", cluster.address, "--db", db, slowly=True)
    wait_for(lambda: fates_progress(db))
    first.kill()
    assert fates_progress(db) < 1
    cluster.worker()
    assert json.loads(coordinator.communicate()[0]) == whole


def test_a_cluster_with_no_gpu_refuses_to_do_without(cluster, db, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    cluster.worker()
    command = "populate", "--rows", 5, "--cols", 6, "--gpu", "--scheduler", cluster.address
    assert "no Dask worker can use a GPU" in refused(lifecat(*command, "--db", db))
    assert not db.exists()


@pytest.mark.gpu
def test_each_worker_that_has_a_gpu_uses_it_and_the_others_are_named(cluster, db, monkeypatch):
    cluster.worker()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    cluster.worker()
    command = "populate", "--rows", 6, "--cols", 8, "--gpu", "--scheduler", cluster.address
    assert "on 1 GPU" in lifecat(*command, "--estimate", "--db", db).stdout
    done = lifecat(*command, "--db", db)
    assert done.stderr.count("uses its processor: the NVIDIA driver finds no GPU") == 1
    assert "68,537 patterns" in done.stdout
