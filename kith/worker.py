"""The server's child process: a Celery worker with the dispatcher beside it."""

import os
import sys
import threading
from typing import Any

import django
from celery.signals import setup_logging, worker_ready
from django.conf import settings
from filelock import FileLock

from kith.celery import app


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.nice(5)  # Members' searches come first.
    django.setup()
    # Any receiver stops Celery from replacing Django's logging.
    setup_logging.connect(lambda **_: None, weak=False)
    worker_ready.connect(_start_dispatcher)
    with FileLock(settings.DATA_DIR / "worker.lock"):
        app.Worker(pool_cls="threads", concurrency=settings.WORKER_THREADS, quiet=True).start()


def _exit_with_parent() -> None:
    """The parent holds our standard input open, so it ends however the parent dies."""
    sys.stdin.read()
    os._exit(0)  # No clean-up is needed: unfinished jobs are still rows.


def _start_dispatcher(**_: Any) -> None:
    from kith.jobs import dispatcher, queue

    queue.recover_interrupted()  # Safe, because the lock makes this the only worker.
    dispatcher.schedule_periodic(app)
    threading.Thread(target=dispatcher.dispatch_forever, args=[app], daemon=True).start()


if __name__ == "__main__":
    main()
