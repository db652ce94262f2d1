"""The command line: parse options, call the API, print.

This file is the process's part, and imports nothing slow before it can handle Ctrl-C.
"""

import gc
import io
import os
import signal
import sys

STOPPED = 130


def main() -> None:
    """Run the command in `sys.argv`, and exit."""
    stops: list[int] = []

    def stop(number: int, _: object) -> None:
        if stops:  # A second signal does not wait for the first to finish closing.
            os._exit(STOPPED)
        stops.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, stop)  # a shell's `&` would ignore it
    signal.signal(signal.SIGTERM, stop)
    # An interrupt can land where Python only reports it, or where an import makes it another error.
    report = sys.unraisablehook
    sys.unraisablehook = lambda error: _leave(STOPPED) if stops else report(error)
    try:
        gc.set_threshold(50_000)  # imports and compiling make many objects, and little garbage
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, and slow to start
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        sys.stderr = sys.stderr or io.StringIO()  # or messages would go to standard output
        from .app import run

        _leave(run(sys.argv[1:]))
    except BaseException:
        if stops:
            _leave(STOPPED)
        raise


def _leave(status: int) -> None:
    """Exit now: all is saved, tidying up is slow, and a thread may be in a long compile."""
    try:
        sys.stdout.flush()
    finally:
        os._exit(status)
