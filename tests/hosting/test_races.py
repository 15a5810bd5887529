"""What SQLite's one write lock guarantees must hold on PostgreSQL too."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone

from community.actions import asking, forgetting, joining, moderating, observing, opening, sharing
from community.models import Open, Question
from community.tickets import Counts, Ticket
from kith import live
from kith.live.relay import EventReader
from pages.hits import Hit
from profiles.history import actions as history
from profiles.imports import actions as imports
from profiles.imports import running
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


def together(*actions):
    """Start them at the same moment, for a deadlock needs each to be halfway."""
    start = threading.Barrier(len(actions))

    def run(action):
        connection.ensure_connection()
        start.wait()
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        list(threads.map(run, actions))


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


@pytest.mark.parametrize("rival", ["forget the page", "remove the link", "pin the link"])
def test_colleagues_can_take_back_and_moderate_one_link_at_once(lab, ada, ben, rival):
    member, membership = ada.member, ada.membership
    other = {
        "forget the page": lambda: history.forget_pages(member, member.pages.all()),
        "remove the link": lambda: moderating.set_removed(lab, HIT.address.key, removed=True),
        "pin the link": lambda: moderating.pin(membership, HIT, "bees"),
    }[rival]

    for _ in range(8):
        for actor in ada, ben:
            actor.finds("bees", HIT.url, HIT.title)
        together(other, partial(forgetting.forget_searches, ben.member, ben.member.searches.all()))

        assert not ben.membership.opens.exists()


def test_two_members_can_answer_each_other_at_once(ada, ben):
    pair = [ada.membership, ben.membership]
    for _ in range(5):
        questions = [asking.ask(*order, "Bees?") for order in (pair, pair[::-1])]
        together(*(partial(asking.answer, question, None, "Yes") for question in questions))

    assert Question.objects.filter(note="Yes").count() == 10


def test_a_visit_to_a_page_that_is_being_imported_is_one_page_with_both_visits(ada):
    member = ada.member
    source = imports.start(member, ContentFile(HIT.url.encode(), "list"), reads_pages=False)

    overlap(
        lambda: history.record_visit(member, history.Sighting(HIT, timezone.now())),
        lambda: running.advance(source.pk),
    )

    assert member.pages.get().visits.count() == 2
