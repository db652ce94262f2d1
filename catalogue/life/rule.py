"""Two-state isotropic rules, their spellings and their names."""

import re
from base64 import b64decode
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError, quoted
from .symmetry import oriented

# Neighbourhoods, their classes under rotation and reflection, and Hensel's notation for them.
#
# A *neighbourhood* is a 3 × 3 square as a number: bit 3 × row + column is a cell.


CENTRE = 1 << 4
SQUARES = np.arange(512)
ALIVE = SQUARES & CENTRE > 0
CROSSES = (SQUARES[:, None] >> np.array([1, 3, 4, 5, 7]) & 1) @ (1 << np.arange(5))
"""Each neighbourhood without its corners, as five bits: the von Neumann neighbourhood."""

# For each count of neighbours: the letter of each class, and its least neighbourhood.
_LISTED = (
    "0",
    "c1 e2",
    "a3 c5 e10 i40 k12 n68",
    "a11 c69 e42 i7 j14 k98 n13 q70 r41 y97",
    "a15 c325 e170 i45 j106 k99 n71 q102 r43 t105 w78 y101 z108",
    "a79 c171 e327 i47 j103 k229 n107 q110 r109 y173",
    "a111 c175 e335 i365 k231 n238",
    "c239 e367",
    "495",
)
LETTERS = [{x: int(n) for x, n in re.findall(r"([a-z]?)(\d+)", line)} for line in _LISTED]
_CELLS = (SQUARES[:, None] >> np.arange(9) & 1).reshape(-1, 3, 3)
IMAGES = np.array([oriented(_CELLS, way).reshape(-1, 9) @ (1 << np.arange(9)) for way in range(8)])
"""Each neighbourhood in each of the eight orientations."""
_LEAST = IMAGES.min(axis=0) & ~CENTRE

TERMS = "(?:[0-8](?:-?[ac-gi-rt-uw-z]+)?)*"
"""What follows B or S, such as `2-i34q`."""


def chosen_by(terms: str) -> NDArray[np.bool_]:
    """The neighbourhoods that the terms name, whatever their centre."""
    chosen = np.zeros(512, bool)
    for digit, minus, letters in re.findall("([0-8])(-?)([a-z]*)", terms):
        classes = LETTERS[int(digit)]
        if wrong := set(letters) - set(classes):
            allowed = f"the letters {''.join(classes)}" if len(classes) > 1 else "no letter"
            raise BadInputError(f"there is no class {digit}{min(wrong)}; {digit} takes {allowed}")
        named = set(classes) - set(letters) if minus or not letters else set(letters)
        chosen |= np.isin(_LEAST, [classes[letter] for letter in named])
    return chosen


def terms_for(chosen: NDArray[np.bool_]) -> str:
    """The shortest terms that name these neighbourhoods. A tie goes against the minus sign."""
    terms = ""
    for digit, classes in enumerate(LETTERS):
        if any(chosen[square] for square in classes.values()):
            present = "".join(letter for letter, square in classes.items() if chosen[square])
            absent = "".join(letter for letter in classes if letter not in present)
            terms += f"{digit}{min(present, f'-{absent}', key=len) if absent else ''}"
    return terms


_SPELLINGS = (
    rf"b(?P<birth>{TERMS})(?:[/_]?s|/|$)(?P<survival>{TERMS})",
    rf"s(?P<survival>{TERMS})(?:[/_]?b|/|$)(?P<birth>{TERMS})",
    rf"(?P<survival>{TERMS})/b?(?P<birth>{TERMS})",
    rf"(?P<birth>{TERMS})/s(?P<survival>{TERMS})",
)
_LONGEST = 400
_UNSUPPORTED = {
    rf"([bs]?{TERMS}/[bs]?{TERMS}/[cg]?\d+|g\d+/?b\d*/?s\d*|b\d*/?s\d*g\d+)v?"
    r"|brian'?sbrain|starwars": "multi-state Generations",
    r"wireworld": "multi-state",
    r"[bs]?[-\domp]*/?[bs]?[-\domp]*h": "hexagonal neighbourhood",
    r"r\d+,.*": "Larger than Life",
    r"map\S{22}(==)?": "a MAP table of the hexagonal neighbourhood",
    r"map.+": "a MAP table that is not 86 characters, or 6, of base 64",
}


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
    def counts(self) -> tuple[int, int] | None:
        """If only the number of neighbours matters: those for birth and for survival, as bits."""
        if not re.fullmatch(r"B\d*/S\d*", self):
            return None
        birth, survival = (sum(1 << int(n) for n in half[1:]) for half in self.split("/"))
        return birth, survival

    @cached_property
    def crowded(self) -> NDArray[np.bool_]:
        """By neighbourhood: whether some of its live neighbours, but not all, would give birth."""
        fewer = (SQUARES[:, None] & SQUARES == SQUARES) & (SQUARES[:, None] > SQUARES)
        return np.asarray((fewer & self.table & ~ALIVE).any(axis=1))

    @cached_property
    def name(self) -> str | None:
        return next((names[0] for rule, *names in rule_names() if rule == self), None)

    @property
    def label(self) -> str:
        """Such as "HighLife (B36/S23)"."""
        return f"{self.name} ({self})" if self.name else str(self)


@cache
def rule_names() -> list[list[str]]:
    """Rules in their standard spelling, each followed by its usual name and then any others."""
    lines = files(__package__).joinpath("rules.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def plain_name(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


@lru_cache(maxsize=256)
def _parsed(text: str) -> Rule:
    if match := re.fullmatch(r"(?i:map)([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{6})(==)?", text.strip()):
        return _mapped(text, b64decode(match[1] + "=="))
    named = {plain_name(name): rule for rule, *names in rule_names() for name in names}
    spelled = "".join(named.get(plain_name(text), text).lower().split())[: _LONGEST + 1]
    for spelling, family in _UNSUPPORTED.items():
        if re.fullmatch(spelling, spelled):
            raise _unsupported(text, family)
    for spelling in _SPELLINGS if 1 < len(spelled) <= _LONGEST or spelled == "/" else ():
        if match := re.fullmatch(spelling, spelled.removesuffix("v")):
            halves = match["birth"], match["survival"]
            if spelled.endswith("v"):
                return _rule(text, *(_without_corners(text, counts) for counts in halves))
            return _rule(text, *halves)
    raise BadInputError(
        f"unknown rule {quoted(text)}; write one like B3/S23 or B3/S2-i34q, "
        "with counts of 0 to 8, or a name like HighLife"
    )


def _without_corners(text: str, counts: str) -> str:
    """Counts of the four nearest neighbours, as in `B2/S013V`, in Hensel's notation."""
    if not re.fullmatch("[0-4]*", counts):
        raise BadInputError(
            f"the rule {quoted(text)} ends in V, for the four von Neumann neighbours; "
            "give it counts of 0 to 4, and no letters"
        )
    return terms_for(np.isin(np.bitwise_count(CROSSES) - ALIVE, list(map(int, counts))))


def _mapped(text: str, bits: bytes) -> Rule:
    """Golly's MAP spelling lists the next state for every neighbourhood, or for every cross.

    It numbers them from the opposite corner, which makes no difference to an isotropic rule.
    """
    table = np.unpackbits(np.frombuffer(bits, np.uint8)).astype(bool)
    if len(table) < len(SQUARES):
        table = table[CROSSES]
    halves = table[SQUARES & ~CENTRE], table[SQUARES | CENTRE]
    if not all(np.array_equal(chosen_by(terms_for(half)), half) for half in halves):
        raise _unsupported(text, "a MAP table that is not isotropic")
    return _rule(text, *map(terms_for, halves))


def _rule(text: str, birth: str, survival: str) -> Rule:
    try:
        born, survives = chosen_by(birth), chosen_by(survival)
    except BadInputError as error:
        raise BadInputError(f"in the rule {quoted(text)}, {error}") from None
    if born[0]:
        raise _unsupported(text, "B0, birth with no neighbours")
    rule = str.__new__(Rule, f"B{terms_for(born)}/S{terms_for(survives)}")
    rule.table = np.where(ALIVE, survives, born)
    rule.table.flags.writeable = False
    return rule


def _unsupported(text: str, family: str) -> BadInputError:
    return BadInputError(
        f"unsupported rule {quoted(text)} ({family}); "
        "use a two-state isotropic rule without B0, such as B36/S23"
    )


LIFE = Rule("B3/S23")
