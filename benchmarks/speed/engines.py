"""Two engines on loopback that answer as SearXNG does: at once, or slowly for one word."""

import asyncio
import zlib

from aiohttp import web

SLOW = "slowly"
DELAYS = {9001: 0.3, 9002: 1.5}  # Seconds, by port
SNIPPET = (
    "A practical guide to {0}, number {1}, with worked examples, the usual mistakes and how "
    "experienced people avoid them. Updated this year with notes from readers."
)


async def search(request: web.Request) -> web.Response:
    query, port = request.query["q"], request.url.port
    if SLOW in query:
        await asyncio.sleep(DELAYS[port])
    first = 5 * list(DELAYS).index(port)  # Ten each, of which five are the other's too
    results = [
        {
            "url": f"https://www.web{rank}.example/articles/{zlib.crc32(query.encode())}/{rank}",
            "title": f"{query.title()}: a guide, part {rank}",
            "content": SNIPPET.format(query, rank),
        }
        for rank in range(first, first + 10)
    ]
    return web.json_response({"results": results})


async def serve() -> None:
    application = web.Application()
    application.router.add_get("/search", search)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    for port in DELAYS:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve())
