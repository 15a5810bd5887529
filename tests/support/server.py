"""The `kith` command, run as a user runs it."""

import os
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.services import IS_SCALED, Redis, free_port, shared_postgresql, wait_until

ROOT = Path(__file__).parents[2]
PASSWORD = "correct horse battery"


class Server:
    """One `kith serve`. In scaled mode it has a database, a Redis and a worker of its own."""

    def __init__(self, folder, *, scaled=IS_SCALED, postgresql=None):
        self.folder = folder
        self.redis = Redis() if scaled else None
        self.workers = []
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._tokens = {}
        self._log = folder.with_suffix(f".{self.port}.log")
        self.env = {
            "KITH_DATA_DIR": str(folder),
            "KITH_DATABASE_URL": "",  # Not this process's own, when that is PostgreSQL
            "KITH_REDIS_URL": "",
            "KITH_ENGINES": "none",
            "KITH_MODEL": "none",
            "KITH_FETCH_NETWORKS": "127.0.0.0/8",
            "KITH_FETCH_DELAY": "0",
            "KITH_RATE_LIMIT": "0",
            "KITH_PASSWORD": PASSWORD,
            # Children refuse any connection but loopback, as this process does.
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests/support/offline")]),
        }
        if self.redis:
            self.env["KITH_DATABASE_URL"] = (postgresql or shared_postgresql()).new_database()
            self.env["KITH_REDIS_URL"] = self.redis.url

    def __enter__(self):
        if self.redis:
            self.redis.start()
        return self

    def __exit__(self, *_):
        self.stop()
        if self.redis:
            self.redis.stop()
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

    def start(self, command="serve", *, worker=True):
        self.process = self._spawn(command, "--port", str(self.port))
        wait_until(self._is_up, 170)
        if self.redis and worker and not self.workers:
            self.add_worker()

    def add_worker(self):
        self.workers.append(self._spawn("worker"))

    def twin(self):
        """Another web server for this scaled installation."""
        twin = Server(self.folder, scaled=False)
        twin.env, twin._tokens = self.env, self._tokens
        return twin

    def stop(self):
        self.kill_workers()
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.kill_workers()

    def kill_workers(self):
        while self.workers:
            worker = self.workers.pop()
            worker.kill()
            worker.wait()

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

    def _spawn(self, *arguments):
        with self._log.open("a") as log:
            command = [sys.executable, "-m", "kith", *arguments]
            return subprocess.Popen(command, env=os.environ | self.env, stdout=log, stderr=log)

    def _is_up(self):
        assert self.process.poll() is None, self.output
        try:
            return httpx.get(f"{self.url}/health").is_success
        except httpx.TransportError:
            return False


def wait_for_jobs(api):
    wait_until(lambda: api.get("/status").json()["pending_jobs"] == 0, 150)
