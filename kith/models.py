from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

WORKER_SILENCE = timedelta(seconds=20)


class JobQuerySet(models.QuerySet["Job"]):
    def due(self, by: datetime | None = None) -> "JobQuerySet":
        return self.filter(state=Job.State.WAITING, due_at__lte=by or timezone.now())

    def running(self) -> "JobQuerySet":
        return self.filter(state=Job.State.RUNNING)

    def abandoned(self) -> "JobQuerySet":
        return self.running().filter(leased_until__lt=timezone.now())

    def pending(self) -> "JobQuerySet":
        return self.due() | self.running()


class Job(models.Model):
    """Background work, written in the transaction that causes it and deleted when done."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"

    class Priority(models.IntegerChoices):
        PROMPT = 0  # A member is waiting for the outcome.
        BULK = 1  # Never takes the worker's last threads.

    kind = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    # Set until the job starts, so that asking twice for the same work queues it once.
    key = models.CharField(max_length=400, unique=True, null=True, blank=True)
    # Jobs in one lane never run at the same time.
    lane = models.CharField(max_length=400)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.PROMPT)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True, blank=True)
    # Names one attempt, so that a worker that was given up for dead cannot settle the next.
    claim = models.UUIDField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Only the class: an exception's message may quote a member's private text.
    error = models.CharField(max_length=200, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "due_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["lane"], condition=models.Q(state="running"), name="one_job_per_lane"
            )
        ]

    def __str__(self) -> str:
        return self.kind


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - WORKER_SILENCE)


class Worker(models.Model):
    """A worker process's latest sign of life."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.pk)


class Event(models.Model):
    """Word that something changed, on its way to open pages. It carries ids, never text."""

    topic = models.CharField(max_length=100)
    ids = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.topic
