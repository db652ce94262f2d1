import csv
import io
import json
import os
import pty
import subprocess
import sys

import pytest

from support import DATA, GOLDEN, LIFECAT, in_a_process, lifecat, refused


@pytest.fixture
def run(small_grids):
    return lambda *arguments: lifecat(*arguments, "--db", small_grids)


def test_the_three_commands_of_the_readme(tmp_path):
    assert "34 patterns" in lifecat("populate", "--rows", 4, "--cols", 4, cwd=tmp_path).stdout
    assert "already complete" in lifecat("populate", "--rows", 4, "--cols", 4, cwd=tmp_path).stdout
    found = lifecat("query", "--period", 2, cwd=tmp_path)
    assert all(name in found.stdout for name in ("blinker", "toad", "beacon", "clock"))
    assert "census of 4×4" in found.stderr
    assert "omplete" not in found.stderr
    assert lifecat("gallery", "--out", "site", cwd=tmp_path).returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lifecat.db", "site"]


def test_none_and_not_searched_are_different_answers(run):
    none, unknown = (run("query", "--rows", n, "--cols", n, "--period", 5) for n in (6, 7))
    assert (none.returncode, none.stdout, unknown.returncode) == (0, "", 0)
    assert "No such pattern occurs" in none.stderr
    assert "Complete for 6×6" in none.stderr
    assert "occurs" not in unknown.stderr
    assert "7×7 has not been searched" in unknown.stderr


def test_the_table_stops_at_fifty_and_json_and_csv_give_all(run):
    total = int(run("query", "--count").stdout)
    assert f"{total - 50:,} more patterns" in run("query").stdout
    records = json.loads(run("query", "--format", "json").stdout)
    rows = list(csv.DictReader(io.StringIO(run("query", "--format", "csv").stdout)))
    assert len(records) == total > 1000
    assert [(r["id"], r["rle"]) for r in rows] == [(r["id"], r["rle"]) for r in records]
    (longest,) = (record for record in records if record["period"] == 18)
    assert (longest["height"], longest["width"], longest["free"]) == (4, 5, False)
    assert longest["rle"].startswith("x = 5, y = 4, rule = B3/S23:P5,4\n")
    assert json.loads(run("query", "--period", 99, "--format", "json").stdout) == []


def test_stats_prints_a_golden_line_for_the_grid_as_asked(run):
    printed = json.loads(run("stats", "--rows", 5, "--cols", 4, "--format", "json").stdout)
    assert (printed["rows"], printed["cols"]) == (5, 4)
    assert printed.pop("filter") == {}
    digest_printed = printed.pop("digest")
    assert printed | {"rows": 4, "cols": 5} in GOLDEN
    listed = json.loads(run("stats", "--format", "json").stdout)
    (digest,) = (
        census["digest"] for census in listed if (census["rows"], census["cols"]) == (4, 5)
    )
    assert digest == digest_printed
    assert digest in run("stats", "--rows", 5, "--cols", 4).stdout
    assert digest[:16] in run("stats").stdout
    assert "not been searched" in refused(
        run("stats", "--rows", 7, "--cols", 7, "--format", "json")
    )


def test_bruteforce_prints_the_golden_boards(tmp_path):
    assert (
        lifecat("bruteforce", 3, 4, cwd=tmp_path).stdout
        == (DATA / "bruteforce-3x4.txt").read_text()
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("populate --rows 0 --cols 4", "rows must be"),
        ("populate --rows 9 --cols 9", "with --period or --symmetry"),
        ("populate --rows 6-2 --cols 4", "reversed"),
        ("populate --rows 2- --cols 4", "too long"),
        ("populate --rows four --cols 4", "must be a number"),
        ("populate --rows 4", "--cols"),
        ("populate --rows 4 --cols 4 --jobs 0", "jobs must be"),
        ("populate --rows 4 --cols 5 --symmetry C4", "exchanges rows with columns"),
        ("populate --rows 4 --cols 4 --rule B03/S23", "B0"),
        ("populate --rows 4 --cols 4 --rule B2/S/C3", "multi-state"),
        ("populate --rows 4 --cols 4 --rule B1k/S12", "takes the letters ce"),
        ("populate --rows 4 --cols 4 --topology klein", "klein"),
        ("bruteforce 0 3", "rows must be"),
        ("bruteforce 9 9", "81 cells"),
        ("query --format xml", "xml"),
        ("query --sort \x1b[31m", r"\x1b[31m"),
        ("stats --period 2", "--rows"),
        ("dance", "dance"),
    ],
)
def test_bad_input_gets_one_line_and_creates_nothing(tmp_path, arguments, cause):
    assert cause in refused(lifecat(*arguments.split(), cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_huge_census_asks_on_a_terminal(tmp_path):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    command = [*LIFECAT, "populate", "--rows", "16", "--cols", "16", "--period", "1"]
    process = subprocess.Popen(
        command, cwd=tmp_path, stdin=terminal, stdout=terminal, stderr=terminal
    )
    shown = b""
    while b"--yes" not in shown:
        shown += os.read(keyboard, 4096)
    assert process.wait() == 1
    assert b"Go ahead? [y/N]" in shown
    assert list(tmp_path.iterdir()) == []
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.slow
@pytest.mark.parametrize("format", ["table", "json"])
def test_a_closed_pipe_is_quiet(small_grids, format):
    command = [*LIFECAT, "query", "--limit", "900", "--format", format, "--db", small_grids]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("command", ["query --name beehive", "fates"])
def test_a_torus_pattern_is_drawn_whole(tmp_path, command):
    grid = ["--rows", 4, "--cols", 5, "--topology", "torus"]
    lifecat("populate", *grid, cwd=tmp_path)
    printed = lifecat(*command.split(), *grid, cwd=tmp_path).stdout
    assert "▄▀▀▄" in printed.split("beehive")[0].splitlines()[-1]


@pytest.mark.slow
def test_a_terminal_without_unicode_gets_plain_pictures(small_grids):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        "OOO"
        in in_a_process("query", "--name", "blinker", "--db", small_grids, env=ascii_only).stdout
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "needed", "unused"),
    [
        ("query", "sqlalchemy", {"numba", "alembic", "distributed", "jinja2", "PIL"}),
        ("evolve glider", "numpy", {"numba", "sqlalchemy"}),
        ("identify gosper-gun", "numpy", {"numba"}),
        ("-h", "typer", {"numba", "sqlalchemy"}),
    ],
)
def test_a_command_imports_only_what_it_uses(small_grids, command, needed, unused):
    environment = os.environ | {"LIFECAT_DB": str(small_grids), "PYTHONPROFILEIMPORTTIME": "1"}
    result = in_a_process(*command.split(), env=environment)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert needed in imported
    assert not imported & unused


@pytest.mark.slow
@pytest.mark.parametrize("module", ["typer", "numpy._core._multiarray_umath", "sqlalchemy.sql"])
def test_ctrl_c_during_start_up_gives_no_traceback(small_grids, module):
    script = f"""
import signal, sys
from lifecat.cli import main
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "{module}":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
main()
"""
    command = [sys.executable, "-c", script, "query", "--db", small_grids]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.strip()) == (130, "", "")


@pytest.mark.slow
def test_a_first_small_census_compiles_only_the_plain_kernel_and_says_so(tmp_path):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    first, second = (
        in_a_process("populate", "--rows", 4, "--cols", cols, cwd=tmp_path, env=cold)
        for cols in (4, 3)
    )
    assert first.stderr == "Compiling the plain search, which is kept for later runs.\n"
    assert (second.returncode, second.stderr) == (0, "")


def test_stats_says_what_it_counted(run):
    options = ("stats", "--rows", 5, "--cols", 5, "--period", 7, "--walled", "--heat", "2-")
    assert run(*options).stdout.startswith("5×5, period 7, heat 2.0 or more, walled: 0 patterns")
    printed = json.loads(run(*options, "--format", "json").stdout)
    assert printed["filter"] == {"period": 7, "walled": True, "heat": "2.0-"}


@pytest.mark.slow
def test_a_loop_of_links_and_a_closed_output_are_named(tmp_path, small_grids):
    (loop := tmp_path / "loop").symlink_to("loop")
    for arguments in (
        ("query", "--db", loop),
        ("populate", "--rows", 2, "--cols", 2, "--db", loop / "lifecat.db"),
        ("gallery", "--out", loop, "--db", small_grids),
        ("export", "block", "--out", loop, "--db", small_grids),
    ):
        assert "loop" in refused(lifecat(*arguments))
    assert "closed" in refused(in_a_process("show", "block", preexec_fn=lambda: os.close(1)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("9-12 9-12 --symmetry C2", "C2 leaves 66 free cells on 11×12"),
        ("3 3 --period 999-1001", "cannot search for period 1001"),
        ("4-12 12 --period 1", "12×12 for period 1 would take"),
    ],
)
def test_a_range_is_checked_whole_before_anything_runs(huge, tmp_path, options, cause):
    rows, cols, *rest = options.split()
    result = lifecat("populate", "--rows", rows, "--cols", cols, *rest, cwd=tmp_path)
    assert cause in refused(result)
    assert list(tmp_path.iterdir()) == []
