"""Members with open websockets, searching at a steady rate against real servers."""

import argparse
import asyncio
import contextlib
import html
import json
import random
import re
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
import psutil

from benchmarks.harness import report, spread
from tests.support.server import Server, wait_for_jobs
from tests.support.web import Request, Site, article, json_reply

ENGINE_SECONDS = 0.3
SHARE_OPENED = 0.2
TOPICS = 2000
SAMPLES = 5  # Of memory

# Run by `kith shell`. Signing in would spend the run's first minute hashing passwords.
ENROL = """
from django.test import Client
from community.actions import joining
from community.models import Member
for number in range({members}):
    member, client = Member.objects.create_user(f"sample{{number}}"), Client()
    joining.join(member, joining.ensure_community("lab"), "named")
    client.force_login(member)
    print(client.session.session_key)
"""


@dataclass
class Tally:
    first_part: list[float] = field(default_factory=list)
    whole_page: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    opens: int = 0
    news: int = 0


class Browser:
    """One member's tab. Like a real one, it opens a new socket for each results page."""

    def __init__(self, http: aiohttp.ClientSession, url: str, session: str, tally: Tally) -> None:
        self.http, self.url, self.tally = http, url, tally
        self.headers = {"Cookie": f"kith_session={session}", "Origin": url}
        self.listening: asyncio.Task[None] | None = None

    async def search(self, query: str, *, opens: int | None) -> None:
        try:
            page = await self._results_page(query)
            if self.listening:
                self.listening.cancel()
            self.listening = asyncio.create_task(self._listen(page))
            if opens is not None:
                path = html.unescape(re.findall(r'href="(/open\?[^"]+)"', page)[opens])
                async with self._get(path, allow_redirects=False):
                    self.tally.opens += 1
        except (aiohttp.ClientError, TimeoutError, IndexError) as error:
            self.tally.errors[str(getattr(error, "status", type(error).__name__))] += 1

    async def _results_page(self, query: str) -> str:
        start = time.perf_counter()
        async with self._get("/search", params={"q": query}) as response:
            first = await response.content.readany()
            self.tally.first_part.append((time.perf_counter() - start) * 1000)
            page = (first + await response.content.read()).decode()
        self.tally.whole_page.append((time.perf_counter() - start) * 1000)
        if f"{query} 9" not in page:
            self.tally.errors["no web results"] += 1
        return page

    async def _listen(self, page: str) -> None:
        [(key, since)] = re.findall(r'"results" data-key="(\d+)" data-since="([^"]+)"', page)
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            async with self.http.ws_connect(f"{self.url}/ws/", headers=self.headers) as socket:
                await socket.send_json({"watch": "results", "key": key, "since": since})
                async for message in socket:
                    self.tally.news += bool(json.loads(message.data).get("html"))
        self.tally.errors["socket closed"] += 1

    def _get(self, path: str, **options: object) -> contextlib.AbstractAsyncContextManager:
        return self.http.get(self.url + path, headers=self.headers, **options)


async def _drive(servers: list[Server], sessions: list[str], rate: float, seconds: float) -> Tally:
    """Searches start on time whether or not earlier ones have ended."""
    tally, chance = Tally(), random.Random(1)
    popularity = [1 / (rank + 20) for rank in range(TOPICS)]
    total = int(rate * seconds)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
        timeout=aiohttp.ClientTimeout(total=60),
        raise_for_status=True,
    ) as http:
        browsers = [
            Browser(http, servers[number % len(servers)].url, session, tally)
            for number, session in enumerate(sessions)
        ]
        start, cpu = time.monotonic(), _cpu_seconds(servers)
        async with asyncio.TaskGroup() as searches:
            for number in range(total):
                await asyncio.sleep(start + number / rate - time.monotonic())
                [topic] = chance.choices(range(TOPICS), popularity)
                opens = chance.randrange(3) if chance.random() < SHARE_OPENED else None
                browser = browsers[number % len(browsers)]
                searches.create_task(browser.search(f"topic{topic} subject{topic}", opens=opens))
                if (number + 1) % (total // SAMPLES) == 0:
                    elapsed = f"Memory of each process at {time.monotonic() - start:.0f} s, MB"
                    report(elapsed, [p.memory_info().rss >> 20 for p in _processes(servers)])
        spent = [
            1000 * (now - then) / total
            for then, now in zip(cpu, _cpu_seconds(servers), strict=True)
        ]
        report("CPU of each process for a search, ms", [round(ms, 1) for ms in spent])
        report("Searches a second", len(tally.whole_page) / (time.monotonic() - start), rate)
        listening = [browser.listening for browser in browsers if browser.listening]
        report("Sockets at the end", sum(not task.done() for task in listening), len(browsers))
        for task in listening:
            task.cancel()
        await asyncio.gather(*listening, return_exceptions=True)
    return tally


def _processes(servers: list[Server]) -> list[psutil.Process]:
    """The web servers, then the workers."""
    web = [psutil.Process(server.process.pid) for server in servers]
    return web + ([psutil.Process(w.pid) for w in servers[0].workers] or web[0].children())


def _cpu_seconds(servers: list[Server]) -> list[float]:
    return [sum(process.cpu_times()[:2]) for process in _processes(servers)]


def _web() -> Site:
    """An engine with ten pages for each query, and those pages."""
    site = Site()

    def search(request: Request) -> object:
        titles = [f"{request.query['q']} {number}" for number in range(10)]
        hits = [{"url": f"{site.url}/page?on={t.replace(' ', '-')}", "title": t} for t in titles]
        return json_reply({"results": hits}, delay=ENGINE_SECONDS)

    site.add("/search", search)
    site.add("/page", lambda r: article(r.query["on"], f"This is about {r.query['on']}. " * 50))
    return site


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scaled", action="store_true", help="two web servers and two workers")
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--rate", type=float, default=20, help="searches a second")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--model", default="none", help="the sentence model's folder")
    options = parser.parse_args(argv)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kith-load-")))
        site = stack.enter_context(_web())
        server = stack.enter_context(Server(folder / "data", scaled=options.scaled))
        server.env |= {
            "KITH_ENGINES": f"searxng={site.url}",
            "KITH_MODEL": options.model,
            "KITH_RATE_LIMIT": "300",
        }
        server.start()
        servers = [server]
        if options.scaled:
            server.add_worker()
            servers.append(stack.enter_context(server.twin()))
            servers[-1].start()
        enrolled = server.run("shell", "-v0", "-c", ENROL.format(members=options.members))
        tally = asyncio.run(_drive(servers, enrolled.stdout.split(), options.rate, options.seconds))
        ended = time.monotonic()
        wait_for_jobs(server.api("sample0"))
        report("The worker has caught up after", f"{time.monotonic() - ended:.0f} s")
        logs = "".join(each.output for each in servers)
        if logged := logs.count(" ERROR "):
            print(logs[logs.index(" ERROR ") :][:5000], file=sys.stderr)
    report("Community results on screen", spread(tally.first_part))
    report(f"Whole page, with an engine that takes {ENGINE_SECONDS} s", spread(tally.whole_page))
    report("Opens, and news sent to colleagues' pages", f"{tally.opens}, {tally.news}")
    report("Errors that members saw", dict(tally.errors) or 0, "0")
    report("Errors in the logs", logged, "0")
    if tally.errors or logged:
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
