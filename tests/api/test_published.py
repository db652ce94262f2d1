"""The results that come with lifecat, and what makes large catalogues pleasant to use."""

import lzma
import shutil
import sqlite3
from contextlib import closing

import pytest

from lifecat import Catalogue, StoreError
from lifecat.search import published
from lifecat.store.schema import REVISIONS
from support import DATA, ROOT, contents, execute, lifecat, refused

RESULTS = ROOT / "docs" / "results"
SMALL = "5x8.census.xz", "6x6-fates.db", "6x7-torus.census.xz"


@pytest.fixture
def few_published(monkeypatch):
    files = published.files()
    assert files == sorted(RESULTS.iterdir())
    monkeypatch.setattr(published, "files", lambda: [x for x in files if x.name in SMALL])
    published.censuses.cache_clear()
    yield
    published.censuses.cache_clear()


@pytest.mark.usefixtures("few_published")
def test_they_are_advised_just_where_they_complete_an_answer(db):
    wanted = [{"rows": 8, "cols": 5}, {"rows": 6, "cols": 7, "topology": "torus", "period": 2}]
    others = [
        {"rows": 4, "cols": 4},
        {"rows": 5, "cols": 10},
        {"rows": 5, "cols": 8, "rule": "B2/S"},
    ]
    before = [path.read_bytes() for path in published.files()]
    with Catalogue(db) as catalogue:
        catalogue.populate(2, 2)
        for criteria in wanted + others:
            advised = "To complete it: lifecat merge --published" in str(
                catalogue.coverage(**criteria)
            )
            assert advised == (criteria in wanted)
        assert "4 complete censuses" in lifecat("merge", "--published", "--db", db).stderr
        assert all(catalogue.coverage(**criteria).imported for criteria in wanted)
        assert catalogue.fates(6, 6)[0].longest_transient == 81
    assert before == [path.read_bytes() for path in published.files()]


@pytest.mark.parametrize("command", ["query", "export", "gallery --out site --limit 5"])
def test_they_are_advised_for_the_fates_that_they_hold(db, command):
    lifecat("populate", "--rows", 2, "--cols", 2, "--db", db)
    for options, advised in [("6", True), ("6 --topology torus", True), ("5", False)]:
        query = f"{command} --sort -basin --rows 6 --cols {options}".split()
        assert ("merge --published" in refused(lifecat(*query, cwd=db.parent))) == advised
    assert not (db.parent / "site").exists()


@pytest.mark.parametrize("arguments", [[], ["other.db", "--published"]])
def test_a_merge_takes_them_or_files(db, arguments):
    assert "or give --published" in refused(lifecat("merge", *arguments, "--db", db))


def test_a_merge_ends_with_one_line_on_what_it_did_not_search_again(db, tmp_path, monkeypatch):
    monkeypatch.setattr("lifecat.search.table._BRIEF_COUNT_SECONDS", 0)
    files = [tmp_path / f"{name}.census" for name in ("6x7-torus", "7x7-torus")]
    for file in files:
        file.write_bytes(lzma.decompress((RESULTS / f"{file.name}.xz").read_bytes()))
    *added, last = (
        x
        for x in lifecat("merge", *files, "--db", db).stderr.splitlines()
        if "Compiling" not in x and "Checking" not in x
    )
    assert [line.split()[0] for line in added] == ["Added", "Added"]
    assert last.startswith("The long searches were not run again (6×7 torus")


def test_the_published_catalogue_needs_no_upgrade():
    with closing(sqlite3.connect(RESULTS / "6x6-fates.db")) as raw:
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [REVISIONS[-1:]]


def test_only_an_exact_copy_of_a_published_file_is_trusted(db, tmp_path):
    copy = shutil.copy(RESULTS / "6x6-fates.db", tmp_path / "copy.db")
    assert published.includes(copy)
    with closing(sqlite3.connect(copy)) as raw:
        raw.execute("PRAGMA journal_mode = WAL")
        with raw:
            raw.execute("UPDATE patterns SET heat = 3 WHERE id = 'xs4_33'")
        shutil.copyfile(RESULTS / "6x6-fates.db", copy)  # The change is now only in the log.
        assert not published.includes(copy)
    with Catalogue(db) as catalogue, pytest.raises(StoreError, match=r"heat is 3\.0"):
        catalogue.merge(copy)


def test_a_published_census_that_the_catalogue_contradicts_changes_nothing(db):
    with Catalogue(db) as catalogue:
        catalogue.populate(4, 4)
        execute(db, "UPDATE patterns SET id = 'xs4_34' WHERE id = 'xs4_33'")
        before = contents(db)
        with pytest.raises(StoreError, match="disagree"):
            catalogue.merge(RESULTS / "5x8.census.xz")
    assert contents(db) == before


def test_a_merge_leaves_an_old_catalogue_as_it_is(db, tmp_path):
    old = shutil.copy(DATA / "catalogues" / "0003-fates.db", tmp_path / "old.db")
    with Catalogue(db) as catalogue:
        assert catalogue.merge(old).fates
    with closing(sqlite3.connect(old)) as raw:
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [("0003",)]


def test_the_views_have_each_basin_and_object_with_its_pattern(empty):
    with Catalogue(empty) as catalogue:
        (ends,), (ash,) = catalogue.fates(4, 4), catalogue.fates(3, 3, topology="plane")
        with catalogue._database.reading() as db:
            assert (
                dict(db.exec_driver_sql("SELECT id, boards FROM basin_patterns").all())
                == ends.basins
            )
            left = dict(db.exec_driver_sql("SELECT name, times FROM object_patterns").all())
    assert {"glider", "block"} <= left.keys() and len(left) == ash.patterns


def test_a_join_of_basins_by_id_scans_only_one_table(db):
    with Catalogue(db) as catalogue:
        catalogue.populate(2, 2)
    sql = "EXPLAIN QUERY PLAN SELECT count(*) FROM basins JOIN patterns USING (rule, id)"
    with closing(sqlite3.connect(db)) as raw:
        assert "(rule=? AND id=?)" in raw.execute(sql).fetchall()[-1][-1]


def test_a_gallery_tells_of_its_progress(db, tmp_path, monkeypatch):
    monkeypatch.setattr("lifecat.gallery.files._TOLD_AFTER", 17)
    shares = []
    with Catalogue(db) as catalogue:
        catalogue.populate(4, 4)
        catalogue.gallery(tmp_path / "site", watch=shares.append)
    assert shares == [n / 6 for n in range(1, 7)]
