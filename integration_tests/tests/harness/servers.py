"""Each engine as a context manager that yields a profile output, less its schema."""

import glob
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import yaml

from lineage_graph.package import PACKAGE_DIR

DATABASE = "lineage_test"


@contextmanager
def duckdb():
    yield {"type": "duckdb", "threads": 2}


@contextmanager
def postgres():
    installed = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]
    assert installed[-1], "Postgres is not installed: no initdb on PATH or under /usr/lib/postgresql"
    binaries = Path(installed[-1]).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root
    port, password = _free_port(), secrets.token_hex(12)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
        data = f"{folder}/data"
        # ICU sorts text unlike the other engines, as most real servers do.
        options = f"-U lineage -A scram-sha-256 --pwfile {folder}/password -E UTF8 --locale C --no-sync"
        options += " --locale-provider icu --icu-locale en-US"
        subprocess.run(
            [binaries / "initdb", data, *options.split()], user=user, cwd=folder, check=True, capture_output=True
        )
        server = [binaries / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", folder, "-F"]
        with _running(server, port, user=user, cwd=folder):
            create = [binaries / "createdb", "-h", "127.0.0.1", "-p", str(port), "-U", "lineage", DATABASE]
            environment = {**os.environ, "PGPASSWORD": password}
            _wait_until(lambda: subprocess.run(create, env=environment, capture_output=True).returncode == 0)
            os.environ["LINEAGE_TEST_PASSWORD"] = password
            yield {
                "type": "postgres",
                "host": "127.0.0.1",
                "port": port,
                "user": "lineage",
                "password": "{{ env_var('LINEAGE_TEST_PASSWORD') }}",
                "dbname": DATABASE,
                "threads": 2,
            }


@contextmanager
def snowflake():
    # Without these the connector probes cloud metadata addresses when it logs in.
    os.environ |= {
        "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        "SF_OCSP_RESPONSE_CACHE_SERVER_ENABLED": "false",
        "NO_PROXY": "127.0.0.1",
    }
    port = _free_port()
    with _running(
        [PACKAGE_DIR / ".venv-emulator/bin/python", "-P", Path(__file__).with_name("emulator.py"), str(port)], port
    ):
        yield {
            "type": "snowflake",
            "account": "fakesnow",
            "user": "fake",
            "password": "emulated",
            "host": "127.0.0.1",
            "port": port,
            "protocol": "http",
            "database": DATABASE.upper(),
            "threads": 1,
            "insecure_mode": True,
            "platform_detection_timeout_seconds": 0.0,
            "connect_retries": 0,
        }


@contextmanager
def snowflake_account():
    name = os.environ.get("SNOWFLAKE_TEST_PROFILE")
    assert name, "Set SNOWFLAKE_TEST_PROFILE to a Snowflake profile in your profiles.yml: see docs/warehouses.md"
    folder = Path(os.environ.get("DBT_PROFILES_DIR") or Path.home() / ".dbt")
    profile = yaml.safe_load((folder / "profiles.yml").read_text())[name]
    yield profile["outputs"][profile["target"]] | {"database": DATABASE.upper()}


SERVERS = {"duckdb": duckdb, "postgres": postgres, "snowflake": snowflake, "snowflake-account": snowflake_account}


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def _running(command, port, **options):
    def is_listening():
        assert process.poll() is None, f"{command[0]} exited"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        _wait_until(is_listening)
        yield
    finally:
        process.send_signal(signal.SIGINT)  # Postgres then does not wait for open connections
        process.wait(60)


def _wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the server did not start"
        time.sleep(0.2)
