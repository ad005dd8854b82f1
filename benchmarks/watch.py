"""Run a command on some cores, and write what it cost to a JSON file.

    python -S watch.py REPORT N_CORES COMMAND...

Linux starts a child's peak memory at its parent's size. So each command is started
from this small process, and not from the one that holds the corpora.
"""

import json
import os
import sys
import time

report, n_cores, *command = sys.argv[1:]
cores = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, cores[-int(n_cores) :])

began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
cost = {
    "seconds": usage.ru_utime + usage.ru_stime,
    "elapsed": time.perf_counter() - began,
    "megabytes": usage.ru_maxrss / 1024,
}
with open(report, "w") as file:  # noqa: PTH123, since pathlib would add to the memory
    json.dump(cost, file)
sys.exit(os.waitstatus_to_exitcode(status))
