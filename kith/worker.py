"""A Celery worker with a dispatcher beside it: `kith worker`, or the server's child process."""

import os
import sys
import threading
import warnings

import django
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging, worker_ready, worker_shutting_down
from django.apps import apps
from django.conf import settings
from django.db import connection

from kith.celery import app
from kith.installation import Installation
from kith.memory import collect_less_often
from kith.signals import job_queued


def work() -> None:
    from kith.jobs.dispatcher import Dispatcher, schedule_periodic

    os.nice(5)  # Members' searches come first.
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every view.
    # It comes with each loss of the broker, and concerns late acknowledgement, which is off.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
    # As root it advises an option of Celery's own command, which Kith does not have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    dispatcher = Dispatcher(app)
    # Any receiver stops Celery from replacing Django's logging.
    setup_logging.connect(lambda **_: None, weak=False)
    worker_ready.connect(lambda **_: dispatcher.start(), weak=False)
    worker_shutting_down.connect(lambda **_: dispatcher.stop(), weak=False)
    app.loader.import_default_modules()
    schedule_periodic(app)
    connection.close()
    collect_less_often()
    # Dispatchers bound the work in flight. The broker may deal it out unevenly, so there are
    # threads to spare, which start only if they are needed.
    app.Worker(pool_cls="threads", concurrency=2 * settings.WORKER_THREADS, quiet=True).start()


def work_for_parent() -> None:
    threading.Thread(target=_follow_parent, daemon=True).start()
    django.setup()
    from kith.jobs import queue
    from kith.models import Job, Worker

    with Installation.locate().lock("worker"):
        # As the only worker, this one need not wait for the last one's leases to run out.
        Worker.objects.all().delete()
        queue.recover(Job.objects.running())
        work()


def _follow_parent() -> None:
    """The parent writes to our standard input when it queues a job. That ends however it dies."""
    while os.read(sys.stdin.fileno(), 4096):
        job_queued.send(sender=None)
    try:
        if apps.ready:
            from kith.jobs import queue, task
            from kith.models import Worker

            queue.excuse(task.claims_in_progress.copy())
            Worker.objects.all().delete()
    finally:
        os._exit(0)  # Unfinished jobs are still rows.


if __name__ == "__main__":
    work_for_parent()
