"""The real command, or a Dask worker that preloads this, searching slowly and saving often.

A small census then lasts long enough to be interrupted, however fast the machine is.
"""

import time

from lifecat.api import running
from lifecat.cli import main
from lifecat.search.running.tasks import EFFORT
from lifecat.search.running.units import Plan


def _after_a_pause(plan, first, end, effort, advance=Plan.advance):
    time.sleep(0.02 * (effort == EFFORT))  # but not while it estimates
    return advance(plan, first, end, effort)


Plan.advance = _after_a_pause
running._SAVE_SECONDS = 0.1

if __name__ == "__main__":
    main()
