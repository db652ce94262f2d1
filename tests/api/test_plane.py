"""The fates of a box on the plane, and what they store and prove."""

import json
import math
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from lifecat import Catalogue, Headway, IncompleteError, Merged, identify
from lifecat.figures import percent
from lifecat.formats.reading import read
from lifecat.run import driver
from lifecat.search.plane import plan
from support import DATA, contents, copied, execute, lifecat, made_once, refused

GOLDEN = [json.loads(line) for line in (DATA / "plane.jsonl").read_text().splitlines()]
SHIPS = [json.loads(line) for line in (DATA / "ships.jsonl").read_text().splitlines()]
PLANE = "--topology", "plane"
BOX = "--rows", 3, "--cols", 4


def _fates(db, rows, cols, **options):
    with Catalogue(db) as catalogue:
        (fates,) = catalogue.fates(rows, cols, topology="plane", jobs=1, **options)
    return fates


def _json(*command):
    result = lifecat(*command, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def _faults(db):
    with Catalogue(db) as catalogue:
        return catalogue.verify(jobs=1)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    def make(folder):
        _fates(folder / "lifecat.db", 3, 4)

    return made_once(tmp_path_factory, "plane", make) / "lifecat.db"


@pytest.fixture
def filled(made, db):
    """A catalogue with the exact fates of 3×4."""
    return copied(made, db)


@pytest.mark.parametrize("line", GOLDEN, ids=lambda x: f"{x['rule']} {x['rows']}×{x['cols']}")
def test_the_golden_fates(line, db):
    box = "--rows", line["rows"], "--cols", line["cols"], "--rule", line["rule"]
    record = _json("fates", *box, *PLANE, "--jobs", 1, "--db", db)
    assert {key: record[key] for key in line} == line
    assert (record["basins"], record["gardens_of_eden"], record["ends"]) == (None, None, None)


@pytest.mark.parametrize("line", [x for x in SHIPS if x["rows"] * x["cols"] <= 12], ids=str)
def test_the_golden_spaceships_are_proved_with_no_period(line, filled):
    """`benchmarks/plane.py ships` holds the larger boxes, which take minutes."""
    with Catalogue(filled) as catalogue:
        box = {"rows": line["rows"], "cols": line["cols"], "spaceships": True}
        ships = {p.id: list(p.displacement.lengths) for p in catalogue.query(**box)}
        assert (ships, catalogue.coverage(**box).complete) == (line["ships"], True)


def test_a_ship_whose_spark_dies_far_behind_it_is_counted_and_puffers_are_named(db, tmp_path):
    rule = "B2n3-q/S23-a4i"
    fates = _fates(db, 4, 5, rule=rule)
    assert (fates.all_objects, fates.objects["xq16_3tje4"]) == (332_656, 7084)
    assert fates.causes == {"growth": 54, "exploded": 0, "limit": 0}

    smallest = replace(fates, unsettled_starts=fates.unsettled_starts[:1])
    (listed,) = smallest.record()["unsettled_starts"]
    assert listed["growth"] == identify(listed["rle"]).record()["growth"]
    assert listed["growth"]["engines"][0]["type"] == "puffer"
    box = "--rows", 4, "--cols", 5, *PLANE, "--rule", rule, "--db", db
    assert "  puffer of period 24" in lifecat("fates", *box).stdout
    lifecat("gallery", *box, "--period", 16, "--out", tmp_path / "site")
    (page,) = (tmp_path / "site").glob("*/plane-fates-4x5.html")
    assert "<span>puffer of period 24" in page.read_text("utf-8")


def test_an_upgrade_drops_only_the_fates_that_may_have_missed_a_ship(db, caplog):
    shutil.copy(DATA / "catalogues" / "0007-plane.db", db)
    with Catalogue(db) as catalogue:
        assert catalogue.estimate_fates(2, 3, topology="plane") == []
        assert catalogue.estimate_fates(4, 5, topology="plane", rule="B2n3-q/S23-a4i") != []
    assert "4×5 on the plane under 'B2n3-q/S23-a4i'" in caplog.text
    assert _faults(db) == []


def test_an_older_version_may_have_given_up_a_start_for_another_cause(db, tmp_path):
    exploded = _fates(db, 2, 2, rule="B2/S").causes["exploded"]
    _fates(new := tmp_path / "new.db", 2, 2, rule="B2/S")
    execute(db, f"UPDATE plane_fates SET exploded = 0, growth = growth + {exploded}")
    execute(db, "UPDATE starts SET cause = 'growth' WHERE cause = 'exploded'")
    assert exploded and "a new run gives other counts" in _faults(db)[0]
    execute(db, "UPDATE plane_fates SET version = 'older'")
    assert _faults(db) == []
    with Catalogue(db) as catalogue:
        assert catalogue.merge(new).plane_fates == 0


def test_a_larger_box_is_not_proved_and_the_advice_is_to_run_its_starts(filled):
    result = lifecat("query", "--spaceships", "--rows", 4, "--cols", 4, "--db", filled)
    assert result.stderr.endswith("it: lifecat fates --rows 4 --cols 4 --topology plane\n")


def test_a_start_that_still_fits_the_box_at_the_limit_spoils_the_proof(db, monkeypatch):
    def lingering(self, box, starts, effort, follow=plan.Follower.follow):
        followed = follow(self, box, starts, effort)
        if box.cells == 9:
            followed.ends[followed.starts[:, 0] == 0] = plan.End.LINGERS
        return followed

    monkeypatch.setattr(plan.Follower, "follow", lingering)
    fates = _fates(db, 3, 3)
    assert (fates.unsettled, fates.lingering, fates.proves_spaceships) == (1, 1, False)
    with Catalogue(db) as catalogue:
        coverage = catalogue.coverage(rows=3, cols=3, spaceships=True)
        assert (coverage.complete, coverage.command, catalogue.censuses()) == (False, None, [])


def test_the_smallest_starts_are_those_that_trying_every_start_gives(db):
    fates, least = _fates(db, 2, 3), {}
    for word in range(64):
        board = np.array([word >> n & 1 for n in range(6)]).reshape(2, 3)
        for pattern in identify(board).ash.objects if word else ():
            least[pattern.id] = min(least.get(pattern.id, 6), word.bit_count())
    starts = fates.smallest_starts
    assert {id: identify(rle).population for id, rle in starts.items()} == least
    assert all(id in identify(rle).ash.record()["objects"] for id, rle in starts.items())


def test_a_box_stands_or_lies_as_it_is_asked(filled):
    lying, standing = _fates(filled, 3, 4), _fates(filled, 4, 3)
    assert lying.objects == standing.objects
    shapes = [read(fates.longest_rle.encode()).board.shape for fates in (lying, standing)]
    assert shapes == [(3, 4), (4, 3)]


def test_a_start_that_comes_back_is_stored_whole_but_is_no_object(db):
    fates = _fates(db, 2, 5)
    with Catalogue(db) as catalogue:
        assert catalogue.show("bi-block").origins == ("start",)
        assert catalogue.show("bi-block").pattern.id not in fates.objects


def test_query_export_and_show_tell_how_common_an_object_is(filled):
    objects = GOLDEN[1]["objects"]
    listed = _json("query", *BOX, *PLANE, "--sort", "-times", "--db", filled)
    assert {p["id"]: p["times"] for p in listed} == objects
    assert [p["times"] for p in listed] == list(objects.values())
    assert listed == _json("query", *BOX, *PLANE, "--sort", "-basin", "--db", filled)
    chosen = lifecat("export", *BOX, *PLANE, "--period", "3-", "--sort", "times", "--db", filled)
    assert [line for line in chosen.stdout.splitlines() if "#N" in line] == [
        "#N pulsar",
        "#N glider",
    ]
    assert chosen.stderr.startswith("Complete for 3×4 on the plane")
    shown = _json("show", "blinker", "--db", filled)
    assert shown["smallest_start"] == "x = 3, y = 1, rule = B3/S23\n3o!"
    assert [(each["rows"], each["times"]) for each in shown["frequencies"]] == [(3, 3080)]
    assert "3,080 times by the starts of 3×4" in lifecat("show", "blinker", "--db", filled).stdout


def test_the_terminal_shows_the_commonest_the_rarest_and_the_longest_lived(filled):
    printed = lifecat("fates", *BOX, *PLANE, "--db", filled).stdout
    assert printed.index("block") < printed.index("rarest") < printed.index("pulsar")
    start = printed.partition("echo '")[2].partition("'")[0]
    assert "generation 1,241" in lifecat("identify", "-", input=start.encode()).stdout


def test_a_sample_of_soups_gives_the_shares_of_catagolue_within_its_errors(db):
    fates = _fates(db, 16, 16, sample=2000)
    published = {"xs4_33": 30.89, "xp2_7": 28.69, "xs6_696": 16.37, "xq4_153": 8.78}
    for id, per_cent in published.items():
        error = fates.standard_errors[id]
        assert abs(fates.objects[id] / fates.all_objects - per_cent / 100) < 3 * error < 0.012
    with Catalogue(db) as catalogue:
        assert catalogue.censuses() == []
        assert not catalogue.coverage(rows=16, cols=16, topology="plane").complete


def test_the_errors_of_a_sample_are_those_of_its_starts_and_not_of_its_objects(db):
    fates = _fates(db, 2, 4, sample=12, seed=5)
    words = np.random.PCG64(5).random_raw(12) >> np.uint64(56)
    boards = np.unpackbits(words.astype(np.uint8)).reshape(12, 2, 4)
    ashes = [Counter(identify(board).ash.record()["objects"]) for board in boards]
    total = sum(ashes, Counter())
    assert fates.objects == total
    for id, error in fates.standard_errors.items():
        share = total[id] / total.total()
        spread = sum((ash[id] - share * ash.total()) ** 2 for ash in ashes)
        assert error == pytest.approx(math.sqrt(spread) / total.total())


def test_the_json_of_a_sample_has_the_intervals_of_its_table(db):
    command = "fates", "--rows", 4, "--cols", 4, *PLANE, "--sample", 400, "--db", db
    record, exact = _json(*command), GOLDEN[4]
    shares = {id: n / sum(exact["objects"].values()) for id, n in exact["objects"].items()}
    assert record["intervals"].keys() == record["objects"].keys()
    for id in list(shares)[:8]:  # A rare object is listed only if it was met unusually often.
        low, high = record["intervals"][id]
        assert low < shares[id] < high < low + 0.08
    table = lifecat(*command).stdout
    for low, high in (record["intervals"]["xs4_33"], record["die_out_interval"]):
        assert f"({percent(low)} to {percent(high)})" in table


def test_starts_that_do_not_settle_are_counted_and_the_smallest_that_differ_are_listed(db):
    fates = _fates(db, 4, 4, rule="B2/S", sample=250)
    assert fates.unsettled + sum(fates.transients.values()) == 250
    starts = [read(each["rle"].encode()).board for each in fates.record()["unsettled_starts"]]
    forms = {
        min(
            (turned.shape, turned.tobytes())
            for n in range(4)
            for turned in (np.rot90(b, n), np.rot90(b.T, n))
        )
        for b in starts
    }
    assert len(forms) == len(starts) == 100 < fates.unsettled
    assert (sizes := [board.sum() for board in starts]) == sorted(sizes)
    assert (
        "explode"
        in lifecat(
            "fates", "--rows", 4, "--cols", 4, "--rule", "B2/S", "--sample", 250, *PLANE, "--db", db
        ).stdout
    )


def test_a_run_that_was_stopped_resumes_to_the_same_answer(empty, made, monkeypatch):
    def stop(event):
        if isinstance(event, Headway) and event.progress:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr("lifecat.run.answers._SAVE_SECONDS", 0)
        patch.setattr(driver, "_HEADWAY_SECONDS", 0)
        _fates(empty, 3, 4, watch=stop)
    with Catalogue(empty) as catalogue:
        assert not catalogue.coverage(rows=3, cols=4, spaceships=True).complete
        with pytest.raises(IncompleteError, match="lifecat fates"):
            catalogue.count(rows=3, cols=4, topology="plane")
    assert _fates(empty, 3, 4) == _fates(made, 3, 4)
    assert contents(empty) == contents(made)
    listed = _json("query", *BOX, *PLANE, "--db", empty)
    assert listed == _json("query", *BOX, *PLANE, "--db", made)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM objects WHERE id = 'xs4_252'",
        "DELETE FROM transients WHERE transient = 3",
        "DELETE FROM patterns WHERE id = 'xs4_252'",
        "DELETE FROM patterns WHERE id = 'xq4_153'",
        "DELETE FROM censuses",
        "UPDATE censuses SET digest = NULL",
        "UPDATE starts SET cause = 'boredom', transient = NULL",
        "UPDATE starts SET cause = 'growth'",
        "UPDATE starts SET transient = 'long'",
        "UPDATE objects SET start = 'ab'",
        "UPDATE objects SET start = x'30'",
        "UPDATE objects SET squares = 'many'",
        "UPDATE transients SET transient = 'long' WHERE transient = 3",
    ],
)
def test_lost_or_bad_rows_are_found_and_a_new_run_repairs_them(filled, made, damage):
    execute(filled, damage)
    assert any("3×4 on the plane" in fault for fault in _faults(filled))
    assert "fails its check" in refused(lifecat("merge", filled, "--db", f"{filled}.new"))
    assert _fates(filled, 3, 4) == _fates(made, 3, 4)
    assert contents(filled) == contents(made)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("UPDATE plane_fates SET die_out = 1", "a new run gives other counts"),
        ("UPDATE objects SET start = x'0030' WHERE id = 'xs4_33'", "xs4_33 does not leave it"),
        ("DELETE FROM starts", "starts are missing"),
        ("UPDATE origins SET id = x'ff' WHERE id = 'xs4_33'", "makes no sense"),
    ],
)
def test_wrong_values_are_found(filled, damage, words):
    execute(filled, damage)
    (fault,) = _faults(filled)
    assert words in fault


def test_fates_whose_starts_all_stay_as_they_are_pass_their_check(db):
    assert _fates(db, 1, 1, sample=1, seed=2).longest_transient == 0
    assert _faults(db) == []


def test_a_merge_brings_the_fates_the_proof_and_the_origins(made, empty):
    with Catalogue(empty) as catalogue:
        assert catalogue.merge(made) == Merged(len(contents(made)[0]), 1, plane_fates=1)
        assert catalogue.coverage(rows=3, cols=4, spaceships=True).complete
        assert catalogue.show("glider").origins == ("start",)
    assert _fates(empty, 3, 4) == _fates(made, 3, 4)
    assert _fates(empty, 3, 4).imported


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fates --rows 8 --cols 8", "a --sample"),
        ("fates --rows 8 --cols 33 --sample 5", "at most 32"),
        ("query --rows 5 --cols 5", "run: lifecat fates --rows 5 --cols 5 --topology plane"),
        ("populate --rows 3 --cols 3", "use --free or --spaceships"),
    ],
)
def test_what_is_out_of_reach_is_refused(filled, command, words):
    assert words in refused(lifecat(*command.split(), *PLANE, "--db", filled))
