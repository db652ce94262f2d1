"""Running the migrations. Importing this module imports Alembic."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, MetaData, insert, select


def upgrade(db: Connection, revision: str = "head") -> None:
    """Migrate inside the caller's transaction, so that it happens once, whole or not at all."""
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "lifecat.migrations:")
    command.upgrade(config, revision)


def copy_at_revision(source: Connection, target: Connection, revision: str) -> None:
    """Copy a catalogue that has an old schema into an empty database, as it is."""
    upgrade(target, revision)
    schema = MetaData()
    schema.reflect(target, only=lambda name, _: name != "alembic_version")
    for table in schema.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=10_000))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
