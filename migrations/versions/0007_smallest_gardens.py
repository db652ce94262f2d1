"""The Garden of Eden with the fewest cells. Older fates work it out when they are asked for."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("fates", sa.Column("smallest_garden", sa.LargeBinary))
