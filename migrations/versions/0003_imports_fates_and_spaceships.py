"""Whether a census was imported, spaceships, the fates of grids, and the view of occurrences."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

BYTEWISE = sa.String().with_variant(sa.String(collation="C"), "postgresql")
CENSUS_KEY = ("rule", "topology", "rows", "cols", "symmetry", "period", "free", "max_population")
TOP, LEFT, RIGHT, BOTTOM = 0b000_000_111, 0b001_001_001, 0b100_100_100, 0b111_000_000


def upgrade() -> None:
    op.add_column("patterns", sa.Column("boxes", BYTEWISE))
    added: dict[str, Any] = {"imported": sa.Boolean, "displacement": BYTEWISE}
    for name, kind in added.items():
        op.add_column("censuses", sa.Column(name, kind))
    # A merge recorded no version of a plan.
    op.execute("UPDATE censuses SET imported = (version = ''), displacement = ''")
    with op.batch_alter_table("censuses") as table:
        for name, kind in added.items():
            table.alter_column(name, existing_type=kind, nullable=False)
        table.drop_constraint("pk_censuses", type_="primary")
        table.create_primary_key("pk_censuses", [*CENSUS_KEY, "displacement"])
    _create_occurrences()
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


def _create_occurrences() -> None:
    """A bounded pattern occurs if, either way round, a corner of the grid hides all its walls."""
    placings = " OR ".join(
        f"(p.height <= {down} AND p.width <= {across} AND p.walls & ~("
        f"CASE WHEN p.height = {down} THEN {TOP | BOTTOM} ELSE {end} END | "
        f"CASE WHEN p.width = {across} THEN {LEFT | RIGHT} ELSE {side} END) = 0)"
        for down, across in (('c."rows"', "c.cols"), ("c.cols", 'c."rows"'))
        for end in (TOP, BOTTOM)
        for side in (LEFT, RIGHT)
    )
    op.execute(f"""
        CREATE VIEW occurrences AS
        SELECT c.rule, c.topology, c."rows", c.cols, p.id, p.name, p.period, p.population
        FROM censuses c JOIN patterns p ON p.rule = c.rule AND p.topology = c.topology
        WHERE c.digest IS NOT NULL AND c.period = 0 AND c.symmetry = '' AND CASE c.topology
            WHEN 'torus' THEN p.height = c."rows" AND p.width = c.cols
            ELSE {placings}
        END
    """)
