"""`lifecat merge`."""

from functools import partial
from typing import Annotated

from typer import Argument

from ..patterns.wording import counted
from .messages import note
from .opening import opened
from .options import Db
from .progress import Meter
from .verify import complete_censuses, show_checked


def merge(
    other: Annotated[str, Argument(help="The path or URL of the catalogue to take from.")],
    db: Db = None,
) -> None:
    """Check another catalogue, and add its patterns, complete censuses and fates.

    It is all or nothing, and harmless to repeat.

    \b
    Example:
      lifecat merge lifecat.db --db postgresql://me@localhost/life
    """
    with opened(db) as catalogue, Meter() as meter:
        added = catalogue.merge(other, watch=partial(show_checked, meter))
    note(f"Added {counted(added.patterns, 'pattern')} and {complete_censuses(added.censuses)}.")
    if added.fates:
        note(f"Added {counted(added.fates, 'set')} of fates.")
