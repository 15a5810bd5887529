"""Keeps the index in step with the history, in the same transaction."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from community.models import Member
from pages import index
from profiles.finding.shelf import load, shelf_of
from profiles.history.signals import forgetting_pages, pages_changed


@receiver(pages_changed)
def index_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    index.put(shelf_of(member_id), load(member_id, page_ids))


@receiver(forgetting_pages)
def unindex_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    index.remove(shelf_of(member_id), page_ids)


@receiver(post_delete, sender=Member)
def discard_shelf(instance: Member, **_: Any) -> None:
    index.discard(shelf_of(instance.pk))
