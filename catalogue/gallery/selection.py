"""Saying which part of the catalogue a gallery shows."""

import re

from ..census.filter import FRACTIONAL, WHOLE, Filter, Order


def selection_of(where: Filter, order: Order, cut: int | None) -> str:
    """The filter in words, or nothing for the whole catalogue. `cut` is a limit that was hit."""
    ranges = ((key.replace("_", " "), getattr(where, key)) for key in (*WHOLE, *FRACTIONAL))
    keys = ", then ".join("descending " * down + key.replace("_", " ") for key, down in order)
    terms = [
        where.rule,
        where.topology,
        where.grid and f"on {where.grid.size}",
        *(re.sub("-$", " or more", f"{key} {wanted}") for key, wanted in ranges if wanted),
        {True: "free", False: "walled", None: None}[where.free],
        where.max_population and f"population up to {where.max_population}",
        where.symmetry and f"symmetry {where.symmetry}{' about the centre' * bool(where.grid)}",
        where.kind,
        where.named and "named",
        where.name is not None and f"names that contain “{where.name}”",
        cut is not None and f"the first {cut:,}{f' by {keys}' * bool(keys)}",
    ]
    return ", ".join(term for term in terms if isinstance(term, str))
