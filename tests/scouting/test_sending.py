from datetime import timedelta

import pytest
from django.utils import timezone

from community.actions import joining
from profiles.agents import wealth as money
from profiles.agents.scouting import CONSTANTS
from profiles.models.interests import Interest, View
from profiles.models.scouting import Scouting
from tests.scouting.support import act, feed, muster, scout, trips, urls, wealth


def test_an_interest_sends_scouts_after_its_grace_period_and_then_waits(ada, web):
    unread = web.pages("bees", 2)
    bees = web.read(ada, "bees", links=unread)

    muster()
    muster(minutes=1)
    assert web.site.requests == []

    muster(minutes=2)
    assert urls(ada) == set(unread)
    muster(hours=1)
    assert trips(bees) == {"links": 1, "sites": 1, "rendezvous": 1}
    muster(hours=8)
    assert sum(trips(bees).values()) == 3 + CONSTANTS.scouts_per_round


@pytest.mark.parametrize("state", ["muted", "resting", "poor", "absent", "deactivated"])
def test_some_interests_send_no_scouts(ada, ben, web, state):
    bees, control = web.read(ada, "bees"), web.read(ben, "bees")
    muster()
    interest = Interest.objects.filter(pk=bees)
    match state:
        case "muted":
            ada.client.post(f"/interests/{bees}/mute/", {"on": "true"})
        case "resting":
            interest.update(is_resting=True)
        case "poor":
            interest.update(attention=money.earned(2, clock=6))
        case "absent":
            View.objects.filter(member=ada.pk).update(queued_at=timezone.now() - timedelta(days=15))
        case "deactivated":
            joining.set_active(ada.member, active=False)

    muster(days=1)

    assert trips(control)
    assert not trips(bees)


def test_a_muted_interest_leaves_the_feed_and_refuses_to_scout(ada, web):
    bees, _ = web.stock(ada, "bees")
    ada.client.post(f"/interests/{bees}/mute/", {"on": "true"})

    refusal = ada.api.post(f"/api/v1/interests/{bees}/scout")

    assert refusal.status_code == 400
    assert "muted" in refusal.json()["detail"]
    assert feed(ada) == []


def test_the_daily_budget_stops_rounds_first_then_requests_and_is_new_next_day(ada, web):
    bees = web.read(ada, "bees")
    muster()
    today, account = timezone.now().date(), Scouting.objects.filter(member=ada.pk)
    Scouting.objects.create(member=ada.member, day=today, trips_that_day=CONSTANTS.daily_trips)

    muster(hours=1)
    assert not trips(bees)

    account.update(trips_that_day=CONSTANTS.daily_trips_on_request - 1)
    scout(ada, bees)
    refusal = ada.api.post(f"/api/v1/interests/{bees}/scout")
    assert sum(trips(bees).values()) == 1
    assert "tomorrow" in refusal.json()["detail"]

    account.update(day=today - timedelta(days=1))
    muster(days=1)
    assert sum(trips(bees).values()) > 1


def test_asking_twice_sends_each_scout_once(ada, web):
    bees = web.read(ada, "bees")
    ada.client.post(f"/interests/{bees}/scout/")
    scout(ada, bees)

    assert set(trips(bees).values()) == {1}


@pytest.mark.parametrize(("verdict", "is_preferred"), [("open", True), ("dismiss", False)])
def test_an_interest_prefers_the_scouts_whose_finds_are_opened(ada, web, verdict, is_preferred):
    bees, _ = web.stock(ada, "bees", 4)
    for item in feed(ada):
        ada.open(item) if verdict == "open" else act(ada, item, "dismiss")

    for _ in range(6):
        muster(hours=9)

    made = trips(bees)
    others = made["sites"], made["rendezvous"]
    assert made["links"] > max(others) if is_preferred else 1 < made["links"] < min(others)


def test_good_finds_pay_once_for_each_page_read_and_followed_finds_once_each(ada, web):
    unread = web.pages("bees", 30)
    bees = web.read(ada, "bees", links=unread)
    before = wealth(bees)

    scout(ada, bees)
    rewarded, first = wealth(bees), urls(ada)
    scout(ada, bees)
    assert before < rewarded < before + 1
    assert len(feed(ada, limit=100)) > 25 > len(first)
    assert wealth(bees) == rewarded

    item = feed(ada)[0]
    act(ada, item, "share")
    act(ada, item, "share")
    assert wealth(bees) == pytest.approx(rewarded + CONSTANTS.followed_reward)
