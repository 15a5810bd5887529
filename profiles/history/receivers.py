from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from community.models import Member, Search
from community.signals import forgetting_searches, result_opened
from pages.hits import Hit
from profiles.history import actions
from profiles.models import Visit


@receiver(result_opened)
def remember_open(member: Member, hit: Hit, search: Search | None, **_: Any) -> None:
    actions.record_visit(member, actions.Sighting(hit, timezone.now(), search=search))


@receiver(forgetting_searches)
def forget_what_was_opened(member: Member, searches: QuerySet[Search], **_: Any) -> None:
    actions.forget_visits(member, Visit.objects.filter(search__in=searches))
