"""The census of the whole plane, and the sequences that count its objects."""

import json
import shutil
from collections import Counter

import pytest

from lifecat import Catalogue, IncompleteError, IncompleteWarning, Plane, StoreError
from lifecat.questions.counts import ObjectCount
from lifecat.search.results import results_for
from support import catalogue_of, execute, lifecat, refused

OBJECTS = {"free": True, "single": True}
P2 = [0, 0, 1, 0, 0, 3, 0, 1, 1, 1, 1, 6, 3]  # OEIS A056614


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return catalogue_of(
        tmp_path_factory,
        "objects",
        "--period 1-2 --max-population 10",
        "--period 1 --max-population 10 --kind pseudo --topology plane",
        "--period 4 --max-population 9 --spaceships",
    )


@pytest.fixture
def catalogue(small, db):
    with Catalogue(shutil.copy(small, db)) as opened:
        yield opened


def test_each_census_holds_just_its_own_and_is_not_taken_twice(catalogue):
    assert Counter((p.period, p.kind) for p in catalogue.query()) == {
        (1, "single"): 56,
        (1, "pseudo"): 9,
        (2, "single"): 7,
    }
    assert [p.name for p in catalogue.query(spaceships=True)] == ["glider", "LWSS"]
    (result,) = catalogue.populate(period=2, max_population=8)
    assert not result.searched and result.tally.patterns == {3: 1, 6: 3, 8: 1}
    assert result.tally.grid == Plane()
    record = catalogue.censuses()[0].record()
    assert [record[key] for key in ("topology", "rows", "kind")] == ["plane", None, "pseudo"]
    assert catalogue.verify() == []


@pytest.mark.parametrize(
    ("criteria", "command"),
    [
        ({"period": "1-2", "population": "4-10", **OBJECTS}, None),
        ({"period": 1, "max_population": 9, "free": True, "kind": "pseudo"}, None),
        ({"period": 2, "population": 6, "symmetry": "D4_x", "topology": "plane", **OBJECTS}, None),
        ({"period": 2, "population": 9, "rows": 30, "cols": 40, **OBJECTS}, None),
        ({"period": 1, "rows": 3, "cols": 3, **OBJECTS}, None),
        (
            {
                "period": 4,
                "population": 9,
                "spaceships": True,
                "single": True,
                "displacement": "2,0",
            },
            None,
        ),
        ({"period": 2, "population": 11, **OBJECTS}, "--max-population 11 --period 2"),
        ({"period": "2-3", "population": 6, **OBJECTS}, "--max-population 6 --period 2-3"),
        (
            {"period": 2, "population": 6, "free": True, "kind": "pseudo"},
            "--max-population 6 --kind pseudo --period 2",
        ),
        (
            {"period": 1, "population": 6, "rule": "B36/S23", **OBJECTS},
            "--rule B36/S23 --max-population 6 --period 1",
        ),
        (
            {"period": 3, "population": 6, "spaceships": True, "single": True},
            "--spaceships --max-population 6 --period 3",
        ),
        ({"period": 1, "population": 8, "rows": 4, "cols": 4, "single": True}, "--rows 4 --cols 4"),
        ({"period": 1, "population": 8, "rows": 4, "cols": 4, "free": True}, "--rows 4 --cols 4"),
        ({"period": 1, "rows": 3, "cols": 4, **OBJECTS}, "--rows 3 --cols 4"),
    ],
)
def test_it_proves_no_more_than_it_holds_and_names_the_command_for_the_rest(
    catalogue, db, criteria, command
):
    coverage = catalogue.coverage(**criteria)
    assert (coverage.complete, coverage.command) == (
        not command,
        command and f"lifecat populate {command}",
    )
    if command:
        with pytest.warns(IncompleteWarning):
            catalogue.count(**criteria)
        assert not lifecat("populate", *command.split(), "--db", db).returncode
        assert catalogue.coverage(**criteria).complete


def test_a_symmetry_is_the_patterns_own_as_ever_without_a_grid(catalogue):
    asked = {"period": 1, "population": "1-7", "symmetry": "C1", **OBJECTS}
    assert [p.name for p in catalogue.query(**asked)] == ["eater 1"]


def test_no_grid_proves_anything_of_the_plane(small_grids):
    with Catalogue(small_grids) as catalogue:
        assert not catalogue.coverage(period=1, population=4, **OBJECTS).complete
        with pytest.raises(IncompleteError, match="--max-population 4 --period 1"):
            catalogue.stats(period=1, population=4, **OBJECTS)


def test_the_commands_say_what_is_proved(small, tmp_path):
    options = "--period", 2, "--population", 6, "--free", "--single", "--db", small
    for command in ("query",), ("stats",), ("export", "--out", tmp_path):
        assert "Complete on the plane, proved by" in lifecat(*command, *options).stderr
    assert json.loads(lifecat("stats", *options, "--format", "json").stdout)["patterns"] == {"2": 3}
    assert "For the plane, give --free, --single" in lifecat("query", "--db", small).stderr
    assert "out of reach" in lifecat("query", *options[:3], 500, *options[4:]).stderr


def test_the_smallest_are_named(catalogue):
    claims = {
        "blinker": "the smallest period-2 oscillator on the plane",
        "block": "the smallest still life on the plane, tied with 1 more",
        "bi-block": "the smallest pseudo still life on the plane",
        "glider": "the smallest period-4 spaceship on the plane",
        "lwss": "the smallest c/2 orthogonal period-4 spaceship on the plane",
    }
    assert {name: catalogue.show(name).standing[0] for name in claims} == claims
    assert catalogue.show("toad").standing == catalogue.show("toad").found_on == ()


@pytest.mark.parametrize(
    "criteria",
    [
        {"period": 2, "max_population": 10, **OBJECTS},
        {"period": 1, "max_population": 9, "free": True, "kind": "pseudo"},
        {"period": 4, "max_population": 9, "spaceships": True, "single": True},
    ],
)
def test_it_travels_as_a_census_file(catalogue, tmp_path, criteria):
    catalogue.export(file=tmp_path / "own.census", format="census", **criteria)
    with Catalogue(tmp_path / "other.db") as other:
        assert other.merge(tmp_path / "own.census").censuses == 1
        assert other.coverage(**criteria).imported
        assert other.digest(**criteria) == catalogue.digest(**criteria)


def test_a_lost_pattern_is_noticed_and_found_again(catalogue, db):
    execute(db, "DELETE FROM patterns WHERE id = 'xp2_7e'")
    assert "damaged" in str(catalogue.coverage(period=2, population=6, **OBJECTS))
    assert catalogue.verify()
    assert catalogue.populate(period=2, max_population=10)[0].searched
    assert catalogue.get("xp2_7e") and catalogue.verify() == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("populate", "--rows and --cols, or for the plane --period and --max-population"),
        ("populate --period 1- --max-population 5", "for the whole plane"),
        ("populate --period 1 --max-population 5 --topology torus", "for a grid"),
        ("populate --period 1 --max-population 5 --rows 4", "give --rows and --cols"),
        ("populate --period 1 --max-population 5 --symmetry D8", "needs a grid"),
        ("populate --period 1 --max-population 9 --kind constellation", "needs a grid"),
        ("populate --rows 4 --cols 4 --kind pseudo", "drop --kind"),
        ("populate --period 17 --max-population 3", "choose one up to 16"),
        ("populate --period 4 --max-population 41", "up to 40 cells"),
        ("sequence oscillators --size 1-5", "needs a --period"),
        ("sequence oscillators --size 1-5 --period 1", "at least 2"),
        ("sequence oscillators --size 1-99 --period 2", "a smaller --size"),
        ("sequence still-lifes --size 1-5 --period 2", "takes no --period"),
        ("stats --period 2 --free", "for the plane --free, --single"),
    ],
)
def test_what_cannot_be_asked_is_refused(small, options, words):
    assert words in refused(lifecat(*options.split(), "--db", small))


def test_the_sequences_store_counts_and_no_patterns(empty):
    with Catalogue(empty) as catalogue:
        found = catalogue.sequence("oscillators", "1-13", period=2)
        assert (list(found.terms.values()), found.oeis) == (P2, "A056614")
        assert catalogue.sequence("strict-still-lifes", "9-11").terms == {9: 10, 10: 25, 11: 46}
        events = []
        found = catalogue.sequence("pseudo-still-lifes", "8-10", watch=events.append)
        assert (found.terms, found.oeis) == ({8: 1, 9: 1, 10: 7}, "A056613")
        assert len(events) == 1 and catalogue.count() == 0  # Nothing was estimated.
        assert catalogue.sequence("oscillators", 4, period=3, rule="B2-a/S12").oeis is None


def test_a_sequence_is_taken_from_a_census(catalogue, db):
    assert list(catalogue.sequence("oscillators", "1-10", period=2).terms.values()) == P2[:10]
    assert not execute(db, "DELETE FROM populations")


def test_a_stopped_count_resumes(db, monkeypatch):
    kind = type(results_for(ObjectCount(Plane())))
    save, batches = kind.save, []

    def save_or_stop(*arguments):
        batches.append(None)
        if len(batches) == 3:
            raise KeyboardInterrupt
        save(*arguments)

    monkeypatch.setattr(kind, "save", save_or_stop)
    monkeypatch.setattr("lifecat.run.answers._SAVE_SECONDS", 0)
    with Catalogue(db) as catalogue:
        with pytest.raises(KeyboardInterrupt):
            catalogue.sequence("oscillators", "1-13", period=2, jobs=1)
        assert execute(
            db, "UPDATE populations SET imported = 0 WHERE finished != '' AND NOT complete"
        )
        assert list(catalogue.sequence("oscillators", "1-13", period=2).terms.values()) == P2


def test_counts_are_merged_and_verified(db, tmp_path):
    with Catalogue(db) as ours, Catalogue(tmp_path / "other.db") as other:
        ours.sequence("oscillators", 8, period=2)
        assert [other.merge(ours).object_counts for _ in range(2)] == [1, 0]
        assert other.sequence("oscillators", "6-8", period=2).imported == (6, 7, 8)
        execute(db, "UPDATE populations SET single = replace(single, '3', '4')")
        assert "a new count gives other numbers" in ours.verify()[0]
        with pytest.raises(StoreError, match="disagree"):
            ours.merge(other)
        execute(db, "UPDATE populations SET single = '[1]'")
        assert "makes no sense" in ours.verify()[0]


def test_the_gallery_lists_them_by_population(catalogue, tmp_path):
    catalogue.add("pentadecathlon", "xs12_g8o653z11")
    catalogue.gallery(site := tmp_path / "site")

    def page(name):
        return (site / "b3s23" / f"{name}.html").read_text()

    assert page("bounded").count("Proved complete up to 10 cells.") == 3
    assert "Period-4 spaceships" in page("plane")
    sixes = page("bounded-single-period-2-cells-6")
    assert "The plane has no other" in sixes and all(
        x in sixes for x in ("toad", "beacon", "clock")
    )
    assert "may have more" in page("bounded-single-period-1-cells-12")
    assert "Pseudo still lifes of 8 cells" in page("bounded-pseudo-period-1-cells-8")
