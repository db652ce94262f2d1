"""The tables, as the newest migration leaves them."""

from typing import Annotated

from sqlalchemy import BigInteger, Double, Index, LargeBinary, MetaData, String, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

REVISIONS = ("0001", "0002")
"""Every revision, oldest first. They are listed so that opening need not import Alembic."""

BYTEWISE = String().with_variant(String(collation="C"), "postgresql")
"""Text that sorts the same way on every database."""

Word = Annotated[str, mapped_column(BYTEWISE)]
KeyWord = Annotated[str, mapped_column(BYTEWISE, primary_key=True)]
KeyNumber = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s"})


class PatternRow(Base):
    """One pattern. An id is unique within a rule, and decides the rest of the key.

    The key is the default order of answers, so the first rows of one need no sorting.
    """

    __tablename__ = "patterns"
    __table_args__ = (
        Index(
            "ix_patterns_named",
            *("rule", "topology", "period", "population", "id", "name"),
            sqlite_where=text("name IS NOT NULL"),
            postgresql_where=text("name IS NOT NULL"),
        ),
        {"sqlite_with_rowid": False},
    )

    rule: Mapped[KeyWord]
    topology: Mapped[KeyWord]
    period: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    population: Mapped[KeyNumber]
    id: Mapped[KeyWord]
    height: Mapped[int]
    width: Mapped[int]
    walls: Mapped[int]
    symmetry_group: Mapped[int]
    images: Mapped[int]
    cells: Mapped[bytes] = mapped_column(LargeBinary)
    greatest_population: Mapped[int]
    heat: Mapped[float] = mapped_column(Double)
    volatility: Mapped[float] = mapped_column(Double)
    mod: Mapped[int] = mapped_column(BigInteger)
    kind: Mapped[Word]
    symmetry: Mapped[str | None] = mapped_column(BYTEWISE)
    name: Mapped[str | None] = mapped_column(BYTEWISE)
    moves_rows: Mapped[int | None]
    moves_cols: Mapped[int | None]
    moves_generations: Mapped[int | None] = mapped_column(BigInteger)


class CensusRow(Base):
    """One census, with rows ≤ cols. In its scope, 0 or the empty text means no limit."""

    __tablename__ = "censuses"

    rule: Mapped[KeyWord]
    topology: Mapped[KeyWord]
    rows: Mapped[KeyNumber]
    cols: Mapped[KeyNumber]
    symmetry: Mapped[KeyWord]
    period: Mapped[KeyNumber]
    free: Mapped[bool] = mapped_column(primary_key=True)
    max_population: Mapped[KeyNumber]
    version: Mapped[Word]  # of the plan that its units belong to
    finished: Mapped[str] = mapped_column(Text)  # spans of units, as "first-end" in hexadecimal
    progress: Mapped[float] = mapped_column(Double)
    patterns: Mapped[int | None] = mapped_column(BigInteger)
    digest: Mapped[str | None] = mapped_column(BYTEWISE)
