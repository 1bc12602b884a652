"""Messages and progress bars. Both go to stderr, so stdout holds only results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[[], object]]:
    """Yields a function to call after each step. Draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm  # here, to keep start-up quick for scripts

    with tqdm(desc=title, total=total, leave=False, file=sys.stderr, unit="") as bar:
        yield bar.update


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"
