"""The limits on memory. A container's are read from files that stand in for Linux's own."""

import resource
from types import SimpleNamespace

import pytest

from lifecat import TooLargeError, parents
from lifecat.run import machine
from support import in_a_process, lifecat, refused

MB = 10**6
LARGE = (
    "parents glider --rows 250 --cols 250 --generations 2",
    "count --rows 14 --cols 14 --period 1",
)
VERSION_1 = {
    "memory.limit_in_bytes": 500 * MB,
    "memory.usage_in_bytes": 400 * MB,
    "memory.stat": f"inactive_file 5\ntotal_inactive_file {150 * MB}\ntotal_active_file {50 * MB}",
}
VERSION_2 = {
    "memory.max": 500 * MB,
    "memory.current": 400 * MB,
    "memory.stat": f"inactive_anon 5\ninactive_file {150 * MB}\nactive_file {50 * MB}",
}
NO_LIMIT_1 = VERSION_1 | {"memory.limit_in_bytes": 9223372036854771712}
NO_LIMIT_2 = VERSION_2 | {"memory.max": "max"}


@pytest.fixture
def container(tmp_path, monkeypatch):
    """A machine with 8 GB free. It takes the groups of the process, and the files of each."""
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=8000 * MB))
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path / "groups")

    def make(own, groups):
        (tmp_path / "own").write_text(f"{own}\n")
        for group, files in groups.items():
            (folder := tmp_path / "groups" / group).mkdir(parents=True, exist_ok=True)
            for name, text in files.items():
                (folder / name).write_text(f"{text}\n")

    return make


@pytest.mark.parametrize(
    ("own", "groups", "free"),
    [
        ("0::/", {"": VERSION_2}, 300),
        ("0::/pod/job", {"pod": VERSION_2, "pod/job": NO_LIMIT_2}, 300),
        ("0::/pod/job", {"pod": VERSION_2, "pod/job": VERSION_2 | {"memory.max": 450 * MB}}, 250),
        ("0::/", {"": VERSION_2 | {"memory.current": 900 * MB}}, 0),
        ("0::/", {"": {"memory.max": 500 * MB, "memory.current": 400 * MB}}, 100),
        ("5:cpu,cpuacct:/\n4:memory:/job\n0::/", {"memory/job": VERSION_1}, 300),
        ("4:memory:/docker/seen-only-from-outside", {"memory": VERSION_1}, 300),
    ],
)
def test_the_tightest_limit_around_the_process_counts(container, own, groups, free):
    container(own, groups)
    assert machine.free_memory() == (free * MB, "this container")


def test_without_a_limit_it_is_what_the_machine_has(container):
    assert machine.free_memory() == (8000 * MB, "this machine")
    container("4:memory:/\n0::/job", {"memory": NO_LIMIT_1, "job": NO_LIMIT_2, "other": VERSION_2})
    assert machine.free_memory() == (8000 * MB, "this machine")


@pytest.mark.parametrize("command", LARGE)
def test_what_a_container_cannot_hold_is_refused_first(container, command, tmp_path):
    container("0::/", {"": VERSION_2})
    line = refused(lifecat(*command.split(), cwd=tmp_path))
    assert "GB of memory, and this container has 300 MB free" in line


def test_a_small_container_still_answers_what_it_can_hold(container):
    container("0::/", {"": VERSION_2 | {"memory.max": 260 * MB}})
    assert parents("blinker", count=True).count == 12_517


def test_a_question_that_is_too_large_is_still_written_for_another_machine(container, tmp_path):
    container("0::/", {"": VERSION_2 | {"memory.max": 200 * MB}})
    with pytest.raises(TooLargeError, match="would need"):
        parents("glider", cnf=tmp_path / "q.cnf")
    assert "p cnf 49 " in (tmp_path / "q.cnf").read_text()


def test_the_solver_is_stopped_while_it_still_has_room_to_copy_its_clauses(container, monkeypatch):
    def grow(_):
        used.rss += 400 * MB

    used = SimpleNamespace(rss=0, vms=0, data=0)
    monkeypatch.setattr("psutil.Process.memory_info", lambda _: used)
    monkeypatch.setattr("lifecat.run.workers.TICK", 0.01)
    container("0::/", {"": VERSION_2})
    with pytest.raises(TooLargeError, match="used up the memory of this container"):
        parents("gosper glider gun", generations=4, timeout=60, watch=grow)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
@pytest.mark.parametrize("command", LARGE)
def test_what_would_pass_a_ulimit_is_refused_first(kind, command, tmp_path):
    def little_memory():
        resource.setrlimit(kind, (1200 * MB, 1200 * MB))

    done = in_a_process(*command.split(), cwd=tmp_path, preexec_fn=little_memory)
    assert "GB of memory, and this process (see ulimit) has" in refused(done)
