"""Run a command without its output, and print its seconds, CPU seconds and bytes at the peak.

A process's peak starts from that of its parent. So this small one stands between a benchmark,
which may have grown large, and the command that it measures.
"""

import os
import subprocess
import sys
import time

MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss

began = time.perf_counter()
with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as process:
    _, status, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * MEMORY_UNIT)
sys.exit(bool(status))
