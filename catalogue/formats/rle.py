"""Run-length encoded files, as Golly writes them."""

import re
from functools import lru_cache

from ..life.pattern import Pattern

_RUN = re.compile(r"bb+|oo+|\$\$+")
_LINE = re.compile(r".{0,69}\D")
_STATES = str.maketrans("01", "bo")


def to_rle(pattern: Pattern) -> str:
    """The header and the first phase. A walled or torus pattern names its grid, and fills it."""
    height, width = pattern.height, pattern.width
    grid = "" if pattern.free else f":{'T' if pattern.torus else 'P'}{width},{height}"
    bits = f"{int.from_bytes(pattern.cells):0{8 * len(pattern.cells)}b}"
    rows = [_row(bits[first : first + width]) for first in range(0, height * width, width)]
    body = "$".join(rows).rstrip("$") + "!"
    if "$$" in body:
        body = _RUN.sub(_counted, body)
    if len(body) > 70:
        body = "\n".join(_LINE.findall(body))
    return f"x = {width}, y = {height}, rule = {pattern.rule}{grid}\n{body}"


@lru_cache(maxsize=4096)
def _row(bits: str) -> str:
    return _RUN.sub(_counted, bits.rstrip("0").translate(_STATES))


def _counted(run: re.Match[str]) -> str:
    return f"{len(run[0])}{run[0][0]}"
