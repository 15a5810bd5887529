"""Spaces the requests to each host, across all who share Django's cache."""

import contextlib
import math
import time
from collections.abc import Iterator
from hashlib import sha256

from django.conf import settings
from django.core.cache import cache

from pages.fetching.errors import HostBusyError

MAX_FIRST_WAIT_SECONDS = 0.25
MAX_LATER_WAIT_SECONDS = 10


def book_turn(host: str, *, is_under_way: bool) -> float:
    """Book the host's next turn, and return the seconds until then.

    A fetch that is under way is never turned back. It would only start again from the top, and
    might never get past robots.txt or a redirect.
    """
    if not settings.FETCH_DELAY:
        return 0
    key = f"fetch-turn:{sha256(host.encode()).hexdigest()}"
    with _locked(key):
        now = time.time()
        wait: float = max(0, cache.get(key, now) - now)
        if wait > MAX_FIRST_WAIT_SECONDS and not is_under_way:
            raise HostBusyError(wait)
        wait = min(wait, MAX_LATER_WAIT_SECONDS)
        until_next = wait + settings.FETCH_DELAY
        cache.set(key, now + until_next, math.ceil(until_next))
    return wait


@contextlib.contextmanager
def _locked(key: str) -> Iterator[None]:
    while not cache.add(f"{key}:lock", True, timeout=2):
        time.sleep(0.002)
    try:
        yield
    finally:
        cache.delete(f"{key}:lock")
