"""Names and properties of patterns, computed for those already stored."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")
KEY = ("rule", "topology", "period", "population", "id")
REQUIRED: dict[str, Any] = {
    "greatest_population": sa.Integer,
    "heat": sa.Double,
    "volatility": sa.Double,
    "mod": sa.BigInteger,
    "kind": BYTEWISE,
}
OPTIONAL: dict[str, Any] = {
    "symmetry": BYTEWISE,
    "name": BYTEWISE,
    "moves_rows": sa.Integer,
    "moves_cols": sa.Integer,
    "moves_generations": sa.BigInteger,
}


def upgrade() -> None:
    for name, kind in (REQUIRED | OPTIONAL).items():
        op.add_column("patterns", sa.Column(name, kind))
    _fill(op.get_bind())
    with op.batch_alter_table("patterns", table_kwargs={"sqlite_with_rowid": False}) as table:
        for name, kind in REQUIRED.items():
            table.alter_column(name, existing_type=kind, nullable=False)
    named = sa.text("name IS NOT NULL")
    op.create_index(
        "ix_patterns_named", "patterns", [*KEY, "name"], sqlite_where=named, postgresql_where=named
    )


def _fill(db: sa.Connection) -> None:
    table = sa.Table("patterns", sa.MetaData(), autoload_with=db)
    key = [table.c[name] for name in KEY]
    update = table.update().where(*(column == sa.bindparam(f"_{column.name}") for column in key))
    page = first = sa.select(table).order_by(*key).limit(5000)
    while rows := db.execute(page).all():
        db.execute(update, [_properties(row) for row in rows])
        page = first.where(sa.tuple_(*key) > tuple(rows[-1][: len(KEY)]))


def _properties(row: sa.Row[Any]) -> dict[str, object]:
    pattern = op.get_context().opts["pattern_in"](row)
    values = (
        *(pattern.greatest_population, pattern.heat, pattern.volatility, pattern.mod),
        *(str(pattern.kind), pattern.symmetry, pattern.name),
        *(pattern.displacement or (None, None, None)),
    )
    key = {f"_{name}": getattr(row, name) for name in KEY}
    return key | dict(zip(REQUIRED | OPTIONAL, values, strict=True))
