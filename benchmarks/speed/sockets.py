"""How long a colleague's open takes to reach an open results page."""

import asyncio
import json
import time

import aiohttp

from benchmarks.speed.portal import timed
from benchmarks.speed.world import World

SOCKETS = 200
PATIENCE_SECONDS = 5


async def measure(
    watcher: aiohttp.ClientSession, colleague: aiohttp.ClientSession, world: World
) -> list[float]:
    """Every socket watches a search of its own, on a subject that is new to the community."""
    subjects = [f"{query} {time.time_ns():x}" for query in world.fresh_queries(SOCKETS)]
    pages = {subject: asyncio.Queue[str]() for subject in subjects}
    listening = [await _watch(watcher, subject, news) for subject, news in pages.items()]
    timings = []
    for subject, news in pages.items():
        reply = await timed(colleague, "GET /api/v1/search", params={"q": subject})
        hit = json.loads(reply.text)["web"][0]
        start = time.perf_counter()
        await timed(colleague, "POST /api/v1/opens", json={"token": hit["token"]})
        try:
            while hit["url"] not in await asyncio.wait_for(news.get(), PATIENCE_SECONDS):
                pass
        except TimeoutError:
            if await _is_promoted(watcher, subject, hit["url"]):  # Otherwise it was no news.
                raise
        else:
            timings.append((time.perf_counter() - start) * 1000)
        await asyncio.sleep(0.3)
    assert all(task.cancel() for task in listening), "A socket was closed."
    return timings


async def _is_promoted(session: aiohttp.ClientSession, subject: str, url: str) -> bool:
    reply = await timed(session, "GET /api/v1/search", params={"q": subject})
    links = json.loads(reply.text)["community"]
    return any(link["promoted"] for link in links if link["url"] == url)


async def _watch(
    session: aiohttp.ClientSession, subject: str, news: asyncio.Queue[str]
) -> asyncio.Task[None]:
    """A socket that is not read answers no ping, and the server would close it."""
    page = await timed(session, "GET /search", params={"q": subject})
    socket = await session.ws_connect("/ws/")
    await socket.send_json({"watch": "results", "key": page.find(r'"results" data-key="(\d+)"')})
    while "ready" not in await socket.receive_json(timeout=30):
        pass

    async def listen() -> None:
        async with socket:
            async for message in socket:
                news.put_nowait(message.json().get("html", ""))

    return asyncio.create_task(listen())
