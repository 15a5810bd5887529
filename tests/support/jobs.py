from kith.celery import app
from kith.jobs import queue
from kith.models import Job


def run_jobs():
    """Do what the worker would, here and now, until nothing is due. A failure fails the test."""
    app.loader.import_default_modules()
    while job := queue.lease_next():
        app.tasks[job.kind](job.pk)
    assert not list(Job.objects.exclude(error="").values_list("kind", "error"))
