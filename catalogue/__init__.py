"""The complete catalogue of what repeats in Conway's Game of Life on small grids.

The public API is the names in `__init__.pyi`. Each is imported on first use, so that a command
loads only what it needs. The sub-packages are private.
"""

from importlib import import_module

import lazy_loader

_exported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    return _exported(name)
