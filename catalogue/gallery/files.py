"""Writing a site's files: pages from templates, and data for its scripts."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TextIO, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..figures import counted, percent
from ..patterns.wording import engines_text
from ..search.advice import command_for
from ..search.plane.runners import growth_of
from .addresses import pattern_address, plane_address, playground_address
from .pictures import ORIGINS, card, longest_lived, running, seed_of, standing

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


@lru_cache
def glosses_for(text: str) -> str:
    """A sentence for each such term in the text."""
    return " ".join(gloss for term, gloss in _GLOSSES.items() if re.search(term, text))


_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_TOLD_AFTER = 100

Thing = TypeVar("Thing")


class Site:
    """`shared` is what every template may use. `watch` is told how far `counting` has come."""

    def __init__(self, folder: Path, watch: Callable[[int], None], **shared: object):
        self.folder, self._watch, self._done = folder, watch, 0
        self._make_folder = cache(lambda name: (folder / name).mkdir(exist_ok=True))
        self.templates = Environment(
            loader=PackageLoader("lifecat.templates", ""),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.globals |= shared | {
            "playground": playground_address,
            "plane": plane_address,
        }
        # Jinja would chain a map of its own to these for each template, which is slow to search.
        self.templates.make_globals = lambda _: self.templates.globals  # type: ignore
        self.templates.filters |= {
            "address": pattern_address,
            "card": card,
            "command": command_for,
            "counted": counted,
            "engines": lambda start: engines_text(growth_of(start)),
            "glosses": glosses_for,
            "log": math.log,
            "longest_lived": longest_lived,
            "origin": ORIGINS.get,
            "percent": percent,
            "picture": lambda pattern: seed_of(pattern).picture(),
            "running": running,
            "standing": standing,
            "thousands": "{:,}".format,
        }

    def counting(self, things: Iterable[Thing]) -> Iterator[Thing]:
        for thing in things:
            self._done += 1
            if not self._done % _TOLD_AFTER:
                self._watch(self._done)
            yield thing

    def open(self, address: str) -> TextIO:
        self._make_folder(address.rpartition("/")[0])
        return (self.folder / address).open("w", encoding="utf-8", errors="replace", newline="")

    def page(self, address: str, template: str, cards: str = "", **values: object) -> None:
        """The `cards` of a list go round the template, which would copy them at every step."""
        root = "../" * address.count("/")
        html = self.templates.get_template(template).render(root=root, **values)
        before, _, after = html.partition("<!-- cards -->")
        with self.open(address) as file:
            file.writelines((before, cards, after))

    def data(self, name: str, value: object) -> None:
        """JSON in a script, which unlike plain JSON can be loaded by a page opened from disk."""
        with self.open(f"data/{name}.js") as file:
            file.write(f'deliver("{name}",{_COMPACT.encode(value)});\n')

    def copy_static(self) -> None:
        for source in files("lifecat.templates").joinpath("static").iterdir():
            if source.name.endswith((".css", ".js", ".svg")):
                with self.open(f"static/{source.name}") as file:
                    file.write(source.read_text("utf-8"))
