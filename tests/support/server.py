"""The `kith` command, run as a user runs it."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.support.cast import PASSWORD

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return outcome


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._tokens = {}
        self._log = folder.with_suffix(".log")
        self.env = {
            "KITH_DATA_DIR": str(folder),
            "KITH_ENGINES": "none",
            "KITH_MODEL": "none",
            "KITH_FETCH_NETWORKS": "127.0.0.0/8",
            "KITH_FETCH_DELAY": "0",
            "KITH_RATE_LIMIT": "0",
            "KITH_PASSWORD": PASSWORD,
            # Children refuse any connection but loopback, as this process does.
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests/support/offline")]),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait()
        assert "Tests may only connect to loopback" not in self.output

    @property
    def output(self):
        return self._log.read_text() if self._log.exists() else ""

    def run(self, *arguments, check=True):
        command = [sys.executable, "-m", "kith", *map(str, arguments)]
        done = subprocess.run(
            command,
            env=os.environ | self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def enrol(self, community="lab", **sharing_by_name):
        for name, sharing in sharing_by_name.items():
            self.run("adduser", name, "--community", community, "--sharing", sharing)

    def start(self, command="serve"):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "kith", command, "--port", str(self.port)],
                env=os.environ | self.env,
                stdout=log,
                stderr=log,
            )
        wait_until(self._is_up)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def api(self, name):
        if name not in self._tokens:
            self._tokens[name] = self.run("token", name).stdout.strip()
        headers = {"Authorization": f"Bearer {self._tokens[name]}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=30)

    def sign_in(self, browser, name, password=PASSWORD, **context_options):
        page = browser.new_context(base_url=self.url, **context_options).new_page()
        page.goto("/accounts/login/")
        page.fill("[name=login]", name)
        page.fill("[name=password]", password)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    def _is_up(self):
        assert self.process.poll() is None, self.output
        try:
            return httpx.get(f"{self.url}/health").is_success
        except httpx.TransportError:
            return False


def wait_for_jobs(api):
    wait_until(lambda: api.get("/status").json()["pending_jobs"] == 0)
