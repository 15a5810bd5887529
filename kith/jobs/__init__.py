"""Background work that survives a crash: rows in the database, run by Celery."""

from kith.jobs.queue import enqueue
from kith.jobs.task import JobTask, PostponedError, job

__all__ = ["JobTask", "PostponedError", "enqueue", "job"]
