"""Life-like rules and their spellings."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .errors import BadInputError, quoted

LIFE = "B3/S23"

_NAMED = {
    "life": LIFE,
    "conway": LIFE,
    "conwayslife": LIFE,
    "lifehistory": LIFE,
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


@dataclass(frozen=True)
class Rule:
    """Bit n of `birth` or `survival` is set when n live neighbours make or keep a cell alive."""

    birth: int
    survival: int

    def __str__(self) -> str:
        return f"B{_digits(self.birth)}/S{_digits(self.survival)}"


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """The rule that `text` spells or names."""
    spelled = "".join(str(text).lower().split())
    spelled = _NAMED.get(re.sub(r"[-_&'\u2019]", "", spelled), spelled).lower()
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, spelled):
            if "0" in match["birth"]:
                raise _unsupported(text, "B0, birth with no neighbours")
            return Rule(_bits(match["birth"]), _bits(match["survival"]))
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


def _bits(digits: str) -> int:
    return sum(1 << int(digit) for digit in set(digits))


def _digits(bits: int) -> str:
    return "".join(str(n) for n in range(9) if bits >> n & 1)
