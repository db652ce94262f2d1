"""The record of a run: the version of its plan, its finished units, and whether it is complete.

Each kind of result has a table with a row for each question that has been begun. The columns
`version`, `finished`, `progress` and `imported` are kept here, and the others by the table's owner.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Row, Table, delete, insert, select, update

from ..errors import StoreError, quoted
from ..questions.scope import Question
from ..questions.spans import Begun, Span, spans_in, spans_text

AnyQuestion = TypeVar("AnyQuestion", bound=Question)


@dataclass(frozen=True)
class Runs(Generic[AnyQuestion]):
    """The runs in one table. Each is found by its question, whichever way round its grid is."""

    noun: str  # such as "census"
    table: Table
    completion: str  # the column that is null or false until a run is complete
    columns_of: Callable[[AnyQuestion], dict[str, Any]]  # the primary key of a standard question
    question_in: Callable[[Row[Any]], AnyQuestion]  # It raises an error if a value makes no sense.

    def key_of(self, question: AnyQuestion) -> dict[str, Any]:
        return self.columns_of(question.standard())

    def row(self, db: Connection, question: AnyQuestion) -> Any:
        """The row of a question, checked; None if it has not been begun."""
        rows = self._rows(db, self.key_of(question))
        return next((row for row in rows if self._checked(row)), None)

    def listed(self, db: Connection, **key: object) -> list[tuple[AnyQuestion, Any]]:
        """Each question with its row, in the order of the primary key."""
        return [(self._checked(row), row) for row in self._rows(db, key)]

    def readable(self, db: Connection) -> Iterator[AnyQuestion | str]:
        """Each question, with a line in the place of each whose record makes no sense."""
        for row in self._rows(db, {}):
            try:
                yield self._checked(row)
            except StoreError as error:
                yield str(error.__cause__)

    def begun(self, db: Connection, question: AnyQuestion) -> Begun:
        if not (row := self.row(db, question)):
            return Begun()
        complete = getattr(row, self.completion) not in (None, False)
        return Begun(row.version, spans_in(row.finished), row.progress, complete)

    def begin(self, db: Connection, question: AnyQuestion, version: str, **results: object) -> None:
        """Record a run with no unit finished, in the place of any other of this question."""
        key = self.key_of(question)
        start = {"version": version, "finished": "", "progress": 0.0, "imported": False}
        self.forget(db, question)
        db.execute(insert(self.table).values(key | start | results))

    def forget(self, db: Connection, question: AnyQuestion) -> None:
        db.execute(delete(self.table).filter_by(**self.key_of(question)))

    def record(
        self, db: Connection, question: AnyQuestion, finished: list[Span], progress: float
    ) -> None:
        self.update(db, question, finished=spans_text(finished), progress=progress)

    def complete(self, db: Connection, question: AnyQuestion, **results: object) -> None:
        """The results must set the column of `completion`. A complete run stays as it is."""
        if not self.begun(db, question).complete:
            self.update(db, question, finished="", progress=1.0, **results)

    def update(self, db: Connection, question: AnyQuestion, **values: object) -> None:
        db.execute(update(self.table).filter_by(**self.key_of(question)).values(values))

    def _rows(self, db: Connection, key: dict[str, Any]) -> list[Row[Any]]:
        query = select(self.table).filter_by(**key).order_by(*self.table.primary_key)
        return list(db.execute(query))

    def _checked(self, row: Row[Any]) -> AnyQuestion:
        """Whatever goes wrong in reading a stored record means that it is damaged."""
        try:
            question = self.question_in(row)
            spans_in(row.finished)
            if row.progress < 0:
                raise ValueError("its progress is negative")
            if any(getattr(row, name) != value for name, value in self.key_of(question).items()):
                raise ValueError("it is not in its standard form")
        except (ValueError, TypeError) as error:
            place = quoted(f"{row.rows}×{row.cols}") if getattr(row, "rows", 0) else "the plane"
            record = f"{self.noun} of {place} under {quoted(row.rule)}"
            cause = str(error).partition(";")[0]
            raise StoreError(
                f"the record of the {record} is damaged; run: lifecat verify"
            ) from ValueError(f"{record}: its record makes no sense ({cause})")
        return question
