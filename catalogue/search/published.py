"""The results of long searches that come with lifecat."""

import filecmp
from functools import cache
from pathlib import Path

from ..formats.census import heading_of, is_census
from ..questions.scope import Census

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = _PACKAGE / "results", _PACKAGE.parent / "docs" / "results"  # installed; in a checkout


def files() -> list[Path]:
    folder = next(filter(Path.is_dir, _FOLDERS))
    return sorted([*folder.glob("*.census.xz"), *folder.glob("*.db")])


def includes(path: Path) -> bool:
    """Whether a file is one of them, byte for byte, with no log of changes beside it."""
    if not path.is_file() or Path(f"{path.resolve()}-wal").exists():
        return False
    return any(filecmp.cmp(path, each, shallow=False) for each in files())


@cache
def censuses() -> list[Census]:
    """What the census files say that they hold."""
    return [heading_of(path) for path in files() if is_census(path)]
