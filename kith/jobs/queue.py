"""The life of a job's row: queued, leased, claimed, then finished, put off or failed."""

import json
import random
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from kith.models import Job
from kith.prepared import Prepared
from kith.signals import job_queued

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)
THREADS_KEPT_FOR_PROMPT_JOBS = 3
# A job comes round again this long after its worker died, or after the broker lost it.
LEASE = timedelta(seconds=20)


def enqueue(
    kind: str,
    *,
    lane: str = "",
    bulk: bool = False,
    delay: timedelta = timedelta(),
    **arguments: int | str,
) -> None:
    """Queue the task with the dotted name `kind`, unless the same call is already waiting.

    Call this inside the transaction that makes the work necessary. Pass ids, never text.
    """
    key = f"{kind} {json.dumps(arguments, sort_keys=True)}"
    job = Job(
        kind=kind,
        arguments=arguments,
        key=f"{key} bulk" if bulk else key,
        lane=lane or key,
        priority=Job.Priority.BULK if bulk else Job.Priority.PROMPT,
        due_at=timezone.now() + delay,
    )
    # Updating the waiting twin locks it, so it cannot start before this transaction commits.
    Job.objects.bulk_create(
        [job], update_conflicts=True, unique_fields=["key"], update_fields=["lane"]
    )
    if not delay:
        transaction.on_commit(partial(job_queued.send_robust, sender=None))


def has_due() -> bool:
    return bool(_first_due(timezone.now()))


@Prepared
def _first_due(now: datetime) -> QuerySet[Job, Any]:
    return Job.objects.due(now).values_list("pk")[:1]


def lease_next(workers: int = 1) -> Job | None:
    """Mark the most urgent job that this many workers have room for as running, and return it."""
    running = Job.objects.running()
    startable = Job.objects.due().exclude(lane__in=running.values("lane"))
    priorities = list(running.values_list("priority", flat=True))
    if len(priorities) >= workers * settings.WORKER_THREADS:
        return None
    bulk_threads = workers * (settings.WORKER_THREADS - THREADS_KEPT_FOR_PROMPT_JOBS)
    if priorities.count(Job.Priority.BULK) >= bulk_threads:
        startable = startable.filter(priority=Job.Priority.PROMPT)
    if not startable.exists():  # Spares the write lock while jobs wait for their lane.
        return None
    try:
        return _lease_first(startable.order_by("priority", "due_at"))
    except IntegrityError:  # Another dispatcher has just filled the lane.
        return None


@transaction.atomic
def _lease_first(jobs: QuerySet[Job]) -> Job | None:
    job = jobs.select_for_update(skip_locked=True).first()
    if job:
        job.state, job.key, job.claim = Job.State.RUNNING, None, None
        job.leased_until = timezone.now() + LEASE
        job.save(update_fields=["state", "key", "claim", "leased_until"])
    return job


def claim(job_id: int) -> Job | None:
    """Begin an attempt at a leased job. Of many deliveries of one lease, only the first does."""
    token = uuid4()
    Job.objects.running().filter(pk=job_id, claim=None).update(
        claim=token, attempts=F("attempts") + 1, leased_until=timezone.now() + LEASE
    )
    return Job.objects.filter(pk=job_id, claim=token).first()


def renew(claims: Collection[UUID]) -> None:
    Job.objects.running().filter(claim__in=claims).update(leased_until=timezone.now() + LEASE)


def release(job: Job) -> None:
    """Put back a leased job, to be started again at once."""
    _still_held(job).update(state=Job.State.WAITING)


def excuse(claims: Collection[UUID]) -> None:
    """These attempts are cut short through no fault of their jobs, so they do not count."""
    Job.objects.running().filter(claim__in=claims).update(claim=None, attempts=F("attempts") - 1)


def finish(job: Job) -> None:
    _still_held(job).delete()


def postpone(job: Job, delay: timedelta) -> None:
    _still_held(job).update(state=Job.State.WAITING, due_at=timezone.now() + delay, attempts=0)


def fail(job: Job, error: str) -> None:
    """Try again later, each time four times later, and in the end leave it to the admin."""
    # At random, so that jobs which died with a deadly one do not start again with it.
    wait = FIRST_RETRY * 4 ** (min(job.attempts, MAX_ATTEMPTS) - 1) * random.uniform(1, 1.5)
    _still_held(job).update(
        state=Job.State.FAILED if job.attempts >= MAX_ATTEMPTS else Job.State.WAITING,
        due_at=timezone.now() + wait,
        error=error,
    )


def recover(abandoned: QuerySet[Job]) -> None:
    """Requeue running jobs that nobody is working on. One that may be the cause backs off."""
    for job in abandoned:
        if job.claim and job.attempts > 1:
            fail(job, "WorkerDied")
        else:
            release(job)


def _still_held(job: Job) -> QuerySet[Job]:
    """The job's row, unless its lease ran out and it has gone to someone else."""
    return Job.objects.running().filter(pk=job.pk, claim=job.claim)
