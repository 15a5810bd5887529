from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from kith.jobs import job
from kith.models import Event


@job(every=timedelta(minutes=10))
def prune() -> None:
    Event.objects.filter(at__lt=timezone.now() - timedelta(minutes=10)).delete()
    call_command("clearsessions")
