"""Names for the still lifes and period-2 oscillators of up to 12 cells that were stored without."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    db, name_in = op.get_bind(), op.get_context().opts["name_in"]
    table = sa.Table("patterns", sa.MetaData(), autoload_with=db)
    small = table.c.period <= 2, table.c.population <= 12, table.c.name.is_(None)
    rows = db.execute(sa.select(table).where(*small))
    for row, name in [(row, name) for row in rows if (name := name_in(row))]:
        key = {column.name: getattr(row, column.name) for column in table.primary_key}
        db.execute(table.update().filter_by(**key).values(name=name))
