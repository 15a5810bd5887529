"""Carries events from the database, where any process can write them, to the channel layer."""

import asyncio
import logging
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from channels.layers import BaseChannelLayer
from django.db import DatabaseError
from django.db.models import Max

from kith.live.events import Ids
from kith.models import Event

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1

# A thread of its own keeps one connection open, and never queues behind a page being rendered.
_in_relay_thread = sync_to_async(
    thread_sensitive=False, executor=ThreadPoolExecutor(1, thread_name_prefix="relay")
)


class Relay:
    """Polls on the server's own loop, for as long as any socket is open."""

    def __init__(self) -> None:
        self._sockets: set[str] = set()
        self._task: asyncio.Task[None] | None = None

    async def attach(self, channel_name: str, layer: BaseChannelLayer) -> None:
        last_id = await _last_event_id()
        self._sockets.add(channel_name)
        if self._task is None:
            self._task = asyncio.create_task(self._forward(layer, last_id))

    def detach(self, channel_name: str) -> None:
        self._sockets.discard(channel_name)
        if self._task and not self._sockets:
            self._task.cancel()
            self._task = None

    async def _forward(self, layer: BaseChannelLayer, last_id: int) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                events = await _events_after(last_id)
            except DatabaseError:
                logger.exception("Could not read live events")
                continue
            batches: dict[str, list[Ids]] = defaultdict(list)
            for event in events:
                batches[event.topic].append(event.ids)
                last_id = event.pk
            for topic, batch in batches.items():
                await layer.group_send(topic, {"type": "changed", "topic": topic, "events": batch})


@_in_relay_thread
def _last_event_id() -> int:
    return Event.objects.aggregate(last=Max("pk"))["last"] or 0


@_in_relay_thread
def _events_after(last_id: int) -> list[Event]:
    return list(Event.objects.filter(pk__gt=last_id).order_by("pk"))


relay = Relay()
