"""Whether a census was imported."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("censuses", sa.Column("imported", sa.Boolean))
    op.execute("UPDATE censuses SET imported = (version = '')")  # a merge recorded no plan
    with op.batch_alter_table("censuses") as table:
        table.alter_column("imported", existing_type=sa.Boolean, nullable=False)
