"""The results of long searches that come with lifecat."""

from functools import cache
from pathlib import Path

from ..formats.census import heading_of, is_census
from ..questions.scope import Census

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = _PACKAGE / "results", _PACKAGE.parent / "docs" / "results"  # installed; in a checkout


def files() -> list[Path]:
    folder = next(filter(Path.is_dir, _FOLDERS))
    return sorted([*folder.glob("*.census.xz"), *folder.glob("*.db")])


@cache
def censuses() -> list[Census]:
    """What the census files say that they hold."""
    return [heading_of(path) for path in files() if is_census(path)]
