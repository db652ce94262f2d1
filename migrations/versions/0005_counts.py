"""Counts of cycles that were made without listing them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "counts",
        sa.Column("rule", BYTEWISE, nullable=False),
        sa.Column("topology", BYTEWISE, nullable=False),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("cols", sa.Integer, nullable=False),
        sa.Column("period", sa.Integer, nullable=False),
        sa.Column("free", sa.Boolean, nullable=False),
        sa.Column("cycles", sa.Text, nullable=False),
        sa.Column("imported", sa.Boolean, nullable=False),
        sa.Column("by_population", sa.Text),
        sa.Column("densest", sa.LargeBinary),
        sa.PrimaryKeyConstraint(
            "rule", "topology", "rows", "cols", "period", "free", name="pk_counts"
        ),
    )
