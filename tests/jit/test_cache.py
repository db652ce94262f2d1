"""The cache of kernels is only a cache."""

import errno
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numba
import numpy as np
import pytest
from filelock import FileLock
from numba.core import event

from lifecat.jit import cache, clock
from lifecat.jit.compiling import is_compiled, is_set, kernel
from lifecat.jit.selfcheck import self_check
from support import in_a_process


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "kernels_folder", lambda: tmp_path)
    return tmp_path


def _doubling(factor=2):
    """A new kernel with nothing in memory, as another process would have it."""
    return kernel("this", str(factor))(lambda number: factor * number)


def _compiles(function, argument=1, answer=2):
    """How often numba compiles in a call, which must give the answer."""
    with event.install_recorder("numba:compile") as recorder:
        assert function(argument) == answer
    return sum(each.is_start for _, each in recorder.buffer)


def test_a_kernel_is_compiled_once_for_each_variant_and_type(folder):
    assert not is_compiled(_doubling())
    for compiles in (1, 0):
        doubling = _doubling()
        assert _compiles(doubling) == compiles
        assert _compiles(doubling, 0.25, 0.5) == compiles
        assert _compiles(_doubling(3), 1, 3) == compiles
        assert is_compiled(_doubling())


def test_a_loaded_kernel_is_called_without_the_cache_or_the_gil(folder, monkeypatch):
    @kernel("this")
    def wait(started, stop):
        started[0] = 1
        while not is_set(stop):
            pass

    started, stop = np.zeros(1, np.uint8), np.ones(1, np.uint8)
    wait(started, stop)
    monkeypatch.setattr(wait, "compile", None)
    started[0] = stop[0] = 0
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(wait, started, stop)
        while not (started[0] or waiting.done()):
            pass
        stop[0] = 1
    assert waiting.exception() is None


def _flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 255]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc", "*.seal"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda x: x[:19], _flip_a_byte, None])
def test_a_damaged_cache_is_made_again(folder, files, damage):
    assert _compiles(_doubling()) == 1
    (file,) = folder.rglob(files)
    if damage:
        file.write_bytes(damage(file.read_bytes()))
    else:
        file.unlink()
    assert not is_compiled(_doubling())
    assert [_compiles(_doubling()), _compiles(_doubling())] == [1, 0]


def test_the_intact_code_of_another_kernel_is_not_run(folder):
    doubling, tripling = _doubling(), _doubling(3)
    assert (doubling(1), tripling(1)) == (2, 3)
    shutil.copy(next(tripling.folder.rglob("*.nbc")), next(doubling.folder.rglob("*.nbc")))
    assert _compiles(_doubling()) == 1


def test_intact_files_that_do_not_load_are_made_again(folder):
    assert _compiles(_doubling()) == 1
    with mock.patch("pickle.load", side_effect=ModuleNotFoundError):
        assert _compiles(_doubling()) == 1
    assert [_compiles(_doubling()), _compiles(_doubling())] == [1, 0]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "kernels_folder", lambda: tmp_path / "file" / "kernels")
    assert _compiles(_doubling()) == 1


def test_a_full_disk_does_not_cost_a_second_compile(folder):
    with mock.patch("os.replace", side_effect=OSError(errno.ENOSPC, "full")):
        assert _compiles(_doubling()) == 1
    assert not is_compiled(_doubling())


def test_an_error_in_a_kernel_is_not_hidden(folder):
    with pytest.raises(numba.TypingError):
        kernel("this")(lambda number: number.no_such_thing)(1)


def test_threads_that_want_a_kernel_at_once_compile_it_once(folder):
    doubling, ready = _doubling(), threading.Barrier(4)

    def call(number):
        ready.wait()
        return doubling(number)

    with ThreadPoolExecutor(4) as pool:
        assert _compiles(lambda numbers: list(pool.map(call, numbers)), range(4), [0, 2, 4, 6]) == 1


_TWO_AT_ONCE = """
import sys
from numba.core import event
from lifecat.jit.compiling import kernel

doubling = kernel("this")(lambda number: 2 * number)
print(flush=True)
sys.stdin.read()
with event.install_recorder("numba:compile") as recorder:
    print(doubling(1), "compiled" if recorder.buffer else "loaded")
"""


@pytest.mark.slow
def test_so_do_processes(tmp_path):
    (script := tmp_path / "script.py").write_text(_TWO_AT_ONCE)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    with (
        subprocess.Popen([sys.executable, script], env=cold, **pipes) as one,
        subprocess.Popen([sys.executable, script], env=cold, **pipes) as other,
    ):
        assert one.stdout.readline() == other.stdout.readline() == "\n"
        one.stdin.close()
        other.stdin.close()
        assert {one.stdout.read(), other.stdout.read()} == {"2 compiled\n", "2 loaded\n"}


def test_a_lock_that_is_never_released_is_waited_for_with_the_clocks_paused(folder, monkeypatch):
    doubling, acquire, standing = _doubling(), FileLock.acquire, []

    def briefly(lock, timeout):
        began = clock.now()
        try:
            acquire(lock, timeout=0.01)
        finally:
            standing.append(clock.now() == began)

    with ThreadPoolExecutor(1) as other:
        held = FileLock(doubling.folder.with_suffix(".lock"))
        other.submit(held.acquire).result()
        monkeypatch.setattr(FileLock, "acquire", briefly)
        assert _compiles(doubling) == 1
        other.submit(held.release).result()
    assert standing == [True, True]
    assert not doubling.folder.exists()


def test_the_user_is_told_of_a_compile_but_not_of_a_load(folder, monkeypatch):
    monkeypatch.setattr(clock, "compiling", compiling := mock.MagicMock())
    assert (_doubling()(1), _doubling()(1)) == (2, 2)
    assert [name for name, *_ in compiling.mock_calls] == ["", "().__enter__", "().__exit__"]
    compiling.assert_called_once_with("this")


def test_numbas_choice_of_locators_is_neither_used_nor_changed(folder, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "InTreeCacheLocator")
    before = numba.config.CACHE_DIR
    assert _compiles(doubling := _doubling()) == 1
    assert len(list(doubling.folder.rglob("*.nb?"))) == 2
    assert numba.config.CACHE_LOCATOR_CLASSES == "InTreeCacheLocator"
    assert before == numba.config.CACHE_DIR


@pytest.mark.slow
def test_a_search_without_the_compiler_is_refused_in_one_line(db):
    disabled = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    result = in_a_process("populate", "--rows", 4, "--cols", 4, "--db", db, env=disabled)
    message = "error: the searches only run as compiled code; unset NUMBA_DISABLE_JIT\n"
    assert (result.returncode, result.stderr) == (1, message)


def _folder_now():
    return cache.kernels_folder.__wrapped__()


@pytest.mark.parametrize(("name", "value"), [("CPU_NAME", "other"), ("CPU_FEATURES", "+other")])
def test_another_processor_has_another_folder(monkeypatch, name, value):
    here = _folder_now()
    assert _folder_now() == here
    monkeypatch.setattr(numba.config, name, value)
    assert _folder_now() != here


@pytest.mark.parametrize(
    ("file", "matters"),
    [
        *((file, True) for file in ("errors.py", "life/rule.py", "search/full/gpu/circuits.py")),
        *((file, False) for file in ("api/show.py", "cli/app.py", "gallery/site.py")),
    ],
)
def test_so_has_a_change_in_any_file_that_a_kernel_can_import(tmp_path, monkeypatch, file, matters):
    here = _folder_now()
    copy = shutil.copytree(cache._PACKAGE, tmp_path / "copy", ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(cache, "_PACKAGE", copy)
    assert _folder_now() == here
    (copy / file).write_bytes((copy / file).read_bytes() + b"LIMIT = 2\n")
    assert (_folder_now() != here) == matters


def test_a_trial_that_one_search_has_passed_is_still_run_for_another(folder):
    passes = mock.Mock(return_value=True)
    for what in ("one", "another", "one"):
        self_check(what, ["the same trial"], passes)
    assert passes.call_count == 2
