"""Time a whole process, and watch the memory of it and its children together."""

import os
import subprocess
import sys
import threading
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
    sizes, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.25):  # looking takes processor time from what is measured
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                sizes.append(sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))

    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    threading.Thread(target=watch, daemon=True).start()
    if process.wait():
        sys.exit(f"{command} failed")
    ended.set()
    return Cost(time.perf_counter() - started, max(sizes) / 1024**2)
