from collections.abc import Iterable
from functools import partial

from django.db import transaction

from kith.models import Event
from kith.signals import event_published

Ids = dict[str, int]
Batches = dict[str, list[Ids]]  # By topic


def publish(topic: str, **ids: int) -> None:
    """Tell the pages that watch `topic`. The event is a row, so it commits with its cause."""
    Event.objects.create(topic=topic, ids=ids)
    transaction.on_commit(partial(event_published.send_robust, sender=None))


def member_topic(member_id: int, subject: str) -> str:
    return f"member.{member_id}.{subject}"


def publish_access_change(member_id: int) -> None:
    """Make this member's sockets check that they may still see what they watch."""
    publish(member_topic(member_id, "access"))


def by_topic(events: Iterable[Event]) -> Batches:
    batches: Batches = {}
    for event in events:
        batches.setdefault(event.topic, []).append(event.ids)
    return batches
