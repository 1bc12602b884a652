"""Time `lineage parse` beside sqlglot.lineage, as whole processes: parse_speed.py [ARTIFACTS_DIR]"""

import statistics
import sys
import tempfile
from pathlib import Path

from measure import LINEAGE, measure

from support.estate import write_estate

ROUNDS = 5


def compare(folder: Path) -> None:
    commands: dict[str, list[str | Path]] = {
        "sqlglot.lineage": [sys.executable, Path(__file__).with_name("sqlglot_lineage.py"), folder],
        "lineage parse": [LINEAGE, "parse", folder],
        "lineage parse --jobs 1": [LINEAGE, "parse", folder, "--jobs", "1"],
    }
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    seconds = {name: statistics.median(each[name].seconds for each in rounds) for name in commands}
    for name in commands:
        memory, ratio = max(each[name].megabytes for each in rounds), seconds["sqlglot.lineage"] / seconds[name]
        print(f"{name:24}{seconds[name]:7.2f} s{memory:7.0f} MB{ratio:7.1f} times the baseline's speed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) < 2:
            write_estate(scratch, models=1000)
        compare(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
