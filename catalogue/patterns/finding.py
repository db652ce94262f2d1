"""From what a user types to the id that it stands for."""

from difflib import get_close_matches
from functools import cache

from ..life.rule import plain_name
from .ids import is_id
from .names import entries
from .starts import starts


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
