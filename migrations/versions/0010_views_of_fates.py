"""Views that have basins and objects beside their patterns, and an index for joining by id."""

from alembic import op

revision = "0010"
down_revision = "0009"

PROPERTIES = (
    "name, height, width, walls, greatest_population, heat, volatility, mod, kind, symmetry, "
    "moves_rows, moves_cols, moves_generations"
)


def upgrade() -> None:
    op.create_index("ix_basins_id", "basins", ["rule", "id"])
    # An object that stays in place is stored as a pattern of bounded grids.
    for view, table, number, topology in (
        ("basin_patterns", "basins", "boards", "f.topology"),
        ("object_patterns", "objects", "times", "'bounded', 'plane'"),
    ):
        op.execute(f"""
            CREATE VIEW {view} AS
            SELECT f.rule, f.topology, f."rows", f.cols, f.sample, f.seed, f.{number},
                f.id, f.period, f.population, {PROPERTIES}
            FROM {table} f JOIN patterns p ON p.rule = f.rule AND p.topology IN ({topology})
                AND p.period = f.period AND p.population = f.population AND p.id = f.id
        """)
