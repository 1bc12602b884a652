"""Exit 1 means a failed gate and nothing else, although Python and click use it for much more."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from lineage_graph.errors import GateFailedError, LineageError, is_command
from lineage_graph.progress import say

INTERRUPTED = 130
_GRACE_SECONDS = 3


def exit_code_of(command: Callable[[], object]) -> int:
    with _noting_interrupts() as interrupts:
        earlier = is_command.set(True)
        try:
            command()
        except BaseException as error:
            # Drivers and dbt turn an interrupt into errors of their own.
            was_interrupted = interrupts or isinstance(error.__cause__ or error, KeyboardInterrupt)
            with suppress(OSError, KeyboardInterrupt):  # nobody may be listening
                say("Interrupted.") if was_interrupted else _explain(error)
            return INTERRUPTED if was_interrupted or interrupts else 1 if isinstance(error, GateFailedError) else 2
        finally:
            is_command.reset(earlier)
        return INTERRUPTED if interrupts else 0


def _explain(error: BaseException) -> None:
    if isinstance(error, click.ClickException):
        error.show()
    elif isinstance(error, GateFailedError):
        say(str(error))
    elif isinstance(error, LineageError):
        say(f"Error: {error}")
    elif not isinstance(error.__context__, BrokenPipeError):
        import traceback

        say(f"{traceback.format_exc()}Error: this is a bug in lineage_graph; please report it.")


@contextmanager
def _noting_interrupts() -> Iterator[list[int]]:
    interrupts: list[int] = []

    def note(number: int, _: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield interrupts
        return
    ended, (heard, wakeup) = threading.Event(), socket.socketpair()
    wakeup.setblocking(False)
    earlier = signal.set_wakeup_fd(wakeup.fileno())
    signal.signal(signal.SIGINT, note)
    threading.Thread(target=_end_if_stuck, args=(heard, ended), daemon=True).start()
    try:
        yield interrupts
    finally:
        ended.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(earlier)
        wakeup.close()


def _end_if_stuck(heard: socket.socket, ended: threading.Event) -> None:
    """Python handles no signal while a driver waits for its query. The engine rolls back what is left open."""
    with heard:
        while number := heard.recv(1):
            if number[0] == signal.SIGINT and not ended.wait(_GRACE_SECONDS):
                os._exit(INTERRUPTED)
