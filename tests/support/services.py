"""Throwaway PostgreSQL and Redis servers, on free loopback ports."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from uuid import uuid4

IS_SCALED = bool(os.environ.get("KITH_TEST_SCALED"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return outcome


def program(name):
    """Debian keeps some servers off the PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert path, f"This needs {name} to be installed."
    return path


class Service:
    """A server in a folder of its own. It can be stopped and started again on the same port."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.process = None
        self.folder = Path(tempfile.mkdtemp(prefix="kith-service-"))
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        atexit.register(self.stop)
        if os.getuid() == 0:
            shutil.chown(self.folder, "nobody")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = self.spawn(*self.command())
        wait_until(self._is_up)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def spawn(self, name, *arguments):
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [program(name), *map(str, arguments)],
                cwd=self.folder,
                user="nobody" if os.getuid() == 0 else None,
                stdout=log,
                stderr=log,
            )

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self.is_ready()


class Redis(Service):
    """It saves nothing, so it always starts empty."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]


class PostgreSQL(Service):
    stop_signal = signal.SIGINT  # Without waiting for its clients

    def __init__(self):
        super().__init__()
        self._server_url = f"postgresql://kith@127.0.0.1:{self.port}"
        # English rules for sorting, as on most real servers, and unlike SQLite's.
        locale = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        setup = self.spawn("initdb", "data", "--username=kith", "--no-sync", *locale)
        assert setup.wait() == 0, (self.folder / "log").read_text()

    def command(self):
        address = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return ["postgres", "-D", "data", *address, "--fsync=off"]

    def is_ready(self):
        return subprocess.run([program("pg_isready"), "-qd", self._server_url]).returncode == 0

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"kith_{uuid4().hex}"
        with psycopg.connect(f"{self._server_url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._server_url}/{name}"


@cache
def shared_postgresql():
    """One for all of this process's tests."""
    server = PostgreSQL()
    server.start()
    return server
