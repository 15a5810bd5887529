"""How fast files are imported, in how much memory, and what that costs other members."""

import argparse
import json
import os
import random
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import accumulate, product
from pathlib import Path

import httpx
import numpy as np

from benchmarks.harness import report, spread

PASSWORD = "correct horse battery"
BOOKMARKS = 10_000
ROUNDS = 3
VISITS_PER_PAGE = 4
TEN_YEARS = 10 * 365 * 86_400 * 10**6
NOW = 1_790_000_000 * 10**6
CHROME_LEAD = 11_644_473_600 * 10**6

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdklmrt", "aeio")]
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {"bookmarks": bookmarks, "visits": visits, "searches": searches}
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--visits", type=int, default=1_000_000)
    parser.add_argument(
        "--linkding", metavar="URL", help="a running one to fill, as http://NAME:PASSWORD@HOST:PORT"
    )
    options = parser.parse_args(argv)
    for name in [options.only] if options.only else parts:
        with tempfile.TemporaryDirectory(prefix="kith-bench-") as folder:
            parts[name](Path(folder), options)


# The measures


def bookmarks(folder: Path, options: argparse.Namespace) -> None:
    """From the start of the upload until a search finds the file's last bookmark."""
    ours, theirs = [], []
    for number in range(ROUNDS):
        file = write_bookmarks(folder / "bookmarks.html", number)
        kith = Kith(folder / str(number), "ada")
        with kith.serving():
            ada = signed_in(kith.url, "/accounts/login/", login="ada", password=PASSWORD)
            ours.append(until_found(ada, "/imports/", "file", file, "/history/", number))
        if options.linkding:
            url = httpx.URL(options.linkding)
            origin = str(url.copy_with(userinfo=b""))
            peer = signed_in(origin, "/login/", username=url.username, password=url.password)
            theirs.append(
                until_found(peer, "/settings/import", "import_file", file, "/bookmarks", number)
            )
    report(f"Import {BOOKMARKS:,} bookmarks, until searchable", f"{statistics.median(ours):.2f} s")
    if theirs:
        report("  linkding", f"{statistics.median(theirs):.2f} s")
        report("  share of its time", statistics.median(ours) / statistics.median(theirs), "0.5")


def visits(folder: Path, options: argparse.Namespace) -> None:
    """`kith import`, at a tenth of the size and at the whole."""
    for name, write in {"Chrome": write_chrome, "Takeout": write_takeout}.items():
        cost = []
        for count in [options.visits // 10, options.visits]:
            with tempfile.TemporaryDirectory(dir=folder) as run:
                file = write(Path(run, "history"), count)
                seconds, cpu, megabytes = Kith(Path(run), "ada").measure_import(file, count)
            cost.append(cpu / count)
            figure = f"{seconds:.0f} s, {cpu:.0f} s CPU, {megabytes:.0f} MB"
            report(f"Import {count:,} visits from {name}", figure, "500 MB")
        report("  CPU time per visit, against a tenth as many", cost[1] / cost[0], "about 1")


def searches(folder: Path, options: argparse.Namespace) -> None:
    """Ben searches about ten times a second, before and throughout Ada's import."""
    kith = Kith(folder, "ada", "ben")
    kith.measure_import(write_takeout(folder / "ben", 400), 400, "ben")
    file = write_takeout(folder / "history", options.visits)
    with kith.serving():
        ben, chance = kith.api("ben"), random.Random(0)

        def search() -> float:
            time.sleep(chance.expovariate(10))
            query, start = " ".join(some_words(chance, 2)), time.perf_counter()
            ben.get("/search", params={"q": query}).raise_for_status()
            return (time.perf_counter() - start) * 1000

        before = [search() for _ in range(330)][30:]
        ada = signed_in(kith.url, "/accounts/login/", login="ada", password=PASSWORD)
        start, during = time.perf_counter(), list[float]()
        progress = upload(ada, "/imports/", "file", file).headers["Location"]
        while "Stop and undo" in (page := ada.get(progress).text):
            during += [search() for _ in range(20)]
        assert "Done." in page
    report("Another member's searches, before", spread(before))
    report(f"  during an import of {options.visits:,} visits", spread(during))
    report("  p95, against before", np.percentile(during, 95) / np.percentile(before, 95), "2")
    report("  slowest search", f"{max(during):.0f} ms")
    report("  the import then takes", f"{time.perf_counter() - start:.0f} s")


# Kith and its peer, as their users meet them


class Kith:
    def __init__(self, folder: Path, *members: str) -> None:
        self.env = os.environ | {
            "KITH_DATA_DIR": str(folder / "data"),
            "KITH_ENGINES": "none",
            "KITH_MODEL": "none",
            "KITH_RATE_LIMIT": "0",
            "KITH_PASSWORD": PASSWORD,
        }
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.url = f"http://127.0.0.1:{probe.getsockname()[1]}"
        for name in members:
            self._run("adduser", name, "--community", "lab", "--sharing", "named")

    @contextmanager
    def serving(self) -> Iterator[None]:
        with self._start("serve", "--port", self.url.rpartition(":")[2]) as server:
            try:
                wait_until(lambda: httpx.get(f"{self.url}/health").is_success)
                ada = self.api("ada")
                wait_until(lambda: not ada.get("/status").json()["pending_jobs"])
                yield
            finally:
                server.terminate()

    def api(self, name: str) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self._run('token', name).strip()}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)

    def measure_import(self, file: Path, count: int, name: str = "ada") -> tuple[float, ...]:
        """Seconds, seconds of CPU time, and peak megabytes."""
        start = time.perf_counter()
        with self._start("import", str(file), "--member", name, "--no-fetch", "--json") as command:
            usage = os.wait4(command.pid, 0)[2]
            counts = json.loads(command.communicate()[0])
        assert counts["imported"] + counts["duplicates"] == count
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes

    def _start(self, *arguments: str) -> subprocess.Popen[str]:
        command = [sys.executable, "-m", "kith", *arguments]
        return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True)

    def _run(self, *arguments: str) -> str:
        return self._start(*arguments).communicate()[0]


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.04)
    raise TimeoutError


def signed_in(origin: str, path: str, **fields: str) -> httpx.Client:
    # linkding's server closes each connection without saying so.
    client = httpx.Client(base_url=origin, timeout=600, headers={"Connection": "close"})
    client.get(path)
    assert client.post(path, data=fields | csrf_field(client)).is_redirect
    return client


def csrf_field(client: httpx.Client) -> dict[str, str]:
    (token,) = [value for name, value in client.cookies.items() if "csrf" in name]
    return {"csrfmiddlewaretoken": token}


def upload(client: httpx.Client, path: str, field: str, file: Path) -> httpx.Response:
    with file.open("rb") as content:
        response = client.post(path, data=csrf_field(client), files={field: content})
    assert response.is_redirect
    return response


def until_found(
    client: httpx.Client, path: str, field: str, file: Path, search_path: str, number: int
) -> float:
    start = time.perf_counter()
    upload(client, path, field, file)
    query = {"q": f"omega{number}"}
    wait_until(lambda: f"/last-{number}" in client.get(search_path, params=query).text)
    return time.perf_counter() - start


# Invented files


def some_words(chance: random.Random, count: int) -> list[str]:
    return chance.choices(WORDS, cum_weights=_ZIPF, k=count)


def page(number: int) -> tuple[str, str]:
    site, *title = some_words(random.Random(number), 7)
    return f"https://{site}.example/{title[0]}/{title[1]}-{number}", " ".join(title).capitalize()


def history(count: int) -> Iterator[tuple[int, int]]:
    """Page numbers and times, newest first. A few pages are visited very often."""
    chance = random.Random(0)
    for index in range(count):
        newest, repeat = divmod(index, VISITS_PER_PAGE)
        number = int((newest + 1) ** chance.random()) - 1 if repeat else newest
        yield number, NOW - index * (TEN_YEARS // count)


def write_bookmarks(path: Path, number: int, count: int = BOOKMARKS) -> Path:
    """Each has two of a hundred tags, and every fifth a note."""
    chance, rows = random.Random(number), []
    pages = [page(number * count + index) for index in range(count - 1)]
    pages.append((f"https://example.org/last-{number}", f"Omega{number}"))
    for index, (url, title) in enumerate(pages):
        tags, added = ",".join(chance.sample(WORDS[:100], 2)), NOW // 10**6 - index * 3600
        rows.append(f'<DT><A HREF="{url}" ADD_DATE="{added}" TAGS="{tags}">{title}</A>')
        if index % 5 == 0:
            rows.append(f"<DD>{' '.join(some_words(chance, 12))}")
    path.write_text("\n".join(["<!DOCTYPE NETSCAPE-Bookmark-file-1>", "<DL><p>", *rows, "</DL>"]))
    return path


def write_takeout(path: Path, count: int) -> Path:
    with path.open("w") as file:
        file.write('{"Browser History": [')
        for index, (number, at) in enumerate(history(count)):
            url, title = page(number)
            visit = {"favicon_url": f"{url}/favicon.ico", "page_transition": "LINK"}
            visit |= {"title": title, "url": url, "client_id": "A" * 24}
            file.write("," * bool(index) + json.dumps({**visit, "time_usec": at}, indent=8))
        file.write("]}")
    return path


def write_chrome(path: Path, count: int) -> Path:
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title, last_visit_time, hidden);
            CREATE TABLE visits (id INTEGER PRIMARY KEY, url INTEGER, visit_time, transition);
            CREATE INDEX visits_url_index ON visits (url);"""
        )
        pages = ((number, *page(number)) for number in range(count // VISITS_PER_PAGE))
        database.executemany("INSERT INTO urls VALUES (?, ?, ?, 0, 0)", pages)
        rows = ((number, at + CHROME_LEAD) for number, at in history(count))
        database.executemany("INSERT INTO visits VALUES (NULL, ?, ?, 0x30000000)", rows)
    return path


if __name__ == "__main__":
    main(sys.argv[1:])
