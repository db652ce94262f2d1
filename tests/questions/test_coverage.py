import pytest

from lifecat import Grid, Kind, Plane
from lifecat.questions.coverage import coverage_of
from lifecat.questions.filter import parse_filter
from lifecat.questions.scope import Census, Scope
from lifecat.search.advice import advised


def done(rows, cols, topology="bounded", rule="B3/S23", **scope):
    return Census(Grid(rows, cols, topology, rule), Scope(**scope), 1.0, 0, "digest")


def coverage(censuses, rows, cols, **criteria):
    where = parse_filter(rows=rows, cols=cols, **criteria)
    return advised(coverage_of(where, censuses), where)


@pytest.mark.parametrize(
    ("censuses", "size", "criteria", "proved"),
    [
        ([done(4, 5)], (5, 4), {}, True),
        ([done(6, 6)], (4, 5), {}, False),
        ([done(6, 6)], (4, 5), {"free": True}, True),
        ([done(6, 6)], (4, 7), {"free": True}, False),
        ([done(6, 6)], (6, 6), {"rule": "HighLife"}, False),
        ([done(6, 6, "torus")], (6, 6), {}, False),
        ([done(6, 6, "torus")], (5, 5), {"topology": "torus"}, False),
        ([done(8, 8, period=2)], (8, 8), {}, False),
        ([done(8, 8, period=2)], (8, 8), {"period": 2, "symmetry": "C4"}, True),
        ([done(8, 8, period=2), done(8, 8, period=3)], (8, 8), {"period": "2-3"}, True),
        ([done(8, 8, period=2), done(8, 8, period=3)], (8, 8), {"period": "2-"}, False),
        ([done(8, 8, period=2, free=True)], (8, 8), {"period": 2}, False),
        ([done(8, 8, period=2, max_population=9)], (8, 8), {"period": 2}, False),
        (
            [done(8, 8, period=2, max_population=9)],
            (8, 8),
            {"period": 2, "population": "3-9"},
            True,
        ),
        ([done(8, 8, period=2, max_population=9)], (8, 8), {"period": 2, "population": 10}, False),
        ([done(15, 15, symmetry="D8")], (15, 15), {"period": 1}, False),
        ([done(15, 15, symmetry="D8")], (15, 15), {"symmetry": "D8_1"}, True),
        ([done(15, 15, symmetry="D8")], (15, 15), {"symmetry": "C4"}, False),
        ([done(15, 15, symmetry="D8")], (13, 13), {"symmetry": "D8", "free": True}, True),
        ([done(15, 15, symmetry="D8")], (14, 14), {"symmetry": "D8", "free": True}, False),
        ([done(8, 8, symmetry="C2")], (8, 8), {"symmetry": "D4_x"}, True),
        ([done(6, 7, symmetry="D2_+1")], (7, 6), {"symmetry": "D2_+"}, False),
        ([done(6, 7, symmetry="D2_+")], (7, 6), {"symmetry": "D2_+2"}, True),
        ([Census(Grid(6, 6), Scope(), 0.99)], (6, 6), {}, False),
    ],
)
def test_only_what_is_proved_is_complete(censuses, size, criteria, proved):
    assert coverage(censuses, *size, **criteria).complete is proved


@pytest.mark.parametrize(
    ("size", "criteria", "options"),
    [
        ((6, 6), {"period": 5}, ""),
        ((5, 5), {"rule": "HighLife", "topology": "torus"}, " --topology torus --rule B36/S23"),
        ((9, 9), {"period": "2-3", "free": True}, " --free --period 2-3"),
        ((15, 15), {"symmetry": "D8"}, " --symmetry D8"),
    ],
)
def test_an_incomplete_answer_gives_the_command_that_completes_it(size, criteria, options):
    command = "lifecat populate --rows {} --cols {}".format(*size) + options
    assert str(coverage([], *size, **criteria)).endswith(
        f"has not been searched. To complete it: {command}"
    )


def test_a_grid_out_of_reach_suggests_the_narrower_searches():
    assert str(coverage([], 9, 9)).endswith("with `period` or `symmetry`.")
    assert str(coverage([], 20, 20)).endswith("search with `symmetry`.")
    assert str(coverage([], 9, 9, topology="torus")).endswith("search with `period`.")
    assert str(coverage([], 40, 40)).endswith("choose a smaller grid.")


@pytest.mark.parametrize(
    ("side", "criteria"),
    [(8, {}), (9, {"period": 1001}), (12, {"symmetry": "C2"}), (17, {"period": 2})],
)
def test_no_command_is_suggested_that_would_be_refused(side, criteria):
    assert coverage([], side, side, **criteria).command is None


@pytest.mark.parametrize(
    ("grids", "summary"),
    [
        ([], "4 censuses of the plane."),
        ([done(4, 4)], "5 censuses of 4×4 and the plane."),
        ([done(5, 5), done(1, 1), done(2, 3)], "7 censuses of 1×1 to 5×5 and the plane."),
    ],
)
def test_the_plane_is_named_apart_from_the_sizes_of_grids(grids, summary):
    scopes = (Scope(period, True, 20 - period, kind=Kind.SINGLE) for period in range(1, 5))
    censuses = [*(Census(Plane(), scope, 1.0, 0, "digest") for scope in scopes), *grids]
    assert str(coverage(censuses, None, None)).startswith(f"Drawn from {summary}")
