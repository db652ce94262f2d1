"""Patterns and censuses."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "patterns",
        sa.Column("rule", BYTEWISE, nullable=False),
        sa.Column("topology", BYTEWISE, nullable=False),
        sa.Column("period", sa.BigInteger, nullable=False),
        sa.Column("population", sa.Integer, nullable=False),
        sa.Column("id", BYTEWISE, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("walls", sa.Integer, nullable=False),
        sa.Column("symmetry_group", sa.Integer, nullable=False),
        sa.Column("images", sa.Integer, nullable=False),
        sa.Column("cells", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint(
            "rule", "topology", "period", "population", "id", name="pk_patterns"
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "censuses",
        sa.Column("rule", BYTEWISE, nullable=False),
        sa.Column("topology", BYTEWISE, nullable=False),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("cols", sa.Integer, nullable=False),
        sa.Column("symmetry", BYTEWISE, nullable=False),
        sa.Column("period", sa.Integer, nullable=False),
        sa.Column("free", sa.Boolean, nullable=False),
        sa.Column("max_population", sa.Integer, nullable=False),
        sa.Column("version", BYTEWISE, nullable=False),
        sa.Column("finished", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("patterns", sa.BigInteger),
        sa.Column("digest", BYTEWISE),
        sa.PrimaryKeyConstraint(
            *("rule", "topology", "rows", "cols", "symmetry", "period", "free", "max_population"),
            name="pk_censuses",
        ),
    )
