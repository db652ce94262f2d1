import json

import pytest

from lifecat import Catalogue, StoreError
from support import catalogue_of, contents, copied, execute, lifecat

BLOCK = "WHERE id = 'xs4_33'"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    options = "--rows 4 --cols 5", "--rows 4 --cols 4 --topology torus"
    return catalogue_of(tmp_path_factory, "sound", *options)


@pytest.fixture
def filled(sound, db):
    return copied(sound, db)


@pytest.fixture
def on_each_database(sound, empty):
    return copied(sound, empty)


def _faults(db):
    with Catalogue(db) as catalogue:
        return catalogue.verify(boards=200)


def _other(tmp_path, *size, **options):
    with Catalogue(tmp_path / "other.db") as catalogue:
        catalogue.populate(*size, **options)
    return tmp_path / "other.db"


def _hide(db, condition=BLOCK):
    """A loss that the record does not show: its count and digest are made to match."""
    execute(db, f"DELETE FROM patterns {condition}")
    execute(db, "UPDATE censuses SET patterns = 64 WHERE cols = 5")
    with Catalogue(db) as catalogue:
        digest = catalogue.digest(4, 5)
    execute(db, f"UPDATE censuses SET digest = '{digest}' WHERE cols = 5")


def test_a_sound_catalogue_has_no_fault(on_each_database):
    assert _faults(on_each_database) == []


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("period = 2", "period is 2 but should be 1"),
        ("period = 'x'", "do not recur"),
        ("period = 0", "do not recur"),
        ("id = 'xs4_34'", "id is 'xs4_34' but should be 'xs4_33'"),
        ("cells = (SELECT cells FROM patterns WHERE id = 'xp2_7')", "do not make a board"),
        ("height = 1, width = 4", "do not recur"),
        ("height = 0", "no valid grid"),
        ("rule = 'B3/S1'", "do not recur"),
        ("heat = 1", "heat is 1.0"),
        ("walls = 2", "walls is 2"),
        ("images = 8", "images is 8"),
        ("kind = 'odd'", "kind is 'odd'"),
        ("name = 'brick'", "name is 'brick' but should be 'block'"),
    ],
)
@pytest.mark.parametrize("few", [5, 10_000], ids=["sampled", "whole"])
def test_a_wrong_value_is_named(filled, change, named, few, monkeypatch):
    monkeypatch.setattr("lifecat.api.verify.FEW", few)
    assert execute(filled, f"UPDATE patterns SET {change} {BLOCK}") == 1
    assert any("xs4_3" in fault and named in fault for fault in _faults(filled))


def test_a_large_catalogue_is_sampled_in_plain_numpy_or_with_search_is_all_read(
    filled, monkeypatch
):
    def plainly(**options):
        seen = []
        monkeypatch.setattr("lifecat.api.verify.pattern_fault", lambda row: seen.append(row.id))
        with Catalogue(filled) as catalogue:
            assert catalogue.verify(boards=1, **options) == []
        return seen

    every = plainly()
    monkeypatch.setattr("lifecat.api.verify.FEW", len(every) // 2 + 1)
    assert (plainly(), plainly(seed=1)) == (every[::2], every[1::2])
    assert plainly(search=True) == every


def test_a_missing_row_is_found_by_the_digest(filled):
    assert execute(filled, "DELETE FROM patterns WHERE period = 18") == 1
    result = lifecat("verify", "--db", filled)
    assert result.returncode == 1
    assert "census of 4×5: it finished with 65 patterns" in result.stdout


def test_a_pattern_that_the_search_missed_is_found_by_random_boards(filled):
    _hide(filled)
    assert _faults(filled) == [
        "census of 4×5: a random board ends on xs4_33, which is missing",
        "the count of period 1 on 4×5: the catalogue has 309, but a new count gives 321",
    ]


def test_a_merge_gives_what_one_run_would_and_is_harmless_to_repeat(filled, tmp_path):
    other = _other(tmp_path, 4, "4-5")
    with Catalogue(filled) as catalogue:
        first, second = catalogue.merge(other), catalogue.merge(other)
    with Catalogue(other) as catalogue:
        catalogue.populate(4, 4, topology="torus")
    assert contents(filled) == contents(other)
    assert (first.censuses, second.censuses, second.patterns) == (1, 0, 0)
    assert first.patterns > 0


def test_an_unfinished_census_is_not_merged_as_one(filled, tmp_path):
    other = _other(tmp_path, 4, 4)
    execute(other, "UPDATE censuses SET digest = NULL")
    with Catalogue(filled) as catalogue:
        assert catalogue.merge(other).censuses == 0
        assert not catalogue.coverage(rows=4, cols=4).complete


def test_a_faulty_catalogue_is_not_merged(filled, tmp_path):
    other, before = _other(tmp_path, 4, 4), contents(filled)
    execute(other, f"UPDATE patterns SET heat = 3 {BLOCK}")
    with Catalogue(filled) as catalogue, pytest.raises(StoreError, match="nothing was merged"):
        catalogue.merge(other)
    assert contents(filled) == before


def test_censuses_that_disagree_change_nothing(on_each_database, tmp_path):
    _hide(on_each_database)
    other, before = _other(tmp_path, 4, "4-5"), contents(on_each_database)
    with (
        Catalogue(on_each_database) as catalogue,
        pytest.raises(StoreError, match=r"disagree on .* 4×5"),
    ):
        catalogue.merge(other)
    assert contents(on_each_database) == before


def test_a_catalogue_goes_to_postgres_and_back_unchanged(postgres, tmp_path):
    first = _other(tmp_path, 4, "4-5")
    assert lifecat("merge", first, "--db", postgres).returncode == 0
    assert lifecat("merge", postgres, "--db", tmp_path / "back.db").returncode == 0
    assert contents(first) == contents(postgres) == contents(tmp_path / "back.db")
    with Catalogue(postgres) as server, Catalogue(first) as file:
        for sort in (None, "id", "-name", "symmetry,-heat", "kind,-volatility"):
            assert list(server.query(sort=sort)) == list(file.query(sort=sort))


def test_a_forged_census_is_found_by_searching_again(filled, tmp_path, monkeypatch):
    _hide(filled, "WHERE period = 18")
    with Catalogue(filled) as catalogue, Catalogue(tmp_path / "target.db") as target:
        fault = "census of 4×5: a new search finds 65 patterns, not 64; missing: wp18_4x5_44622"
        assert catalogue.verify(boards=1) == [fault]
        monkeypatch.setattr("lifecat.search.results.soup_patterns", lambda *_: [])
        with pytest.raises(StoreError, match="a new search finds 65"):
            target.merge(catalogue)
    monkeypatch.setattr("lifecat.search.table._BRIEF_SECONDS", 0)
    unasked, asked = (lifecat("verify", *options, "--db", filled) for options in ([], ["--search"]))
    assert (unasked.returncode, asked.returncode, asked.stdout) == (0, 1, fault + "\n")
    assert unasked.stderr.count("\n") == 1 and "were not run again (4×5" in unasked.stderr


def test_a_claim_that_rests_on_an_import_says_so(sound, db):
    lifecat("merge", sound, "--db", db)
    lifecat("populate", "--rows", 3, "--cols", 3, "--db", db)
    for command in (["query"], ["stats"], ["stats", "--format", "json"]):
        assert "4×5 (imported)" in lifecat(*command, "--rows", 4, "--cols", 5, "--db", db).stderr
    assert "imported" not in lifecat("query", "--rows", 3, "--cols", 3, "--db", db).stderr
    listed = json.loads(lifecat("stats", "--format", "json", "--db", db).stdout)
    assert [census["imported"] for census in listed] == [False, True, True]


def test_verify_and_merge_say_which_record_they_are_at(sound, db, monkeypatch):
    monkeypatch.setattr("lifecat.cli.messages._FIRST_LINE", 0)
    monkeypatch.setattr("lifecat.cli.messages._LONGEST_SILENCE", 0)
    for command in (("verify", "--db", sound), ("merge", sound, "--db", db)):
        assert "50.0%, of 2 records, now at 4×4 torus" in lifecat(*command).stderr
