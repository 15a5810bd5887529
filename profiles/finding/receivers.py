"""Keeps the index in step with the history, and lets both go with their member."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from community.models import Member
from community.signals import deleting_member
from pages import index
from profiles.finding.forgetting import Traces, forget_many_pages
from profiles.finding.shelf import load, shelf_of
from profiles.history.signals import forgetting_pages, pages_changed


@receiver(pages_changed)
def index_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    index.put(shelf_of(member_id), load(member_id, page_ids))


@receiver(forgetting_pages)
def unindex_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    index.remove(shelf_of(member_id), page_ids)


@receiver(deleting_member)
def forget_everything(member: Member, **_: Any) -> None:
    forget_many_pages(member, member.pages.all())
    Traces.between(member, None, None).forget()


@receiver(post_delete, sender=Member)
def discard_shelf(instance: Member, **_: Any) -> None:
    index.discard(shelf_of(instance.pk))
