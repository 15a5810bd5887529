from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from kith.backup import automatic
from kith.jobs import job
from kith.models import Event, Job, Worker

KEEP_EVENTS = timedelta(minutes=10)
KEEP_FAILED_JOBS = timedelta(days=30)


@job(every=timedelta(minutes=10))
def prune() -> None:
    now = timezone.now()
    Event.objects.filter(at__lt=now - KEEP_EVENTS).delete()
    Job.objects.filter(state=Job.State.FAILED, due_at__lt=now - KEEP_FAILED_JOBS).delete()
    Worker.objects.exclude(pk__in=Worker.objects.alive()).delete()
    call_command("clearsessions")


@job(every=automatic.CHECK_EVERY)
def back_up() -> None:
    automatic.expire()
    if not settings.IS_SCALED:
        automatic.take_nightly()
