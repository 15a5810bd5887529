"""Recent answers, so that going back or reloading does not ask an engine again.

Queries share a fixed number of slots. That bounds the memory, and gives all the answers to one
query a single place in which to be forgotten.
"""

import time
import zlib
from collections.abc import Sequence

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from pages.addresses import Address
from pages.engines.adapter import Query
from pages.engines.configuration import Engine
from pages.hits import Hit

KEEP_SECONDS = 5 * 60
SLOTS = 256
ANSWERS_PER_SLOT = 8

# Hits are kept as tuples, which pickle many times faster than dataclasses.
_Slot = dict[bytes, tuple[float, list[tuple[str, str, str, str, str]]]]


def recall(engine: Engine, query: Query, asker: int | None) -> list[Hit]:
    slot: _Slot = cache.get(_slot_key(query.text), {})
    expires, rows = slot.get(_digest(engine, query, asker), (0, []))
    return [Hit(Address(*row[:3]), *row[3:]) for row in rows] if time.time() < expires else []


def remember(engine: Engine, query: Query, asker: int | None, hits: Sequence[Hit]) -> None:
    if not (hits and engine.adapter.may_store):
        return
    key, now = _slot_key(query.text), time.time()
    slot: _Slot = cache.get(key, {})
    rows = [(hit.url, hit.address.host, hit.address.key, hit.title, hit.snippet) for hit in hits]
    slot[_digest(engine, query, asker)] = now + KEEP_SECONDS, rows
    fresh = [(digest, answer) for digest, answer in slot.items() if now < answer[0]]
    cache.set(key, dict(fresh[-ANSWERS_PER_SLOT:]), KEEP_SECONDS)


def forget_cached(text: str) -> None:
    """Drop every answer to this `Query.text`, for any page, filter and engine."""
    cache.delete(_slot_key(text))


def _slot_key(text: str) -> str:
    return f"engine-answers:{zlib.crc32(text.encode(errors='replace')) % SLOTS}"


def _digest(engine: Engine, query: Query, asker: int | None) -> bytes:
    return salted_hmac(__name__, repr((engine.id, query, asker)), algorithm="sha256").digest()
