from datetime import timedelta

from filelock import Timeout

from community.models import Member
from kith import jobs
from kith.jobs import PostponedError, job
from profiles.imports import actions, reading, running
from profiles.interests.actions import learn_from_past
from profiles.models.imports import Import

# The agents learn best from many visits at once, oldest first, but a reading can last for days.
LEARN_DURING_READING_EVERY = timedelta(minutes=5)


@job()
def advance(import_id: int) -> None:
    source = Import.objects.filter(pk=import_id).first()
    if source is None:
        return
    try:
        with running.lock(source.member_id).acquire(blocking=False):
            running.advance(import_id)
    except Timeout:  # `kith import` is at work. If it is killed, this job takes over.
        raise PostponedError(timedelta(seconds=3)) from None


@job()
def line_up_pages(member_id: int) -> None:
    reading.line_up(member_id)
    jobs.enqueue("profiles.imports.tasks.read_pages", member_id=member_id, bulk=True)


@job()
def read_pages(member_id: int) -> None:
    member = Member.objects.filter(pk=member_id).first()
    if member is None:
        return
    has_more = reading.read_for_a_shift(member)
    actions.announce(member_id)
    if has_more:
        kind = "profiles.imports.tasks.learn_so_far"
        jobs.enqueue(kind, member_id=member_id, bulk=True, delay=LEARN_DURING_READING_EVERY)
        raise PostponedError
    learn_from_past(member_id)


@job()
def learn_so_far(member_id: int) -> None:
    learn_from_past(member_id)


@job(every=timedelta(hours=1))
def tidy_up() -> None:
    actions.tidy_up()
