"""Time a whole process, and watch the memory of it and its children together."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

LINEAGE = Path(sys.executable).with_name("lineage")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the sum of resident sizes, which counts shared pages twice


def measure(command: Sequence[str | Path]) -> Cost:
    # Installed packages have their bytecode; a checkout gets it on the first run.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    while True:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            if process.wait(0.1):
                sys.exit(f"{command} failed")
            return Cost(time.perf_counter() - started, peak / 1024**2)
