"""How long a colleague's open takes to reach an open results page."""

import asyncio
import json
import time

import aiohttp

from benchmarks.speed.portal import timed
from benchmarks.speed.world import World

SOCKETS = 200
OPENS = 40


async def measure(
    watcher: aiohttp.ClientSession, colleague: aiohttp.ClientSession, world: World
) -> list[float]:
    """Every socket watches a search of its own, on a subject that is new to the community."""
    subjects = [f"{query} {time.time_ns():x}" for query in world.fresh_queries(SOCKETS)]
    sockets = [await _watch(watcher, subject) for subject in subjects]
    timings = []
    for subject, socket in list(zip(subjects, sockets, strict=True))[:OPENS]:
        reply = await timed(colleague, "GET /api/v1/search", params={"q": subject})
        hit = json.loads(reply.text)["web"][0]
        start = time.perf_counter()
        await timed(colleague, "POST /api/v1/opens", json={"token": hit["token"]})
        while hit["url"] not in (await socket.receive_json(timeout=30)).get("html", ""):
            pass
        timings.append((time.perf_counter() - start) * 1000)
        await asyncio.sleep(0.3)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return timings


async def _watch(session: aiohttp.ClientSession, subject: str) -> aiohttp.ClientWebSocketResponse:
    page = await timed(session, "GET /search", params={"q": subject})
    socket = await session.ws_connect("/ws/")
    await socket.send_json({"watch": "results", "key": page.find(r'"results" data-key="(\d+)"')})
    while "ready" not in await socket.receive_json(timeout=30):
        pass
    return socket
