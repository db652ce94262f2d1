"""Results in the shapes that people work with: sequences, SQL, sheets, recordings and censuses."""

import csv
import gzip
import hashlib
import io
import json
import lzma
import os
import pty
import re
import subprocess
from contextlib import closing

import pytest
from PIL import Image

from lifecat import Catalogue, IncompleteError, lookup
from lifecat.api.identify import identify
from lifecat.formats.census import ids_in, read_census
from lifecat.formats.reading import read
from lifecat.life.grid import Grid
from lifecat.patterns.ids import digest_of_ids
from lifecat.store.database import Database
from support import LIFECAT, in_golly, lifecat, refused, with_peak


@pytest.fixture
def run(small_grids, tmp_path):
    return lambda words: lifecat(*words.split(), "--db", small_grids, cwd=tmp_path)


def test_a_range_has_a_row_for_each_grid_and_no_counts_where_nothing_is_proved(run):
    result = run("stats --rows 4-7 --square --format json")
    rows = json.loads(result.stdout)
    assert (result.returncode, [row["proved"] for row in rows]) == (0, [True, True, True, False])
    assert [row.get("boards") for row in rows] == [194, 925, 13142, None]
    table = list(csv.DictReader(io.StringIO(run("stats --rows 4 --cols 4-7 --format csv").stdout)))
    assert [(row["patterns"], row["period_18"]) for row in table] == [
        ("34", "0"),
        ("65", "1"),
        ("190", "0"),
        ("", ""),
    ]
    assert re.search(r"5×5 +yes +95", run("stats --rows 5-5 --cols 5").stdout)


def test_counts_for_a_box_of_the_plane_advise_only_what_works(run):
    box = "stats --rows 3-4 --cols 4 --topology plane"
    assert "drop --topology" in refused(run(box)) == refused(run(f"{box} --free"))
    assert run(f"{box} --spaceships").stdout == run("stats --rows 3-4 --cols 4 --spaceships").stdout


def test_counts_by_population_add_up_to_those_by_period(run):
    still = json.loads(
        run(
            "stats --rows 6 --cols 6 --period 1 --free --single --by population --format json"
        ).stdout
    )
    assert [still["patterns"][str(cells)] for cells in range(4, 9)] == [2, 1, 5, 4, 9]
    every = json.loads(run("stats --rows 4 --cols 4 --by population --format json").stdout)
    assert (every["boards"], sum(every["cycles"].values()), every["cycles"]["0"]) == (194, 174, 1)


def test_plain_sql_gets_what_occurs_on_each_grid(empty):
    with Catalogue(empty) as catalogue, closing(Database(empty)) as database:
        catalogue.populate("3-5", 5)
        catalogue.populate(4, 4, topology="torus")
        catalogue.populate("2-3", 4, rule="B1c2k/S1e2")
        catalogue.populate(6, 6, period=2)
        with database.reading() as connection:
            sql = (
                'SELECT "rows", cols, topology, rule, count(*) FROM occurrences GROUP BY 1, 2, 3, 4'
            )
            counts = {Grid(*row[:4]): row[4] for row in connection.exec_driver_sql(sql)}
        assert counts == {c.grid: c.patterns for c in catalogue.censuses() if not c.scope.period}
    assert counts[Grid(5, 5)] == 95


def test_the_oscillators_of_7x7_have_17_rotors_and_run_undisturbed_on_a_sheet(db, tmp_path):
    scope = {"period": 2, "free": True}
    with Catalogue(db) as catalogue:
        catalogue.populate(7, 7, **scope)
        assert catalogue.count(single=True, **scope) == 72
        kept = list(catalogue.query(single=True, distinct_rotors=True, **scope))
        assert (
            catalogue.export(
                file=tmp_path / "sheet.rle", sheet=True, single=True, distinct_rotors=True
            )
            == 17
        )
    assert len(kept) == 17 and [p.name for p in kept[:4]] == ["blinker", "clock", "beacon", "toad"]
    first, second, third = in_golly(tmp_path / "sheet.rle", 2)
    assert first == third != second
    assert identify(tmp_path / "sheet.rle").ash.objects == dict.fromkeys(kept, 1)


def test_spaceships_on_a_sheet_never_meet_each_other_or_what_stands_still():
    names = "glider", "pulsar", "LWSS", "dart", "block", "Canada goose", "loafer"
    ash = identify(lifecat("export", *names, "--sheet").stdout).ash
    assert (ash.generation, ash.objects) == (0, dict.fromkeys(map(lookup, names), 1))


def test_a_sheet_of_walled_patterns_is_only_a_picture(run, tmp_path):
    assert "is walled" in refused(run("export --period 3 --sheet --file sheet.rle"))
    assert list(tmp_path.iterdir()) == []
    assert run("export --period 3-4 --sheet --file sheet.gif").returncode == 0
    assert Image.open(tmp_path / "sheet.gif").n_frames == 12
    assert run("export --period 3 --sheet --format svg").stdout.count('class="wall"') == int(
        run("query --period 3 --count").stdout
    )


def test_one_file_takes_the_format_of_its_name_and_a_scale(run, tmp_path):
    run("export block --file block.gif --scale 5")
    assert Image.open(tmp_path / "block.gif").size == (20, 20)
    assert (
        "--file" in run("export block --out block.rle").stderr and (tmp_path / "block.rle").is_dir()
    )
    assert "cannot tell the format" in refused(run("export block --file block.jpg"))


def test_a_random_board_is_the_same_for_its_seed_and_can_be_recorded(tmp_path):
    command = ("evolve", "--random", "--rows", 20, "--cols", 40)
    unseeded = lifecat(*command)
    assert (
        lifecat(*command, "--seed", re.search(r"\d+", unseeded.stderr)[0]).stdout == unseeded.stdout
    )
    assert read(unseeded.stdout.encode()).board.shape == (20, 40)
    recording = subprocess.run(
        [*LIFECAT, *map(str, command), "--steps=5", "--format=gif"], capture_output=True
    )
    assert Image.open(io.BytesIO(recording.stdout)).n_frames == 6


@pytest.mark.slow
def test_the_keys_steer_a_watched_run():
    ours, theirs = pty.openpty()
    command = [*LIFECAT, "evolve", "glider", "--watch", "--fps=0.1"]
    with subprocess.Popen(command, stdout=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        for key, shown in [
            (b"", b"generation 0, 5 cells, 0.1/s"),
            (b" ", b"generation 0, 5 cells, paused"),
            (b"\x1b[C\x1b[C", b"generation 2, 5 cells, paused"),
            (b"\x1b[D", b"generation 1, 5 cells, paused"),
            (b"\x1b[A ", b"0.2/s"),
            (b"q", b"\x1b[?25h"),
        ]:
            os.write(ours, key)
            seen = b""
            while shown not in seen:
                seen += os.read(ours, 4096)
    assert process.returncode == 0
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("populate 4 4", "type: lifecat populate --rows 4 --cols 4"),
        ("query --limit many", "--limit must be a whole number. See --help."),
        ("evolve glider --fps quick", "--fps must be a number. See --help."),
        (
            "query --format xml",
            "for --format, 'xml' is not one of 'table', 'json', 'csv'. See --help.",
        ),
    ],
)
def test_a_misuse_is_put_in_plain_words(words, line):
    result = lifecat(*words.split())
    assert (result.returncode, refused(result)[-len(line) :]) == (2, line)


def test_the_note_under_a_query_is_short_however_many_censuses_there_are(run):
    assert run("query --count").stderr.startswith("Drawn from 15 censuses of 2×2 to 6×6. ")


@pytest.mark.parametrize("scope", ["--rows 4 --cols 5", "--rows 6 --cols 5 --period 2 --free"])
@pytest.mark.parametrize(
    "packed", [lambda x: x.replace(b"\n", b"\r\n"), gzip.compress, lzma.compress]
)
def test_a_census_travels_as_its_ids(run, db, tmp_path, scope, packed):
    text = run(f"export {scope} --format census").stdout
    ids = "".join(line for line in text.splitlines(True) if not line.startswith("#"))
    assert f"digest {hashlib.sha256(ids.encode()).hexdigest()}" in run(f"stats {scope}").stdout
    (tmp_path / "file").write_bytes(packed(text.encode()))
    assert lifecat("merge", tmp_path / "file", "--db", db).returncode == 0
    merged = lifecat("query", *scope.split(), "--format", "json", "--db", db)
    assert (
        merged.stdout == run(f"query {scope} --format json").stdout and "imported" in merged.stderr
    )


@pytest.mark.parametrize(
    ("old", "new", "signed"),
    [
        ("xs4_33\n", "", False),
        ("# rows: 4", "# rows: many", False),
        ("xs4_33", "xs4_34", True),
        ("xp2_7\n", "xp4_7\n", True),
        ("xs4_33", "xs4_252", True),
        ("wp18_4x5_44622\n", "", True),
    ],
)
def test_a_damaged_census_file_is_refused_whole(run, db, tmp_path, old, new, signed):
    text = run("export --rows 4 --cols 5 --format census").stdout.replace(old, new)
    if signed:
        count, digest = digest_of_ids(line for line in text.splitlines() if line[0] != "#")
        text = re.sub(r"patterns: .*\n# digest: .*", f"patterns: {count}\n# digest: {digest}", text)
    (tmp_path / "file").write_text(text)
    assert "nothing was merged" in refused(lifecat("merge", tmp_path / "file", "--db", db))
    assert not db.exists()


def test_python_takes_the_ranges_that_stats_takes(small_grids):
    with Catalogue(small_grids) as catalogue:
        tallies = catalogue.stats("4-5", range(4, 6))
        assert [tally.grid.size for tally in tallies] == ["4×4", "4×5", "5×4", "5×5"]
        assert (tallies[-1], tallies[0].boards) == (catalogue.stats("5", 5), 194)
        with pytest.raises(IncompleteError, match="6×7"):
            catalogue.stats(6, "6-7")


def test_a_query_says_under_which_rules_there_are_censuses(db):
    ships = ("--spaceships", "--rows", 3, "--cols", 4, "--period", 4, "--db", db)
    lifecat("populate", *ships, "--rule", "tlife")
    for query in (ships, ("--spaceships", "--db", db)):
        assert "another --rule: B3/S2-i34q" in lifecat("query", *query).stderr
        assert "another" not in lifecat("query", *query, "--rule", "tlife").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_census_file_is_read_in_little_memory(run, tmp_path, encoding):
    text = run("export --rows 4 --cols 4 --format census").stdout + f"# {'.' * 999}\n" * 10_000
    (file := tmp_path / "file").write_bytes(gzip.compress(text.encode(encoding), 1))
    read_census(file)  # This imports whatever it needs.
    census, peak = with_peak(read_census, file)
    assert (census.patterns, len(list(ids_in(file)))) == (34, 34)
    assert peak < 2 << 20
