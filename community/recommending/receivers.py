import threading
from typing import Any

from django.db import connection
from django.dispatch import receiver

from community.models import Community
from community.recommending.index import remembering
from kith.jobs import enqueue
from kith.signals import server_starting
from pages.signals import model_arrived


@receiver(model_arrived)
def embed_known_links(**_: Any) -> None:
    enqueue("community.recommending.tasks.catch_up")


@receiver(server_starting)
def load_indexes_in_background(**_: Any) -> None:
    """So that the first search after a restart does not have to."""
    threading.Thread(target=_load_indexes, daemon=True).start()


def _load_indexes() -> None:
    try:
        for community_id in list(Community.objects.values_list("pk", flat=True)):
            with remembering(community_id):
                pass
    finally:
        connection.close()
