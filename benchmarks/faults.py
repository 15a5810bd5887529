"""Kill and restart each part of Kith under load, then count what it acknowledged."""

import argparse
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.harness import report
from tests.hosting.sample import tables_of
from tests.support.browsing import Tab
from tests.support.server import Server
from tests.support.services import PostgreSQL, wait_until
from tests.support.web import Site, article, json_reply

MEMBERS = ["ada", "ben", "cy"]
BOOKMARKS_PER_IMPORT = 50
ROUNDS_PER_IMPORT = 10
SECONDS_BETWEEN_ROUNDS = 2
PATIENCE_SECONDS = 120


@dataclass
class Ledger:
    """The addresses that Kith acknowledged, and the replies that it should never have given."""

    acknowledged: dict[str, list[str]] = field(
        default_factory=lambda: {kind: [] for kind in ["open", "visit", "share", "import"]}
    )
    wrong_replies: list[int] = field(default_factory=list)
    retries: int = 0
    rounds: int = 0  # How often each fault happened


class Member:
    """Repeats each request until it is acknowledged, so a lost reply means a duplicate."""

    def __init__(self, name: str, server: Server, site: Site, ledger: Ledger) -> None:
        self.name, self.site, self.ledger = name, site, ledger
        self.api, self.tab = server.api(name), Tab(server, name)

    def work(self, stopping: threading.Event) -> None:
        for number in count():
            label = f"{self.name}{number}"
            self.open(label)
            self.visit(label)
            self.share(label)
            if number % ROUNDS_PER_IMPORT == 0:
                self.upload(label)
            if stopping.wait(SECONDS_BETWEEN_ROUNDS):
                return

    def open(self, label: str) -> None:
        [hit] = self._send(lambda: self.api.get("/search", params={"q": label})).json()["web"]
        self._send(lambda: self.api.post("/opens", json={"token": hit["token"]}))
        self.ledger.acknowledged["open"].append(hit["url"])

    def visit(self, label: str) -> None:
        visit = {"url": self._address("visit", label), "at": "2024-05-01T12:00:00Z"}
        self._send(lambda: self.api.post("/visits", json=[visit]))
        self.ledger.acknowledged["visit"].append(visit["url"])

    def share(self, label: str) -> None:
        share = {"url": self._address("share", label), "title": label}
        self._send(lambda: self.api.post("/shares", json=share))
        self.ledger.acknowledged["share"].append(share["url"])

    def upload(self, label: str) -> None:
        urls = [self._address("import", f"{label}-{n}") for n in range(BOOKMARKS_PER_IMPORT)]
        links = "".join(f'<DT><A HREF="{url}" ADD_DATE="1700000000">Saved</A>\n' for url in urls)
        file = ("bookmarks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{links}</DL>")
        # 400 says that the member has too many imports waiting for a worker.
        self._send(lambda: self.tab.post("/imports/", {"file": file}), not_yet={400, 503})
        self.ledger.acknowledged["import"].extend(urls)

    def _address(self, kind: str, label: str) -> str:
        return f"{self.site.url}/page?{kind}={label}"

    def _send(self, request: Callable[[], httpx.Response], not_yet: Any = (503,)) -> Any:
        def attempt() -> httpx.Response | None:
            try:
                response = request()
            except httpx.TransportError:
                response = None
            if response and not response.is_error:
                return response
            if response and response.status_code not in not_yet:
                self.ledger.wrong_replies.append(response.status_code)
            self.ledger.retries += 1
            return None

        return wait_until(attempt, PATIENCE_SECONDS)


class Faults:
    """Each method breaks one part for as long as its block lasts."""

    def __init__(self, server: Server, postgresql: PostgreSQL | None) -> None:
        self.server, self.postgresql = server, postgresql

    @contextmanager
    def kill_the_web_server(self) -> Iterator[None]:
        self.server.process.kill()
        self.server.process.wait()
        yield
        self.server.start()

    @contextmanager
    def kill_a_worker(self) -> Iterator[None]:
        if self.server.redis:
            worker = self.server.workers.pop(0)
            worker.kill()
            worker.wait()
            yield
            self.server.add_worker()
        else:
            wait_until(psutil.Process(self.server.process.pid).children)[0].kill()
            yield

    @contextmanager
    def restart_redis_empty(self) -> Iterator[None]:
        self.server.redis.process.kill()
        self.server.redis.process.wait()
        yield
        self.server.redis.start()

    @contextmanager
    def restart_postgresql(self) -> Iterator[None]:
        assert self.postgresql
        self.postgresql.stop()
        yield
        self.postgresql.start()


def run(folder: Path, *, scaled: bool, times: int, minutes: float) -> tuple[Ledger, dict[str, int]]:
    """What was acknowledged, and counts of what went wrong, which should all be zero."""
    with ExitStack() as stack:
        site = stack.enter_context(_site())
        postgresql = stack.enter_context(PostgreSQL()) if scaled else None
        server = stack.enter_context(Server(folder / "data", scaled=scaled, postgresql=postgresql))
        server.env["KITH_ENGINES"] = f"searxng={site.url}"
        server.enrol(**dict.fromkeys([*MEMBERS, "probe"], "named"))
        server.start()
        servers = [server]
        if scaled:
            server.add_worker()
            servers.append(stack.enter_context(server.twin()))
            servers[-1].start()
        ledger, stopping = Ledger(), threading.Event()
        members = [
            Member(name, servers[n % len(servers)], site, ledger) for n, name in enumerate(MEMBERS)
        ]
        probe = Member("probe", server, site, Ledger(ledger.acknowledged))
        with ThreadPoolExecutor() as threads:
            load = [threads.submit(member.work, stopping) for member in members]
            try:
                ledger.rounds = _inflict(Faults(server, postgresql), probe, times, minutes)
            finally:
                stopping.set()
            for work in load:
                work.result()
        return ledger, {
            **_audit(ledger, _settled_tables(server)),
            "replies other than success or 503": len(ledger.wrong_replies),
            "requests failed while a worker or Redis was down": probe.ledger.retries,
        }


def _inflict(faults: Faults, probe: Member, times: int, minutes: float) -> int:
    # With whether members may notice it
    plan = [(faults.kill_the_web_server, True), (faults.kill_a_worker, False)]
    if faults.postgresql:
        plan += [(faults.restart_redis_empty, False), (faults.restart_postgresql, True)]
    deadline = time.monotonic() + 60 * minutes
    for number in range(times):
        if time.monotonic() > deadline:
            return number
        for fault, is_noticed in plan:
            label = f"{fault.__name__.replace('_', '')}{number}"
            with fault():
                if not is_noticed:
                    Tab(faults.server, probe.name).search(label)
                    probe.open(label)
                time.sleep(0.5)
            # The next fault must find the workers at work: this page is fetched by one.
            Member(probe.name, faults.server, probe.site, Ledger()).visit(label)
            wait_until(
                lambda label=label: any(r.query.get("visit") == label for r in probe.site.requests),
                PATIENCE_SECONDS,
            )
    return times


def _settled_tables(server: Server) -> dict[str, list[dict[str, Any]]]:
    """Once no job is due, running or waiting to be tried again."""

    def settled() -> Any:
        if server.api(MEMBERS[0]).get("/status").json()["pending_jobs"]:
            return None
        tables = tables_of(server)
        return (
            not any(job["attempts"] and job["state"] != "failed" for job in tables["kith.job"])
            and tables
        )

    return wait_until(settled, 5 * PATIENCE_SECONDS)


def _audit(ledger: Ledger, tables: dict[str, list[dict[str, Any]]]) -> dict[str, int]:
    links = {row["id"]: row["url"] for row in tables["community.link"]}
    pages = {row["id"]: row["url"] for row in tables["profiles.page"]}
    opens = Counter(links[row["link_id"]] for row in tables["community.open"])
    visits = Counter(pages[row["page_id"]] for row in tables["profiles.visit"])
    failed = [job for job in tables["kith.job"] if job["state"] == "failed"]
    counted = {"open": [opens, visits], "share": [opens], "visit": [visits], "import": [visits]}
    counts = [
        counter[url]
        for kind, urls in ledger.acknowledged.items()
        for counter in counted[kind]
        for url in urls
    ]
    return {
        "lost": counts.count(0),
        "counted twice": sum(times > 1 for times in counts),
        "pages left unread": sum(row["reading"] == "waiting" for row in tables["profiles.page"]),
        "jobs failed for good": len(failed),
        **Counter(f"  {job['kind']}, with {job['error']}" for job in failed),
    }


def _site() -> Site:
    """An engine with one page for each query, and those pages."""
    site = Site()
    site.add("/page", lambda request: article(str(request.query), "Bees make honey. " * 30))
    site.add(
        "/search",
        lambda request: json_reply(
            {"results": [{"url": f"{site.url}/page?open={request.query['q']}", "title": "Found"}]}
        ),
    )
    return site


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scaled", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--times", type=int, default=20, help="how often each fault happens")
    parser.add_argument("--minutes", type=float, default=60, help="start no round after this")
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="kith-faults-") as folder:
        ledger, wrongs = run(
            Path(folder), scaled=options.scaled, times=options.times, minutes=options.minutes
        )
    report("Times that each fault happened", ledger.rounds, options.times)
    for kind, urls in ledger.acknowledged.items():
        report(f"Addresses acknowledged, by {kind}", len(urls))
    report("Requests repeated", ledger.retries)
    for wrong, number in wrongs.items():
        report(wrong[0].upper() + wrong[1:], number, "0")
    if any(wrongs.values()):
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
