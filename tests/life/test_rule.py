"""Rules and their spellings, with Golly as the judge."""

import base64
import re
import subprocess

import numpy as np
import pytest

import naive
from lifecat import identify
from lifecat.errors import BadInputError
from lifecat.formats.reading import read
from lifecat.life.board import cropped, drawn, step
from lifecat.life.rule import Rule, rule_names
from support import program, seeded_rule

SEEDED = [rule for seed in range(40) if not (rule := seeded_rule(seed)).counts][:12]


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("B3aceijknqry/S23", "B3/S23"),
        ("s4Q2-I3/b3", "B3/S2-i34q"),
        ("b3s2-i34q", "B3/S2-i34q"),
        ("2-i34q/3", "B3/S2-i34q"),
        ("TLife", "B3/S2-i34q"),
        ("just-friends", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2ceik1e/S1-c", "B1e2-an/S1e"),
        ("B2", "B2/S"),
        ("B3/23", "B3/S23"),
        ("CONWAY'S game of life", "B3/S23"),
        ("Day & Night", "B3678/S34678"),
    ],
)
def test_one_rule_has_one_spelling(text, standard):
    assert Rule(text) == standard


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("B1k/S", "1 takes the letters ce"),
        ("B3/S2x", "2 takes the letters aceikn"),
        ("B3/S8a", "8 takes no letter"),
        ("B2-/S", "unknown rule"),
        ("B2-a/S12/3", "Generations"),
        ("B2o/S2m34H", "hexagonal"),
        ("B" + "2a" * 500 + "?", "unknown rule"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_fault(text, words):
    with pytest.raises(BadInputError, match=words):
        Rule(text)


def test_every_name_stands_for_one_rule_in_its_standard_spelling():
    for rule, *names in rule_names():
        assert [str(Rule(text)) for text in (rule, *names)] == [rule] * (1 + len(names))


def test_golly_spells_and_steps_every_class_and_random_rules_alike(tmp_path):
    """All 512 neighbourhoods stand on one board, too far apart to meet."""
    board = np.zeros((3, 512, 6), bool)
    board[..., :3] = (np.arange(512)[:, None] >> np.arange(9) & 1).reshape(-1, 3, 3).swapaxes(0, 1)
    board = np.pad(board.reshape(3, -1), 1)
    body = "$".join(drawn(board, "b", "o"))
    each = [f"B{name}/S{name}" for name in list(naive.CLASSES)[1:]]
    for text in ("B/S0", *each, *SEEDED):
        scrambled = re.sub("[a-z]+", lambda letters: letters[0][::-1], text)
        (tmp_path / "in.rle").write_text(f"x = 0, y = 0, rule = {scrambled}\n{body}!")
        command = [program("bgolly"), "-q", "-q", "-m", "1", "-o", "out.rle", "in.rle"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        written = (tmp_path / "out.rle").read_bytes()
        assert re.search(rb"rule = (\S+)", written)[1].decode() == Rule(scrambled)
        assert np.array_equal(cropped(read(written).board), cropped(step(board, Rule(text)))), text


def as_map(table):
    """Golly counts a neighbourhood's cells from its highest bit."""
    bits = [table[int(f"{square:09b}"[::-1], 2)] for square in range(512)]
    return "MAP" + base64.b64encode(np.packbits(bits)).decode()


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S", "B3/S2-i34q", "B1e2ak5-y/S04w8"])
def test_an_isotropic_map_is_the_rule_that_it_tabulates(rule):
    padded = as_map(Rule(rule).table)
    assert Rule(padded) == Rule(padded.rstrip("=")) == rule
    assert identify(f"x = 1, y = 1, rule = {padded}\no!").rule == rule


def test_any_other_map_is_refused_by_name():
    lopsided = Rule("B3/S23").table.copy()
    lopsided[1] = True
    causes = {
        as_map(lopsided): "not isotropic",
        as_map(np.ones(512, bool)): "B0, birth",
        "MAP" + "A" * 22: "hexagonal",
        "MAP" + "A" * 85: "not 86 characters",
    }
    for text, cause in causes.items():
        with pytest.raises(BadInputError, match=cause):
            Rule(text)
