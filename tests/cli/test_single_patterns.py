"""identify, show, export and evolve, run as a user runs them."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

import support
from support import LIFECAT

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture
def lifecat(tmp_path):
    def run(*arguments, input=b"", status=0):
        done = support.lifecat(*arguments, input=input, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done.stdout, done.stderr

    return run


def facts(text):
    pairs = (line.split("  ", 1) for line in text.splitlines() if re.match(r"\w.*  ", line))
    return {label: value.strip() for label, value in pairs}


def test_identify_needs_no_store_and_makes_none(lifecat, tmp_path):
    data = (INPUTS / "hwss-utf16.txt").read_bytes()
    found = json.loads(lifecat("identify", "-", "--format", "json", input=data)[0])
    assert (found["id"], found["name"], found["catalogued"]) == ("xq4_27deee6", "HWSS", None)
    assert found["displacement"] == {"rows": 0, "cols": -2, "generations": 4}
    assert not list(tmp_path.iterdir())


def test_identify_says_what_it_assumed_and_keeps_a_title_as_text(lifecat):
    said = facts(lifecat("identify", "-", input=b"#N \x1b[31m[bold]row\n10o!")[0])
    assert said["run on"].startswith("the infinite plane (assumed")
    assert (said["transient"], said["name"]) == ("2", "pentadecathlon")
    assert said["title"] == "[31m[bold]row"


def test_identify_reports_what_has_not_repeated(lifecat):
    out, _ = lifecat("identify", "-", "--max-generations", 50, input=b"b2o$2o$bo!")
    assert facts(out)["outcome"].startswith("has not repeated after 50 generations")


def test_show_draws_phases_side_by_side(lifecat):
    out, _ = lifecat("show", "blinker")
    assert out.splitlines()[:4] == ["0       1", "· · ·   · ● ·", "● ● ●   · ● ·", "· · ·   · ● ·"]
    assert facts(out)["occurs on"] == "3×3 and every larger grid, and the plane"


def test_show_gives_walls_parts_and_travel(lifecat):
    walled = json.loads(lifecat("identify", INPUTS / "box-corner-births.rle", "--format=json")[0])
    out, _ = lifecat("show", walled["id"])
    assert facts(out)["kind"] == "constellation: 4 blocks"
    out, _ = lifecat("show", "ws5_2x3_313", "--rule", "B3/S1234")
    assert facts(out)["walls"] == "bottom"
    assert out.splitlines()[2] == "─────"
    said = facts(lifecat("show", "glider", "--topology=torus", "--rows=9", "--cols=10")[0])
    assert (said["name"], said["period"]) == ("glider", "360")
    assert said["moves"].endswith("in 4 generations")


def test_what_export_writes_evolve_reads(lifecat, tmp_path):
    rle, _ = lifecat("export", "blinker")
    assert lifecat("evolve", "-", "--steps=2", input=rle.encode())[0] == (
        "x@x\nx@x\nx@x\n\nxxx\n@@@\nxxx\n\n"
    )
    assert lifecat("export", "blinker", "--format=gif", "--out=pictures")[0] == ""
    assert (tmp_path / "pictures" / "xp2_7.gif").read_bytes().startswith(b"GIF89a")


@pytest.mark.slow
def test_watching_redraws_in_place_on_a_terminal():
    ours, theirs = pty.openpty()
    command = [*LIFECAT, "evolve", "glider", "--watch", "--steps=3"]
    with subprocess.Popen(command, stdout=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        seen = b""
        with suppress(OSError):  # how Linux reports that the other side has closed
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    assert process.returncode == 0
    assert b"generation 3, 5 cells" in seen
    assert b"\x1b[1A" in seen


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["identify", INPUTS / "damaged-body.rle"], "line 2: unexpected character"),
        (["show", "behive"], "did you mean beehive?"),
        (["export", "--period", 2], "populate"),
        (["evolve", "glider", "--rule", "B0/S"], "B0"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error(lifecat, arguments, words):
    out, error = lifecat(*arguments, status=1)
    assert (out, error.count("\n")) == ("", 1)
    assert words in error
