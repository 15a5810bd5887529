"""Engines as an administrator and a background job meet them."""

import pytest
from django.contrib.admin.models import LogEntry

from community.engines import ALERT, engines_for, search_if_spare
from community.models import Member, Notice
from community.models.engines import AddedEngine
from pages.engines import Query
from tests.support.engines import SearXNG, batches_from
from tests.support.web import Reply, json_reply

LIST = "/admin/community/addedengine/"
PAGE = "https://bees.example/"
KEY = "s3cret-key"


@pytest.fixture
def root(client, db):
    """The test client, signed in as an administrator."""
    client.force_login(Member.objects.create_superuser("root"))
    return client


@pytest.fixture
def searxng():
    with SearXNG() as server:
        yield server.load(None, [PAGE])


def names(community):
    return [engine.name for engine in engines_for(community)]


@pytest.mark.django_db(transaction=True)  # The test runs after the commit.
def test_an_added_engine_is_tested_and_serves_its_communities_at_once(root, searxng, lab, oz):
    form = {"name": "Ours", "kind": "searxng", "url": searxng.url, "communities": [lab.pk]}

    page = root.post(f"{LIST}add/", form, follow=True).text

    assert "Ours passed the test. Results for “search engine”: 1." in page
    assert "Answering" in page
    assert " ms<" in page
    assert [hit.url for hit in batches_from(engines_for(lab), "bees")[0].hits] == [PAGE]
    assert names(oz.membership.community) == names(None) == []


def test_the_administrator_is_told_when_nobody_gets_an_engine(root, searxng):
    form = {"name": "Ours", "kind": "searxng", "url": searxng.url}

    assert "Nobody searches with Ours" in root.post(f"{LIST}add/", form, follow=True).text


def test_engines_for_everyone_follow_those_of_the_settings(lab, settings):
    settings.ENGINES = ["searxng=http://127.0.0.1:1"]
    AddedEngine.objects.create(
        name="Spare",
        kind="searxng",
        url="http://127.0.0.1:2",
        is_for_everyone=True,
        is_standby=True,
    )
    assert names(lab) == names(None) == ["SearXNG", "Spare"]
    assert [engine.is_standby for engine in engines_for(lab)] == [False, True]


def test_deleting_a_community_does_not_open_its_engine_to_others(lab, oz):
    AddedEngine.objects.create(name="Forum", kind="ddgs").communities.add(lab)
    lab.delete()
    assert names(oz.membership.community) == []


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"kind": "searxng"}, "SearXNG needs an address."),
        ({"kind": "brave"}, "Brave needs a key."),
        ({"kind": "searxng", "url": "javascript:x", "key": KEY}, "must start with http"),
        ({"kind": "searxng", "url": "http://a:b@127.0.0.1"}, "no query, user name or password"),
        ({"kind": "altavista"}, "Select a valid choice"),
    ],
)
def test_an_engine_that_cannot_work_is_refused(root, form, message):
    page = root.post(f"{LIST}add/", {"name": "Ours", **form}).text
    assert message in page
    assert KEY not in page
    assert not AddedEngine.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_key_is_kept_but_never_shown(root, site, settings, caplog):
    settings.ENGINES = [f"searxng=http://kith:{KEY}@127.0.0.1:1"]
    site.add("/search", json_reply({"message": f"Unauthorized: {KEY}"}, 403))
    form = {"name": "Google", "kind": "serper", "url": site.url}

    pages = [root.post(f"{LIST}add/", form | {"key": KEY}, follow=True)]
    engine = f"{LIST}{AddedEngine.objects.get().pk}"
    pages.append(root.post(f"{engine}/change/", form | {"name": "Renamed"}, follow=True))
    pages += [root.get(f"{engine}/{view}/") for view in ["change", "history", "delete"]]

    assert "Renamed failed the test. It refused Kith" in pages[1].text
    assert [request.headers["X-API-KEY"] for request in site.requests] == [KEY, KEY]
    texts = [page.text for page in pages] + [caplog.text, str(list(LogEntry.objects.values()))]
    assert not any(KEY in text for text in texts)


def test_a_stored_key_is_not_sent_to_a_new_address(root, site):
    engine = AddedEngine.objects.create(name="Google", kind="serper", key=KEY)
    form = {"name": "Google", "kind": "serper", "url": site.url}
    assert "Serper needs a key." in root.post(f"{LIST}{engine.pk}/change/", form).text


def test_a_test_shows_why_an_engine_fails_and_ends_its_pause_once_mended(root, searxng, settings):
    settings.ENGINES = [searxng.setting]
    assert "Not asked yet" in root.get(LIST).text
    searxng.failure = Reply(status=429)
    assert "Paused. It has had too many searches." in root.post(f"{LIST}test/", follow=True).text
    searxng.failure = None
    assert "Answering" in root.post(f"{LIST}test/", follow=True).text


def test_selected_engines_can_be_tested(root, searxng):
    engine = AddedEngine.objects.create(name="Ours", kind="searxng", url=searxng.url)
    searxng.failure = Reply("<h1>Forbidden</h1>", 403)
    form = {"action": "test_selected", "_selected_action": engine.pk}
    assert "needs json among search.formats" in root.post(LIST, form, follow=True).text


def test_a_member_cannot_see_or_test_engines(ada, searxng, settings):
    settings.ENGINES = [searxng.setting]
    assert ada.client.get(LIST).status_code == 302
    assert ada.client.post(f"{LIST}test/").status_code == 302
    assert searxng.queries == []


# Alerts


def search_for_a_while(clock):
    for number in range(8):
        batches_from(engines_for(None), f"bees {number}")
        clock(301)


def test_administrators_are_told_once_that_web_search_is_down(root, ada, searxng, settings, clock):
    settings.ENGINES = [searxng.setting]
    searxng.failure = Reply(status=500)
    batches_from(engines_for(None), "a passing fault")
    assert not Notice.objects.exists()

    search_for_a_while(clock)
    clock(7 * 3600)
    search_for_a_while(clock)
    assert list(Notice.objects.values_list("member__username", "text")) == [("root", ALERT)]

    Notice.objects.all().delete()
    search_for_a_while(clock)
    assert not Notice.objects.exists()
    clock(7 * 3600)
    search_for_a_while(clock)
    assert Notice.objects.count() == 1


def test_nobody_is_alerted_while_a_standby_answers(root, searxng, settings, clock):
    with SearXNG() as broken:
        broken.failure = Reply(status=429)
        settings.ENGINES = [broken.setting]
        AddedEngine.objects.create(
            name="Spare", kind="searxng", url=searxng.url, is_for_everyone=True, is_standby=True
        )
        search_for_a_while(clock)
    assert len(searxng.queries) == 8
    assert not Notice.objects.exists()


# Spare capacity


def test_background_searches_wait_for_members_and_for_each_other(lab, searxng, settings, clock):
    settings.ENGINES = [searxng.setting]
    batches_from(engines_for(lab), "a member's search")
    assert search_if_spare(lab, Query("too soon")) is None
    clock(61)
    assert [hit.url for hit in search_if_spare(lab, Query("bees"))] == [PAGE]
    assert search_if_spare(lab, Query("too soon again")) is None
    assert searxng.queries == ["a member's search", "bees"]


def test_background_searches_stay_away_from_an_engine_in_trouble(lab, searxng, settings, clock):
    settings.ENGINES = [searxng.setting]
    searxng.failure = Reply(status=429)
    batches_from(engines_for(lab), "a member's search")
    searxng.failure = None
    clock(600)
    assert search_if_spare(lab, Query("bees")) is None
    clock(1800)
    assert search_if_spare(lab, Query("bees"))


def test_background_searches_use_no_standby_and_nothing_unstorable(lab, site):
    for kind, is_standby in [("brave", False), ("searxng", True)]:
        AddedEngine.objects.create(
            name=kind, kind=kind, url=site.url, key=KEY, is_for_everyone=True, is_standby=is_standby
        )
    assert search_if_spare(lab, Query("bees")) is None
    assert site.paths == []
