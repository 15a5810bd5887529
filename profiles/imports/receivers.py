from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from profiles.models.imports import Import


@receiver(post_delete, sender=Import)
def delete_upload(instance: Import, **_: Any) -> None:
    transaction.on_commit(partial(instance.upload.unlink, missing_ok=True))
