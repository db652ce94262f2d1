"""Compiled kernels on disk. It is only a cache: whatever is wrong with it, they are compiled.

numba reads and writes the files, but three things are left to us:

- It misses a change in any file but the kernel's own. So a folder is named for all the source code
  that its kernels can contain.
- It loads damaged machine code, which may crash or give wrong answers. So a *seal* beside each
  kernel's folder holds the SHA-256 of its files, and a folder that does not match is emptied.
- It lets two processes compile and save one kernel at once. So each kernel's folder has a lock.
"""

import ast
import hashlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from . import clock

# Which files of this package a kernel can contain, as told by their `import` statements.


_PACKAGE_NAME = __name__.partition(".")[0]
_PACKAGE_FOLDER = Path(__file__).parents[1]


@cache
def source_of(file: Path) -> bytes:
    """A file as it was when first read. Later edits do not change the code that is running."""
    return file.read_bytes()


def sources_of(first: Path) -> set[Path]:
    """A file, and the files of this package that it imports, directly or not.

    Imports inside functions count only in the first file, whose functions may build a kernel or
    choose one to check. In other files they hold no compiled code.
    """
    found, waiting = {first}, list(_imported_by(first, in_functions=True))
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imported_by(file, in_functions=False)
    return found


@cache
def _imported_by(file: Path, in_functions: bool) -> list[Path]:
    modules = []
    for statement in _statements(ast.parse(source_of(file)).body, in_functions):
        if isinstance(statement, ast.ImportFrom):
            modules += _modules_named(file, statement)
        elif isinstance(statement, ast.Import):
            for alias in statement.names:  # `import a.b` gives access to both `a` and `a.b`.
                package, *parts = alias.name.split(".")
                if package == _PACKAGE_NAME:
                    modules += [_PACKAGE_FOLDER.joinpath(*parts[:n]) for n in range(len(parts) + 1)]
    files = [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in modules]
    return [file for file in files if file.is_file()]


def _modules_named(file: Path, statement: ast.ImportFrom) -> list[Path]:
    """The paths, without a suffix, of `a` and of `a.b` in `from a import b`. One may not exist."""
    parts = statement.module.split(".") if statement.module else []
    if statement.level:
        module = file.parents[statement.level - 1].joinpath(*parts)
    elif parts[0] == _PACKAGE_NAME:
        module = _PACKAGE_FOLDER.joinpath(*parts[1:])
    else:
        return []
    return [module, *(module / alias.name for alias in statement.names)]


def _statements(nodes: Iterable[ast.AST], in_functions: bool) -> Iterator[ast.AST]:
    """The statements at any depth, but for those that only a type checker reads."""
    for node in nodes:
        if isinstance(node, ast.If) and _is_type_checking(node.test):
            yield from _statements(node.orelse, in_functions)
        elif isinstance(node, ast.FunctionDef) and not in_functions:
            continue
        elif not isinstance(node, ast.expr):
            yield node
            yield from _statements(ast.iter_child_nodes(node), in_functions)


def _is_type_checking(condition: ast.expr) -> bool:
    return ast.unparse(condition) in ("TYPE_CHECKING", "typing.TYPE_CHECKING")


_ROOT = Path(numba.config.CACHE_DIR or user_cache_path("lifecat")).absolute()

_LOAD_SECONDS = 2  # A process that holds a lock for longer than this is compiling.
_COMPILE_SECONDS = 120  # One that holds it for longer than this may be suspended.


@cache
def folder_for(source: Path) -> Path:
    """A folder named for the processor, the compiler, and the code that a file can run."""
    digest = hashlib.sha256(repr(_compiler()).encode())
    for file in sorted(sources_of(source)):
        digest.update(source_of(file))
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
