"""Compiled kernels on disk. It is only a cache: whatever is wrong with it, they are compiled.

numba reads and writes the files, but three things are left to us:

- It misses a change in any file but the kernel's own. So a folder is named for all the source code
  that its kernels can contain.
- It loads damaged machine code, which may crash or give wrong answers. So a *seal* beside each
  kernel's folder holds the SHA-256 of its files, and a folder that does not match is emptied.
- It lets two processes compile and save one kernel at once. So each kernel's folder has a lock.
"""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from . import clock

_PACKAGE = Path(__file__).parents[1]
_ABOVE_THE_KERNELS = "api", "cli", "gallery"  # No kernel can import these parts.

_ROOT = Path(numba.config.CACHE_DIR or user_cache_path("lifecat")).absolute()

_LOAD_SECONDS = 2  # A process that holds a lock for longer than this is compiling.
_COMPILE_SECONDS = 120  # One that holds it for longer than this may be suspended.


@cache  # A later edit does not change the code that is running.
def kernels_folder() -> Path:
    """A folder named for the processor, the compiler and the source."""
    digest = hashlib.sha256(repr(_compiler()).encode())
    for file in sorted(_PACKAGE.rglob("[a-z_]*.py")):
        if file.relative_to(_PACKAGE).parts[0] not in _ABOVE_THE_KERNELS:
            digest.update(file.read_bytes())
    return _ROOT / digest.hexdigest()[:16]


def _compiler() -> list[object]:
    """All but the source that decides which machine code is made."""
    llvm, config = llvmlite.binding, numba.config
    versions = [sys.implementation.cache_tag, numba.__version__, llvmlite.__version__]
    processor = [llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):  # On some systems LLVM cannot list the features.
        processor.append(llvm.get_host_cpu_features().flatten())
    return [*versions, *processor, config.CPU_NAME, config.CPU_FEATURES, config.ENABLE_AVX]


def is_sealed(folder: Path) -> bool:
    """Whether a kernel's folder holds exactly the files that were saved in it."""
    try:
        return folder.with_suffix(".seal").read_bytes() == _checksum(folder)
    except OSError:
        return False


@contextmanager
def using(folder: Path, dispatcher: Any, what: str) -> Iterator[None]:
    """Let a numba function load from and save to a folder, for the length of a `with` statement.

    It raises an error if the folder cannot be used. Only one thread may call it at a time.
    """
    seal = folder.with_suffix(".seal")
    with _locked(folder, what):
        if not is_sealed(folder):
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)
        _enable_caching(dispatcher, folder)
        try:
            yield
        except Exception:  # Files can be intact and yet fail to load.
            seal.unlink(missing_ok=True)
            raise
        if dispatcher.stats.cache_misses:
            seal.write_bytes(_checksum(folder))


@contextmanager
def _locked(folder: Path, what: str) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    with clock.paused():
        try:
            lock.acquire(timeout=_LOAD_SECONDS)
        except Timeout:
            with clock.compiling(what):
                lock.acquire(timeout=_COMPILE_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _enable_caching(dispatcher: Any, folder: Path) -> None:
    """numba reads these two settings just once for each function, so they can be put back."""
    config = numba.config
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR = str(folder)
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"  # Use `CACHE_DIR` and nothing else.
    try:
        dispatcher.enable_caching()
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            digest.update(bytes(file.relative_to(folder.parent)))
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.digest()
