"""The websocket. A page names its live regions, and is sent their HTML when it changes."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.exceptions import ChannelFull
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import QuerySet
from django.utils.module_loading import import_string
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from kith.live.events import Batches, by_topic, member_topic
from kith.live.relay import relay
from kith.live.watch import Watch
from kith.models import Event
from kith.prepared import Prepared
from kith.sessions import SessionStore

# Close codes. The page reconnects after any other.
BAD_MESSAGE = 4400
NOT_ALLOWED = 4403

ACCESS = "access"  # Stale like a region, when the member's rights may have changed


class Subscription(BaseModel):
    watch: str
    key: str = Field(default="", max_length=200)
    # When the page was rendered. A page that reconnects leaves it out, and is sent everything.
    since: AwareDatetime | None = None


@dataclass
class Region:
    watch: Watch[Any]
    topics: list[str]
    html: str | None = None

    def is_affected_by(self, batches: Batches) -> bool:
        events = [ids for topic in self.topics for ids in batches.get(topic, [])]
        try:
            return bool(events) and self.watch.is_affected_by(events)
        except Exception:
            return True  # Rendering meets the same error, where it costs only this socket.


class LiveConsumer(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.member: Any = self.scope["user"]
        if not self.member or not self.member.is_authenticated:
            await self.close()
            return
        self.regions: dict[str, Region] = {}
        self.stale: set[str] = set()
        await relay.attach(self)
        await self.accept()

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            relay.detach(self)  # After an error, Channels does not call `disconnect`.

    async def receive(
        self, text_data: str | None = None, bytes_data: bytes | None = None, **_: Any
    ) -> None:
        try:
            request = Subscription.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(BAD_MESSAGE)
            return
        if request.watch not in settings.LIVE_WATCHES or request.watch in self.regions:
            await self.close(BAD_MESSAGE)
            return
        watch = import_string(settings.LIVE_WATCHES[request.watch])(self.member, request.key)
        topics = await _topics(watch)
        if topics is None:
            await self.send_json({"watch": request.watch, "refused": True})
            return
        self.regions[request.watch] = Region(watch, topics)
        if request.since is None or await _has_missed(self.regions[request.watch], request.since):
            await self._refresh(request.watch)
        await self.send_json({"watch": request.watch, "ready": True})

    def affected_by(self, batches: Batches) -> set[str]:
        regions = self.regions.copy()  # This runs in another thread.
        names = {name for name, region in regions.items() if region.is_affected_by(batches)}
        return names | {ACCESS} if member_topic(self.member.pk, ACCESS) in batches else names

    async def mark_stale(self, names: set[str]) -> None:
        """However many events come while a region is rendered, it is rendered once more."""
        self.stale |= names
        with suppress(ChannelFull):
            await self.channel_layer.send(self.channel_name, {"type": "changed"})

    async def changed(self, message: dict[str, Any]) -> None:
        stale, self.stale = self.stale, set()
        if ACCESS in stale and not await self._still_allowed():
            await self.close(NOT_ALLOWED)
            return
        for name in stale - {ACCESS}:
            await self._refresh(name)

    async def _refresh(self, name: str) -> None:
        region = self.regions[name]
        html = await _render(region.watch)
        if html == region.html:
            return
        if await self._still_signed_in():
            region.html = html
            await self.send_json({"watch": name, "html": html})
        else:
            await self.close(NOT_ALLOWED)

    async def _still_allowed(self) -> bool:
        watches = [await _topics(region.watch) for region in self.regions.values()]
        return None not in watches and await self._still_signed_in()

    async def _still_signed_in(self) -> bool:
        session: Any = SessionStore(self.scope["session"].session_key)
        member = await get_user({**self.scope, "session": session})
        return bool(member.is_authenticated)


@database_sync_to_async
def _topics(watch: Watch[Any]) -> list[str] | None:
    try:
        return watch.topics()
    except ObjectDoesNotExist:
        return None


@database_sync_to_async
def _has_missed(region: Region, since: datetime) -> bool:
    return region.is_affected_by(by_topic(_events_since(since, region.topics)))


@Prepared
def _events_since(since: datetime, topics: list[str]) -> QuerySet[Event]:
    return Event.objects.filter(at__gte=since, topic__in=topics)


@database_sync_to_async
def _render(watch: Watch[Any]) -> str:
    try:
        return watch.render()
    except ObjectDoesNotExist:
        return ""  # What it showed has been deleted.
