"""Whether a census was imported, and the fates of grids."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("censuses", sa.Column("imported", sa.Boolean))
    op.execute("UPDATE censuses SET imported = (version = '')")  # a merge recorded no plan
    with op.batch_alter_table("censuses") as table:
        table.alter_column("imported", existing_type=sa.Boolean, nullable=False)
    _create_for_fates(
        "fates",
        {},
        {"version": BYTEWISE, "finished": sa.Text, "progress": sa.Double}
        | dict.fromkeys(("complete", "imported"), sa.Boolean)
        | dict.fromkeys(("die_out", "gardens_of_eden", "longest_transient"), sa.BigInteger)
        | dict.fromkeys(("longest_lying", "longest_standing"), BYTEWISE),
    )
    pattern = {"period": sa.BigInteger, "population": sa.Integer, "id": BYTEWISE}
    _create_for_fates("basins", pattern, {"boards": sa.BigInteger})
    _create_for_fates("transients", {"transient": sa.BigInteger}, {"boards": sa.BigInteger})


def _create_for_fates(name: str, key: dict[str, Any], rest: dict[str, Any]) -> None:
    grid = {"rule": BYTEWISE, "topology": BYTEWISE, "rows": sa.Integer, "cols": sa.Integer}
    key = grid | {"sample": sa.BigInteger, "seed": sa.BigInteger} | key
    op.create_table(
        name,
        *(sa.Column(column, kind, nullable=False) for column, kind in (key | rest).items()),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
        sqlite_with_rowid=False,
    )
