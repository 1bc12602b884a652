"""Serve the dashboard over the demo's graph, from a throwaway Superset on loopback."""

import argparse
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bundle import write_bundle

USER = "admin"
_HOST = "127.0.0.1"
_START_SECONDS = 300
_CONFIG = Path(__file__).resolve().with_name("superset_config.py")


class ServeError(Exception):
    pass


@dataclass(frozen=True)
class Server:
    origin: str
    password: str
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"{self.origin}/superset/dashboard/lineage/"


@contextmanager
def serve(graph: Path, port: int = 0) -> Iterator[Server]:
    if not graph.is_file():
        raise ServeError(f"There is no graph at {graph}. Build it with `lineage demo`.")
    uri = f"duckdb:///{graph.resolve()}?access_mode=read_only&enable_external_access=false"
    with tempfile.TemporaryDirectory(prefix="lineage_bi_") as folder:
        bundle = Path(folder, "dashboard.zip")
        write_bundle(bundle, uri=uri, schema="main_lineage", column="fct_orders.net_revenue", asset="fct_orders")
        with throwaway_superset(port, bundle) as server:
            yield server


@contextmanager
def throwaway_superset(port: int = 0, bundle: Path | None = None, config: Path = _CONFIG) -> Iterator[Server]:
    """Port 0 takes any free one. Superset's own files last only as long as the server."""
    password = secrets.token_urlsafe(12)
    with _listen(port) as listener, tempfile.TemporaryDirectory(prefix="lineage_bi_") as folder:
        home = Path(folder)
        env = os.environ | {
            "SUPERSET_HOME": folder,
            "SUPERSET_CONFIG_PATH": str(config),
            "SUPERSET_SECRET_KEY": secrets.token_urlsafe(42),
            "SCARF_ANALYTICS": "false",
        }
        _set_up(env, bundle, password)
        origin = f"http://{_HOST}:{listener.getsockname()[1]}"
        with _start(home, env, listener) as process:
            try:
                listener.close()  # so that a server that dies refuses the request below
                _wait_for(origin, home)
                yield Server(origin, password, process)
            finally:
                process.send_signal(signal.SIGINT)  # SIGTERM would wait for the browser's open connections


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except (OSError, OverflowError) as error:
        raise ServeError(f"Cannot listen on port {port}: {error}. Choose another with BI_PORT.") from error


def _set_up(env: dict[str, str], bundle: Path | None, password: str) -> None:
    def superset(*args: str, typed: str = "") -> None:
        command = [str(Path(sys.executable).with_name("superset")), *args]
        # In a session of its own, it takes the password from stdin and not from the terminal.
        done = subprocess.run(command, input=typed, env=env, capture_output=True, text=True, start_new_session=True)
        if done.returncode:
            raise ServeError(f"`superset {args[0]}` failed:\n{done.stdout}{done.stderr}")

    superset("db", "upgrade")
    superset("init")
    person = ["--username", USER, "--firstname", "Demo", "--lastname", "User", "--email", "demo@example.com"]
    superset("fab", "create-admin", *person, typed=f"{password}\n{password}\n")
    if bundle:
        superset("import-dashboards", "--path", str(bundle), "--username", USER)


def _start(home: Path, env: dict[str, str], listener: socket.socket) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "gunicorn", "--bind", f"fd://{listener.fileno()}", "--no-control-socket"]
    command += ["--threads", "4", "--timeout", str(_START_SECONDS), "superset.app:create_app()"]
    with (home / "server.log").open("w") as log:
        return subprocess.Popen(command, env=env, cwd=home, stdout=log, stderr=log, pass_fds=[listener.fileno()])


def _wait_for(origin: str, home: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"{origin}/health", timeout=_START_SECONDS).close()
    except OSError as error:
        raise ServeError(f"Superset did not start:\n{(home / 'server.log').read_text()}") from error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path, help="The retail.duckdb that `lineage demo` built.")
    parser.add_argument("--port", type=int, default=8088, help="0 takes any free port.")
    args = parser.parse_args()
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    print("Setting up Superset, which takes a minute or two.", flush=True)
    try:
        with suppress(KeyboardInterrupt), serve(args.graph, args.port) as server:
            print(f"\n  {server.url}\n  user: {USER}\n  password: {server.password}\n\nCtrl-C stops it.", flush=True)
            sys.exit(f"Superset stopped with status {server.process.wait()}.")
    except ServeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
