"""The complete catalogue of what repeats in Conway's Game of Life on small grids.

The names below are the public API, and `__init__.pyi` lists them for type checkers. Each is
imported on first use, so that a command loads only what it needs. The sub-packages are private.
"""

from importlib import import_module

_EXPORTS = {
    "api.bruteforce": "bruteforce",
    "api.catalogue": "Catalogue",
    "api.evolve": "evolve",
    "api.identify": "Identification identify",
    "api.lookup": "lookup",
    "api.merge": "Merged",
    "api.populate": "Result",
    "api.running": "Headway",
    "api.show": "Description",
    "census.coverage": "Coverage",
    "census.fates": "Fates",
    "census.scope": "Census Question Scope",
    "census.tally": "Counts Tally",
    "errors": "BadInputError IncompleteError IncompleteWarning LifecatError "
    "StoreError TooLargeError",
    "life.grid": "Grid Topology",
    "life.settle": "Displacement",
    "life.simulator": "Life",
    "patterns.ash": "Ash",
    "patterns.details": "Details",
    "patterns.pattern": "Basin Kind Pattern",
    "search.estimate.estimate": "Estimate",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
