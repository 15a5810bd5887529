"""The life of a job's row: queued, leased, then finished, put off or failed."""

import json
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from kith.models import Job

MAX_ATTEMPTS = 5
FIRST_RETRY = timedelta(seconds=5)
THREADS_KEPT_FOR_PROMPT_JOBS = 3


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


def lease_next() -> Job | None:
    """Mark the most urgent job that may start as running, and return it."""
    running = Job.objects.running()
    startable = Job.objects.due().exclude(lane__in=running.values("lane"))
    priorities = list(running.values_list("priority", flat=True))
    if len(priorities) >= settings.WORKER_THREADS:
        return None
    bulk_threads = settings.WORKER_THREADS - THREADS_KEPT_FOR_PROMPT_JOBS
    if priorities.count(Job.Priority.BULK) >= bulk_threads:
        startable = startable.filter(priority=Job.Priority.PROMPT)
    if not startable.exists():  # Spares the write lock while jobs wait for their lane.
        return None
    with transaction.atomic():
        job = startable.select_for_update(skip_locked=True).order_by("priority", "due_at").first()
        if job:
            job.state, job.key = Job.State.RUNNING, None
            job.attempts += 1
            job.save(update_fields=["state", "key", "attempts"])
        return job


def postpone(job: Job, delay: timedelta) -> None:
    Job.objects.filter(pk=job.pk).update(
        state=Job.State.WAITING, due_at=timezone.now() + delay, attempts=0
    )


def fail(job: Job, error: str) -> None:
    """Try again later, each time four times later, and in the end leave it to the admin."""
    Job.objects.filter(pk=job.pk).update(
        state=Job.State.FAILED if job.attempts >= MAX_ATTEMPTS else Job.State.WAITING,
        due_at=timezone.now() + FIRST_RETRY * 4 ** (min(job.attempts, MAX_ATTEMPTS) - 1),
        error=error,
    )


def recover_interrupted() -> None:
    """Requeue what the last worker was doing when it died, unless that keeps killing it."""
    interrupted = Job.objects.running()
    interrupted.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error="WorkerDied"
    )
    interrupted.update(state=Job.State.WAITING)
