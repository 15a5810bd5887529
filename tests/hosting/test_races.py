"""What SQLite's one write lock guarantees must hold on PostgreSQL too."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.utils import timezone

from community.actions import joining, observing, opening, sharing
from community.models import Open
from community.tickets import Counts, Ticket
from kith import live
from kith.live.relay import EventReader
from pages.hits import Hit
from profiles.history import actions as history
from profiles.models import Visit
from tests.support.server import wait_until

pytestmark = [pytest.mark.scaled, pytest.mark.django_db(transaction=True)]

HIT = Hit.clean("https://example.org/bees", "Keeping bees")


def overlap(first, second):
    """Start `second` while `first` is done but not committed."""
    finished = threading.Event()

    def run_second():
        try:
            second()
        finally:
            finished.set()
            connection.close()

    def is_blocked():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    with ThreadPoolExecutor() as threads:
        with transaction.atomic():
            first()
            outcome = threads.submit(run_second)
            wait_until(lambda: finished.is_set() or is_blocked())
        outcome.result()


@pytest.mark.parametrize("is_choice_first", [True, False])
@pytest.mark.parametrize("act", ["open", "share"])
def test_a_stricter_choice_covers_what_is_done_at_that_very_moment(ada, act, is_choice_first):
    member, stale = ada.member, ada.membership
    search = observing.record_search(member, stale, "bees")
    steps = [
        {
            "open": lambda: opening.open_result(
                member, Ticket(HIT, Counts.FOR_THE_COMMUNITY, search.pk)
            ),
            "share": lambda: sharing.share_link(stale, HIT),
        }[act],
        lambda: joining.choose_sharing(ada.membership, "anonymous"),
    ]

    overlap(*(reversed(steps) if is_choice_first else steps))

    assert not Open.objects.get().is_named


def test_a_visit_that_is_sent_twice_at_once_counts_once(ada):
    history.record_visit(ada.member, history.Sighting(HIT, timezone.now()))
    again = history.Sighting(HIT, timezone.now())

    overlap(*[lambda: history.record_visit(ada.member, again)] * 2)

    assert Visit.objects.count() == 2


def test_text_that_arrives_as_its_page_is_forgotten_is_dropped(ada):
    member = ada.member
    page = history.record_visit(member, history.Sighting(HIT, timezone.now()))

    overlap(
        lambda: history.forget_pages(member, member.pages.all()),
        lambda: history.store_fetched(page.pk, "Bees", "They make honey."),
    )

    assert not ada.search("honey")["mine"]


def test_an_event_that_commits_after_a_later_one_is_still_relayed_once():
    reader, topics = EventReader(), []

    def read():
        topics.extend(event.topic for event in reader.read())

    overlap(lambda: live.publish("slow"), lambda: (live.publish("quick"), read()))
    read()
    read()

    assert topics == ["quick", "slow"]
