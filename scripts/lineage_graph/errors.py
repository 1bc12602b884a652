"""The errors that users are meant to see. Each message names the cause."""

from contextvars import ContextVar

is_command = ContextVar("is_command", default=False)  # whether the user typed options, or passed arguments


class LineageError(Exception):
    """Bad input, or no answer can be given. The command exits 2."""


class BadRequestError(LineageError):
    """An argument has a value that it cannot take."""


class UnknownNameError(BadRequestError):
    """Nothing in the graph has this name. The message offers the nearest ones."""


class AmbiguousNameError(BadRequestError):
    """Several things in the graph have this name. The message lists them."""


class NoGraphError(LineageError):
    """No graph has been built there, or only part of one."""


class ConnectionFailedError(LineageError):
    """The warehouse cannot be reached, or the DuckDB file cannot be opened."""


class ProfileError(ConnectionFailedError):
    """The dbt profile is missing, or cannot be used."""


class StatementError(LineageError):
    """The warehouse refused a statement, as it does when a grant is missing."""


class GateFailedError(LineageError):
    """The answer is known, and it is no. The command exits 1."""


_KINDS: dict[str | None, type[LineageError]] = {
    None: LineageError,
    "bad_request": BadRequestError,
    "unknown_name": UnknownNameError,
    "ambiguous_name": AmbiguousNameError,
    "no_graph": NoGraphError,
}


def error_of_kind(kind: str | None) -> type[LineageError]:
    """The error for a kind that the macro fail() names."""
    return _KINDS[kind]


def argument(name: str, value: str | None = None) -> str:
    """As the user would write it: `--fail-on breaks`, or `fail_on="breaks"`."""
    if is_command.get():
        return f"--{name.replace('_', '-')}{f' {value}' if value else ''}"
    return f'{name}="{value}"' if value else name


def first_line(error: BaseException) -> str:
    return next((line.strip() for line in str(error).splitlines() if line.strip()), type(error).__name__)
