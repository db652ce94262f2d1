"""The command line: parse options, call the API, print.

This file is the process's part, and imports nothing slow before it can handle Ctrl-C.
"""

import io
import os
import signal
import sys

STOPPED = 130


def main() -> None:
    """Run the command in `sys.argv`, and exit."""
    stops = []

    def stop(number: int, _: object) -> None:
        stops.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, stop)  # a shell's `&` would ignore it
    signal.signal(signal.SIGTERM, stop)
    # An interrupt can land where Python only reports it, or where an import makes it another error.
    report = sys.unraisablehook
    sys.unraisablehook = lambda error: _leave(STOPPED) if stops else report(error)
    try:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, and slow to start
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        from .app import run

        if status := run(sys.argv[1:]):
            _leave(status)
    except BaseException:
        if stops:
            _leave(STOPPED)
        raise


def _leave(status: int) -> None:
    """Exit now: a thread may be in a long compile, and holds nothing that needs saving."""
    try:
        sys.stdout.flush()
    finally:
        os._exit(status)
