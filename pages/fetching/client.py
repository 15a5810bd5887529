import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urljoin

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from pages.addresses import Address, parse_address
from pages.fetching import guard, robots, turns
from pages.fetching.errors import FetchError, Reason
from pages.sensitive import asks_to_sign_in, holds_secret
from pages.web import read_up_to, user_agent

MAX_BYTES = 20 * 2**20
MAX_REDIRECTS = 8
TIME_LIMIT_SECONDS = 30  # For all the requests of one fetch, without the waits between them

_PERMANENT_REDIRECTS = {301, 308}
_REDIRECTS = {302, 303, 307, *_PERMANENT_REDIRECTS}
_REFUSALS = {401: Reason.SIGN_IN, 403: Reason.FORBIDDEN, 407: Reason.SIGN_IN}


@dataclass(frozen=True, slots=True)
class Fetched:
    address: Address  # After any redirects
    content_type: str  # The whole header, with its charset
    body: bytes


def fetch(
    address: Address,
    *,
    headers: Mapping[str, str] | None = None,
    media_types: Collection[str] = (),
) -> Fetched:
    """Fetch a page, from a thread that runs no event loop. Raises FetchError or HostBusyError.

    `headers` go to the address's own origin only. With `media_types`, any other kind of reply is
    refused before it is downloaded.
    """
    if holds_secret(address):
        raise FetchError(Reason.SECRET)

    async def run() -> Fetched:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                socket_factory=guard.open_socket, resolver=aiohttp.ThreadedResolver()
            ),
            headers={"User-Agent": user_agent()},
            max_field_size=2**16,  # Real Content-Security-Policy headers outgrow the default.
        ) as session:
            return await _Visit(session, {address.origin: headers or {}}).page(address, media_types)

    # Only an event loop can end a request at a deadline, however slowly its bytes drip in.
    return asyncio.run(run())


class _Visit:
    """The requests that one fetch takes: for the page, its redirects and their robots.txt."""

    def __init__(
        self, session: aiohttp.ClientSession, headers_by_origin: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._session = session
        self._headers_by_origin = headers_by_origin
        self._seconds_left: float = TIME_LIMIT_SECONDS
        self._is_under_way = False

    async def page(self, address: Address, media_types: Collection[str]) -> Fetched:
        fetched = await self._follow(address, MAX_BYTES, media_types, obey_robots=True)
        if len(fetched.body) > MAX_BYTES:
            raise FetchError(Reason.TOO_LARGE, 200)
        return fetched

    async def _robots_file(self, address: Address) -> bytes:
        return (await self._follow(address, robots.MAX_BYTES, (), obey_robots=False)).body

    async def _follow(
        self, address: Address, limit: int, media_types: Collection[str], *, obey_robots: bool
    ) -> Fetched:
        is_the_page = True  # A temporary redirect leads to some other page, such as an error's.
        for _ in range(MAX_REDIRECTS + 1):
            if obey_robots:
                await robots.require_permission(address, self._robots_file)
            response, body = await self._get(address, limit, media_types)
            status = response.status
            if 200 <= status < 300:
                return Fetched(address, response.headers.get("Content-Type", ""), body)
            if status in {404, 410} and is_the_page:
                raise FetchError(Reason.GONE, status)
            if status not in _REDIRECTS:
                raise FetchError(_REFUSALS.get(status, Reason.STATUS), status)
            is_the_page &= status in _PERMANENT_REDIRECTS
            address = _redirect_target(address, response)
        raise FetchError(Reason.REDIRECTS, status)

    async def _get(
        self, address: Address, limit: int, media_types: Collection[str]
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        await asyncio.sleep(turns.book_turn(address.host, is_under_way=self._is_under_way))
        self._is_under_way = True
        started = time.monotonic()
        try:
            async with (
                asyncio.timeout(self._seconds_left),
                self._session.get(
                    URL(address.url, encoded=True),
                    headers=self._headers_by_origin.get(address.origin),
                    allow_redirects=False,
                ) as response,
            ):
                if not 200 <= response.status < 300:
                    return response, b""
                if media_types and response.content_type not in media_types:
                    raise FetchError(Reason.UNREADABLE, response.status)
                return response, await read_up_to(response, limit)
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            raise FetchError(_reason_for(error)) from None
        finally:
            self._seconds_left -= time.monotonic() - started


def _redirect_target(source: Address, response: aiohttp.ClientResponse) -> Address:
    try:
        target = parse_address(urljoin(source.url, response.headers["Location"]))
    except (KeyError, ValueError):
        raise FetchError(Reason.REDIRECTS, response.status) from None
    if asks_to_sign_in(target):
        raise FetchError(Reason.SIGN_IN, response.status)
    if holds_secret(target):
        raise FetchError(Reason.SECRET, response.status)
    return target


def _reason_for(error: Exception) -> Reason:
    match error:
        case TimeoutError():
            return Reason.TIMEOUT
        case aiohttp.ClientConnectorCertificateError():
            return Reason.CERTIFICATE
        case aiohttp.ClientConnectorError(os_error=guard.PrivateNetworkError()):
            return Reason.PRIVATE_NETWORK
    return Reason.UNREACHABLE
