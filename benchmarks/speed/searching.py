"""The results page, measured alike for Kith and SearXNG."""

import asyncio
import re
import time

import aiohttp
import numpy as np
import psutil

from benchmarks.speed.engines import SLOW
from benchmarks.speed.portal import Arrival, cpu_seconds, timed
from benchmarks.speed.world import World

AT_ONCE = 16
PAGES_FOR_CPU = 300

FIRST_PART = "Engines at 300 and 1,500 ms: first results on screen, ms"
FIRST_WEB = "The same: first web result, ms"
THROUGHPUT = "The same, 16 at once: searches a second"
CPU = "Instant engines: server CPU for a results page, ms"
WEIGHT = "Results page with its assets, first visit, kB"


async def measure(
    session: aiohttp.ClientSession, server: psutil.Process, world: World
) -> dict[str, float]:
    async def search(query: str) -> Arrival:
        return await timed(session, "GET /search", params={"q": query})

    async def keep_searching(queries: list[str]) -> None:
        for query in queries:
            await search(f"{query} {SLOW}")

    for query in world.fresh_queries(20):
        await search(query)
    slow = [await search(f"{query} {SLOW}") for query in world.fresh_queries(10)]
    # Kith's own results come just before the place for the web's. SearXNG has only the web's.
    first = [page.time_of('class="web"') or page.time_of("web0.example") for page in slow]

    crowd = [world.fresh_queries(8) for _ in range(AT_ONCE)]
    start = time.perf_counter()
    await asyncio.gather(*map(keep_searching, crowd))
    elapsed = time.perf_counter() - start

    queries = world.fresh_queries(PAGES_FOR_CPU)
    spent = cpu_seconds(server)
    for query in queries:
        await search(query)
    spent = cpu_seconds(server) - spent

    return {
        FIRST_PART: float(np.median(first)),
        FIRST_WEB: float(np.median([page.time_of("web0.example") for page in slow])),
        THROUGHPUT: 8 * AT_ONCE / elapsed,
        CPU: spent / PAGES_FOR_CPU * 1000,
        WEIGHT: await _weight(session, queries[-1], await search(queries[-1])) / 1000,
    }


async def _weight(session: aiohttp.ClientSession, query: str, page: Arrival) -> int:
    """Bytes on the wire: the page, and the styles, scripts and icons that its markup names."""
    assets = set(re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text))
    total = 0
    for path, parameters in [("/search", {"q": query}), *((asset, {}) for asset in assets)]:
        async with session.get(path, params=parameters, auto_decompress=False) as response:
            total += len(await response.read())
    return total
