from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from kith import jobs
from kith.celery import app
from kith.jobs import PostponedError, dispatcher, job, queue
from kith.jobs.dispatcher import Dispatcher
from kith.models import Event, Job
from tests.support.html import text
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db
done = []


@job()
def note(number):
    done.append(number)


@job()
def explode(number):
    raise KeyError("a private " + "sentence")


@job()
def wait_an_hour():
    raise PostponedError(timedelta(hours=1))


@job()
def outlast_the_lease():
    let_leases_run_out()
    done.append(Job.objects.get().state)


def let_leases_run_out():
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    Dispatcher(app).beat()


@pytest.fixture(autouse=True)
def _nothing_done():
    done.clear()


def run_one():
    leased = queue.lease_next()
    app.tasks[leased.kind](leased.pk)


def test_a_job_is_lost_only_with_the_change_that_caused_it():
    jobs.enqueue(note.name, number=1)
    with transaction.atomic():
        jobs.enqueue(note.name, number=2)
        transaction.set_rollback(True)

    run_jobs()

    assert done == [1]
    assert not Job.objects.exists()


def test_the_same_work_waits_once_but_is_queued_again_behind_a_running_twin():
    jobs.enqueue(note.name, number=1)
    jobs.enqueue(note.name, number=1)
    running = queue.lease_next()
    jobs.enqueue(note.name, number=1)

    assert queue.lease_next() is None
    note(running.pk)
    run_jobs()

    assert done == [1, 1]


def test_bulk_work_leaves_threads_for_what_a_member_is_waiting_for(settings):
    for number in range(20):
        jobs.enqueue(note.name, bulk=True, number=number)
    leased = list(iter(queue.lease_next, None))
    jobs.enqueue(note.name, number=99)

    assert 0 < len(leased) < settings.WORKER_THREADS
    assert queue.lease_next().arguments == {"number": 99}


def test_a_failing_job_backs_off_blocks_nothing_and_ends_up_in_admin(admin_client, caplog):
    jobs.enqueue(explode.name, lane="one", number=424242)
    waits = []
    for _ in range(queue.MAX_ATTEMPTS):
        Job.objects.update(due_at=timezone.now())
        run_one()
        waits.append(Job.objects.get().due_at - timezone.now())
    jobs.enqueue(note.name, lane="one", number=2)
    run_one()

    assert waits == sorted(waits)
    assert done == [2]
    failed = Job.objects.get(state="failed")
    for path in ["/admin/kith/job/", f"/admin/kith/job/{failed.pk}/change/"]:
        page = text(admin_client.get(path))
        assert explode.name in page
        assert "KeyError" in page
        assert "private sentence" not in page
        assert "424242" not in page

    admin_client.post("/admin/kith/job/", {"action": "retry", "_selected_action": failed.pk})
    assert Job.objects.due().get() == failed


def test_an_administrator_can_delete_only_jobs_that_have_failed(admin_client):
    for number in 1, 2:
        jobs.enqueue(note.name, number=number)
    waiting, failed = Job.objects.order_by("pk")
    Job.objects.filter(pk=failed.pk).update(state="failed")

    for chosen in waiting, failed:
        choice = {"action": "delete_selected", "_selected_action": chosen.pk, "post": "yes"}
        admin_client.post("/admin/kith/job/", choice)

    assert Job.objects.get() == waiting


def test_work_that_a_dead_worker_held_is_done_by_the_next():
    jobs.enqueue(note.name, number=1)
    queue.claim(queue.lease_next().pk)
    Dispatcher(app).beat()
    run_jobs()
    assert done == []

    let_leases_run_out()
    run_jobs()

    assert done == [1]


def test_a_job_that_keeps_killing_its_worker_ends_up_in_admin():
    jobs.enqueue(note.name, number=1)
    while leased := queue.lease_next():
        queue.claim(leased.pk)
        let_leases_run_out()
        assert Job.objects.due().exists() == (leased.attempts == 0)  # Only once without a wait
        Job.objects.update(due_at=timezone.now())

    assert Job.objects.get(state="failed", attempts=queue.MAX_ATTEMPTS).error == "WorkerDied"


def test_a_message_that_the_broker_loses_costs_the_job_no_attempt():
    jobs.enqueue(note.name, number=1)
    for _ in range(2 * queue.MAX_ATTEMPTS):
        queue.lease_next()
        let_leases_run_out()

    run_jobs()

    assert done == [1]


def test_a_message_that_comes_twice_is_worked_on_once():
    jobs.enqueue(note.name, number=1)
    leased = queue.lease_next()

    assert queue.claim(leased.pk)
    note(leased.pk)

    assert done == []


def test_a_worker_that_was_given_up_for_dead_cannot_settle_the_next_attempt():
    jobs.enqueue(note.name, number=1)
    stale = queue.claim(queue.lease_next().pk)
    let_leases_run_out()
    current = queue.claim(queue.lease_next().pk)

    queue.fail(stale, "Late")
    queue.finish(stale)

    assert Job.objects.running().get().claim == current.claim


def test_a_slow_job_keeps_its_lease():
    jobs.enqueue(outlast_the_lease.name)

    run_jobs()

    assert done == ["running"]


def test_old_events_and_failed_jobs_are_pruned():
    for days in [0, 31]:
        then = timezone.now() - timedelta(days=days)
        Event.objects.create(topic=str(days), at=then)
        Job.objects.create(kind=str(days), state="failed", due_at=then)
    jobs.enqueue("kith.tasks.prune")

    run_jobs()

    assert Event.objects.get().topic == Job.objects.get(state="failed").kind == "0"


def test_status_counts_work_that_is_due_or_running_and_not_what_is_put_off(ada):
    jobs.enqueue(wait_an_hour.name)
    run_jobs()
    jobs.enqueue(note.name, number=1)
    queue.lease_next()
    jobs.enqueue(note.name, number=2)

    assert ada.api.get("/api/v1/status").json() == {"pending_jobs": 2}


def test_periodic_work_is_scheduled_once_however_often_the_worker_starts():
    app.loader.import_default_modules()
    dispatcher.schedule_periodic(app)
    running = queue.lease_next()
    dispatcher.schedule_periodic(app)
    assert Job.objects.filter(kind=running.kind).count() == 1
    queue.release(running)
    run_jobs()
    dispatcher.schedule_periodic(app)

    assert Job.objects.get(kind="kith.tasks.prune").due_at > timezone.now()
