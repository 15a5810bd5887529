"""Hands due jobs to Celery, from a thread in the worker."""

import logging
import threading
from typing import NoReturn

from celery import Celery
from celery.signals import task_postrun
from django.db import DatabaseError

from kith.jobs import queue
from kith.models import Job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.15


def dispatch_forever(app: Celery) -> NoReturn:
    thread_freed = threading.Event()
    task_postrun.connect(lambda **_: thread_freed.set(), weak=False)
    while True:
        try:
            _dispatch_due(app)
        except DatabaseError:
            logger.exception("Could not read the job queue")
        thread_freed.wait(POLL_SECONDS)
        thread_freed.clear()


def schedule_periodic(app: Celery) -> None:
    for name, task in app.tasks.items():
        if getattr(task, "every", None):
            queue.enqueue(name, bulk=True)


def _dispatch_due(app: Celery) -> None:
    while Job.objects.due().exists() and (job := queue.lease_next()):
        if job.kind in app.tasks:
            app.tasks[job.kind].delay(job.pk)
        else:
            queue.fail(job, "UnknownTask")
