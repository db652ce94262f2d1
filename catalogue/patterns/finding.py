"""From what a user types to the id that it stands for."""

import re
from difflib import get_close_matches
from functools import cache
from urllib.parse import unquote

from ..errors import BadInputError, quoted
from ..life.rule import plain_name
from .ids import is_id
from .names import entries
from .starts import starts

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
