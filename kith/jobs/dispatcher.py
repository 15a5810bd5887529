"""Hands due jobs to Celery and keeps their leases alive, from two threads in each worker."""

import logging
import threading
from collections.abc import Callable
from uuid import uuid4

from celery import Celery
from celery.signals import task_postrun
from django.db import connection
from django.utils import timezone

from kith.jobs import queue
from kith.jobs.task import claims_in_progress
from kith.models import Job, Worker
from kith.signals import job_queued

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
HEARTBEAT_SECONDS = 4
PAUSE_AFTER_FAULT_SECONDS = 1


class Dispatcher:
    def __init__(self, app: Celery) -> None:
        self._app = app
        self._id = uuid4()
        self._workers = 1
        self._stopping = threading.Event()

    def start(self) -> None:
        sooner = threading.Event()
        task_postrun.connect(lambda **_: sooner.set(), weak=False)
        job_queued.connect(lambda **_: sooner.set(), weak=False)
        _repeat(self.beat, HEARTBEAT_SECONDS, threading.Event())
        _repeat(self.dispatch_due, POLL_SECONDS, sooner)

    def stop(self) -> None:
        """Hand out no more. The heartbeat goes on while the last jobs finish."""
        self._stopping.set()

    def beat(self) -> None:
        queue.renew(claims_in_progress.copy())
        queue.recover(Job.objects.abandoned())
        Worker(pk=self._id, seen_at=timezone.now()).save()
        self._workers = Worker.objects.alive().count()

    def dispatch_due(self) -> None:
        while not self._stopping.is_set() and queue.has_due():
            job = queue.lease_next(self._workers)
            if job is None:
                return
            self._send(job)

    def _send(self, job: Job) -> None:
        if job.kind not in self._app.tasks:
            if claimed := queue.claim(job.pk):
                queue.fail(claimed, "UnknownTask")
            return
        try:
            self._app.tasks[job.kind].apply_async((job.pk,), retry=False)
        except Exception:
            queue.release(job)
            raise


def schedule_periodic(app: Celery) -> None:
    """Start each periodic task's chain, in which every run queues the next, unless it is going."""
    going = Job.objects.exclude(state=Job.State.FAILED)
    for name, task in app.tasks.items():
        if getattr(task, "every", None) and not going.filter(kind=name).exists():
            queue.enqueue(name, bulk=True)


def _repeat(step: Callable[[], None], seconds: float, sooner: threading.Event) -> None:
    """Take this step for ever, whatever happens to the database or the broker meanwhile."""

    def loop() -> None:
        is_failing = False
        while True:
            try:
                step()
            except Exception:
                if not is_failing:
                    logger.exception("Background work waits for the database or the broker")
                is_failing = True
                connection.close()
            else:
                is_failing = False
            sooner.wait(PAUSE_AFTER_FAULT_SECONDS if is_failing else seconds)
            sooner.clear()

    threading.Thread(target=loop, name=step.__name__, daemon=True).start()
