"""Taking the fates of grids: the search and the store joined."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from ..census.fates import Fates, FatesQuestion, Totals
from ..census.scope import Question
from ..census.spans import Begun, Span
from ..errors import BadInputError, StoreError
from ..life.grid import Grid, whole_number
from ..search.estimate.estimate import Consent, Estimate, estimate_from, require_consent
from ..search.running.workers import Workers
from ..store import censuses, fates
from ..store.database import Database
from .populate import Watch, estimates, take
from .running import Ledger, Rest, rest_of, run


def fates_questions(grids: list[Grid], sample: int | None, seed: int) -> list[FatesQuestion]:
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    if sample is None and seed:
        raise BadInputError("a `seed` chooses a sample; give `sample` too")
    sample = None if sample is None else whole_number("sample", sample, 1, 2**62)
    questions = [FatesQuestion(grid, sample=sample, seed=seed) for grid in grids]
    for question in questions:
        question.check_reach()
    return questions


def fates_estimates(
    database: Database, questions: Iterable[FatesQuestion], workers: Workers
) -> Iterator[Estimate]:
    """For each that is still to do: that of any census that it needs, and its own."""
    for question in {question.standard(): question for question in questions}.values():
        yield from estimates(database, _censuses_for(question), workers)
        if rest := _rest(database, question, workers):
            yield estimate_from(question, rest.profile, workers.cores())


def take_fates(
    database: Database,
    question: FatesQuestion,
    workers: Workers,
    yes: Consent,
    watch: Watch,
    commonest: int | None = None,
) -> Fates:
    if rest := _rest(database, question, workers):
        database.check_writable()
        estimate = estimate_from(question, rest.profile, workers.cores())
        require_consent(estimate, yes)
    for census in _censuses_for(question):
        take(database, census, workers, yes, watch)
    if rest:
        watch(estimate)
        with database.writing() as db:
            fates.begin(db, question, rest.job.version, again=fates.is_damaged(db, question))
        run(rest, _ledger(database, question), workers, estimate, watch)
        with database.writing() as db:
            fates.complete(db, question)
    with database.reading() as db:
        if fates.is_damaged(db, question):
            raise StoreError(f"rows of {question} were lost meanwhile; the same command repairs it")
        return fates.get(db, question, commonest)


def _censuses_for(question: FatesQuestion) -> list[Question]:
    return [] if question.sample else [Question(question.grid)]


def _rest(database: Database, question: FatesQuestion, workers: Workers) -> Rest[Totals] | None:
    """What is left to do: all of it if the record is damaged, and None if it is finished."""
    begun = Begun()
    if database.exists():
        with database.reading() as db:
            begun = begun if fates.is_damaged(db, question) else fates.begun(db, question)
    if begun.complete:
        return None
    from ..search.fates.ends import totals_in  # which imports numba

    return rest_of(question.standard(), begun, totals_in, workers)


def _ledger(database: Database, question: FatesQuestion) -> Ledger[Totals]:
    def record(db: Connection, finished: list[Span], progress: float, found: list[Totals]) -> None:
        totals = Totals()
        for some in found:
            totals.add(some)
        censuses.save(db, totals.basins if question.sample else ())  # or the census has them
        fates.record(db, question, finished, progress, totals)

    return Ledger(database, lambda db: fates.begun(db, question), record)
