"""Every other page and API call. In a path, {q} is a fresh query and {n} a fresh number."""

import re
import time
from typing import Any

import aiohttp

from benchmarks.speed.portal import headers_of, timed
from benchmarks.speed.world import BUSIEST, SLUG, World

ROUNDS = 200  # So that the 95th percentile does not rest on one or two
HERE, API = f"/c/{SLUG}", f"/api/v1/communities/{SLUG}"

SUGGESTIONS = ["GET /suggest?q={typed}", "GET /api/v1/suggestions?q={typed}"]
_PATHS = f"""
    / /search?q={{q}} /search?q={{q}}&tab=community /search?q={{q}}&tab=mine /result?t={{token}}
    /searches/ /questions/ /questions/{{question}}/ /status/ /welcome/ /account/
    /settings/ /settings/search/ /settings/private/ /settings/tokens/ /settings/scouts/
    /history/ /history/?q={{q}} /history/?site=site7.example /history/?saved=on /history/forget/
    /history/extension/ /interests/ /interests/{{interest}}/ /interests/pages/{{page}}/
    /imports/ /imports/{{import}}/ /imports/{{import}}/folders/
    {HERE}/ {HERE}/me/ {HERE}/people/ {HERE}/people/{{colleague}}/ask/ {HERE}/moderation/
    {HERE}/invitations/ {HERE}/sites/ {HERE}/sites/{{site}}/ /admin/community/member/
    /api/v1/search?q={{q}} /api/v1/search?q={{q}}&web=false /api/v1/searches /api/v1/history
    /api/v1/history/search?q={{q}} /api/v1/interests /api/v1/interests/{{interest}}/pages
    /api/v1/feed /api/v1/imports /api/v1/questions /api/v1/status /api/v1/me
    {API} {API}/people {API}/me/links {API}/me/subjects
"""
READS = [*SUGGESTIONS, *(f"GET {path}" for path in _PATHS.split())]
WRITES: dict[str, Any] = {
    # First, since hundreds of opens on other subjects put the interests to rest.
    "PATCH /api/v1/interests/{interest}": {"name": "{q}"},
    "POST /api/v1/feed/{find}/dismiss": None,
    "GET /open?t={token}": None,
    "POST /api/v1/opens": {"token": "{token}"},
    "POST /api/v1/shares": {"url": "https://shared.example/{n}", "title": "{q}"},
    "POST /api/v1/visits": [{"url": "https://read.example/{n}", "title": "{q}"}],
    "PUT /api/v1/site-rules": {"site": "site{n}.example", "effect": "lower"},
    f"POST {API}/pins": {"url": "https://pinned.example/{n}", "words": "pin {n}"},
    f"POST {API}/questions": {"to": "sample1", "text": "{q}"},
    "DELETE /api/v1/history?url=https://read.example/{n}": None,
    f"DELETE {API}/me/links?url=https://shared.example/{{n}}": None,
    "POST /searches/{search}/forget/": None,
}
# These go through all that the member has, so they take longer the more that is.
WHOLESALE: dict[str, Any] = {
    "GET /api/v1/export": None,
    "GET /account/kith-bookmarks.html": None,
    "PUT /api/v1/me/private": {"private_words": ["word{n}"], "private_sites": []},
}
FEWER_ROUNDS = {f"POST {API}/questions": 25, "POST /api/v1/feed/{find}/dismiss": 15}
FEWER_ROUNDS |= dict.fromkeys(WHOLESALE, 2)
# What a request uses up is taken afresh from another reply.
SOURCES = {
    "token": ("GET /search?q={q}", r'/open\?t=([^"]+)"'),
    "search": ("GET /search?q={q}", r"/searches/(\d+)/forget/"),
    "find": ("GET /api/v1/feed", r'"id": (\d+)'),
}


async def measure(
    session: aiohttp.ClientSession, world: World, ids: dict[str, int]
) -> dict[str, list[float]]:
    first_number = time.time_ns()
    timings: dict[str, list[float]] = {}
    for request, body in (dict.fromkeys(READS) | WRITES | WHOLESALE).items():
        if not _is_possible(request, ids):
            continue
        queries = world.fresh_queries(FEWER_ROUNDS.get(request, ROUNDS) + 1)
        for number, query in enumerate(queries, first_number):
            values = {"q": query, "n": number, "typed": query[: 2 + number % 8], **ids}
            for name, (source, pattern) in SOURCES.items():
                if f"{{{name}}}" in f"{request}{body}":
                    values[name] = (await timed(session, _filled(source, values))).find(pattern)
            reply = await timed(session, _filled(request, values), json=_filled(body, values))
            timings.setdefault(request, []).append(reply.total)
    await timed(session, "PUT /api/v1/me/private", json={"private_words": [], "private_sites": []})
    return {request: times[1:] for request, times in timings.items()}  # The first warms up.


def count_queries(world: World, ids: dict[str, int]) -> dict[str, int]:
    """The most database queries that each page or call made, in this process."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, counts = Client(headers={"Host": "localhost", **headers_of(BUSIEST)}), {}
    for request in READS:
        if _is_possible(request, ids) and "{token}" not in request:
            seen = []
            for query in world.fresh_queries(11):
                path = request.split()[1].format(q=query, typed=query[:4], **ids)
                with CaptureQueriesContext(connection) as queries:
                    b"".join(client.get(path))
                seen.append(len(queries))
            counts[request] = max(seen[1:])
    return counts


def _is_possible(request: str, ids: dict[str, int]) -> bool:
    needed = re.findall(r"{(\w+)}", request.replace("{find}", "{interest}"))
    return set(needed) <= {"q", "n", "typed", *SOURCES, *ids}


def _filled(template: Any, values: dict[str, Any]) -> Any:
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if isinstance(template, dict):
        return {name: _filled(value, values) for name, value in template.items()}
    return template and template.format(**values)
