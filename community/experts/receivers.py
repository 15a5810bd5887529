from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from community.models import Community
from community.models.sites import shelf_of
from pages import index


@receiver(post_delete, sender=Community)
def discard_shelf(instance: Community, **_: Any) -> None:
    index.discard(shelf_of(instance.pk))
