"""The compiled way of following a start on the plane, against `identify`."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lifecat import Grid, identify
from lifecat.formats.reading import read
from lifecat.life.board import cropped, pack
from lifecat.life.grid import Box
from lifecat.questions.fates import FatesQuestion
from lifecat.search.plane.kernel import End, Followed, Follower
from lifecat.search.plane.plan import chosen
from lifecat.search.plane.tally import ashes_of, start_in

RULES = "B3/S23", "B3/S2-i34q", "B2/S"
_PATIENCE = 400  # generations of `identify`


@pytest.fixture(scope="module")
def followers():
    """They last, so that a start may merge with any that came before it."""
    return {rule: Follower(Grid(1, 1, rule=rule).rule) for rule in RULES}


def _followed(follower, board, rule):
    cells = pack(board)
    words = np.frombuffer(cells + bytes(-len(cells) % 8), ">u8").astype(np.uint64)
    box = Grid(*board.shape, rule=rule)
    return follower.follow(box, words[None], 1), box


def _fate(follower, board, rule):
    """Its end, its transient and its objects."""
    ashes = ashes_of(*_followed(follower, board, rule))
    return ashes.ends[0], ashes.transients[0], Counter(ashes.objects[n].id for n in ashes.kinds)


def _agrees(follower, board, rule, **limit):
    end, transient, objects = _fate(follower, board, rule)
    found = identify(board, rule=rule, **limit)
    if found.ash:
        assert (transient, objects) == (found.ash.generation, found.ash.record()["objects"])
        assert end == (End.RETURNS if found.transient == 0 and objects else End.SETTLED)
    elif found.outcome == "exploded":
        assert end == End.EXPLODED
    else:  # `identify` was stopped early, and it needs some generations to be sure.
        assert end > End.RETURNS or transient > limit["max_generations"] // 2


@pytest.mark.parametrize(("rule", "examples"), list(zip(RULES, (60, 100, 3), strict=True)))
def test_each_start_ends_as_identify_says(followers, rule, examples):
    @settings(max_examples=examples, deadline=None, derandomize=True)
    @given(arrays(bool, st.tuples(st.integers(2, 6), st.integers(2, 6)), fill=st.nothing()))
    def holds(board):
        if board.any():
            _agrees(followers[rule], board, rule, max_generations=_PATIENCE)

    holds()


@pytest.mark.parametrize(
    "rle",
    [
        "bo$2bo$3o50$51b2o$51b2o!",  # The population is steady long before the glider hits.
        "bo$2bo$3o20$60bo$59bo$59b3o!",  # Two gliders cross without meeting.
        "bo$2bo$3o14$14b2o$14bobo$16bo$16b2o!",  # An eater takes a glider.
        "bo2bo5bo2bo$o8bo$o3bo4bo3bo$4o5b4o!",  # Two ships fly as one.
        "o2bo$4bo$o3bo$b4o9$40b2o$40b2o!",  # A ship passes a block.
        "2ob2o$2ob2o3$10o!",
        "2o$obo2$2bobo$3b2o3$2o2b3o$2o!",
    ],
)
def test_hard_cases_end_as_identify_says(followers, rle):
    _agrees(followers["B3/S23"], read(rle.encode()).board, "B3/S23")


def _every_start(box, order):
    """The ashes of a box's starts, run in this order by one new follower."""
    question, follower, batches = FatesQuestion(box), Follower(box.rule), []
    starts, first = [], 0
    while first < question.boards:
        some, _, units = chosen(question, first, question.boards, 1 << 16)
        starts, first = [*starts, some], int(units[-1])
    waiting = np.concatenate(starts)[::order].copy()
    while len(waiting):
        batches.append(follower.follow(box, waiting, 10**9))
        waiting = waiting[len(batches[-1].starts) :]
    followed = Followed.joined(batches)
    assert (followed.ends <= End.GROWTH).all()
    return ashes_of(followed, box)


@pytest.mark.parametrize(
    ("box", "ship"),
    [
        (Grid(4, 5, rule="B2n3-q/S23-a4i"), "xq16_3tje4"),  # Its spark dies far behind it.
        (Grid(4, 4, rule="B34iy/S2-ai34q6i"), "xq38_4rrjc"),
        (Grid(4, 4, rule="B34w5iy/S2-i3-q4ijq5n"), "xq11_27c"),
    ],
    ids=str,
)
def test_slow_ships_and_long_periods_end_as_identify_says_in_any_order(box, ship):
    ashes, backwards = _every_start(box, 1), _every_start(box, -1)
    assert np.array_equal(ashes.ends, backwards.ends[::-1])
    assert (ashes.transients == backwards.transients[::-1])[ashes.ends != End.GROWTH].all()
    ours, theirs = (
        Counter(zip(x.starts[x.owners, 0], (x.objects[n].id for n in x.kinds), strict=True))
        for x in (ashes, backwards)
    )
    assert ours == theirs
    assert ship in (each.id for each in ashes.objects)
    for kind in (n for n, each in enumerate(ashes.objects) if each.period > 4):
        owners = np.unique(ashes.owners[ashes.kinds == kind])
        for n in owners[:: len(owners) // 6 + 1]:
            ash = identify(start_in(ashes.starts[n], box).board, rule=box.rule).ash
            objects = Counter(ashes.objects[k].id for k in ashes.kinds[ashes.owners == n])
            assert (ash.generation, ash.record()["objects"]) == (ashes.transients[n], objects)


def test_a_start_that_merges_with_an_earlier_one_is_not_run_again():
    follower, later = Follower(Grid(1, 1).rule), read(b"3bo$3bo$3o!").board
    _fate(follower, read(b"b2o$2o$bo!").board, "B3/S23")
    _agrees(follower, later, "B3/S23")
    assert follower._plane["now"] < 20


@pytest.mark.parametrize(
    ("rle", "rule", "alone"),
    [
        ("3obo$o$3b2o$b2obo$obobo!", "B3/S23", True),  # Callahan's switch engine
        ("4bo$2o$o2b2o$2b3o$2o!", "B3/S2-i34q", True),  # The gain of this gun depends on the phase.
        ("b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!", "B3/S23", False),  # puffer 2
    ],
)
def test_an_engine_grows_whether_or_not_the_kernel_can_tell_alone(followers, rle, rule, alone):
    followed, box = _followed(followers[rule], read(rle.encode()).board, rule)
    assert followed.ends[0] == (End.GROWTH if alone else End.UNDECIDED)
    assert ashes_of(followed, box).ends[0] == End.GROWTH


def test_the_tiles_that_spaceships_have_left_are_dropped_without_harm(followers):
    board = np.zeros((600, 4096), bool)
    for left in range(0, 3400, 64):
        board[:3, left : left + 3] = read(b"bo$2bo$3o!").board
        board[-4:, left + 596 : left + 600] = read(b"2o$obo$2bo$2b2o!").board
    _agrees(followers["B3/S23"], board, "B3/S23")
    assert followers["B3/S23"]._plane["tidy_at"] > 4096


@pytest.mark.parametrize(
    ("length", "room", "end"), [(56, 0, End.LIMIT), (56, 30, End.LINGERS), (44, 0, End.RETURNS)]
)
def test_a_start_at_the_limit_lingers_only_if_it_still_fits_the_box(length, room, end):
    """Under 2×2, these rectangles have periods 32,766 and 4,094."""
    board, rule = np.pad(np.ones((2, length), bool), room), Grid(1, 1, rule="B36/S125").rule
    assert _fate(Follower(rule), board, rule)[0] == end


def test_what_the_kernel_leaves_undecided_goes_to_identify(followers):
    followed, box = _followed(followers["B3/S23"], read(b"3o$bo!").board, "B3/S23")
    followed.ends[0], followed.transients[0] = End.UNDECIDED, 0
    ashes = ashes_of(followed, box)
    assert (ashes.ends[0], ashes.transients[0], len(ashes.kinds)) == (End.SETTLED, 9, 4)


@pytest.mark.parametrize(("rows", "cols"), [(1, 7), (3, 3), (2, 5), (3, 4)])
def test_each_start_that_is_run_stands_for_all_its_copies(rows, cols):
    def form(board):
        turns = (np.rot90(each, n) for each in (cropped(board), cropped(board).T) for n in range(4))
        return min((turned.shape, turned.tobytes()) for turned in turns)

    question = FatesQuestion(Box(rows, cols))
    boards = np.array(list(product([False, True], repeat=rows * cols))).reshape(-1, rows, cols)
    _, weights, units = chosen(question, 0, question.boards, question.boards)
    sizes = Counter(map(form, boards))
    assert len(weights) == len(sizes)
    assert {form(boards[n]): weight for n, weight in zip(units, weights, strict=False)} == sizes
