"""The well-known starting patterns, which are no cycles and so have names but no ids."""

from functools import cache
from importlib.resources import files

from ..life.rule import plain_name


@cache
def starts() -> dict[str, tuple[str, str]]:
    """By each plain spelling of its names: its usual name and its RLE."""
    lines = files(__package__).joinpath("starts.tsv").read_text("utf-8").splitlines()
    return {
        plain_name(each): (name, rle)
        for name, rle, *aliases in (line.split("\t") for line in lines[1:])
        for each in (name, *aliases)
    }
