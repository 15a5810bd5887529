from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from kith.bulk import listed
from pages.signals import model_arrived
from profiles.history.signals import forgetting_pages, pages_changed, visits_ready
from profiles.interests import actions
from profiles.interests.queueing import MOST_PAST_VISITS, queue_bulk_turn, queue_turn
from profiles.models import Visit
from profiles.models.interests import Placement, Profile, View


@receiver(post_save, sender=Visit)
def line_up_visit(instance: Visit, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw and instance.source_id is None:
        View.objects.create(
            visit=instance, member_id=instance.page.member_id, stage=View.Stage.LIVE
        )


@receiver(visits_ready)
def wake_agents(member_id: int, **_: Any) -> None:
    queue_turn(member_id)


@receiver(pages_changed)
def reread_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    if Placement.objects.filter(pk__in=listed(page_ids)).update(is_outdated=True):
        queue_bulk_turn(member_id)


@receiver(forgetting_pages)
def unlearn_pages(member_id: int, page_ids: list[int], **_: Any) -> None:
    actions.unlearn(member_id, page_ids)


@receiver(model_arrived)
def reread_with_the_model(**_: Any) -> None:
    for member_id in Profile.objects.values_list("pk", flat=True):
        latest = Placement.objects.filter(member=member_id).order_by("-attention").values("pk")
        with transaction.atomic():
            if Placement.objects.filter(pk__in=latest[:MOST_PAST_VISITS]).update(is_outdated=True):
                queue_bulk_turn(member_id)
