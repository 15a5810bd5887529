"""Learning from an imported history."""

from datetime import timedelta

import pytest
from django.utils import timezone

from kith.celery import app
from kith.jobs import queue
from pages.addresses import parse_address
from profiles.interests import queueing
from profiles.interests.actions import learn_from_past
from profiles.models import Content, Page, Visit
from profiles.models.imports import Import
from tests.interests.reading import interest_in, interests, page_on, read, stored_state
from tests.support.jobs import run_jobs


def imported(actor, subject, pages, days_ago, reading=Page.Reading.FETCHED):
    source = Import.objects.create(member=actor.member, digest=subject)
    for number in range(pages):
        title, text = page_on(subject, number)
        address = parse_address(f"https://{subject}.example/{days_ago}/{number}")
        page = actor.member.pages.create(
            url=address.url, key=address.key, title=title, reading=reading
        )
        Content.objects.create(page=page, text=text)
        at = days_ago and timezone.now() - timedelta(days=days_ago, minutes=pages - number)
        Visit.objects.create(page=page, at=at, source=source)


def learn(actor):
    learn_from_past(actor.pk)
    run_jobs()


def test_the_recent_past_is_active_and_the_distant_past_rests(ada, hurry):
    hurry(half_life=5)
    imported(ada, "bees", 20, days_ago=1)
    imported(ada, "chess", 6, days_ago=900)
    imported(ada, "stars", 6, days_ago=None)

    learn(ada)

    states = [interest_in(ada, subject)["state"] for subject in ["bees", "chess", "stars"]]
    assert states == ["active", "resting", "resting"]


def test_the_past_does_not_age_today_s_interests(ada):
    read(ada, "violin", 5)
    before = interest_in(ada, "violin")
    imported(ada, "bees", 45, days_ago=30)

    learn(ada)

    after = interest_in(ada, "violin")
    assert (after["id"], after["wealth"]) == (before["id"], pytest.approx(before["wealth"]))
    assert interest_in(ada, "bees")["pages"] == 45


def test_pages_are_learned_once_and_only_when_they_are_settled(ada):
    imported(ada, "bees", 6, days_ago=1)
    imported(ada, "chess", 6, days_ago=9, reading=Page.Reading.WAITING)
    learn(ada)
    before = stored_state(ada)
    learn(ada)
    assert stored_state(ada) == before
    assert len(interests(ada)) == 1

    Page.objects.update(reading=Page.Reading.FETCHED)
    learn(ada)

    assert interest_in(ada, "chess")["wealth"] < interest_in(ada, "bees")["wealth"]


def test_a_live_visit_does_not_wait_for_the_past(ada):
    imported(ada, "bees", 70, days_ago=30)
    learn_from_past(ada.pk)

    def run_one_job():
        app.loader.import_default_modules()
        job = queue.lease_next()
        app.tasks[job.kind](job.pk)

    run_one_job()
    run_one_job()
    read(ada, "violin", 4, learn=False)
    run_one_job()

    assert interest_in(ada, "violin")["pages"] == 4
    assert interest_in(ada, "bees")["pages"] == 20


def test_only_the_latest_of_a_long_past_is_learned(ada, monkeypatch):
    monkeypatch.setattr(queueing, "MOST_PAST_VISITS", 8)
    imported(ada, "chess", 5, days_ago=9)
    imported(ada, "bees", 8, days_ago=1)

    learn(ada)
    learn(ada)

    assert interests(ada) == [interest_in(ada, "bees")]
