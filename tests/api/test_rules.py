import csv
import io
import json
import random
import signal
from collections import Counter
from functools import cache
from importlib import import_module
from itertools import pairwise

import numpy as np
import pytest

import naive
from lifecat import Catalogue, LifecatError, TooLargeError, identify, rules
from lifecat.api.sources import drawing_in
from lifecat.life.board import cropped
from lifecat.life.grid import Grid
from lifecat.life.transitions import parse_rule_range
from lifecat.questions.evolutions import FIELDS, RulesQuestion
from lifecat.run import driver
from lifecat.search.rules import plan
from support import DATA, ROOT, in_golly, lifecat, messages, refused, started

api = import_module("lifecat.api.listings")
GOLDEN = [json.loads(line) for line in (DATA / "rules.jsonl").read_text().splitlines()]
SEARCHES = {
    "glider": {"source": "bo$2bo$3o!", "rows": 4, "cols": 4, "period": "1-4"},
    "every start": {"rows": 3, "cols": 3, "period": "1-4"},
    "any period": {"rows": 2, "cols": 3},
}


@cache
def everything(name):
    return list(rules(**SEARCHES[name]))


def command(text, **options):
    return lifecat("rules", *text.split(), **options)


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda g: f"{g['rle']} {g['rows']}x{g['cols']}")
def test_the_golden_counts(golden):
    done = command(
        f"{golden['rle'] or ''} --rows {golden['rows']} --cols {golden['cols']} "
        f"--period 1-{golden['max_period']} --count --format json"
    )
    counts = {"{period} {dx},{dy}".format(**row): row["count"] for row in json.loads(done.stdout)}
    assert counts == golden["found"]
    assert done.stderr.endswith(f": {sum(counts.values()):,} evolutions.\n")


@pytest.mark.parametrize("name", SEARCHES)
def test_each_evolution_is_listed_once_and_is_what_identify_says(name):
    listed = everything(name)
    assert len({(e.apgcode, e.rule_range) for e in listed}) == len(listed)
    assert Counter(e.motion for e in listed) == rules(**SEARCHES[name]).count()
    for e in random.Random(0).sample(listed, 40):
        found = identify(e.rle)
        assert (found.transient, found.period, found.apgcode) == (0, e.period, e.apgcode)
        assert (found.displacement or (0, 0))[:2] == (e.dy, e.dx)
        assert found.population == found.pattern.population == e.population
        assert (found.pattern.rule_range, found.rule) == (e.rule_range, e.min_rule)
        assert e.record() == {key: getattr(e, key) for key in FIELDS}
        assert found.pattern.speed == e.speed


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize(
    ("narrowing", "wanted"),
    [
        ({"period": 3}, lambda e: e.period == 3),
        ({"period": "2-4"}, lambda e: 2 <= e.period <= 4),
        ({"spaceships": True}, lambda e: e.dx),
        ({"displacement": "0,1"}, lambda e: (e.dx, e.dy) == (1, 0)),
        ({"displacement": (1, 1)}, lambda e: (e.dx, e.dy) == (1, 1)),
        ({"displacement": "2,0"}, lambda e: (e.dx, e.dy) == (2, 0)),
        ({"max_population": 3}, lambda e: e.population <= 3),
        ({"between": "B2e/S..B2-a345678/S1234"}, None),
    ],
)
def test_narrowing_the_search_is_the_same_as_filtering_its_list(name, narrowing, wanted):
    def overlaps(e):
        ours, theirs = e.rule_range, parse_rule_range(narrowing["between"])
        return not (ours.needed | theirs.needed) & ~(ours.allowed & theirs.allowed)

    expected = Counter(
        (e.apgcode, e.rule_range) for e in filter(wanted or overlaps, everything(name))
    )
    assert expected
    assert (
        Counter((e.apgcode, e.rule_range) for e in rules(**SEARCHES[name] | narrowing)) == expected
    )


@pytest.mark.parametrize("rule", ["B3/S23", "tlife", "B2-a/S12"])
def test_in_one_rule_it_agrees_with_the_censuses(rule, db):
    """A phase may fit the box although the envelope does not, so a larger grid is searched."""

    def fits(p):
        return all(np.all(np.sort(cropped(x).shape) <= (3, 4)) for x in p.phases)

    listed = list(rules(rows=3, cols=4, period="1-6", between=f"{rule}..{rule}"))
    with Catalogue(db) as catalogue:
        catalogue.populate(4, 4, rule=rule)
        catalogue.populate(4, 5, rule=rule, period="1-6", spaceships=True)
        stored = [
            *catalogue.query(rule=rule, free=True, period="1-6"),
            *catalogue.query(rule=rule, spaceships=True),
        ]
    assert sorted(e.apgcode for e in listed) == sorted(p.id for p in stored if fits(p))
    assert {e.rule for e in listed} == {Grid(1, 1, rule=rule).rule}
    assert any(e.dx for e in listed)


def test_each_phase_of_a_ship_may_fit_a_box_that_the_ship_does_not(db):
    found = rules(rows=3, cols=3, period=6, displacement="2,1")
    [ship] = found
    assert found.verdict == "Complete for every start (each phase fits 3×3): 1 evolution."
    with Catalogue(db) as catalogue:
        catalogue.add(ship.rle)
        assert catalogue.count(rule=ship.rule, spaceships=True, rows=3, cols=3) == 0
        assert catalogue.count(rule=ship.rule, spaceships=True, rows=5, cols=5) == 1


def test_the_largest_box_holds_a_ship_as_wide_as_itself():
    ships = "3o13b3o$bo15bo!"
    for rows, cols in ((5, 19), (19, 5)):
        [found] = rules(ships, rows=rows, cols=cols, between="tlife")
        assert (found.motion, found.apgcode) == ((5, 1, 0), identify(ships, rule="tlife").apgcode)
    [found] = rules("pulsar", rows=16, cols=16, between="Life")
    assert found.apgcode == identify("pulsar").apgcode


def test_a_start_that_fills_the_largest_box_has_the_same_evolutions_either_way_round():
    def found(board):
        listed = rules(board, rows=19, cols=6, period="1-4", between="B/S..B3/S01234")
        return Counter((e.apgcode, e.rule_range) for e in listed)

    wide = drawing_in("3o13b3o$bo15bo!").board
    assert found(wide) == found(wide.T)
    assert len(found(wide)) > 1


@pytest.mark.parametrize("start", [None, ((True, False, True),)])
def test_any_cuts_of_the_units_find_the_same(start):
    units = plan.plan(
        RulesQuestion(Grid(3, 3 + bool(start)), start=start, most_period=3 + bool(start))
    )

    def found(effort, spans):
        runs = (run for span in spans for run in units.advances(effort, span))
        return [record.tolist() for run in runs for record in run.found.records["states"]]

    whole, chance = found(10**7, [(0, units.units)]), random.Random(0)
    stops = [run.reached for run in units.advances(1 if start else 5000)][:-1]
    nudged = (stop + chance.randrange(-1, 2) * 2 ** chance.randrange(95) for stop in stops)
    cuts = sorted({0, units.units, *(cut for cut in nudged if 0 < cut < units.units)})
    assert len(cuts) > 20
    assert found(3000, pairwise(cuts)) == whole


def test_a_long_search_is_estimated_and_shared_out(monkeypatch):
    monkeypatch.setattr(driver, "_BRIEF_SECONDS", 0)
    monkeypatch.setattr(driver, "_HEADWAY_SECONDS", 0)
    events, search = [], SEARCHES["every start"]
    assert Counter(rules(**search, jobs=2, watch=events.append)) == Counter(
        everything("every start")
    )
    assert events[0].patterns == pytest.approx(len(everything("every start")), rel=0.7)
    assert events[-1].progress == pytest.approx(1)


def test_the_smallest_of_each_motion():
    least = {}
    for e in everything("every start"):
        if e.motion not in least or e.population < least[e.motion].population:
            least[e.motion] = e
    found = rules(**SEARCHES["every start"], smallest=True)
    listed = list(found)  # Which of several ties comes first in `everything` depends on timing.
    assert [(e.motion, e.population) for e in listed] == [
        (motion, least[motion].population) for motion in sorted(least)
    ]
    assert set(listed) <= set(everything("every start"))
    assert found.complete
    assert found.found.total() == len(everything("every start"))
    assert not list(rules("2o$2o!", rows=4, cols=4, spaceships=True, smallest=True))


def test_a_limit_stops_even_an_endless_search_and_is_not_called_complete():
    done = command("glider --rows 16 --cols 16 --limit 5 --format sss")
    assert len(done.stdout.splitlines()) == 5
    assert messages(done.stderr) == [
        "Incomplete: it stopped at a --limit of 5, and there may be more."
    ]
    ample = rules(**SEARCHES["any period"], limit=10_000)
    assert not ample.complete
    assert Counter(ample) == Counter(everything("any period"))
    assert ample.complete
    assert sum(rules(**SEARCHES["any period"], limit=7).count().values()) == 7


@pytest.mark.parametrize("period", [None, "3-12", "9-30", "11-"])
@pytest.mark.parametrize("limit", [70, 200, 10_000])
def test_a_limit_takes_the_shortest_periods_first(period, limit):
    search = {"source": "obo!", "rows": 5, "cols": 5, "period": period}
    periods = sorted(e.period for e in rules(**search))
    found = rules(**search, limit=limit)
    assert [e.period for e in found] == periods[:limit]
    assert found.complete == (limit > len(periods))


@pytest.mark.parametrize("limit", [None, 10_000])
def test_a_start_that_outlasts_the_longest_period_leaves_the_list_incomplete(monkeypatch, limit):
    expected = Counter(e for e in everything("any period") if e.period <= 10)
    monkeypatch.setattr("lifecat.search.rules.plan.LONGEST_PERIOD", 10)
    monkeypatch.setattr(api, "LONGEST_PERIOD", 10)
    found = rules(**SEARCHES["any period"], limit=limit)
    assert Counter(found) == expected
    assert not found.complete
    assert "may have a longer period" in found.verdict


def test_a_huge_search_gives_nothing_without_consent(monkeypatch, hurried):
    monkeypatch.setattr(driver, "_BRIEF_SECONDS", 0.01)
    with pytest.raises(TooLargeError, match="smaller box"):
        next(rules("glider", rows=16, cols=16))


def test_the_formats_hold_the_same():
    def printed(format):
        return command(f"3o$bo! --rows 3 --cols 4 --period 2-3 --smallest --format {format}").stdout

    records = json.loads(printed("json"))
    assert tuple(records[0]) == FIELDS
    assert list(csv.DictReader(io.StringIO(printed("csv")))) == [
        {key: "" if value is None else str(value) for key, value in r.items()} for r in records
    ]
    bodies = [r["rle"].split("\n")[1] for r in records]
    assert printed("sss").splitlines() == [
        "{population}, {min_rule}, {dx}, {dy}, {period}, ".format(**r) + body
        for r, body in zip(records, bodies, strict=True)
    ]
    for r, line in zip(records, printed("table").splitlines()[1:], strict=True):
        assert {r["apgcode"], r["min_rule"], r["max_rule"]} <= set(line.split())
        assert r["rle"] in printed("rle")


def test_golly_runs_a_ship_as_it_is_listed_and_add_stores_it(tmp_path):
    [ship] = rules(rows=3, cols=3, period=6, displacement="2,1")
    (tmp_path / "ship.rle").write_text(ship.rle)
    run = in_golly(tmp_path / "ship.rle", 6)
    assert run[6] == {(row + 1, col + 2) for row, col in run[0]}
    assert len(run[0]) == len(naive.cells_of(ship.board)) == ship.population
    added = lifecat("add", ship.rle, "--format", "json", cwd=tmp_path)
    [stored] = json.loads(added.stdout)
    assert (stored["id"], stored["rule"], stored["speed"]) == (ship.apgcode, ship.rule, "(2,1)c/6")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("4o! --rows 3 --cols 3", "each phase must fit 3×3"),
        ("3b! --rows 3 --cols 3", "no live cells"),
        ("o! --rows 3 --cols 20", "no side may pass 19"),
        ("o! --rows 0 --cols 3", "rows must be"),
        ("--rows 3", "--cols"),
        ("--rows 2 --cols 2 --period 1-10001", "up to 10000"),
        ("--rows 2 --cols 2 --between B36/S23..B3/S23", "has B6"),
        ("--rows 2 --cols 2 --between B0/S..", "B0"),
        ("--rows 2 --cols 2 --displacement 0,0", "two numbers"),
        ("--rows 2 --cols 2 --limit -1", "limit must be"),
        ("--rows 2 --cols 2 --count --format sss", "use table, json or csv"),
    ],
)
def test_bad_input_is_refused(options, cause):
    assert cause in refused(command(options))


def test_a_kernel_that_loses_an_evolution_fails_its_self_check(monkeypatch, tmp_path):
    described = plan.evolutions_in
    monkeypatch.setattr(plan, "evolutions_in", lambda some, trial: described(some[1:], trial))
    monkeypatch.setattr("lifecat.jit.cache.kernels_folder", lambda: tmp_path)
    with pytest.raises(LifecatError, match="wrong answers"):
        plan.check(None)


@pytest.mark.slow
def test_results_stream_and_ctrl_c_stops_them():
    with started("rules", "--rows", 4, "--cols", 4, "--limit", 10**12, "--jobs", 1) as process:
        assert process.stdout.readline().startswith("period")
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert errors.endswith("Stopped, so the list is incomplete.\n")


@pytest.mark.parametrize("box", ["3x3", "3x4"])
def test_the_tables_of_results_hold(box):
    table = (ROOT / "docs" / "tables" / f"evolutions-{box}.csv").read_text().splitlines()
    counts = {}
    for row in csv.DictReader(table):
        motion = tuple(int(row[key]) for key in ("period", "dx", "dy"))
        counts[motion] = int(row["count"])
        found = identify(row["rle"], rule=row["rule"])
        assert (found.period, *(found.displacement or (0, 0))[1::-1]) == motion
        assert (found.transient, found.min_rule) == (0, row["rule"])
        assert found.pattern.population == int(row["population"])
    short = rules(rows=3, cols=int(box[-1]), period="1-2").count()
    assert short == {motion: count for motion, count in counts.items() if motion[0] <= 2}
