"""Numbers as people read them."""

from decimal import Decimal

DAY = 24 * 3600
_TIMES = {"years": 365.25 * DAY, "days": DAY, "hours": 3600, "minutes": 60}
_SIZES = {"PB": 1e15, "TB": 1e12, "GB": 1e9, "MB": 1e6, "kB": 1e3}


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 pattern" or "2,500 patterns"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def percent(share: float) -> str:
    """To three significant figures, however small it is."""
    return f"{Decimal(f'{100 * share:.3g}'):f}%"


def rounded(number: float) -> str:
    """To two significant figures."""
    return f"{float(f'{number:.2g}'):,.12g}"


def duration(seconds: float) -> str:
    for unit, length in _TIMES.items():
        if seconds >= 2 * length:
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(max(seconds, 0.1))} seconds"


def disk_space(size: float) -> str:
    for unit, length in _SIZES.items():
        if size >= length:
            return f"{rounded(size / length)} {unit}"
    return f"{rounded(size)} bytes"


def percent_within(share: float, interval: tuple[float, float] | None) -> str:
    """Such as "20% (18% to 23%)" for the share of a sample."""
    within = f" ({percent(interval[0])} to {percent(interval[1])})" if interval else ""
    return f"{percent(share)}{within}"


def few(names: list[str], most: int = 3) -> str:
    """The first of some names, and how many more there are."""
    shown = ("; " if any("," in name for name in names) else ", ").join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
