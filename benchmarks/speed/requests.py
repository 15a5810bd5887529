"""Every other page and API call. In a path, {q} is a fresh query and {n} a fresh number."""

import json
import time
from typing import Any

import aiohttp

from benchmarks.speed.installation import SLUG, World
from benchmarks.speed.portal import timed

ROUNDS = 40

SUGGESTIONS = "GET /suggest?q={typed}"
READS = [
    SUGGESTIONS,
    "GET /",
    "GET /search?q={q}",
    "GET /search?q={q}&tab=community",
    "GET /search?q={q}&tab=mine",
    "GET /result?t={token}",
    "GET /searches/",
    "GET /questions/",
    "GET /settings/search/",
    "GET /status/",
    "GET /history/",
    "GET /history/?q={q}",
    "GET /interests/",
    "GET /imports/",
    "GET /account/",
    f"GET /c/{SLUG}/",
    f"GET /c/{SLUG}/me/",
    f"GET /c/{SLUG}/people/",
    "GET /api/v1/search?q={q}",
    "GET /api/v1/search?q={q}&web=false",
    "GET /api/v1/searches",
    "GET /api/v1/history",
    "GET /api/v1/interests",
    "GET /api/v1/status",
    "GET /api/v1/me",
    f"GET /api/v1/communities/{SLUG}",
    f"GET /api/v1/communities/{SLUG}/me/links",
]
WRITES: dict[str, Any] = {
    "GET /open?t={token}": None,
    "POST /api/v1/opens": {"token": "{token}"},
    "POST /api/v1/shares": {"url": "https://shared.example/{n}", "title": "{q}"},
    "POST /api/v1/visits": [{"url": "https://read.example/{n}", "title": "{q}"}],
    "DELETE /api/v1/history?url=https://read.example/{n}": None,
    f"DELETE /api/v1/communities/{SLUG}/me/links?url=https://shared.example/{{n}}": None,
    "POST /searches/{search}/forget/": None,
}


async def measure(session: aiohttp.ClientSession, world: World) -> dict[str, list[float]]:
    requests = dict.fromkeys(READS) | WRITES
    if interests := json.loads((await timed(session, "GET /api/v1/interests")).text):
        requests = {f"GET /interests/{interests[0]['id']}/": None} | requests
    first_number = time.time_ns()
    timings: dict[str, list[float]] = {}
    for request, body in requests.items():
        for number, query in enumerate(world.fresh_queries(ROUNDS + 1), first_number):
            values = {"q": query, "n": number, "typed": query[: 2 + number % 8]}
            if "{token}" in f"{request}{body}" or "{search}" in request:
                page = await timed(session, "GET /search", params={"q": query})
                values["token"] = page.find(r'/open\?t=([^"]+)"')
                values["search"] = page.find(r"/searches/(\d+)/forget/")
            reply = await timed(session, _filled(request, values), json=_filled(body, values))
            timings.setdefault(request, []).append(reply.total)
    return {request: times[1:] for request, times in timings.items()}  # The first warms up.


def _filled(template: Any, values: dict[str, Any]) -> Any:
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if isinstance(template, dict):
        return {name: _filled(value, values) for name, value in template.items()}
    return template and template.format(**values)


def count_queries(world: World) -> dict[str, int]:
    """The most database queries that each page or call made, in this process."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from benchmarks.speed.installation import BUSIEST
    from benchmarks.speed.portal import headers_of

    client, counts = Client(headers={"Host": "localhost", **headers_of(BUSIEST)}), {}
    for request in [request for request in READS if "{token}" not in request]:
        seen = []
        for query in world.fresh_queries(11):
            with CaptureQueriesContext(connection) as queries:
                b"".join(client.get(request.split()[1].format(q=query, typed=query[:4])))
            seen.append(len(queries))
        counts[request] = max(seen[1:])
    return counts
