"""Alembic's entry point, both for the product and for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from lifecat.store.database import engine_for
from lifecat.store.engines import transaction, use_write_ahead_log
from lifecat.store.location import locate
from lifecat.store.schema import Base


def migrate(db: Connection) -> None:
    context.configure(connection=db, target_metadata=Base.metadata, render_as_batch=True)
    context.run_migrations()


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
