"""The websocket. A page names its live regions, and is sent their HTML when it changes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ObjectDoesNotExist
from django.utils.module_loading import import_string
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from kith.live.events import Ids, member_topic
from kith.live.relay import relay
from kith.live.watch import Watch
from kith.models import Event

# Close codes. The page reconnects after any other.
BAD_MESSAGE = 4400
NOT_ALLOWED = 4403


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


class LiveConsumer(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.member = self.scope["user"]
        if not self.member or not self.member.is_authenticated:
            await self.close()
            return
        self.regions: dict[str, Region] = {}
        self.access_topic = member_topic(self.member.pk, "access")
        await self._follow(self.access_topic)
        await relay.attach(self.channel_name, self.channel_layer)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        relay.detach(self.channel_name)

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
        for topic in topics:
            await self._follow(topic)
        missed = None if request.since is None else await _events_since(request.since, topics)
        if missed != []:
            await self._refresh(request.watch, missed)
        await self.send_json({"watch": request.watch, "ready": True})

    async def changed(self, message: dict[str, Any]) -> None:
        if message["topic"] == self.access_topic and not await self._still_allowed():
            await self.close(NOT_ALLOWED)
            return
        for name, region in self.regions.items():
            if message["topic"] in region.topics:
                await self._refresh(name, message["events"])

    async def _refresh(self, name: str, events: list[Ids] | None) -> None:
        region = self.regions[name]
        html = await _render(region.watch, events)
        if html is None or html == region.html:
            return
        if await self._still_signed_in():
            region.html = html
            await self.send_json({"watch": name, "html": html})
        else:
            await self.close(NOT_ALLOWED)

    async def _follow(self, topic: str) -> None:
        self.groups = [*self.groups, topic]  # Channels leaves these groups on disconnect.
        await self.channel_layer.group_add(topic, self.channel_name)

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
def _events_since(since: datetime, topics: list[str]) -> list[Ids]:
    return list(Event.objects.filter(at__gte=since, topic__in=topics).values_list("ids", flat=True))


@database_sync_to_async
def _render(watch: Watch[Any], events: list[Ids] | None) -> str | None:
    try:
        return watch.render() if events is None or watch.is_affected_by(events) else None
    except ObjectDoesNotExist:
        return ""  # What it showed has been deleted.
