"""Sets of work units, held as sorted, disjoint, half-open spans of their numbers."""

from collections.abc import Iterable

Span = tuple[int, int]


def merged(spans: Iterable[Span]) -> list[Span]:
    whole: list[Span] = []
    for first, end in sorted(spans):
        if whole and first <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(whole[-1][1], end)
        elif first < end:
            whole.append((first, end))
    return whole


def gaps(span: Span, covered: list[Span]) -> list[Span]:
    """The parts of `span` outside the merged spans `covered`."""
    (first, end), left = span, []
    for start, stop in covered:
        if start >= end:
            break
        if start > first:
            left.append((first, start))
        first = max(first, stop)
    return [*left, (first, end)] if first < end else left
