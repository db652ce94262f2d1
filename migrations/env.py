"""Alembic's entry point, both for the product and for the `alembic` command."""

from typing import Any

from alembic import context
from sqlalchemy import Connection

from lifecat.errors import BadInputError
from lifecat.life.board import unpack
from lifecat.life.rule import Rule
from lifecat.patterns.names import names_of, pattern_through
from lifecat.patterns.pattern import Pattern
from lifecat.store.censuses import start_counting
from lifecat.store.database import engine_for
from lifecat.store.engines import transaction, use_write_ahead_log
from lifecat.store.location import locate
from lifecat.store.schema import METADATA, REVISIONS


def _pattern_in(row: Any) -> Pattern:
    """A stored pattern, worked out again from its cells."""
    board = unpack(row.cells, row.height, row.width)
    return pattern_through(board, row.period, Rule(row.rule), row.topology == "torus")


def _name_in(row: Any) -> str | None:
    torus = (row.height, row.width) if row.topology == "torus" else None
    try:
        return names_of(Rule(row.rule), torus, [row.id], [row.population], [row.cells])[0]
    except (BadInputError, TypeError, ValueError):  # The row is damaged, which `verify` reports.
        return None


def migrate(db: Connection) -> None:
    # A revision must work for ever, so it imports nothing of the package and is handed its needs.
    context.configure(
        connection=db,
        target_metadata=METADATA,
        render_as_batch=True,
        pattern_in=_pattern_in,
        name_in=_name_in,
    )
    context.run_migrations()
    if context.get_context().get_current_revision() == REVISIONS[-1]:
        start_counting(db)


if connection := context.config.attributes.get("connection"):
    migrate(connection)
else:
    location = locate(context.get_x_argument(as_dictionary=True).get("db"))
    engine = engine_for(location, create=True)
    if location.path:
        use_write_ahead_log(engine)
    with transaction(engine, write=True) as connection:
        migrate(connection)
    engine.dispose()
