"""The complete catalogue of what repeats in Conway's Game of Life on small grids.

The names below are the public API. The sub-packages are not, and may change.
"""

from .api.bruteforce import bruteforce
from .api.catalogue import Catalogue
from .api.census import Headway, Result
from .api.evolve import evolve
from .api.identify import Identification, identify
from .api.lookup import lookup
from .api.show import Description
from .life.errors import BadInputError, IncompleteError, LifecatError, StoreError, TooLargeError
from .life.grid import Grid
from .life.pattern import Pattern
from .life.simulator import Life
from .search.estimate import Estimate

__all__ = [
    "BadInputError",
    "Catalogue",
    "Description",
    "Estimate",
    "Grid",
    "Headway",
    "Identification",
    "IncompleteError",
    "Life",
    "LifecatError",
    "Pattern",
    "Result",
    "StoreError",
    "TooLargeError",
    "bruteforce",
    "evolve",
    "identify",
    "lookup",
]
