import threading
from typing import Any

from django.db import connection
from django.db.models.signals import post_delete
from django.dispatch import receiver

from community.models import Community
from community.recommending.index import discard, remembering
from kith.jobs import enqueue
from kith.signals import server_starting
from pages.model import sentence_model
from pages.signals import model_arrived


@receiver(model_arrived)
def embed_known_links(**_: Any) -> None:
    enqueue("community.recommending.tasks.catch_up")


@receiver(post_delete, sender=Community)
def discard_index(instance: Community, **_: Any) -> None:
    discard(instance.pk)


@receiver(server_starting)
def load_in_background(**_: Any) -> None:
    """So that the first search after a restart does not have to."""
    threading.Thread(target=_load, daemon=True).start()


def _load() -> None:
    try:
        for community_id in list(Community.objects.values_list("pk", flat=True)):
            with remembering(community_id):
                pass
        sentence_model()  # Last, so that the two peaks of memory do not add up.
    finally:
        connection.close()
