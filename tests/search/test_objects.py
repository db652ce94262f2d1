"""The search for objects: against published counts, and against the censuses of small boxes."""

import json
import random
from collections import Counter
from itertools import pairwise
from pkgutil import resolve_name

import numpy as np
import pytest

import naive
from lifecat import Grid, Kind, Plane, Question, Scope, lookup, rules
from lifecat.life.grid import Box
from lifecat.life.rule import Rule
from lifecat.life.transitions import spelled
from lifecat.questions.counts import ObjectCount
from lifecat.search.objects import plan as objects
from lifecat.search.plain import cycles_of
from lifecat.search.table import search_for
from support import DATA

LINES = [json.loads(line) for line in (DATA / "populations.jsonl").read_text().splitlines()]

# OEIS A019473 and A056613, from 4 and from 8 cells.
STRICT = [2, 1, 5, 4, 9, 10, 25, 46, 121, 240, 619, 1353, 3286, 7773, 19044]
PSEUDO = [1, 1, 7, 16, 55, 110, 279, 620, 1645, 4067, 10843]


def found_by(question):
    method = resolve_name(search_for(question).code)
    return method.describe(cycles_of(method.plan(question)), question.grid)


def on_the_plane(rule, period, most, kind=Kind.SINGLE, ships=False, move=None):
    scope = Scope(period, not ships, most, None, ships, move, kind)
    return Question(Plane("plane" if ships else "bounded", rule), scope)


def tallies_of(period, most, effort=10**8, spans=(None,), rule="B3/S23"):
    question = ObjectCount(Plane(rule=rule), Scope(period, True, most))
    plan = resolve_name(search_for(question).code).plan(question)
    spans = spans(plan) if callable(spans) else spans
    return sum(each.found.numbers for span in spans for each in plan.advances(effort, span))


@pytest.mark.parametrize("line", LINES, ids=lambda x: "{rule}-{period}-{displacement}".format(**x))
def test_each_golden_object_is_found_just_once(line):
    move = line["displacement"] and tuple(line["displacement"])
    question = on_the_plane(
        line["rule"], line["period"], line["max_population"], ships=bool(move), move=move
    )
    found = found_by(question)
    assert Counter(map(str, found["population"])) == line["objects"]
    assert len(set(found["id"])) == len(found) and all(question.chooses(found))


def test_the_still_lifes_are_as_many_as_the_oeis_has():
    single, pseudo, apart = tallies_of(1, 18).tolist()
    assert (single, pseudo) == ([0] * 4 + STRICT, [0] * 8 + PSEUDO)
    assert not any(apart)


def tame_rule(seed):
    """Under B1 nothing is free, and under B2a nearly nothing."""
    chance = random.Random(seed)
    classes = [x for x in naive.CLASSES if x[0] not in "01" and x != "2a"]
    birth = "".join(x for x in classes if chance.random() < (0.6 if x[0] == "3" else 0.3))
    survival = "".join(x for x in naive.CLASSES if chance.random() < 0.4)
    return Rule(f"B{birth}/S{survival}")


def compared_with_a_box(rule, period, most, size):
    """How many patterns of each kind are both within the box and small enough."""
    box = Question(Grid(*size, rule=rule), Scope(period, True, most))
    theirs, numbers = found_by(box), Counter()
    for kind in (Kind.SINGLE, Kind.PSEUDO):
        question = on_the_plane(rule, period, most, kind)
        ours = found_by(question)
        assert len(set(ours["id"])) == len(ours) and all(question.chooses(ours))
        wanted = set(theirs.where(question.chooses(theirs))["id"])
        assert set(ours.where(box.chooses(ours))["id"]) == wanted, (rule, period, kind)
        numbers[kind] = len(wanted)
    return numbers


@pytest.mark.parametrize(
    ("period", "most", "seeds"), [(1, 8, [4]), (2, 8, [6, 22, 54]), (3, 7, [33, 53])]
)
def test_under_random_rules_those_that_fit_a_box_are_the_ones_of_its_census(period, most, seeds):
    numbers = [compared_with_a_box(tame_rule(seed), period, most, (5, 6)) for seed in seeds]
    assert len(sum(numbers, Counter())) == 2


@pytest.mark.parametrize("kind", [Kind.SINGLE, Kind.PSEUDO])
def test_so_are_the_spaceships_of_a_rule_that_has_many(kind):
    rule = "B2akn3aei4cenrt5ein6a8/S2en3cjy4cr5acjk6ai7c8"
    box = Question(Box(6, 7, rule=rule), Scope(2, False, 7, spaceships=True))
    question = on_the_plane(rule, 2, 7, kind, ships=True)
    ours, theirs = found_by(question), found_by(box)
    wanted = set(theirs.where(question.chooses(theirs))["id"])
    assert wanted and set(ours.where(box.chooses(ours))["id"]) == wanted


def planted(seed, period, ships, cells):
    """A pattern of some rule, as the search across rules finds it from a few random cells."""
    chance = random.Random(seed)
    while True:
        board = np.zeros(12, bool)
        board[chance.sample(range(12), cells)] = True
        options = {"period": period, "spaceships": ships, "limit": 20, "jobs": 1}
        found = [
            x for x in rules(board.reshape(3, 4), rows=4, cols=5, **options) if ships == bool(x.dx)
        ]
        if found:
            evolution = chance.choice(found)
            needed, allowed = evolution.rule_range.needed, evolution.rule_range.allowed
            some = chance.getrandbits(102) & chance.getrandbits(102)
            pattern = lookup(evolution.apgcode, rule=spelled(needed | allowed & some))
            if pattern.kind is not Kind.CONSTELLATION:
                return pattern


def is_found(p):
    move = p.displacement and p.displacement.lengths
    question = on_the_plane(p.rule, p.period, p.population, p.kind, p.spaceship, move)
    return found_by(question)["id"].count(p.id) == 1


@pytest.mark.parametrize("ships", [False, True])
@pytest.mark.parametrize(("period", "cells"), [(2, 6), (3, 5), (4, 4), (5, 3)])
def test_a_pattern_from_the_search_across_rules_is_found_in_its_rule(period, cells, ships):
    assert all(is_found(planted(seed, period, ships, cells)) for seed in range(3))


@pytest.mark.parametrize("depth", [512, 6])
@pytest.mark.parametrize(("period", "most"), [(1, 11), (2, 10)])
def test_any_cutting_of_the_units_counts_the_same(monkeypatch, depth, period, most):
    """With the lesser depth, most choices are made within a unit."""
    whole = tallies_of(period, most)
    monkeypatch.setattr(objects, "_DEPTH", depth)

    def spans(plan):
        stops = [each.reached for each in plan.advances(3000)]
        cuts = {stop + random.Random(stop).choice([-1, 0, 1]) for stop in stops[:-1]}
        cuts = sorted({0, plan.units, *cuts})
        return list(pairwise(cuts))[::-1]

    assert whole.sum() and np.array_equal(tallies_of(period, most, 500, spans), whole)


@pytest.mark.parametrize("rule", ["B/S", "B1/S", "B/S012345678"])
def test_a_rule_may_have_no_anchor_or_no_cycle(rule):
    assert not tallies_of(2, 4, rule=rule).any()
    polyplets = [0, 1, 2, 5, 22, 94] if rule.endswith("8") else [0] * 6  # OEIS A030222
    assert tallies_of(1, 5, rule=rule)[0].tolist() == polyplets
