"""Censuses of the whole plane, which are of one kind of pattern, and counts of its objects."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")
PLACE = "rule", "topology", "rows", "cols"
SCOPE = "symmetry", "period", "free", "max_population", "displacement", "kind"


def upgrade() -> None:
    op.add_column("censuses", sa.Column("kind", BYTEWISE))
    op.execute("UPDATE censuses SET kind = ''")
    _leave_views_alone(True)
    with op.batch_alter_table("censuses") as table:
        table.alter_column("kind", existing_type=BYTEWISE, nullable=False)
        table.drop_constraint("pk_censuses", type_="primary")
        table.create_primary_key("pk_censuses", [*PLACE, *SCOPE])
    _leave_views_alone(False)
    op.create_table(
        "populations",
        sa.Column("rule", BYTEWISE, nullable=False),
        sa.Column("period", sa.Integer, nullable=False),
        sa.Column("max_population", sa.Integer, nullable=False),
        sa.Column("version", BYTEWISE, nullable=False),
        sa.Column("finished", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("complete", sa.Boolean, nullable=False),
        sa.Column("imported", sa.Boolean, nullable=False),
        sa.Column("single", sa.Text, nullable=False),
        sa.Column("pseudo", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("rule", "period", "max_population", name="pk_populations"),
    )


def _leave_views_alone(wanted: bool) -> None:
    """SQLite changes a key by replacing the table, which it refuses to do under a view."""
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"PRAGMA legacy_alter_table = {wanted}")
