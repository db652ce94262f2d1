"""Plain words for the terms that a visitor may not know, to stand where they are first used."""

import re

SYMMETRIES = {
    "C1": "no symmetry",
    "C2": "the same after a half turn",
    "C4": "the same after a quarter turn",
    "D2_+": "one mirror, along the rows or the columns",
    "D2_x": "one diagonal mirror",
    "D4_+": "two mirrors, along the rows and the columns",
    "D4_x": "two diagonal mirrors",
    "D8": "every turn and mirror of a square",
}
_GLOSSES = {
    r"\bfree\b": "Free means that it needs no wall, and so runs on the open plane too.",
    r"\bwalled\b": "Walled means that it needs an edge of the grid to hold back a birth.",
    **{rf"\b{re.escape(name)}": f"{name} means {words}." for name, words in SYMMETRIES.items()},
}


def glosses_for(text: str) -> str:
    """A sentence for each such term in the text."""
    return " ".join(gloss for term, gloss in _GLOSSES.items() if re.search(term, text))
