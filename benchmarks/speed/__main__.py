"""Times every page, API call, the websocket and the commands, on an installation of one size.

Ports 9000 to 9002 must be free. A peer must ask the engines on 9001 and 9002. Pages that are
opened have addresses under .example, which cannot be fetched.
"""

import argparse
import asyncio
import sys
import time
import warnings
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from aiohttp import ClientSession

from benchmarks.harness import install, report, spread
from benchmarks.speed import commands, engines, portal, requests, searching, sockets
from benchmarks.speed.world import BUSIEST, SIZES, World

PARTS = ["idle", "search", "requests", "sockets", "commands"]
IDLE_SECONDS = 20


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, help="a folder of unpacked documentation packages")
    parser.add_argument("--size", choices=SIZES, default="usual")
    parser.add_argument("--model", default="none", help="a folder with the sentence model")
    parser.add_argument("--searxng", metavar="URL", help="a running SearXNG on this machine")
    parser.add_argument("--keep", metavar="FOLDER", help="build here once, and use it again")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args(argv)

    is_built = options.keep and Path(options.keep).exists()
    asked = ",".join(f"searxng=http://127.0.0.1:{port}" for port in engines.DELAYS)
    kept = {"KITH_DATA_DIR": options.keep} if options.keep else {}
    install(KITH_MODEL=options.model, KITH_ENGINES=asked, **kept)
    from benchmarks.speed.installation import fill, known_ids

    world = World(SIZES[options.size], options.sites, options.model)
    if not is_built:
        fill(world, SIZES[options.size], options.sites)
    ids = known_ids()
    headers = [portal.headers_of(name) for name in [BUSIEST, "sample1"]]
    warnings.filterwarnings("ignore", "StreamingHttpResponse must consume")

    with portal.running(engines.__name__, ready_at="http://127.0.0.1:9002"):
        counts = requests.count_queries(world, ids) if "requests" in options.only else {}
        start = time.perf_counter()
        serve = ["kith", "serve", "--port", str(portal.PORT)]
        with portal.running(*serve, ready_at=f"{portal.URL}/health") as server:
            report("Ready to serve", f"{time.perf_counter() - start:.1f} s", "3 s")
            asyncio.run(_measure(options, world, server, headers, ids, counts))
            if "commands" in options.only:
                for command, seconds in commands.measure(world):
                    report(f"kith {command}", f"{seconds:.1f} s")


async def _measure(
    options: argparse.Namespace,
    world: World,
    server: psutil.Process,
    headers: list[dict[str, str]],
    ids: dict[str, int],
    counts: dict[str, int],
) -> None:
    async with (
        portal.connect(portal.URL, headers[0]) as member,
        portal.connect(portal.URL, headers[1]) as colleague,
    ):
        first = await portal.timed(member, "GET /search", params={"q": world.fresh_queries(1)[0]})
        report("The first search, at once after that", f"{first.total / 1000:.1f} s")
        while '"pending_jobs": 0' not in (await portal.timed(member, "GET /api/v1/status")).text:  # noqa: ASYNC110
            await asyncio.sleep(1)
        await asyncio.sleep(5)  # For the worker to finish starting
        if "idle" in options.only:
            await _idle(server)
        if "search" in options.only:
            await _search(member, server, world, options.searxng)
        if "requests" in options.only:
            for request, timings in (await requests.measure(member, world, ids)).items():
                queries = f" ({counts[request]} queries)" if request in counts else ""
                target = "p95 15 ms" if request in requests.SUGGESTIONS else "p95 60 ms"
                target = "" if request in requests.WHOLESALE else target
                report(f"{request[:50]}{queries}", spread(timings), target)
        if "sockets" in options.only:
            timings = await sockets.measure(member, colleague, world)
            report("An open reaches a page, with 200 sockets", spread(timings), "p95 250 ms")
            report("  opens that better links kept off it", sockets.SOCKETS - len(timings))


async def _idle(server: psutil.Process) -> None:
    spent = portal.cpu_seconds(server)
    await asyncio.sleep(IDLE_SECONDS)
    share = (portal.cpu_seconds(server) - spent) / IDLE_SECONDS
    report("Idle: server and worker", f"{share:.1%} of a core", "2%")
    report("Idle: web process", f"{server.memory_info().rss / 1e6:.0f} MB", "250 MB")


async def _search(
    member: ClientSession, server: psutil.Process, world: World, peer_url: str | None
) -> None:
    ours, theirs = await searching.measure(member, server, world), {}
    if peer_url:
        async with portal.connect(peer_url) as visitor:
            theirs = await searching.measure(visitor, _listener(urlsplit(peer_url).port), world)
    for measure, figure in ours.items():
        report(measure, f"{figure:.1f}")
        if theirs:
            ratio = figure / theirs[measure]
            report("  SearXNG, and Kith's figure over it", f"{theirs[measure]:.1f}, {ratio:.2f}")


def _listener(port: int) -> psutil.Process:
    listening = [each for each in psutil.net_connections() if each.status == psutil.CONN_LISTEN]
    return psutil.Process(next(each.pid for each in listening if each.laddr.port == port))


if __name__ == "__main__":
    main(sys.argv[1:])
