"""The fates of boxes on the plane, and where patterns came from."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")
TOTALS = ("starts", "objects", "die_out", "growth", "exploded", "at_limit", "lingering")
QUESTION: dict[str, Any] = {
    **dict.fromkeys(("rule", "topology"), BYTEWISE),
    **dict.fromkeys(("rows", "cols"), sa.Integer),
    **dict.fromkeys(("sample", "seed"), sa.BigInteger),
}


def upgrade() -> None:
    _create(
        "plane_fates",
        QUESTION,
        {"version": BYTEWISE, "finished": sa.Text, "progress": sa.Double}
        | dict.fromkeys(("complete", "imported"), sa.Boolean)
        | dict.fromkeys(TOTALS, sa.BigInteger),
    )
    _create(
        "objects",
        QUESTION | {"period": sa.BigInteger, "population": sa.Integer, "id": BYTEWISE},
        dict.fromkeys(("times", "squares", "products"), sa.BigInteger)
        | {"start_population": sa.Integer, "start": sa.LargeBinary},
    )
    optional = sa.Column("transient", sa.BigInteger), sa.Column("cause", BYTEWISE)
    _create("starts", QUESTION | {"start": sa.LargeBinary}, {}, *optional)
    _create("origins", dict.fromkeys(("rule", "origin", "id"), BYTEWISE), {})
    op.execute(
        "INSERT INTO origins SELECT DISTINCT rule, 'sample', id FROM basins WHERE sample > 0"
    )


def _create(name: str, key: dict[str, Any], rest: dict[str, Any], *optional: Any) -> None:
    op.create_table(
        name,
        *(sa.Column(column, kind, nullable=False) for column, kind in (key | rest).items()),
        *optional,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
        sqlite_with_rowid=False,
    )
