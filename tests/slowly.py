"""The real command, or a Dask worker that preloads this, searching slowly and saving often.

A small census then lasts long enough to be interrupted, however fast the machine is.
"""

import time

from lifecat.cli import main
from lifecat.run import answers
from lifecat.run.plans import EFFORT, Plan
from lifecat.search.cycles import Cycles


def _with_a_pause(plan, first, end, effort, advance=Plan.advance):
    progress = advance(plan, first, end, effort)
    if effort == EFFORT:  # not while it estimates
        time.sleep(0.02 if isinstance(progress.found, Cycles) else 0.25)  # fates have few steps
    return progress


Plan.advance = _with_a_pause
answers._SAVE_SECONDS = 0.1

if __name__ == "__main__":
    main()
