"""The real command, or a Dask worker that preloads this, with a pause before each piece of search.

A small census then lasts long enough to be interrupted, however fast the machine is.
"""

import time

from lifecat.cli import main
from lifecat.search.tasks import EFFORT
from lifecat.search.units import Plan


def _after_a_pause(plan, first, end, effort, advance=Plan.advance):
    time.sleep(0.02 * (effort == EFFORT))  # but not while it estimates
    return advance(plan, first, end, effort)


Plan.advance = _after_a_pause

if __name__ == "__main__":
    main()
