"""Celery tasks that settle the row that started them."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import cast
from uuid import UUID

from celery import Task, shared_task

from kith import database
from kith.jobs import queue
from kith.models import Job

logger = logging.getLogger(__name__)

claims_in_progress: set[UUID] = set()  # In this process


class PostponedError(Exception):
    """Raised by a task that has more to do after a delay. It does not count as a failure."""

    def __init__(self, delay: timedelta = timedelta()) -> None:
        self.delay = delay


class JobTask(Task):  # type: ignore[type-arg]  # Generic only in the stubs.
    every: timedelta | None = None
    typing = False  # Celery passes the job's id, not the function's own arguments.

    def __call__(self, job_id: int) -> None:
        job = queue.claim(job_id)
        if job is None or job.claim is None:
            return
        claims_in_progress.add(job.claim)
        try:
            self._attempt(job)
        finally:
            # If the outcome could not be stored, the lease runs out and the job comes again.
            claims_in_progress.discard(job.claim)

    def _attempt(self, job: Job) -> None:
        try:
            if self.every:  # First, so that no crash can break the chain.
                queue.enqueue(self.name, bulk=True, delay=self.every)
            self.run(**job.arguments)
        except PostponedError as postponed:
            queue.postpone(job, postponed.delay)
        except Exception as error:
            logger.exception("%s failed, attempt %d", job.kind, job.attempts)
            database.release_connection()  # It may be what broke.
            queue.fail(job, type(error).__name__)
        else:
            queue.finish(job)


def job(*, every: timedelta | None = None) -> Callable[[Callable[..., None]], JobTask]:
    """Declare a task in an app's `tasks` module, to be queued by its dotted name or periodically.

    A crash can make a task run twice, so a second run must change nothing.
    """
    return cast("Callable[[Callable[..., None]], JobTask]", shared_task(base=JobTask, every=every))
