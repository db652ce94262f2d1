"""A rule's decision diagram against its table."""

import numpy as np
import pytest

from lifecat.jit.diagrams import CHOICE, through
from lifecat.life.rule import Rule
from lifecat.search.decisions import decisions_of
from support import CHAOTIC, seeded_rule

RULES = [
    *map(Rule, ("B/S", "B/S012345678", "B2a/S", "tlife", CHAOTIC)),
    *map(seeded_rule, range(8)),
]


def test_any_gate_is_made_of_the_usual_operators():
    assert [through(table, 0xF0, 0xCC, 0xAA) & 0xFF for table in range(256)] == list(range(256))


@pytest.mark.parametrize("by_wall", [False, True])
@pytest.mark.parametrize("any_gate", [False, True])
def test_a_diagram_gives_the_rules_table(any_gate, by_wall):
    squares = np.array([n for n in range(512) if not (by_wall and n & 0b001_001_001)])
    for rule in RULES:
        values = [squares * 0, squares * 0 + 1, *(squares >> n & 1 for n in range(9))]
        for (a, b, c), table in decisions_of(rule, any_gate, by_wall):
            assert any_gate or table == CHOICE
            values.append(table >> (4 * values[a] + 2 * values[b] + values[c]) & 1)
        assert np.array_equal(values[-1], rule.table[squares])
