"""What a site's robots.txt allows, by RFC 9309."""

from collections.abc import Awaitable, Callable
from functools import lru_cache
from hashlib import sha256

from django.core.cache import cache
from protego import Protego

from pages.addresses import Address, parse_address
from pages.fetching.errors import FetchError, Reason
from pages.web import PRODUCT_TOKEN

MAX_BYTES = 512 * 1024
KEEP_SECONDS = 24 * 60 * 60
KEEP_FAILURE_SECONDS = 60

Download = Callable[[Address], Awaitable[bytes]]

_NO_ANSWER = {Reason.PRIVATE_NETWORK, Reason.TIMEOUT, Reason.CERTIFICATE, Reason.UNREACHABLE}


async def require_permission(address: Address, download: Download) -> None:
    key = f"robots:{sha256(address.origin.encode()).hexdigest()}"
    rules: str | Reason | None = cache.get(key)
    if rules is None:
        rules = await _ask(address.origin, download)
        cache.set(key, rules, KEEP_FAILURE_SECONDS if isinstance(rules, Reason) else KEEP_SECONDS)
    if isinstance(rules, Reason):
        raise FetchError(rules)
    if not _parse(rules).can_fetch(address.url, PRODUCT_TOKEN):
        raise FetchError(Reason.ROBOTS)


async def _ask(origin: str, download: Download) -> str | Reason:
    """The site's rules, or the reason why nothing may be fetched."""
    try:
        body = await download(parse_address(f"{origin}/robots.txt"))
    except FetchError as error:
        if error.reason in _NO_ANSWER:
            return error.reason
        if error.status and (error.status == 429 or error.status >= 500):
            return Reason.ROBOTS_UNAVAILABLE
        return ""
    return body[:MAX_BYTES].decode("utf-8-sig", errors="replace")


@lru_cache(maxsize=16)
def _parse(rules: str) -> Protego:
    return Protego.parse(rules)
