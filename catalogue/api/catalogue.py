"""The catalogue: the one class that programs need."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from copy import copy
from dataclasses import replace
from functools import wraps
from itertools import chain, islice
from typing import Any, Concatenate, ParamSpec, Self, Unpack, cast, overload

from more_itertools import side_effect

from ..errors import BadInputError, IncompleteWarning, path_of, quoted
from ..formats.exhibit import Exhibit
from ..formats.lines import located
from ..formats.scenes import Style
from ..formats.writing import format_for
from ..life.grid import whole_number
from ..life.rule import LIFE, Rule
from ..patterns.engines import Growth
from ..patterns.ids import is_id
from ..patterns.names import id_of
from ..patterns.pattern import Pattern
from ..questions.counts import Count
from ..questions.coverage import Coverage, Result, Tally
from ..questions.fates import Fates
from ..questions.filter import (
    Criteria,
    Filter,
    Order,
    Properties,
    RangeLike,
    is_range,
    parse_filter,
    parse_order,
)
from ..questions.scope import Census, Question
from ..run.answers import Answers
from ..run.driver import Consent, Watch, unwatched
from ..run.estimates import Estimate
from ..search import published as shipped
from ..search.advice import check_order, coverage_in
from ..search.results import results_for
from ..search.table import running
from ..store import censuses, counts, origins, patterns
from ..store.database import Database
from ..store.location import Target
from .additions import Added, Merged, add, merge, patterns_to_add, total_of, write_census
from .export import (
    Destination,
    check_choices,
    destination,
    exhibits_of,
    export,
    searches_for,
    stream_in,
)
from .identify import EngineError, Identification, RunOptions, evolve, identify, lookup
from .questions import (
    CensusOptions,
    CountOptions,
    FatesOptions,
    census_questions,
    count_questions,
    fates_questions,
)
from .sequence import ASK_LESS, Sequence, sequence
from .show import Description, describe, with_records
from .sources import Source, Where, sources_in
from .stats import filters_to_count, places_to_count, proved, summary_of
from .verify import SOUPS, Checked, Checking, Inspection, faults_in, log, spared_text

P = ParamSpec("P")


def _estimating(
    verb: Callable[Concatenate["Catalogue", P], object],
) -> Callable[Concatenate["Catalogue", P], list[Estimate]]:
    """The method that says what another would take with the same arguments."""

    @wraps(verb, assigned=())
    def estimate(self: "Catalogue", /, *args: P.args, **keywords: P.kwargs) -> list[Estimate]:
        rehearsal = copy(self)
        rehearsal._only_estimates = True
        return cast("list[Estimate]", verb(rehearsal, *args, **keywords))

    estimate.__doc__ = f"What `{verb.__name__}` would take, for each search that is still to do."
    return estimate


class Catalogue:
    """A store of patterns and censuses, in a SQLite file or at a PostgreSQL URL.

    Nothing is opened until it is needed, and only what adds to the store creates it.
    With no argument it is `LIFECAT_DB`, or else `lifecat.db`. `**criteria` are the options of
    `lifecat query` as keywords, such as `period="2-4"` or `free=True`. With `warn` off, an
    answer that is not proved gives no `IncompleteWarning`.
    """

    def __init__(self, path_or_url: Target | None = None, *, warn: bool = True):
        self._database = Database(path_or_url)
        self._warn, self._only_estimates = warn, False

    def __repr__(self) -> str:
        return f"Catalogue({str(self._database.location)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def exists(self) -> bool:
        return self._database.exists()

    def populate(
        self,
        rows: RangeLike | None = None,
        cols: RangeLike | None = None,
        *,
        jobs: int | None = None,
        scheduler: Any = None,
        gpu: bool = False,
        yes: Consent = False,
        watch: Watch = unwatched,
        **options: Unpack[CensusOptions],
    ) -> list[Result]:
        """Take or resume the census of each grid, unless it is already answered.

        With no grid it is that of the whole plane's objects, for a `period` and `max_population`.
        `scheduler` is a Dask address or `Client`, and `gpu` runs a full census on NVIDIA cards.
        A huge search raises `TooLargeError` unless `yes` is true, or is a function that accepts its
        `Estimate`. `watch` is told of each `Estimate`, `Headway` and `Result`.
        """
        questions = census_questions(rows, cols, gpu, **options)
        return self._answered(questions, jobs, scheduler, gpu, yes, watch)

    def fates(
        self,
        rows: RangeLike,
        cols: RangeLike,
        *,
        jobs: int | None = None,
        scheduler: Any = None,
        yes: Consent = False,
        watch: Watch = unwatched,
        **options: Unpack[FatesOptions],
    ) -> list[Fates]:
        """How the boards of each grid, or each `square` one, end: all of them, or a `sample`.

        They are run unless the answer is stored. Exact fates take the grid's census too. With
        `commonest`, only so many basins are returned. The other keywords are those of `populate`,
        and `watch` is also told of each `Fates`.

        With the topology `plane`, the grid is a box whose starts run there, and the answers are
        `PlaneFates`. `commonest` then keeps so many of the commonest objects, and of the rarest.
        """
        questions = fates_questions(rows, cols, **options)
        return self._answered(questions, jobs, scheduler, yes=yes, watch=watch)

    def count_cycles(
        self,
        rows: RangeLike,
        cols: RangeLike,
        period: RangeLike,
        *,
        jobs: int | None = None,
        yes: Consent = False,
        watch: Watch = unwatched,
        **options: Unpack[CountOptions],
    ) -> list[Count]:
        """How many cycles of period 1 or 2 each grid has, perhaps `by` population.

        They are counted without being listed, unless the count is stored. `yes` and `watch` are as
        for `populate`, and `watch` is also told of each `Count`.
        """
        questions = count_questions(rows, cols, period, **options)
        return self._answered(questions, jobs, yes=yes, watch=watch)

    estimate = _estimating(populate)
    estimate_fates = _estimating(fates)
    estimate_count = _estimating(count_cycles)

    def counts(self) -> list[Count]:
        """Every stored count."""
        with self._database.reading() as db:
            return counts.listed(db)

    def sequence(
        self,
        name: str,
        size: RangeLike,
        *,
        rule: str | None = None,
        topology: str | None = None,
        free: bool = False,
        period: int | None = None,
        jobs: int | None = None,
        scheduler: Any = None,
        yes: Consent = False,
        watch: Watch = unwatched,
    ) -> Sequence:
        """A proved term for each size. What the catalogue lacks is worked out and stored."""
        with running(jobs, scheduler, yes=yes, watch=watch, otherwise=ASK_LESS) as driver:
            answers = Answers(self._database, driver, results_for)
            return sequence(answers, name, size, rule, topology, free, period)

    def query(
        self, *, sort: str | None = None, limit: int | None = None, **criteria: Unpack[Criteria]
    ) -> Iterator[Pattern]:
        """The matching patterns, as a stream. `sort` is like `"-heat,population"`."""
        where = parse_filter(**criteria).in_one_world()
        order, limit = parse_order(sort), _limit(limit)
        self._warn_unless_proved(where)
        with self._database.reading() as db:
            check_order(db, where, order)  # to refuse now, and not in mid-stream
        return self._stream(where, order, limit)

    def records(
        self, *, sort: str | None = None, limit: int | None = None, **criteria: Unpack[Criteria]
    ) -> Iterator[dict[str, Any]]:
        """The same as dictionaries, with the columns of the CSV for keys."""
        return map(Pattern.record, self.query(sort=sort, limit=limit, **criteria))

    def count(self, **criteria: Unpack[Criteria]) -> int:
        where = parse_filter(**criteria).in_one_world()
        self._warn_unless_proved(where)
        with self._database.reading() as db:
            return patterns.count(db, where)

    def get(self, id: str, *, rule: str | None = None) -> Pattern | None:
        """The stored pattern with this id, if there is one."""
        rule = Rule(LIFE if rule is None else rule)
        with self._database.reading() as db:
            return patterns.get(db, rule, str(id))

    def __contains__(self, source: Source) -> bool:
        """Whether a source is a stored pattern. One that only settles into a pattern is not."""
        pattern: Pattern | None = source if isinstance(source, Pattern) else None
        with suppress(BadInputError) if isinstance(source, str) else nullcontext():
            if isinstance(source, str) and id_of(source):
                pattern = self._pattern(source)
            elif not pattern and (found := identify(source)).transient == 0:
                pattern = found.pattern
        with self._database.reading() as db:
            return pattern is not None and patterns.has(db, pattern)

    def coverage(self, **criteria: Unpack[Criteria]) -> Coverage:
        """Whether the censuses prove that `query` gives the whole answer."""
        where = parse_filter(**criteria).in_one_world()
        with self._database.reading() as db:
            return coverage_in(db, where)

    def censuses(
        self, *, rule: str | None = None, topology: str | None = None, spaceships: bool = False
    ) -> list[Census]:
        """Every census, complete or not, and each checked for damage."""
        where = parse_filter(rule=rule, topology=topology, spaceships=spaceships)
        with self._database.reading() as db:
            return [
                censuses.checked(db, each)
                for each in censuses.listed(db)
                if where.admits(each.question.world)
            ]

    @overload
    def stats(
        self,
        rows: int | None = ...,
        cols: int | None = ...,
        *,
        by: str = ...,
        **criteria: Unpack[Properties],
    ) -> Tally: ...

    @overload
    def stats(
        self, rows: RangeLike, cols: RangeLike, *, by: str = ..., **criteria: Unpack[Properties]
    ) -> Tally | list[Tally]: ...

    def stats(
        self,
        rows: RangeLike | None = None,
        cols: RangeLike | None = None,
        *,
        by: str = "period",
        **criteria: Unpack[Properties],
    ) -> Tally | list[Tally]:
        """The counts on a grid, `by` period or population. `IncompleteError` unless proved.

        If either side is a range, the answer is a list with the counts of each grid. With no grid
        they are those of the plane.
        """
        filters = filters_to_count(rows, cols, by, criteria)
        with self._database.reading() as db:
            tallies = [patterns.tally(db, proved(db, where), by) for where in filters]
        return tallies if is_range(rows or 0) or is_range(cols or 0) else tallies[0]

    def summaries(
        self,
        rows: RangeLike,
        cols: RangeLike,
        *,
        by: str = "period",
        square: bool = False,
        **criteria: Unpack[Properties],
    ) -> list[dict[str, Any]]:
        """The JSON of `lifecat stats` for each grid, or each `square` one, proved or not."""
        places = places_to_count(rows, cols, by, criteria, square)
        with self._database.reading() as db:
            return [summary_of(db, place, by, criteria) for place in places]

    def digest(
        self, rows: int | None = None, cols: int | None = None, **criteria: Unpack[Properties]
    ) -> str:
        """The SHA-256 of the ids that `stats` counts: equal for all who have the same answer."""
        where = parse_filter(rows=rows, cols=cols, **criteria)
        with self._database.reading() as db:
            return patterns.digest(db, proved(db, where))[1]

    def show(self, id_or_name: Source, **where: Unpack[Where]) -> Description | Growth:
        """All about one pattern, stored or not. The keywords are those of `lookup`.

        A start with a gun, a puffer or a rake is no pattern, and its `Growth` is given instead.
        """
        try:
            found = describe(self._pattern(id_or_name, **where))
        except EngineError as error:
            return error.growth
        if not self.exists():
            return found
        with self._database.reading() as db:
            return with_records(db, found)

    def add(self, *sources: Source, **options: Unpack[RunOptions]) -> list[Added]:
        """Store each pattern, or the objects of each start's ash: all of them, or none.

        The keywords are those of `identify`. It proves nothing.
        """
        self._database.exists()  # Whatever is wrong with the store is said before the runs.
        self._database.check_writable()
        found = []
        for source in sources:
            name = quoted(source) if isinstance(source, str | os.PathLike) else "the pattern"
            for number, each in enumerate(parts := sources_in(source), 1):
                with located(f"pattern {number} of the file") if len(parts) > 1 else nullcontext():
                    found += patterns_to_add(identify(each, **options), name)
        return add(self._database, found)

    def identify(self, source: Source, **options: Unpack[RunOptions]) -> Identification:
        """As the function `identify`, and whether the pattern is stored here."""
        found = identify(source, **options)
        if not ((found.pattern or found.ash) and self.exists()):
            return found
        stored = tuple(p for p in found.ash.objects if p in self) if found.ash else None
        return replace(
            found,
            catalogued=found.pattern in self if found.pattern else None,
            ash_catalogued=stored,
        )

    evolve = staticmethod(evolve)

    def export(
        self,
        id_or_name: Source | None = None,
        *others: Source,
        out: Destination | None = None,
        format: str | None = None,
        sort: str | None = None,
        limit: int | None = None,
        file: str | os.PathLike[str] | None = None,
        sheet: bool = False,
        scale: int | None = None,
        labels: bool = False,
        grid_lines: bool = False,
        steps: int | None = None,
        blank: bool = False,
        title: str | None = None,
        settled: bool = False,
        **criteria: Unpack[Criteria],
    ) -> int:
        """Write some sources, as drawn or as the patterns that they have `settled` into: how many.

        Without a source it writes all that match. They go to one `file`, in the format of its
        extension, or `out` to a folder or an open binary file. A `sheet` has them side by side.
        `scale` to `blank` are for pictures, like the options of the same names. A `title` heads
        a picture or a sheet. A sheet as a post takes the matching spaceships too.
        """
        path = None if file is None else path_of("`file`", file)
        format = format_for(format, path)
        style = Style(scale, labels, grid_lines, steps, blank, title)
        sources = [] if id_or_name is None else [id_or_name, *others]
        check_choices(
            format,
            bool(sources),
            criteria,
            bool(sort or sheet) or limit is not None or style != Style(),
        )
        with destination(out, path, self._database.location.path) as place:
            if format == "census":
                with self._database.reading() as db:
                    return write_census(db, parse_filter(**criteria), stream_in(place))
            if sources:
                where = cast("Where", criteria)
                exhibits = exhibits_of(sources, format, settled, self._pattern, where)
                return export(exhibits, place, format, style, sheet)
            searches = searches_for(format, sheet, criteria)
            found = [self.query(sort=sort, limit=limit, **each) for each in searches]
            matches = map(Exhibit.of, islice(chain(*found), _limit(limit)))
            return export(matches, place, format, style, sheet, path)

    def gallery(
        self,
        out: str | os.PathLike[str],
        *,
        title: str | None = None,
        sort: str | None = None,
        limit: int | None = None,
        watch: Callable[[float], None] = unwatched,
        **criteria: Unpack[Criteria],
    ) -> int:
        """Publish the matching patterns, of every rule and topology, as a site: how many.

        `watch` is told of the share that is done.
        """
        from ..gallery.site import build

        where, order, limit = parse_filter(**criteria), parse_order(sort), _limit(limit)
        with self._database.reading() as db:
            folder, catalogue = path_of("`out`", out), self._database.location.path
            return build(db, where, folder, title, order, limit, catalogue, watch)

    def verify(
        self,
        *,
        boards: int = SOUPS,
        seed: int = 0,
        watch: Checked = unwatched,
        watch_records: Checking = unwatched,
        search: bool = False,
        jobs: int | None = None,
        scheduler: Any = None,
        yes: Consent = False,
        watch_search: Watch = unwatched,
    ) -> list[str]:
        """A line for each fault. `boards` random boards are tried on each complete census.

        Those that take seconds are searched again, or with `search` all of them, as by `populate`.
        """
        boards, seed = whole_number("boards", boards, 1, 1_000_000), whole_number("seed", seed, 0)
        searching = running(jobs, scheduler, False, yes, watch_search, "leave out `search`")
        with self._database.reading() as db, searching as driver:
            inspection = Inspection(driver, watch, watch_records, boards, seed, search)
            faults = list(faults_in(db, inspection))
        if inspection.spared:
            log.info(spared_text(inspection.spared))
        return faults

    def merge(
        self,
        other: "Catalogue | Target | None" = None,
        *,
        published: bool = False,
        watch: Checked = unwatched,
        watch_records: Checking = unwatched,
    ) -> Merged:
        """Check another catalogue or a census file, and add what is finished: all or nothing.

        With `published`, add the results that come with lifecat instead.
        """
        if (other is None) != bool(published):
            raise BadInputError("name a catalogue or a census file to merge, or give `published`")
        added = []
        for each in shipped.files() if other is None else [other]:
            with _borrowed(each) as source, running() as driver:
                inspection = Inspection(driver, watch, watch_records)
                added.append(merge(self._database, source, inspection))
        return total_of(added) if published else added[0]

    def _answered(self, questions: list[Question], *how: Any, **more: Any) -> list[Any]:
        with running(*how, **more) as driver:
            answers = Answers(self._database, driver, results_for)
            if self._only_estimates:
                estimates = (work.estimate for work in answers.ready(questions))
                return list(side_effect(driver.watch, estimates))
            return answers.all(questions)

    def _pattern(self, source: Source, **where: Unpack[Where]) -> Pattern:
        """From the store if that will do, as a very long cycle is slow to work out again."""
        alone = all(value is None for key, value in where.items() if key != "rule")
        if isinstance(source, str) and is_id(source) and alone and self.exists():
            return self.get(source, rule=where.get("rule")) or lookup(source, **where)
        return lookup(source, **where)

    def _stream(self, where: Filter, order: Order, limit: int | None) -> Iterator[Pattern]:
        with self._database.reading() as db:
            found = patterns.find(db, where, order, limit)
            yield from origins.marked(db, found) if origins.recorded(db, where.rule) else found

    def _warn_unless_proved(self, where: Filter) -> None:
        with self._database.reading() as db:
            coverage = coverage_in(db, where) if where.census_place and self._warn else None
        if coverage and not coverage.complete:
            warnings.warn(str(coverage), IncompleteWarning, stacklevel=3)


def _borrowed(other: Catalogue | Target) -> AbstractContextManager[Database]:
    if isinstance(other, Catalogue):
        return nullcontext(other._database)
    return closing(Database(other, borrowed=True))


def _limit(limit: int | None) -> int | None:
    return None if limit is None else min(whole_number("limit", limit, 0), 2**62)
