"""The results of long searches that come with lifecat."""

import filecmp
from contextlib import closing
from functools import cache
from itertools import filterfalse
from pathlib import Path

from ..formats.census import heading_of, is_census
from ..life.grid import Place
from ..questions.scope import Census
from ..store import fates
from ..store.database import Database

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


@cache
def grids_with_fates() -> list[Place]:
    grids = []
    for path in filterfalse(is_census, files()):
        with closing(Database(path, borrowed=True)) as database, database.reading() as db:
            grids += [question.place for question in fates.RUNS.finished(db)]
    return grids
