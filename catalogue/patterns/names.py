"""The common names of patterns, from `names.tsv`.

A name belongs to a way of evolving: that of its pattern under B3/S23 on the plane. It carries over
to any other rule, and to any torus, where the same cells pass through the same phases.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import unquote

import numpy as np

from ..errors import BadInputError, quoted
from ..life.board import Board, cropped, first_generations, pack, step
from ..life.rule import LIFE, Rule, plain_name
from ..life.symmetry import TRANSPOSE, oriented
from .canonical import least_shifts, pattern_of
from .ids import decode, is_id
from .pattern import Pattern


@dataclass(frozen=True)
class Entry:
    name: str
    id: str
    period: int
    population: int
    aliases: tuple[str, ...]


def _table(name: str) -> list[list[str]]:
    _, *lines = files(__package__).joinpath(name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


@cache
def entries() -> dict[str, Entry]:
    """Every named pattern, by its apgcode."""
    return {
        id: Entry(name, id, int(period), int(population), tuple(aliases))
        for name, id, period, population, *aliases in _table("names.tsv")
    }


def names_of(
    rule: Rule,
    torus: tuple[int, int] | None,
    ids: Sequence[str],
    populations: Sequence[int],
    cells: Sequence[bytes],
) -> list[str | None]:
    """The names of some patterns of one rule and, if they are on a torus, of one size."""
    if torus:
        tables = [_names_on_torus(torus, rule, population) for population in set(populations)]
        by_cells = {form: name for table in tables for form, name in table.items()}
        return list(map(by_cells.get, cells))
    listed = [entries()[id] for id in entries().keys() & ids]
    by_id = {entry.id: entry.name for entry in listed if _holds_under(rule, entry)}
    return list(map(by_id.get, ids))


def named(p: Pattern) -> Pattern:
    """The pattern with its name, if it has one."""
    torus = (p.height, p.width) if p.torus else None
    (name,) = names_of(p.rule, torus, [p.id], [p.population], [p.cells])
    return replace(p, name=name) if name else p


def pattern_through(board: Board, period: int, rule: Rule, torus: bool) -> Pattern:
    """The named pattern of a board that is known to recur with this period."""
    return named(pattern_of(first_generations(board, rule, torus, period), rule, torus))


@cache
def _track(entry: Entry) -> Board:
    """Generations 0 to its period under B3/S23, with room all round."""
    start = np.pad(decode(entry.id)[0], entry.period + 1)
    return first_generations(start, LIFE, False, entry.period + 1)


def _follows(track: Board, rule: Rule, torus: bool = False) -> bool:
    return np.array_equal(step(track[:-1], rule, torus), track[1:])


def _holds_under(rule: Rule, entry: Entry) -> bool:
    return rule == LIFE or _follows(_track(entry), rule)


@lru_cache(maxsize=4096)
def _names_on_torus(size: tuple[int, int], rule: Rule, population: int) -> dict[bytes, str]:
    """The names that hold on a torus for one population, by their patterns' first phases."""
    names: dict[bytes, str] = {}
    for entry in entries().values():
        if entry.population != population:
            continue
        for way in (0, TRANSPOSE):
            track = _wrapped(oriented(_track(entry), way), size)
            if track is not None and _follows(track, rule, torus=True):
                names.setdefault(_least_form(track), entry.name)
    return names


def _wrapped(track: Board, size: tuple[int, int]) -> Board | None:
    """The same generations on a torus; None if one of them is too large for it."""
    if any(np.greater(cropped(phase).shape, size).any() for phase in track):
        return None
    time, row, col = track.nonzero()
    wrapped = np.zeros((len(track), *size), bool)
    wrapped[time, row % size[0], col % size[1]] = True
    return wrapped


def _least_form(track: Board) -> bytes:
    ways = 8 if track.shape[1] == track.shape[2] else 4
    boards = (board for way in range(ways) for board in oriented(track[1:], way))
    return min(pack(np.roll(b, shift, (0, 1))) for b in boards for shift in least_shifts(b))


@cache
def starts() -> dict[str, tuple[str, str]]:
    """By each plain spelling of its names: its usual name and its RLE."""
    return {
        plain_name(each): (name, rle)
        for name, rle, *aliases in _table("starts.tsv")
        for each in (name, *aliases)
    }


@cache
def engine_names() -> dict[str, str]:
    """By the signatures of their cores."""
    return {signature: name for name, signature in _table("engines.tsv")}


_WITHOUT_CELLS = {
    r"yl\d+_\w*": "a pattern that grows for ever, such as a puffer or a gun",
    r"ov_[spq]\d+": "an object too large for it to encode",
    r"zz_\w+": "a soup that keeps growing",
    r"pathological": "a soup that it could not sort into objects",
    r"(methuselah|messless|megasized)_\d+[hk]": "a soup of unusual lifespan or size",
}
_PAGE = re.compile(r"(?:https?://)?(?:[\w-]+\.)*(?:catagolue|hatsya)[\w.]*/object([/?].*)", re.I)


def code_and_rule(text: str) -> tuple[str, str | None]:
    """The parts of `xq5_27/b3s2-i34q`, or of its address at Catagolue. Other text stays whole."""
    path = text.strip()
    if page := _PAGE.fullmatch(path.strip("<>")):
        path, _, query = page[1].partition("#")[0].partition("?")
        asked = dict(re.findall(r"(\w+)=([^&]*)", query))
        path = unquote(path.strip("/") or f"{asked.get('apgcode', '')}/{asked.get('rule', '')}")
    code, _, rule = path.partition("/")
    if page or ((is_id(code.lower()) or _what_it_labels(code)) and "." not in rule):
        return code, rule.strip("/") or None
    return text, None


def check_has_cells(code: str) -> None:
    """Some of Catagolue's codes only label a pattern, and do not draw it."""
    if what := _what_it_labels(code):
        raise BadInputError(
            f"{quoted(code)} is Catagolue's label for {what}, and holds no cells; "
            "give the pattern or one of its soups as RLE"
        )


def _what_it_labels(code: str) -> str | None:
    return next((x for form, x in _WITHOUT_CELLS.items() if re.fullmatch(form, code, re.I)), None)


def id_of(id_or_name: str) -> str | None:
    """The id itself, or the apgcode that has this name."""
    text = id_or_name.strip().lower()
    return text if is_id(text) else _spellings().get(plain_name(text))


def names_like(part: str) -> list[str]:
    """The names that have this in them or in an alias, whatever its case and punctuation."""
    ids = {id for spelling, id in _spellings().items() if plain_name(part) in spelling}
    return sorted(entries()[id].name for id in ids if plain_name(part) or not part)


@cache
def _spellings() -> dict[str, str]:
    return {plain_name(name): e.id for e in entries().values() for name in (e.name, *e.aliases)}


def advice(text: str, otherwise: str = "give a name such as glider or an id such as xs4_33") -> str:
    ids = {**_spellings(), **{plain_name(id): id for id in entries()}}
    plain = plain_name(text[:100])
    near = get_close_matches(plain, ids, cutoff=0.7)
    near += [spelling for spelling in _spellings() if len(plain) > 2 and plain in spelling]
    found = [entries()[id] for id in dict.fromkeys(ids[spelling] for spelling in near)][:3]
    labels = [f"{entry.id} ({entry.name})" if "_" in text else entry.name for entry in found]
    labels = [starts()[x][0] for x in get_close_matches(plain, starts(), 1, 0.8)] or labels
    return f"did you mean {' or '.join(labels)}?" if labels else otherwise
