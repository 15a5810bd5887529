from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from community.models import Member, Search
from community.signals import result_opened
from pages.hits import Hit
from profiles.history.signals import forgetting_pages
from profiles.models.interests import Interest
from profiles.scouting import actions


@receiver(result_opened)
def credit_find(member: Member, hit: Hit, search: Search | None, **_: Any) -> None:
    """A page that the member searched for and found is not to a scout's credit."""
    if search is None and (find := member.finds.filter(key=hit.address.key).first()):
        actions.follow(find)


@receiver(forgetting_pages)
def forget_finds_of_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    actions.forget_finds_of_pages(member_id, page_ids)


@receiver(pre_delete, sender=Interest)
def forget_finds_of_part(instance: Interest, **_: Any) -> None:
    """Finds belong to whole interests. One is left blank when the member forgets a part of it."""
    if instance.head_id and Interest.objects.filter(pk=instance.head_id, centroid=b"").exists():
        actions.forget_finds_of_interests([instance.head_id])
