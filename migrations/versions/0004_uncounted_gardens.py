"""Gardens of Eden that were not counted are null, and no longer 0."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    with op.batch_alter_table("fates", table_kwargs={"sqlite_with_rowid": False}) as table:
        table.alter_column("gardens_of_eden", existing_type=sa.BigInteger, nullable=True)
    op.execute('UPDATE fates SET gardens_of_eden = NULL WHERE sample > 0 OR "rows" * cols > 42')
