"""A server under measurement, and a member's connection to it."""

import io
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import aiohttp
import httpx
import psutil

PORT = 9000
URL = f"http://127.0.0.1:{PORT}"


@contextmanager
def running(*arguments: str, ready_at: str) -> Iterator[psutil.Process]:
    with subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.DEVNULL) as child:
        try:
            with httpx.Client() as client:
                while not _answers(client, ready_at):
                    if child.poll() is not None:
                        raise SystemExit(f"{arguments[0]} did not start.")
                    time.sleep(0.02)
            yield psutil.Process(child.pid)
        finally:
            child.terminate()


def _answers(client: httpx.Client, url: str) -> bool:
    try:
        client.get(url)
    except httpx.TransportError:
        return False
    return True


def cpu_seconds(process: psutil.Process) -> float:
    """With its children's: Kith's worker, or the workers of a peer's server."""
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


@dataclass
class Arrival:
    """A reply, and how many milliseconds each piece of it took."""

    text: str = ""
    pieces: list[tuple[int, float]] = field(default_factory=list)

    @property
    def total(self) -> float:
        return self.pieces[-1][1]

    def time_of(self, marker: str) -> float | None:
        place = self.text.find(marker)
        return next(at for end, at in self.pieces if end > place) if place >= 0 else None

    def find(self, pattern: str) -> str:
        return re.search(pattern, self.text)[1]


async def timed(session: aiohttp.ClientSession, request: str, **options: Any) -> Arrival:
    method, path = request.split(" ", 1)
    arrival, start = Arrival(), time.perf_counter()
    text = io.StringIO()
    async with session.request(method, path, allow_redirects=False, **options) as response:
        if response.status >= 400:
            raise RuntimeError(f"{request} answered {response.status}")
        async for piece in response.content.iter_any():
            text.write(piece.decode(errors="replace"))
            arrival.pieces.append((text.tell(), (time.perf_counter() - start) * 1000))
    arrival.pieces.append((text.tell(), (time.perf_counter() - start) * 1000))
    arrival.text = text.getvalue()
    return arrival


def headers_of(name: str) -> dict[str, str]:
    """Enough for both the pages and the API."""
    from django.conf import settings
    from django.test import Client

    from community.actions.credentials import create_token
    from community.models import Member

    member, client, csrf = Member.objects.get(username=name), Client(), "x" * 32
    client.force_login(member)
    return {
        "Cookie": f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}; "
        f"{settings.CSRF_COOKIE_NAME}={csrf}",
        "X-CSRFToken": csrf,
        "Origin": URL,
        "Authorization": f"Bearer {create_token(member, 'Benchmark')}",
    }


def connect(url: str, headers: dict[str, str] | None = None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        url,
        headers={"Accept-Encoding": "gzip", **(headers or {})},
        connector=aiohttp.TCPConnector(limit=0),
    )
