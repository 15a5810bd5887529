from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from community.actions import observing, sharing
from community.models import Link, Open
from pages.hits import Hit
from profiles.finding.tasks import expire_history
from tests.finding.support import bookmark, read, titles


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def page(actor, path="/history/", **parameters):
    return BeautifulSoup(actor.client.get(path, parameters).content, "html.parser")


def listed(actor, **parameters):
    return [link.text for link in page(actor, **parameters).select(".history h3 a")]


def test_pages_are_listed_latest_first_and_only_to_their_member(ada, ben):
    read(ada, "Middle", at=days_ago(2))
    read(ada, "New")
    bookmark(ada, "Undated")
    read(ada, "Old", at=days_ago(9))

    assert listed(ada) == ["New", "Middle", "Old", "Undated"]
    assert "import your history" in page(ben).select_one(".empty").text


def test_a_link_goes_straight_to_its_page_and_so_shares_nothing(ada):
    read(ada, "<b>Bees</b>", "<script>bees</script>", url="https://example.org/?a&b=%22")

    result = page(ada, q="bees").select_one(".history li")

    assert (result.a["href"], result.a["rel"]) == ("https://example.org/?a&b=%22", ["noreferrer"])
    assert (result.a.text, result.p.text) == ("<b>Bees</b>", "<script>bees</script>")
    assert [mark.text for mark in result("mark")] == ["Bees", "bees"]
    assert not ada.member.searches.exists()


@pytest.mark.parametrize("q", ["", "honey"])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"site": "https://WWW.bees.example/x"}, {"Honey A", "Honey B"}),
        ({"when": "week"}, {"Honey A"}),
        ({"when": "older"}, {"Honey C"}),
        ({"saved": "on"}, {"Honey C"}),
        ({"site": "bees.example", "when": "month"}, {"Honey A", "Honey B"}),
    ],
)
def test_filters_narrow_both_the_list_and_a_search(ada, q, filters, expected):
    read(ada, "Honey A", url="https://bees.example")
    read(ada, "Honey B", url="https://wiki.bees.example:8443/b", at=days_ago(10))
    bookmark(ada, "Honey C", url="https://notbees.example/bees.example", at=days_ago(400))

    assert set(listed(ada, q=q, **filters)) == expected


def test_a_bookmark_is_found_by_its_note_tags_and_folder(ada):
    bookmark(ada, "Shop", folder="Bees / Suppliers", tags=["cheap"], note="Sells smokers")

    assert listed(ada, q="supplier cheap smoker") == ["Shop"]


def test_the_next_page_keeps_an_awkward_query(ada):
    for number in range(12):
        read(ada, f"a&b #c+d {number}")

    following = page(ada, q="a&b #c+d").select_one("a[rel=next]")["href"]

    assert len(page(ada, f"/history/{following}").select(".history li")) == 2


def test_a_typo_gets_a_correction(ada):
    read(ada, "Propolis")

    assert page(ada, q="propolsi").select_one("main p a")["href"] == "?q=propolis"


@pytest.mark.parametrize(
    ("path", "parameters"),
    [
        ("", {"q": "x" * 501}),
        ("", {"q": "a\0b"}),
        ("", {"site": "not a site"}),
        ("", {"when": "never"}),
        ("forget/site/", {}),
        ("forget/time/", {}),
        ("forget/time/", {"period": "days", "first": "2020-01-02", "last": "2020-01-01"}),
        ("forget/time/", {"period": "days", "first": "0001-01-01", "last": "9999-12-31"}),
        ("expiry/", {"days": "0"}),
    ],
)
def test_bad_input_is_explained(ada, path, parameters):
    response = ada.client.get(f"/history/{path}", parameters)

    assert response.status_code == 400
    assert BeautifulSoup(response.content, "html.parser").select(".error, .errorlist")


def test_forgetting_a_page_takes_it_from_the_community_too(ada, ben):
    ada.finds("bees", "https://example.org/bees", "Bees")
    address = f"/history/{ada.member.pages.get().pk}/forget/"

    assert ben.client.post(address).status_code == 404
    assert ada.client.get(address).status_code == 405
    ada.client.post(address)

    assert (listed(ada), titles(ada, "bees"), Link.objects.count()) == ([], [], 0)


def test_a_site_is_forgotten_only_once_that_is_confirmed(ada, ben):
    read(ada, "Wiki", url="https://wiki.bees.example/")
    read(ada, "Other", url="https://bees.example.org/?from=bees.example")
    read(ben, "Ben's", url="https://bees.example/")

    assert "1 page " in page(ada, "/history/forget/site/", site="bees.example").main.text
    assert len(listed(ada)) == 2
    ada.client.post("/history/forget/site/?site=bees.example")

    assert (listed(ada), listed(ben)) == (["Other"], ["Ben's"])


def test_forgetting_a_time_forgets_its_visits_searches_and_opens(ada, ben):
    member = ada.member
    earlier = observing.record_search(member, member.membership, "earlier", at=days_ago(3))
    observing.record_open(member, earlier.pk, Hit.clean("https://example.org/late", "Opened late"))
    ada.finds("just now", "https://example.org/now", "Now")
    read(ada, "Both", url="https://example.org/both", at=days_ago(3))
    read(ada, "Both", url="https://example.org/both")
    ben.finds("just now", "https://example.org/bens", "Ben's")

    assert "3 visits" in page(ada, "/history/forget/time/", period="hour").main.text
    ada.client.post("/history/forget/time/?period=hour")

    assert (listed(ada), listed(ada, when="day"), titles(ada, "opened")) == (["Both"], [], [])
    assert [search.text for search in member.searches.all()] == ["earlier"]
    assert [link.title for link in Link.objects.all()] == listed(ben) == ["Ben's"]


def test_days_begin_at_the_members_midnight(ada):
    for hour in (14, 15):
        read(ada, f"At {hour}", at=datetime(2020, 5, 1, hour, tzinfo=UTC))

    days = "period=days&first=2020-05-01&last=2020-05-01"
    ada.client.post(f"/history/forget/time/?{days}&zone=Asia/Tokyo")

    assert listed(ada) == ["At 15"]


def test_all_time_includes_pages_with_no_date(ada, monkeypatch):
    monkeypatch.setattr("profiles.finding.forgetting.FORGET_BATCH", 2)
    bookmark(ada, "Undated")
    for days in range(4):
        read(ada, "Often", url="https://example.org/often", at=days_ago(days))

    ada.client.post("/history/forget/time/?period=all")

    assert listed(ada) == []


def test_history_expires_but_what_was_saved_or_shared_stays(ada, ben):
    read(ben, "Ben's", at=days_ago(99))
    read(ada, "Old", at=days_ago(31))
    read(ada, "Recent", at=days_ago(29))
    bookmark(ada, "Saved", at=days_ago(999))
    ada.finds("bees", "https://example.org/opened", "Opened")
    sharing.share_link(ada.membership, Hit.clean("https://example.org/shared", "Shared"))

    ada.client.post("/history/expiry/?days=30")
    assert listed(ada) == ["Opened", "Recent", "Saved"]

    ada.member.searches.update(at=days_ago(31))
    Open.objects.update(at=days_ago(31))
    expire_history.run()

    assert (listed(ada), listed(ben)) == (["Recent", "Saved"], ["Ben's"])
    assert not ada.member.searches.exists()
    assert [link.title for link in Link.objects.all()] == ["Shared"]


def test_expiry_can_be_switched_off(ada):
    ada.client.post("/history/expiry/?days=7")
    ada.client.post("/history/expiry/?days=")
    read(ada, "Old", "Text", at=days_ago(31))

    expire_history.run()

    assert listed(ada) == ["Old"]


def test_the_bookmarklets_page_saves_nothing_until_confirmed(ada):
    link = {"url": "https://example.org/bees", "title": "Bees"}

    assert page(ada, "/history/save/", **link).select_one("[name=url]")["value"] == link["url"]
    assert listed(ada) == []
    ada.client.post("/history/save/", link)

    assert (listed(ada), Link.objects.count()) == (["Bees"], 0)


@pytest.mark.parametrize(
    ("url", "reason"),
    [("https://mail.example.org/inbox", "never keeps"), ("javascript:1", "must start with http")],
)
def test_the_bookmarklets_page_says_why_it_refuses(ada, url, reason):
    assert reason in ada.client.post("/history/save/", {"url": url}).text
    assert listed(ada) == []
