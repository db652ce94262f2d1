"""Compiled kernels on disk. It is only a cache: whatever is wrong with it, they are compiled."""

import hashlib
import pickle
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\w*)", re.MULTILINE)


@cache
def folder_for(source: Path) -> Path:
    """Named for the processor, the compiler, and all the code that a file's kernels can contain.

    numba itself would miss a change in another file, and give stale results.
    """
    machine = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((machine, numba.__version__, llvmlite.__version__)).encode())
    for file in sorted(_imported(source)):
        digest.update(file.read_bytes())
    return Path(numba.config.CACHE_DIR or user_cache_path("lifecat")) / digest.hexdigest()[:16]


def _imported(source: Path) -> list[Path]:
    """A file, and those of this package that it imports, directly or not."""
    files = [source]
    for file in files:
        for dots, module, name in _IMPORT.findall(file.read_text("utf-8")):
            path = file.parents[len(dots) - 1].joinpath(*module.split("."))
            path = (path / name if path.is_dir() else path).with_suffix(".py")
            if path not in files:
                files.append(path)
    return files


class _Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    @classmethod
    def from_function(cls, function: Any, file: str) -> Any:
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(folder_for(Path(self._py_file)))


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code might load, and then crash or lie."""

    _locator_classes = (_Locator,)

    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        data = dumps(super().reduce(compiled))
        return hashlib.sha256(data).digest(), data

    def rebuild(self, context: Any, saved: tuple[bytes, bytes]) -> Any:
        digest, data = saved
        sound = hashlib.sha256(data).digest() == digest
        return super().rebuild(context, pickle.loads(data)) if sound else None


class Cache(FunctionCache):  # type: ignore[misc]
    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)

    def is_filled(self) -> bool:
        with suppress(Exception):
            return bool(self._cache_file._load_index())
        return False
