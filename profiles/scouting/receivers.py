from typing import Any

from django.dispatch import receiver

from community.models import Member, Search
from community.signals import result_opened
from pages.hits import Hit
from profiles.history.signals import forgetting_pages
from profiles.interests.signals import forgetting_interests
from profiles.scouting import actions


@receiver(result_opened)
def credit_find(member: Member, hit: Hit, search: Search | None, **_: Any) -> None:
    """A page that the member searched for and found is not to a scout's credit."""
    if search is None and (find := member.finds.filter(key=hit.address.key).first()):
        actions.follow(find)


@receiver(forgetting_pages)
def forget_finds_of_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    actions.forget_finds_of_pages(member_id, page_ids)


@receiver(forgetting_interests)
def forget_finds_of_interests(interest_ids: list[int], **_: Any) -> None:
    actions.forget_finds_of_interests(interest_ids)
