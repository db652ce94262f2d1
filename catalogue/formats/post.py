"""A pattern as a post for the forums at conwaylife.com, in their BBCode."""

from urllib.parse import quote

from ..life.rule import Rule
from ..patterns.pattern import Pattern
from ..patterns.wording import type_of
from .exhibit import Exhibit

_NO_TAGS = str.maketrans("[]", "()")


def post_file(exhibit: Exhibit) -> str:
    lines = [f"[b]{exhibit.name.translate(_NO_TAGS)}[/b]"] if exhibit.name else []
    if p := exhibit.pattern:
        facts = [type_of(p).removeprefix("free ").capitalize(), f"period {p.period}", p.speed]
        lines.append(", ".join(filter(None, facts)))
        lines.append(f"{'apgcode' if p.free else 'lifecat id'}: {p.id}")
        lines.append(f"Works in: {p.rule_range}")
    elif exhibit.fate:
        lines.append(exhibit.fate)
    lines.append(f"[code]\n{exhibit.rle}\n[/code]")
    if p and (address := catagolue_address(p)):
        lines.append(f"[url]{address}[/url]")
    return "\n".join([*lines, ""])


def slug(rule: Rule) -> str:
    """The rule as Catagolue spells it: b3s23."""
    return rule.lower().replace("/", "")


def catagolue_address(pattern: Pattern) -> str | None:
    if not pattern.free:
        return None
    return f"https://catagolue.hatsya.com/object/{quote(pattern.id)}/{slug(pattern.rule)}"
