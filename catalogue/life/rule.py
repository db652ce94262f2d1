"""Life-like rules and their spellings."""

import re
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError, quoted

CENTRE = 1 << 4
"""A *neighbourhood* is a 3 × 3 square as a number: bit 3 × row + column is a cell."""

_NAMED = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwayslife": "B3/S23",
    "lifehistory": "B3/S23",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "amoeba": "B357/S1358",
    "anneal": "B4678/S35678",
    "coral": "B3/S45678",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "diamoeba": "B35678/S5678",
    "drylife": "B37/S23",
    "eightlife": "B3/S238",
    "flock": "B3/S12",
    "highlife": "B36/S23",
    "lifewithoutdeath": "B3/S012345678",
    "livefreeordie": "B2/S0",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "morley": "B368/S245",
    "move": "B368/S245",
    "pedestrianlife": "B38/S23",
    "replicator": "B1357/S1357",
    "seeds": "B2/S",
}
_SPELLINGS = (
    r"b(?P<birth>[0-8]*)[/_]?s(?P<survival>[0-8]*)",
    r"s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    r"(?P<survival>[0-8]*)/(?P<birth>[0-8]*)",
)
_UNSUPPORTED = {
    r"[bs]?\d*/[bs]?\d*/[cg]?\d+|g\d+/?b\d*/?s\d*|b\d*/?s\d*[cg]\d+|brian'?sbrain|starwars": (
        "multi-state Generations"
    ),
    r"wireworld|lifesuper": "multi-state",
    r"[bs]?\d*/?[bs]?\d*h": "hexagonal neighbourhood",
    r"[bs]?\d*/?[bs]?\d*v": "von Neumann neighbourhood",
    r"r\d+,.*": "Larger than Life",
    r"map.+|(?=.*\d-?[aceijknqrtwyz])[bs][-\d/bsaceijknqrtwyz]+": "non-totalistic",
}
_ALIVE = np.arange(512) & CENTRE > 0
_COUNTS = np.bitwise_count(np.arange(512) & ~CENTRE)


class Rule(str):
    """A rule in its one standard spelling, made from any spelling or name.

    It is a string, so that it can be compared, sorted, stored and shown as one.
    """

    table: NDArray[np.bool_]
    """The next state of a cell, by its neighbourhood."""

    def __new__(cls, text: str) -> "Rule":
        return text if isinstance(text, Rule) else _parsed(str(text))

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        return Rule, (str(self),)

    @cached_property
    def counts(self) -> tuple[int, int]:
        """For birth and for survival: bit n is set when n neighbours make a cell alive."""
        birth, survival = (
            sum(1 << n for n in set(_COUNTS[self.table & (alive == _ALIVE)].tolist()))
            for alive in (False, True)
        )
        return birth, survival


@lru_cache(maxsize=256)
def _parsed(text: str) -> Rule:
    spelled = "".join(str(text).lower().split())
    spelled = _NAMED.get(re.sub(r"[-_&'\u2019]", "", spelled), spelled).lower()
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, spelled):
            if "0" in match["birth"]:
                raise _unsupported(text, "B0, birth with no neighbours")
            return _rule(match["birth"], match["survival"])
    for spelling, family in _UNSUPPORTED.items():
        if len(spelled) < 200 and re.fullmatch(spelling, spelled):
            raise _unsupported(text, family)
    raise BadInputError(
        f"unknown rule {quoted(text)}; write one like B3/S23, with counts of 0 to 8, "
        "or a name like HighLife"
    )


def _unsupported(text: str, family: str) -> BadInputError:
    return BadInputError(
        f"unsupported rule {quoted(text)} ({family}); "
        "use a two-state outer-totalistic rule without B0, such as B36/S23"
    )


def _rule(birth: str, survival: str) -> Rule:
    birth, survival = ("".join(sorted(set(digits))) for digits in (birth, survival))
    rule = str.__new__(Rule, f"B{birth}/S{survival}")
    born, survives = (np.isin(_COUNTS, list(map(int, digits))) for digits in (birth, survival))
    rule.table = np.where(_ALIVE, survives, born)
    rule.table.flags.writeable = False
    return rule


LIFE = Rule("B3/S23")
