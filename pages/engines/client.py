"""One question to one engine, under a deadline."""

import asyncio
import contextlib
import contextvars
import logging
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import aiohttp
from aiohttp.http import HttpProcessingError

from pages.addresses import BadAddressError
from pages.engines import errors
from pages.engines.adapter import Adapter, Found, HttpAdapter, LibraryAdapter, Query, Reply, Request
from pages.hits import Hit
from pages.query import for_engine
from pages.web import read_up_to, user_agent

logger = logging.getLogger(__name__)

DEADLINE_SECONDS = 6
MAX_REPLY_BYTES = 2 * 2**20
MAX_HITS = 50

# Google hands these to scrapers in place of a result's address.
_OPAQUE_LINK = re.compile(r"https?://(www\.)?google\.[a-z.]+/goto\?")

# Not the loop's own pool, which has a few threads and also resolves host names.
_threads = ThreadPoolExecutor(32, "engine")
_sessions: dict[asyncio.AbstractEventLoop, tuple[aiohttp.ClientSession, asyncio.Task[None]]] = {}


async def call(adapter: Adapter, query: Query) -> list[Hit]:
    """Raises EngineError and nothing else."""
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            return _hits(await _search(adapter, query))
    except errors.EngineError:
        raise
    except TimeoutError:
        raise errors.EngineError(errors.TOO_SLOW) from None
    except aiohttp.ClientConnectorCertificateError:
        raise errors.OutageError("Its certificate is not trusted on this server.") from None
    except aiohttp.ClientConnectorError:
        raise errors.OutageError(errors.UNREACHABLE) from None
    except (aiohttp.ClientError, HttpProcessingError):
        raise errors.EngineError(errors.UNREADABLE) from None
    except Exception:  # A fault in one adapter or library must not end the whole search.
        logger.exception("The %s adapter failed", adapter.label)
        raise errors.EngineError(errors.UNREADABLE) from None


async def _search(adapter: Adapter, query: Query) -> Iterable[Found]:
    # A wiki or a forum would look for the very word "site:example.org", and find nothing.
    query = replace(query, text=for_engine(query.text, knows_operators=adapter.covers_the_web))
    if not query.text:
        return []
    if isinstance(adapter, LibraryAdapter):
        return await asyncio.get_running_loop().run_in_executor(_threads, adapter.search, query)
    assert isinstance(adapter, HttpAdapter)
    return adapter.parse(await _send(adapter.request_for(query)), query)


async def _send(request: Request) -> Reply:
    async with _session().request(
        "GET" if request.json is None else "POST",
        request.url,
        params={name: value for name, value in request.parameters.items() if value != ""},
        headers={name: value for name, value in request.headers.items() if value},
        json=request.json,
        allow_redirects=False,  # The query and the key go nowhere else.
    ) as response:
        body = await read_up_to(response, MAX_REPLY_BYTES)
    if len(body) > MAX_REPLY_BYTES:
        raise errors.EngineError("Its answer was too large.")
    return Reply(response.status, response.headers, body)


def _hits(results: Iterable[Found]) -> list[Hit]:
    hits = []
    for found in islice(results, MAX_HITS):
        if not _OPAQUE_LINK.match(found.url):
            with contextlib.suppress(BadAddressError):
                hits.append(Hit.clean(*found))
    return hits


def _session() -> aiohttp.ClientSession:
    """The running loop's connections, which last as long as it does."""
    loop = asyncio.get_running_loop()
    if loop not in _sessions:
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=60),
            cookie_jar=aiohttp.DummyCookieJar(),  # A cookie would tie members' searches together.
            headers={"User-Agent": user_agent(), "Accept": "application/json"},
        )
        # In an empty context, so that it does not keep the first request alive.
        closer = loop.create_task(_close_with_loop(session), context=contextvars.Context())
        _sessions[loop] = session, closer
    return _sessions[loop][0]


async def _close_with_loop(session: aiohttp.ClientSession) -> None:
    try:
        await asyncio.Event().wait()  # A loop cancels its tasks as it ends.
    finally:
        del _sessions[asyncio.get_running_loop()]
        await session.close()
