import csv
import io
import json
import random
import signal
import time
from collections import Counter
from types import SimpleNamespace

import pytest

import naive
from lifecat import BadInputError, Catalogue, Estimate, Headway, StoreError, TooLargeError, identify
from lifecat.cli import app
from support import DATA, GOLDEN, execute, lifecat, refused, seeded_rule, started

COUNTS = [json.loads(line) for line in (DATA / "counts.jsonl").read_text().splitlines()]
OEIS = list(csv.DictReader((DATA / "oeis.tsv").read_text().splitlines(), delimiter="\t"))
A136278 = [int(row["free_still_life_cycles"]) for row in OEIS] + [29305144137, 5078448221965]
A136279 = [int(row["free_period_2_cycles"]) for row in OEIS]
A055397 = [0, 4, 6, 8, 16, 18, 28, 36, 43, 54]
A134963 = [2, 11, 51, 860, 28156, 1093273, 110321561, 21929490122, 6858741615699, 4400789480783375]


@pytest.fixture
def catalogue(db):
    with Catalogue(db) as opened:
        yield opened


def _name(line):
    return (
        f"{line['rule']}-{line.get('topology', line.get('period'))}-{line['rows']}x{line['cols']}"
    )


@pytest.mark.parametrize("line", COUNTS, ids=_name)
def test_every_golden_count_is_reproduced(line, tmp_path):
    options = [f"--{key}={line[key]}" for key in ("rule", "rows", "cols", "period")]
    options += ["--free"] if line["free"] else []
    printed = json.loads(lifecat("count", *options, "--format", "json", cwd=tmp_path).stdout)
    assert line.items() <= printed.items()


@pytest.mark.parametrize("line", GOLDEN, ids=_name)
def test_periods_1_and_2_of_every_golden_census_are_reproduced(line, catalogue):
    world = {key: line[key] for key in ("rule", "topology")}
    counts = catalogue.count_cycles(line["rows"], line["cols"], "1-2", **world)
    assert [count.cycles for count in counts] == [line["cycles"].get(key, 0) for key in "12"]


@pytest.mark.parametrize("seed", range(24))
def test_each_population_is_that_of_trying_every_board_and_the_densest_is_one(seed, catalogue):
    chance, rule = random.Random(seed), seeded_rule(seed)
    rows, cols = chance.choice([(1, 1), (1, 7), (2, 2), (2, 5), (5, 2), (3, 3)])
    torus, free = seed % 3 == 0, seed % 3 == 1

    def is_free(cycle):
        moved = [{(r + 1, c + 1) for r, c in phase} for phase in cycle]
        return [naive.step(phase, rows + 2, cols + 2, rule) for phase in moved] == moved[::-1]

    options = {"rule": rule, "topology": "torus" if torus else "bounded", "free": free}
    for count in catalogue.count_cycles(rows, cols, "1-2", by="population", **options):
        cycles = [
            cycle
            for cycle in naive.cycles(rows, cols, rule, torus)
            if len(cycle) == count.question.scope.period and (not free or is_free(cycle))
        ]
        assert count.by_population == Counter(min(map(len, cycle)) for cycle in cycles)
        assert count.cycles == len(cycles)
        if cycles:
            cells = naive.cells_of(count.densest)
            assert len(cells) == max(count.by_population)
            assert any(cells in cycle for cycle in cycles)


@pytest.mark.parametrize("topology", ["bounded", "torus"])
def test_counts_by_population_are_those_of_stats_in_any_number_of_bins(
    topology, catalogue, monkeypatch
):
    monkeypatch.setattr("lifecat.search.counting.plan._STATES_IN_A_BIN", 100)
    catalogue.populate(4, 6, topology=topology)
    for count in catalogue.count_cycles(6, 4, "1-2", topology=topology, by="population"):
        period = count.question.scope.period
        tally = catalogue.stats(6, 4, topology=topology, period=period, by="population")
        assert count.by_population == tally.cycles
        shown = identify(count.densest_rle)
        assert (shown.grid, shown.transient, shown.period) == (count.grid, 0, period)


@pytest.mark.parametrize("topology", ["bounded", "torus"])
def test_a_count_may_have_any_number_of_digits(topology, catalogue):
    world = {"rule": "B/S012345678", "topology": topology}  # Every board is a still life.
    assert catalogue.count_cycles(3, 200, 1, **world)[0].cycles == 2**600
    (count,) = catalogue.count_cycles(2, 70, 1, by="population", **world)
    assert count.by_population[70] == 93820969697840041204785894580506297666600
    assert count.densest.all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "number", "terms"),
    [
        ("still-lifes", "A136278", A136278),
        ("period-2", "A136279", A136279),
        ("densest", "A055397", A055397),
        ("vanishing", "A134963", A134963),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_sequences_of_the_oeis_are_reproduced_as_b_files(name, number, terms, tmp_path):
    free = [] if name == "vanishing" else ["--free"]
    command = "sequence", name, *free, "--size", f"1-{len(terms)}", "--format", "bfile"
    lines = lifecat(*command, cwd=tmp_path).stdout.splitlines()
    assert lines[0] == f"# {number}"
    assert all(line.isascii() for line in lines)
    assert [x for x in lines if x[0] != "#"] == [f"{n} {a}" for n, a in enumerate(terms, 1)]


@pytest.mark.parametrize(
    ("name", "options", "terms"),
    [
        ("still-lifes", {}, [1, 2, 12, 158]),
        ("period-2", {"topology": "torus"}, [0, 0, 0, 180]),
        ("patterns", {}, [0, 1, 5, 34]),
        ("recurring-boards", {}, [1, 2, 14, 194]),
        ("recurring-boards", {"free": True}, [1, 2, 14, 107]),
        ("longest-period", {"rule": "tlife"}, [1, 1, 1, 8]),
        ("gardens-of-eden", {}, [1, 14, 315, 53877]),
        ("die-out", {"topology": "torus"}, [2, 12, 386, 49116]),
        ("longest-transient", {}, [1, 1, 6, 14]),
    ],
)
def test_each_sequence_has_its_terms(name, options, terms, catalogue):
    found = catalogue.sequence(name, "1-4", **options)
    assert (found.terms, found.oeis) == (dict(enumerate(terms, 1)), None)


def test_a_sequence_takes_a_complete_census_but_not_a_damaged_one(catalogue, db):
    catalogue.populate(4, 4)
    assert catalogue.sequence("still-lifes", "3-4", free=True).terms == {3: 12, 4: 83}
    assert catalogue.sequence("densest", 4).terms == {4: 12}
    assert catalogue.counts() == []
    execute(db, "DELETE FROM patterns WHERE id = 'xs4_33'")
    assert catalogue.sequence("still-lifes", 4).terms == {4: 158}
    assert len(catalogue.counts()) == 1


def test_sequences_are_listed_and_printed_in_each_format(tmp_path):
    def printed(*arguments):
        return lifecat("sequence", *arguments, cwd=tmp_path).stdout

    assert {"name": "period-2", "oeis": "A136279"}.items() <= json.loads(
        printed("--format", "json")
    )[1].items()
    assert "longest-transient" in printed()
    assert not list(tmp_path.iterdir())
    some = "still-lifes", "--size", "3-4"
    assert printed(*some, "--format", "csv") == "n,value\n3,12\n4,158\n"
    assert json.loads(printed(*some, "--format", "json"))[1] == {"n": 4, "value": 158}
    assert printed(*some).split()[-2:] == ["4", "158"]


def test_a_b_file_has_line_feeds_even_where_text_has_others(db, monkeypatch):
    monkeypatch.setattr("sys.stdout", out := io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
    assert not app.run(["sequence", "still-lifes", "--size=1-3", "--format=bfile", f"--db={db}"])
    assert out.buffer.getvalue().endswith(b".\n1 1\n2 2\n3 12\n")
    assert b"\r" not in out.buffer.getvalue()


def test_a_b_file_that_lacks_the_first_terms_says_so(db):
    whole, part = (
        lifecat("sequence", "still-lifes", "--size", size, "--format", "bfile", "--db", db)
        for size in ("1-4", "3-4")
    )
    assert "n = " not in whole.stdout + whole.stderr
    assert part.stdout.endswith("begins at n = 1, but this file only at n = 3.\n3 12\n4 158\n")
    assert part.returncode == 0 and "use --size 1-4" in part.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("count --rows 4 --cols 4", "--period"),
        ("count --rows 4 --cols 4 --period 3", "--period 1 or 2"),
        ("count --rows 4 --cols 4 --period 1 --by heat", "use population"),
        ("count --rows 4 --cols 4 --period 1 --free --topology torus", "no walls"),
        ("count --rows 4000 --cols 4000 --period 1", "at most 10,000 cells"),
        ("count --rows 3-25 --cols 25 --period 1", "B of memory, and this machine has"),
        ("count --rows 15 --cols 15 --period 2 --rule B/S", "too wide"),
        ("sequence still-lifes", "--size"),
        ("sequence still-lifes --size 1-25", "choose a smaller --size"),
        ("sequence gliders --size 3", "no sequence is called"),
        ("sequence die-out --size 3 --free", "drop --free"),
        ("sequence patterns --size 1-9", "64"),
        ("sequence patterns --size 3 --topology plane", "bounded or torus"),
        ("sequence gardens-of-eden --size 1-7", "at most 42 cells"),
    ],
)
def test_what_cannot_be_counted_is_refused_before_any_work(command, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("lifecat.run.machine._GROUPS", tmp_path)  # as if it ran in no container
    assert cause in refused(lifecat(*command.split(), cwd=tmp_path))
    assert not list(tmp_path.iterdir())


def test_the_estimate_comes_first_and_is_near_the_work(catalogue, monkeypatch):
    monkeypatch.setattr("lifecat.search.counting.plan.TICK", 0.01)
    monkeypatch.setattr("lifecat.run.driver._HEADWAY_SECONDS", 0)
    events = []
    (count,) = catalogue.count_cycles(9, 9, 2, free=True, watch=events.append)
    estimate, *headways, last = events
    assert (type(estimate), last) == (Estimate, count)
    assert "of memory" in str(estimate)
    assert {type(headway) for headway in headways} == {Headway}
    assert 0.5 < headways[-1].progress <= 0.9 + 1e-9
    assert catalogue.estimate_count(9, 9, 2, free=True) == []


def test_a_huge_count_needs_consent(catalogue, monkeypatch):
    monkeypatch.setattr("lifecat.run.estimates.DAY", 0)
    with pytest.raises(TooLargeError, match="add `yes`"):
        catalogue.count_cycles("2-4", 4, 1)
    assert not catalogue.exists()
    assert catalogue.count_cycles(4, 4, 1, yes=True)[0].cycles == 158


def test_a_count_stops_before_it_takes_the_last_of_the_memory(catalogue, monkeypatch):
    def squeeze(event):
        monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))

    with pytest.raises(TooLargeError, match="used up"):
        catalogue.count_cycles(12, 12, 1, watch=squeeze)
    assert not catalogue.exists()


@pytest.mark.slow
def test_an_interrupted_count_stores_nothing(db):
    with started("count", "--rows", 14, "--cols", 14, "--period", 1, "--db", db) as process:
        while "Estimate" not in (line := process.stderr.readline()):
            assert line
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
        assert "is not kept" in process.stderr.read()
    assert not db.exists()


def test_counts_are_stored_merged_and_prove_no_patterns(empty, catalogue):
    (ours,) = catalogue.count_cycles(5, 4, 2, by="population")
    catalogue.count_cycles(40, 6, 1, free=True)
    with Catalogue(empty if "://" in empty else f"{empty}2") as other:
        other.count_cycles(4, 5, 2)
        assert (other.merge(catalogue).counts, other.merge(catalogue).counts) == (2, 0)
        events = []
        (theirs,) = other.count_cycles(5, 4, 2, by="population", watch=events.append)
        assert events == [ours]
        assert (theirs.imported, theirs.densest_rle) == (True, ours.densest_rle)
        assert other.count_cycles(6, 40, 1, free=True)[0].cycles == 3655245743516170967006828
        assert other.count_cycles(4, 5, 2)[0].by_population is None
        assert not other.coverage(rows=4, cols=5, period=2).complete
        assert other.verify() == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("cycles = '157', by_population = NULL", "has 157, but a new count gives 158"),
        ("cycles = 'many'", "makes no sense"),
        ("cycles = '157'", "do not add up"),
        ("period = 3", "makes no sense"),
        ("by_population = replace(by_population, '\"0\"', '\"1\"')", "otherwise by population"),
        ("densest = x'fff0'", "not one of those cycles"),
        ("densest = NULL", "makes no sense"),
    ],
)
def test_a_wrong_count_fails_verify_and_is_not_merged(change, fault, catalogue, db, tmp_path):
    catalogue.count_cycles(4, 4, 1, by="population")
    execute(db, f"UPDATE counts SET {change}")
    (line,) = catalogue.verify()
    assert fault in line
    with Catalogue(tmp_path / "other.db") as other, pytest.raises(StoreError, match=fault):
        other.merge(db)


def test_a_damaged_count_is_made_again(catalogue, db):
    catalogue.count_cycles(4, 4, 1)
    execute(db, "UPDATE counts SET cycles = '-1'")
    assert catalogue.count_cycles(4, 4, 1)[0].cycles == 158
    assert catalogue.verify() == []


def test_the_count_exposes_a_census_whose_search_loses_the_same_pattern_every_time(
    catalogue, monkeypatch
):
    from lifecat.store import censuses

    def save(db, found, save=censuses.save):
        save(db, found.where([name != "clock" for name in found["name"]]))

    monkeypatch.setattr(censuses, "save", save)
    catalogue.populate(4, 4)
    assert "the catalogue has 10, but a new count gives 12" in catalogue.verify(boards=1)[-1]


def test_a_bad_argument_from_python_is_bad_input(catalogue):
    with pytest.raises(BadInputError, match="period must be"):
        catalogue.count_cycles(4, 4, None)
