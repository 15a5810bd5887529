"""Carries events from the database, where any process can write them, to this one's sockets."""

import asyncio
import logging
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Protocol

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.db import Error, connection
from django.db.models import QuerySet

from kith import database
from kith.live.events import Batches, by_topic
from kith.live.watch import sharing_reads
from kith.models import Event
from kith.prepared import Prepared
from kith.signals import event_published

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
PAUSE_AFTER_FAULT_SECONDS = 1
LONGEST_TRANSACTION_SECONDS = 60
MAX_OVERTAKEN = 1000

# A thread of its own keeps one connection open, and never queues behind a page being rendered.
_in_relay_thread = sync_to_async(
    thread_sensitive=False, executor=ThreadPoolExecutor(1, thread_name_prefix="relay")
)


class EventReader:
    """Gives each event once, from now on.

    On PostgreSQL a later id can commit first, so the ids that were passed over are awaited.
    """

    def __init__(self) -> None:
        latest = list(Event.objects.order_by("-pk").values_list("pk", flat=True)[:MAX_OVERTAKEN])
        self._last_id = latest[-1] if latest else 0
        self._awaited: dict[int, float] = {}  # Until when: their transaction may have rolled back.
        self._advance(reversed(latest))

    def read(self) -> list[Event]:
        now = time.monotonic()
        self._awaited = {pk: until for pk, until in self._awaited.items() if now < until}
        try:
            events = _unread(self._last_id, list(self._awaited))
        except Error:
            connection.close()  # So that the next read starts afresh.
            raise
        self._advance(event.pk for event in events)
        return events

    def _advance(self, ids: Iterable[int]) -> None:
        until = time.monotonic() + LONGEST_TRANSACTION_SECONDS
        for pk in ids:
            self._awaited.pop(pk, None)
            passed_over = range(max(self._last_id + 1, pk - MAX_OVERTAKEN), pk)
            self._awaited.update(dict.fromkeys(passed_over, until))
            self._last_id = max(self._last_id, pk)


@Prepared
def _unread(last_id: int, awaited: list[int]) -> QuerySet[Event]:
    later = Event.objects.filter(pk__gt=last_id)
    return later.union(Event.objects.filter(pk__in=awaited), all=True).order_by("pk")


class Listener(Protocol):
    def affected_by(self, batches: Batches) -> set[str]:
        """What these events put out of date. It may read the database."""

    async def mark_stale(self, names: set[str]) -> None: ...


class Relay:
    """Polls on the server's own loop, for as long as any socket is open."""

    def __init__(self) -> None:
        self._listeners: set[Listener] = set()
        self._task: asyncio.Task[None] | None = None

    async def attach(self, listener: Listener) -> None:
        if self._task is None:
            reader = await _start_reading()
            self._task = self._task or asyncio.create_task(self._forward(reader))
        self._listeners.add(listener)

    def detach(self, listener: Listener) -> None:
        self._listeners.discard(listener)
        if self._task and not self._listeners:
            self._task.cancel()
            self._task = None

    async def _forward(self, reader: EventReader) -> None:
        read = _in_relay_thread(reader.read)
        with _set_by_own_events() as sooner:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await sooner.wait()
                sooner.clear()
                try:
                    events = await read()
                except Error:
                    logger.warning("Live updates wait for the database")
                    await asyncio.sleep(PAUSE_AFTER_FAULT_SECONDS)
                    continue
                if events:
                    for listener, names in await _sift(events, list(self._listeners)):
                        await listener.mark_stale(names)


@contextmanager
def _set_by_own_events() -> Iterator[asyncio.Event]:
    loop, flag = asyncio.get_running_loop(), asyncio.Event()

    def wake(**_: object) -> None:
        loop.call_soon_threadsafe(flag.set)

    event_published.connect(wake)
    try:
        yield flag
    finally:
        event_published.disconnect(wake)


@_in_relay_thread
def _start_reading() -> EventReader:
    database.release_connection()  # It may have died since the last socket closed.
    return EventReader()


@database_sync_to_async
def _sift(events: list[Event], listeners: list[Listener]) -> list[tuple[Listener, set[str]]]:
    """One pass for all sockets: most events concern few, and waking each costs far more."""
    batches = by_topic(events)
    with sharing_reads():
        return [(each, names) for each in listeners if (names := each.affected_by(batches))]


relay = Relay()
