"""The tables, as the newest migration leaves them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    Text,
    text,
)

REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009", "0010", "0011")
"""Every revision, oldest first. They are listed so that opening need not import Alembic."""

BYTEWISE = String().with_variant(String(collation="C"), "postgresql")
"""Text that sorts the same way on every database."""

METADATA = MetaData(naming_convention={"pk": "pk_%(table_name)s"})


def _required(**types: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in types.items()]


def _optional(**types: Any) -> list[Column[Any]]:
    return [Column(name, kind) for name, kind in types.items()]


# An id is unique within a rule, and decides the rest of the key. The key is the default order of
# answers, so the first rows of one need no sorting.
PATTERNS = Table(
    "patterns",
    METADATA,
    *_required(rule=BYTEWISE, topology=BYTEWISE, period=BigInteger, population=Integer),
    *_required(id=BYTEWISE, height=Integer, width=Integer, walls=Integer, symmetry_group=Integer),
    *_required(images=Integer, cells=LargeBinary, greatest_population=Integer, heat=Double),
    *_required(volatility=Double, mod=BigInteger, kind=BYTEWISE),
    *_optional(symmetry=BYTEWISE, name=BYTEWISE),
    *_optional(moves_rows=Integer, moves_cols=Integer, moves_generations=BigInteger),
    *_optional(boxes=BYTEWISE),
    PrimaryKeyConstraint("rule", "topology", "period", "population", "id"),
    Index(
        "ix_patterns_named",
        *("rule", "topology", "period", "population", "id", "name"),
        sqlite_where=text("name IS NOT NULL"),
        postgresql_where=text("name IS NOT NULL"),
    ),
    sqlite_with_rowid=False,
)

# A census has rows ≤ cols. In its scope, 0 or the empty text means no limit. One of spaceships
# has the topology `plane`. One of the whole plane has 0 rows and cols, and a kind.
CENSUSES = Table(
    "censuses",
    METADATA,
    *_required(rule=BYTEWISE, topology=BYTEWISE, rows=Integer, cols=Integer),
    *_required(symmetry=BYTEWISE, period=Integer, free=Boolean, max_population=Integer),
    *_required(version=BYTEWISE),  # of the plan that its units belong to
    *_required(finished=Text),  # spans of units, as "first-end" in hexadecimal
    *_required(progress=Double),
    *_optional(patterns=BigInteger),  # how many are stored within its scope, finished or not
    *_optional(digest=BYTEWISE),  # once it has finished
    *_required(imported=Boolean, displacement=BYTEWISE, kind=BYTEWISE),
    PrimaryKeyConstraint(
        "rule",
        "topology",
        "rows",
        "cols",
        "symmetry",
        "period",
        "free",
        "max_population",
        "displacement",
        "kind",
    ),
)

# A count has rows ≤ cols. Its numbers are decimal text, since they can be of any size.
COUNTS = Table(
    "counts",
    METADATA,
    *_required(rule=BYTEWISE, topology=BYTEWISE, rows=Integer, cols=Integer),
    *_required(period=Integer, free=Boolean, cycles=Text, imported=Boolean),
    *_optional(by_population=Text),  # a JSON object
    *_optional(densest=LargeBinary),
    PrimaryKeyConstraint("rule", "topology", "rows", "cols", "period", "free"),
)

# The numbers of the plane's objects so far, as JSON arrays by population.
POPULATIONS = Table(
    "populations",
    METADATA,
    *_required(rule=BYTEWISE, period=Integer, max_population=Integer),
    *_required(version=BYTEWISE, finished=Text, progress=Double, complete=Boolean),
    *_required(imported=Boolean, single=Text, pseudo=Text),
    PrimaryKeyConstraint("rule", "period", "max_population"),
)


def _of_fates(name: str, key: tuple[str, ...], *columns: Column[Any]) -> Table:
    """Fates belong to a grid with rows ≤ cols. `sample` and `seed` are 0 for exact ones."""
    whose = _required(
        rule=BYTEWISE,
        topology=BYTEWISE,
        rows=Integer,
        cols=Integer,
        sample=BigInteger,
        seed=BigInteger,
    )
    primary = PrimaryKeyConstraint(*(column.name for column in whose), *key)
    return Table(name, METADATA, *whose, *columns, primary, sqlite_with_rowid=False)


FATES = _of_fates(
    "fates",
    (),
    *_required(
        version=BYTEWISE, finished=Text, progress=Double, complete=Boolean, imported=Boolean
    ),
    *_required(die_out=BigInteger),
    *_optional(gardens_of_eden=BigInteger),  # null where they are not counted
    *_required(longest_transient=BigInteger),
    *_required(longest_lying=BYTEWISE, longest_standing=BYTEWISE),  # boards, in hexadecimal
    *_optional(smallest_garden=LargeBinary),  # packed
)
BASINS = _of_fates(
    "basins",
    ("period", "population", "id"),
    *_required(period=BigInteger, population=Integer, id=BYTEWISE, boards=BigInteger),
)
# Such an index of the patterns would make them a fifth slower to save, and half as large again.
Index("ix_basins_id", BASINS.c.rule, BASINS.c.id)
TRANSIENTS = _of_fates(
    "transients", ("transient",), *_required(transient=BigInteger, boards=BigInteger)
)

# The fates of a box on the plane have the topology `plane`, and their transients are in the table
# above. A start is packed as the whole box.
PLANE_FATES = _of_fates(
    "plane_fates",
    (),
    *_required(
        version=BYTEWISE, finished=Text, progress=Double, complete=Boolean, imported=Boolean
    ),
    *_required(starts=BigInteger, objects=BigInteger, die_out=BigInteger),  # so far
    *_required(growth=BigInteger, exploded=BigInteger, at_limit=BigInteger),
    *_required(lingering=BigInteger),  # those at the limit that still fitted the box
)
OBJECTS = _of_fates(
    "objects",
    ("period", "population", "id"),
    *_required(period=BigInteger, population=Integer, id=BYTEWISE, times=BigInteger),
    *_required(squares=BigInteger, products=BigInteger),  # for the errors of a sample
    *_required(start_population=Integer, start=LargeBinary),  # the smallest that leaves it
)
STARTS = _of_fates(  # the longest-lived, and the smallest that do not settle
    "starts",
    ("start",),
    *_required(start=LargeBinary),
    *_optional(transient=BigInteger, cause=BYTEWISE),
)

# A pattern that has no row here came from a census.
ORIGINS = Table(
    "origins",
    METADATA,
    *_required(rule=BYTEWISE, origin=BYTEWISE, id=BYTEWISE),
    PrimaryKeyConstraint("rule", "origin", "id"),
    sqlite_with_rowid=False,
)
