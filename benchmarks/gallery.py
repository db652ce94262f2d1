"""How do the gallery's time, memory and size grow from about 10,000 patterns to 100,000?

    python benchmarks/gallery.py

The catalogues are real ones: Life's still lifes and period-2 oscillators, a good share of them
constellations, whose parts cost the most. Each is built in a new process, start-up included.
"""

import re
import tempfile
from pathlib import Path

from measuring import conclude, lifecat

CATALOGUES = ([(6, 7)], [(7, 7), (5, 9), (4, 10)])  # each adds to the one before


def weight(page: Path, site: Path) -> int:
    """The bytes that a page loads before it shows a pattern, with the largest data file it may."""
    needs = re.findall(r'<(?:link|script) [^>]*(?:href|src)="([^"]+)"', page.read_text("utf-8"))
    total = sum(path.stat().st_size for path in (page, *(page.parent / name for name in needs)))
    if data := {"search.html": "cards", "view.html": "portraits", "play.html": "portraits"}.get(
        page.name
    ):
        total += (site / "data/index.js").stat().st_size
        total += max(path.stat().st_size for path in site.glob(f"data/{data}-*.js"))
    return total


def measure(folder: Path, grids: list[tuple[int, int]]) -> dict[str, float]:
    db, site = folder / "catalogue.db", folder / "site"
    for rows, cols in grids:
        lifecat("populate", "--db", db, "--rows", rows, "--cols", cols, "--period", "1-2", "--yes")
    seconds, cpu, memory = lifecat("gallery", "--db", db, "--out", site)
    with (site / "catalogue.json").open() as lines:
        patterns = sum(line.startswith("{") for line in lines)
    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    return {
        "patterns": patterns,
        "patterns a second": patterns / seconds,
        "patterns a CPU second": patterns / cpu,
        "peak memory, bytes": memory,
        "site, bytes": sum(sizes),
        "bytes a pattern": sum(sizes) / patterns,
        "files": len(sizes),
        "heaviest page, bytes": max(weight(page, site) for page in site.rglob("*.html")),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(Path(folder), grids) for grids in CATALOGUES)
    for key in small:
        print(f"{key:24}{small[key]:>14,.0f}{large[key]:>14,.0f}")
    conclude()


if __name__ == "__main__":
    main()
