import json
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

import naive
from lifecat import LifecatError, evolve, parents
from lifecat.api.identify import random_board
from lifecat.life.board import cropped
from lifecat.life.rule import Rule
from lifecat.search.parents import clauses_of
from support import CHAOTIC, DATA, in_golly, lifecat, refused, seeded_rule, started

GOLDEN = [json.loads(line) for line in (DATA / "parents.jsonl").read_text().splitlines()]
EKER = "o2b2obo2b3o$b2o2b2obobo$obobo2bobobo$b4o2b2o2bo$o3b3ob4o$2obobo2bob2o$obo2b3obobo$b4obob4o!"
HARD = "gosper glider gun", "--generations", 10


def _json(*arguments, **options):
    return json.loads(lifecat("parents", *arguments, "--format", "json", **options).stdout)


@pytest.mark.parametrize("line", GOLDEN, ids=lambda line: f"{line['topology']}-{line['rle'][:12]}")
def test_every_golden_count_and_least_population_is_reproduced(line):
    letter = {"plane": None, "bounded": "P", "torus": "T"}[line["topology"]]
    rule = line["rule"] + (f":{letter}{line['cols']},{line['rows']}" if letter else "")
    source = f"x = {line['cols']}, y = {line['rows']}, rule = {rule}\n{line['rle']}"
    margin = [] if letter else ["--margin", line["margin"]]
    found = _json(source, *margin, "--count", "--smallest")
    assert found["count"] == line["count"]
    if line["count"]:
        assert (found["outcome"], found["smallest"]) == ("found", True)
        assert found["populations"] == [line["least_population"]]
    else:
        assert (found["outcome"], found["parents"]) == ("garden of eden", [])


@pytest.mark.parametrize("rule", ["B3/S23", "B/S", "B12345678/S012345678", CHAOTIC])
def test_the_clauses_allow_just_the_rules_next_state(rule):
    cases = ((np.arange(1024)[:, None] >> np.arange(10)) & 1) * 2 - 1
    allowed = (cases[:, None] == clauses_of(Rule(rule))).any(axis=2).all(axis=1)
    assert np.array_equal(allowed, np.concatenate([~Rule(rule).table, Rule(rule).table]))


@pytest.mark.parametrize("seed", range(12))
def test_on_a_grid_all_ancestors_are_those_of_trying_every_board(seed):
    chance, rule, torus = random.Random(seed), seeded_rule(seed), seed % 2 == 1
    rows, cols = chance.choice([(1, 5), (2, 2), (2, 4), (4, 2), (3, 3)])
    generations, ancestors, successors = 1 + seed % 3, defaultdict(set), set()
    boards = [np.reshape(cells, (rows, cols)) for cells in product((0, 1), repeat=rows * cols)]
    for first in map(naive.cells_of, boards):
        successors.add(later := naive.step(first, rows, cols, rule, torus))
        for _ in range(generations - 1):
            later = naive.step(later, rows, cols, rule, torus)
        ancestors[later].add(first)
    options = {"rule": rule, "topology": "torus" if torus else "bounded", "limit": 1000}
    options |= {"generations": generations, "count": generations == 1}
    reached = [naive.board_of(cells, rows, cols) for cells in sorted(ancestors, key=sorted)[-3:]]
    for board in chance.sample(boards, 5) + reached:
        found, right = parents(board, **options), ancestors[naive.cells_of(board)]
        assert sorted(map(sorted, map(naive.cells_of, found.boards))) == sorted(map(sorted, right))
        assert (found.exhausted, found.count) == (True, len(right) if generations == 1 else None)
        lacking = "none" if naive.cells_of(board) in successors else "garden of eden"
        assert found.outcome == ("found" if right else lacking)
        least = {cells for cells in right if len(cells) == min(map(len, right))}
        assert set(map(naive.cells_of, parents(board, smallest=True, **options).boards)) == least


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols", "rule", "topology"),
    [
        (3, 4, "B3/S23", "bounded"),
        (3, 3, seeded_rule(3), "torus"),
        (2, 4, seeded_rule(4), "bounded"),
    ],
)
def test_the_boards_with_no_parent_number_what_fates_says(rows, cols, rule, topology, tmp_path):
    """One board stands for its four mirror images."""
    world, gardens = {"rule": rule, "topology": topology}, 0
    for cells in product((0, 1), repeat=rows * cols):
        board = np.reshape(cells, (rows, cols))
        images = {tuple(board[::i, ::j].ravel()) for i, j in product((1, -1), repeat=2)}
        if cells == min(images) and parents(board, **world).outcome == "garden of eden":
            gardens += len(images)
    options = [f"--{key}={value}" for key, value in (world | {"rows": rows, "cols": cols}).items()]
    fates = json.loads(lifecat("fates", *options, "--format", "json", cwd=tmp_path).stdout)
    assert gardens == fates["gardens_of_eden"]


def test_between_generations_an_ancestor_may_spread_beyond_the_margin():
    """A blinker stands on end in between."""
    found = parents("3o!", generations=2, margin=0, limit=5)
    assert (found.parents, found.exhausted) == (["x = 3, y = 1, rule = B3/S23\n3o!"], True)


def test_none_within_the_margin_is_no_garden_of_eden_and_suggests_more_room():
    assert _json("3o!", "--margin", 0)["outcome"] == "none"
    printed = lifecat("parents", "3o!", "--margin", 0, "--generations", 3)
    assert "Try a larger --margin or fewer --generations" in printed.stdout
    assert printed.returncode == 0


@pytest.mark.parametrize(
    ("source", "outcome"),
    [
        ([EKER], "garden of eden"),
        ([EKER, "--generations", 2, "--margin", 0], "garden of eden"),
        (["3o!", "--margin", 0], "none"),
        (["glider", "--generations", 2], "found"),
    ],
    ids=["Eker", "Eker twice", "no room", "glider"],
)
def test_another_solver_gets_the_same_answer_from_the_cnf(source, outcome, tmp_path):
    assert _json(*source, "--cnf", "q.cnf", cwd=tmp_path)["outcome"] == outcome
    text = (tmp_path / "q.cnf").read_text()
    formula = CNF(from_string=text)
    assert f"p cnf {formula.nv} {len(formula.clauses)}\n" in text
    assert ("a part of the plane" in text) == (outcome == "garden of eden")
    with Glucose4(bootstrap_with=formula) as solver:
        assert solver.solve() == (outcome == "found")
        if outcome == "found":
            rows, alive = formula.comments[2:], {str(n) for n in solver.get_model()}
            board = [[cell in alive for cell in row.split()[1:]] for row in rows]
            *_, later = evolve(board, 2, topology="plane")
            assert np.array_equal(cropped(later), next(evolve("glider", 0, first=0)))


@pytest.mark.parametrize("grid", [[], ["--rows", 6, "--cols", 9, "--topology", "torus"]])
def test_the_saved_parent_runs_in_golly_and_in_evolve(grid, tmp_path):
    options = "--rule", "tlife", "--generations", 3, "--file", "start.rle"
    printed = lifecat("parents", "r-pentomino", *grid, *options, cwd=tmp_path)
    assert (tmp_path / "start.rle").read_text() in printed.stdout
    assert "3 generations later" in printed.stdout
    *_, later = evolve(tmp_path / "start.rle", 3)
    assert np.array_equal(cropped(later), next(evolve("r-pentomino", 0, first=0)))
    cells = np.array(sorted(in_golly(tmp_path / "start.rle", 3)[-1]))
    assert np.array_equal(cells - cells.min(axis=0), np.argwhere(cropped(later)))


def test_without_a_parent_no_file_is_written(tmp_path):
    printed = lifecat("parents", EKER, "--file", "start.rle", cwd=tmp_path)
    assert "Garden of Eden" in printed.stdout
    assert "not written" in printed.stderr
    assert (printed.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_timeout_leaves_it_undecided_and_that_alone_fails():
    printed = lifecat("parents", *HARD, "--timeout", 0.2, "--format", "json")
    assert (json.loads(printed.stdout)["outcome"], printed.returncode) == ("undecided", 1)
    assert "--timeout" in printed.stderr


def test_a_timeout_keeps_the_smallest_so_far_and_does_not_call_it_proved(monkeypatch):
    def an_hour_passes(*_):
        monkeypatch.setattr("lifecat.api.parents.time", SimpleNamespace(monotonic=lambda: later))

    later = time.monotonic() + 3600
    monkeypatch.setattr("lifecat.search.parents._Solver.allow_at_most", an_hour_passes)
    found = parents("pulsar", smallest=True, timeout=1000)
    assert (found.outcome, found.smallest, found.exhausted) == ("found", False, False)


@pytest.mark.parametrize("more", [[], ["--smallest"], ["--limit", 3]])
def test_a_count_that_runs_out_of_time_leaves_a_parent(more, monkeypatch):
    def an_hour_passes(driver, work):
        clock.monotonic = lambda: 3600
        driver.watch(work.estimate)

    clock = SimpleNamespace()
    monkeypatch.setattr("lifecat.api.parents.time", clock)
    monkeypatch.setattr("lifecat.run.driver.Driver.result_of", an_hour_passes)
    question = "o!", "--rows", 7, "--cols", 7, "--count", "--timeout", 2, *more
    clock.monotonic = lambda: 0
    found = _json(*question)
    assert (found["outcome"], len(found["parents"]), found["count"]) == ("found", 1, None)
    assert not (found["smallest"] or found["exhausted"])
    clock.monotonic = lambda: 0
    printed = lifecat("parents", *question)
    assert "The time ran out before all its parents were counted." in printed.stdout
    assert printed.returncode == 0


def test_a_wrong_answer_from_the_solver_is_never_printed(monkeypatch):
    monkeypatch.setattr("pysat.solvers.Cadical195.get_model", lambda _: [1])
    with pytest.raises(LifecatError, match="no parent"):
        parents("glider")


@pytest.mark.slow
def test_a_hard_question_shows_progress_and_stops_when_told():
    with started("parents", *HARD) as process:
        assert "none found yet" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        assert "Traceback" not in process.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["300o!"], "at most 256"),
        (["200o199$o!", "--generations", 10], "fewer --generations"),
        (["glider", "--generations", 33], "from 1 to 32"),
        (["glider", "--margin", -1], "margin must be"),
        (["glider", "--rows", 5, "--cols", 5, "--margin", 1], "drop --margin"),
        (["glider", "--count", "--generations", 2], "drop --generations"),
        (["glider", "--count", "--margin", 11], "of memory"),
        (["glider", "--count", "--rows", 40, "--cols", 40], "drop --count"),
        (["glider", "--timeout", 0], "positive number"),
        (["glider", "--limit", 0], "limit must be"),
        (["glider", "--file", "start.gif"], ".rle"),
        (["x = 0, y = 0\n!"], "--rows"),
    ],
)
def test_what_is_past_a_limit_is_refused(arguments, cause):
    assert cause in refused(lifecat("parents", *arguments))


@pytest.mark.slow
def test_without_the_solver_the_rest_works_and_parents_says_what_it_needs(tmp_path):
    script = """
import importlib, pkgutil, sys
sys.modules["pysat"] = None
import lifecat
for module in pkgutil.walk_packages(lifecat.__path__, "lifecat."):
    if not module.name.endswith(("__main__", "migrations.env")):
        importlib.import_module(module.name)
with lifecat.Catalogue("lifecat.db") as catalogue:
    catalogue.gallery("site")
sys.exit(lifecat.cli.app.run(["parents", "glider"]))
"""
    lifecat("add", "block", cwd=tmp_path)
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert "parents needs the package python-sat" in refused(done)
    assert (tmp_path / "site" / "index.html").exists()


def test_a_soup_on_a_torus_has_a_parent():
    *_, soup = evolve(random_board(12, 14, 0), 2, topology="torus")
    (parent,) = parents(soup, topology="torus").boards
    assert naive.step(naive.cells_of(parent), 12, 14, torus=True) == naive.cells_of(soup)
