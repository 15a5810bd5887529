import time
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from community.experts import actions, crawler, problems
from community.models.sites import Site
from kith import live
from kith.jobs import PostponedError, job

TURN_SECONDS = 2
READ_EVERY = timedelta(days=1)
TRUST_SITEMAPS_FOR = timedelta(days=7)


@job()
def attend(site_id: int) -> None:
    """Work on a site for one turn, then go to the back of the queue."""
    site = Site.objects.filter(pk=site_id).first()
    if site is None:
        return
    deadline = time.monotonic() + TURN_SECONDS
    try:
        while crawler.advance(site_id):
            if time.monotonic() > deadline:
                raise PostponedError
    finally:
        live.publish(site.topic)


@job(every=timedelta(minutes=30))
def keep_sites_fresh() -> None:
    now = timezone.now()
    due = Q(finished_at__lt=now - READ_EVERY) | Q(problem__in=problems.PASSING)
    for site in Site.objects.filter(due, state=Site.State.RESTING):
        actions.read_again(site, stale_before=now - TRUST_SITEMAPS_FOR)
