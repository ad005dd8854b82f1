"""Make one pickled call of `calls.py`, and pickle its times and its result.

python worker.py REQUEST REPLY
"""

import pickle
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

seconds, elapsed = [], []


def timed(work: Callable[[], Any], repeats: int = 1) -> Any:
    for _ in range(repeats):
        cpu_began, began = time.process_time(), time.perf_counter()
        result = work()
        seconds.append(time.process_time() - cpu_began)
        elapsed.append(time.perf_counter() - began)
    return result


request, reply = map(Path, sys.argv[1:])
with request.open("rb") as file:
    call = pickle.load(file)
result = call(timed=timed)
with reply.open("wb") as file:
    pickle.dump((statistics.median(seconds), statistics.median(elapsed), result), file)
