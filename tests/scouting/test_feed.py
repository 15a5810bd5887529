from collections import Counter
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from community.actions import joining, sharing
from community.models import Link, Open
from profiles.finding.forgetting import Traces
from profiles.models import Visit
from profiles.models.interests import Interest
from profiles.models.scouting import Find, Scout
from profiles.scouting import trips
from search import sites
from tests.interests.reading import visit
from tests.scouting.support import act, feed, scout, urls
from tests.support.html import soup, text, titles
from tests.support.jobs import run_jobs

ATOM = "{http://www.w3.org/2005/Atom}"


def history(actor):
    return {item["url"] for item in actor.api.get("/api/v1/history").json()["items"]}


def test_the_home_page_says_what_to_do_until_it_has_the_feed(ada, ben, web):
    assert "import your history" in text(ada.client.get("/"))
    bees = web.read(ada, "bees", links=web.pages("bees", 3))
    assert "To send them now" in text(ada.client.get("/"))

    scout(ada, bees)

    assert len(feed(ada)) == 3
    assert titles(soup(ada.client.get("/"))) == [item["title"] for item in feed(ada)]
    assert feed(ben) == []


def test_the_feed_is_balanced_and_the_stronger_interest_has_more_of_it(ada, web):
    chess, _ = web.stock(ada, "chess", 8)
    bees, _ = web.stock(ada, "bees", 8, pages=11)

    places = Counter(item["interest"] for item in feed(ada, limit=8))

    assert places[bees] > places[chess] >= 2


def test_more_finds_cost_no_more_queries(ada, web):
    def queries():
        with CaptureQueriesContext(connection) as made:
            ada.client.get("/")
        return len(made)

    web.stock(ada, "bees", 1)
    queries()
    few = queries()
    web.stock(ada, "chess", 8)

    assert queries() == few


def test_an_opened_find_goes_into_history_and_nowhere_else(ada, web):
    bees, unread = web.stock(ada, "bees")
    link = soup(ada.client.get("/")).select_one(".feed h3 a")

    assert ada.client.get(link["href"]).url == link["data-url"]
    scout(ada, bees)

    assert link["data-url"] in history(ada)
    assert urls(ada) == set(unread) - {link["data-url"]}
    assert not Link.objects.exists()


def test_a_page_that_was_read_elsewhere_leaves_the_feed(ada, web):
    _, unread = web.stock(ada, "bees")

    visit(ada, f"{unread[0]}?utm_source=mail", "Bees", "Seen in the browser")

    assert urls(ada) == set(unread[1:])


def test_a_saved_find_is_a_bookmark_that_does_not_expire(ada, web):
    web.stock(ada, "bees")
    item = feed(ada)[0]

    assert act(ada, item, "save").status_code == 204
    assert item["url"] not in urls(ada)
    assert titles(soup(ada.client.get("/history/?saved=on"))) == [item["title"]]

    Visit.objects.update(at=timezone.now() - timedelta(days=99))
    Traces.expired(ada.member, 30).forget()
    assert history(ada) == {item["url"]}


def test_a_find_is_shared_only_after_a_preview(ada, ben, web):
    web.stock(ada, "bees")
    item = feed(ada)[0]
    form = soup(ada.client.get(f"/feed/{item['id']}/share/")).select_one("main form")
    assert not Open.objects.exists()

    fields = {name: form.select_one(f"[name={name}]")["value"] for name in ["url", "title"]}
    ada.client.post(form["action"], {**fields, "note": "Overwintering"})
    run_jobs()

    assert [hit["url"] for hit in ben.search("overwintering")["community"]] == [item["url"]]


def test_neither_a_dismissed_page_nor_its_copy_returns_even_to_a_new_interest(ada, web):
    content = web.content("bees", 99)
    page, copy = web.pages("bees", 2, content=content)
    first = web.read(ada, "bees", links=[page])
    scout(ada, first)
    [item] = feed(ada)

    assert act(ada, item, "dismiss").status_code == 204
    ada.client.post(f"/interests/{first}/forget/")
    fresh = web.page("bees")
    scout(ada, web.read(ada, "bees", links=[page, copy, fresh]))

    assert urls(ada) == {fresh}
    assert act(ada, item, "dismiss").status_code == 404


def test_near_duplicates_of_a_find_or_of_a_page_that_was_read_are_left_out(ada, web):
    title, body = web.content("bees", 98)
    twins = [web.page("bees", content=(title, f"{body} {end}")) for end in ["", "Printable copy"]]
    already = web.content("bees", 99)
    visit(ada, f"{web.site.url}/original", *already)

    scout(ada, web.read(ada, "bees", links=[*twins, web.page("bees", content=already)]))

    [item] = feed(ada)
    assert item["url"] in twins


@pytest.mark.parametrize("ban", ["own block", "community's block", "private site", "private word"])
def test_what_is_blocked_or_private_is_hidden_at_once_and_not_fetched(ada, lab, web, ban):
    bees, _ = web.stock(ada, "bees")
    assert feed(ada)
    if ban.endswith("block"):
        sites.set_rule(ada.member if ban == "own block" else lab, "127.0.0.1", "block")
    else:
        lists = ([], ["127.0.0.1"]) if ban == "private site" else (["bees"], [])
        sharing.set_always_private(ada.member, *lists)
    assert feed(ada) == []

    web.site.requests.clear()
    scout(ada, bees)
    assert web.site.requests == []


@pytest.mark.parametrize("forgotten", ["a page", "a part", "the interest"])
def test_forgetting_takes_the_finds_with_it_at_once(ada, web, forgotten):
    _, kept = web.stock(ada, "chess")
    bees, _ = web.stock(ada, "bees")

    if forgotten == "a page":
        ada.api.delete("/api/v1/history", query_params={"url": ada.member.pages.last().url})
    elif forgotten == "a part":
        part = Interest.objects.get(pk=bees)
        part.pk, part.parent_id, part.head_id = None, bees, bees
        part.save()
        ada.client.post(f"/interests/{part.pk}/forget/")
    else:
        ada.client.post(f"/interests/{bees}/forget/")

    assert set(Find.objects.values_list("url", flat=True)) == urls(ada) == set(kept)
    assert "/bees/" not in str(list(Scout.objects.values_list("memory")))


def test_a_scout_that_is_out_when_a_page_is_forgotten_delivers_nothing(ada, web, monkeypatch):
    bees = web.read(ada, "bees", links=web.pages("bees", 1))
    vector_of, doomed = trips.vector_of, ada.member.pages.first().url

    def forget_meanwhile(*page):
        ada.api.delete("/api/v1/history", query_params={"url": doomed})
        return vector_of(*page)

    monkeypatch.setattr(trips, "vector_of", forget_meanwhile)
    scout(ada, bees)

    assert doomed not in history(ada)
    assert not Find.objects.exists()
    assert Scout.objects.get(kind="links").memory == {}


@pytest.mark.parametrize("limit", ["0", "101", "many"])
def test_a_bad_limit_is_refused(ada, limit):
    assert ada.api.get("/api/v1/feed", {"limit": limit}).status_code == 422


def atom_address(actor):
    return soup(actor.client.post("/settings/scouts/")).select_one("input[readonly]")["value"]


def test_the_atom_feed_has_the_finds_and_keeps_their_text_as_text(ada, web):
    title, body = web.content("bees", 99)
    markup = "&lt;img src=x&gt; "
    page = web.page("bees", content=(markup + title, markup + body))
    scout(ada, web.read(ada, "bees", links=[page]))

    response = Client().get(atom_address(ada))

    [entry] = ElementTree.fromstring(response.content).findall(f"{ATOM}entry")
    assert response["Content-Type"].startswith("application/atom+xml")
    assert entry.find(f"{ATOM}link").get("href") == page
    assert entry.findtext(f"{ATOM}title") == f"<img src=x> {title}"
    assert markup in entry.findtext(f"{ATOM}summary")  # Which is HTML
    assert not soup(ada.client.get("/")).select(".feed img")


@pytest.mark.parametrize("end", ["replaced", "revoked", "deactivated"])
def test_an_atom_address_can_be_ended(ada, end):
    address = atom_address(ada)
    assert Client().get(address).status_code == 200
    assert address not in ada.client.get("/settings/scouts/").text

    if end == "deactivated":
        joining.set_active(ada.member, active=False)
    else:
        ada.client.post("/settings/scouts/" + ("atom/revoke/" if end == "revoked" else ""))

    assert Client().get(address).status_code == 404
    assert Client().get("/feed.atom").status_code == 404


def test_a_stray_page_in_an_interest_does_not_fill_the_feed_with_its_like(ada, web):
    wanted, unwanted = web.pages("bees", 3), web.pages("chess", 3)
    interest = web.read(ada, "bees", links=wanted, pages=4)
    stray = web.content("chess", 1000)
    url = web.page("chess", links=unwanted, content=stray)
    visit(ada, url, *stray)
    run_jobs()
    ada.api.put("/api/v1/placements", {"url": url, "interest": interest}, "application/json")
    run_jobs()

    scout(ada, interest)

    assert urls(ada) == set(wanted)
