"""The privacy rules, as colleagues would notice a breach: on pages and in the API."""

import re

import pytest

from community.models import Recommendation
from tests.support.cast import enrol
from tests.support.database import is_stored
from tests.support.html import soup, text
from tests.support.jobs import run_jobs

BEES = ("bee keeping", "https://example.org/bees", "Keeping bees")
HIVES = ("hive tools", "https://example.org/hives", "Hive tools")


def choose(actor, sharing):
    actor.client.post("/c/lab/me/", {"sharing": sharing})


def credited(actor, query):
    return [hit["by"] for hit in actor.search(query)["community"]]


def everything_seen_by(actor, query):
    paths = ["/", "/c/lab/", f"/search?q={query}", f"/search?q={query}&tab=community"]
    pages = [text(actor.client.get(path)) for path in paths]
    suggestions = actor.client.get("/suggest", {"q": query[:3]}).text
    return " ".join([*pages, suggestions, re.sub(r"'token': '.*?'", "", str(actor.search(query)))])


def test_opening_a_result_from_ones_own_history_shares_nothing(ada, ben):
    visit = [{"url": BEES[1], "title": BEES[2]}]
    ada.api.post("/api/v1/visits", visit, "application/json")

    ada.open(ada.search("bees")["mine"][0])
    link = soup(ada.client.get("/search?q=bees&tab=mine")).select_one(".result h3 a")
    assert ada.client.get(link["href"]).url == BEES[1]

    assert credited(ben, "bees") == []


def test_nothing_is_shared_before_the_member_chooses_nor_afterwards_from_before(lab, ben):
    eve = enrol("eve", lab, sharing="")
    eve.finds(*BEES)
    assert "You share nothing until you choose" in text(eve.client.get("/"))

    choose(eve, "named")
    eve.finds(*HIVES)

    assert credited(ben, "bee keeping") == []
    assert credited(ben, "hive tools") == [["eve"]]


def test_a_stricter_choice_rewrites_the_past_and_a_looser_one_does_not(ada, ben):
    ada.finds(*BEES)
    run_jobs()

    choose(ada, "anonymous")
    assert credited(ben, "bee keeping") == [[]]
    assert not re.search(r"\bada\b", everything_seen_by(ben, "bee keeping"))

    choose(ada, "named")
    assert credited(ben, "bee keeping") == [[]]
    assert ben.search("bee keeping")["people"] == []

    choose(ada, "none")
    choose(ada, "named")
    assert credited(ben, "bee keeping") == []
    assert ada.search("bees")["mine"]


def test_a_results_page_from_before_a_stricter_choice_shares_nothing(ada, ben, cy):
    cy.finds(*BEES)
    hit = ada.search("bee keeping")["community"][0]

    choose(ada, "none")
    ada.open(hit)

    assert credited(ben, "bee keeping") == [["cy"]]


def test_an_unnamed_open_reaches_the_community_page_only_in_a_crowd_and_with_no_time(lab, ben):
    first, second, third = (enrol(name, lab, "anonymous") for name in ["u1", "u2", "u3"])
    first.finds(*BEES)
    first.finds("bee care", *BEES[1:])
    second.finds(*BEES)
    run_jobs()
    assert "Keeping bees" not in text(ben.client.get("/c/lab/"))

    third.finds(*BEES)
    run_jobs()

    page = text(ben.client.get("/c/lab/"))
    assert "Keeping bees Found by 3 members" in page
    assert not re.search(r"\bu\d\b|\bago\b", page)


def test_nobody_sees_another_members_query_until_three_have_used_its_words(ada, ben, cy, lab):
    query = "bee zymurgy"
    ada.finds(query, *BEES[1:])
    cy.finds(query, *BEES[1:])
    run_jobs()

    assert "Keeping bees" in everything_seen_by(ben, "bee")
    assert "zymurg" not in everything_seen_by(ben, "bee") + text(ben.client.get("/c/lab/people/"))

    enrol("dee", lab).finds(query, *BEES[1:])
    run_jobs()

    assert "zymurgy" in text(ben.client.get("/c/lab/"))
    assert query in ben.client.get("/suggest?q=bee").json()[1]


def test_forgetting_a_search_leaves_no_trace_of_it_or_of_what_it_opened(ada, ben):
    ada.finds("quokka diet", "https://example.org/quokka", "Quokka diets")
    run_jobs()
    form = soup(ada.client.get("/search?q=quokka+diet")).select_one("#act")

    ada.client.post(form["action"], {"next": "/"})

    assert not is_stored("quokka")
    assert credited(ben, "quokka diet") == []


def test_an_open_from_a_forgotten_search_still_leads_there_and_is_not_kept(ada, ben):
    ben.finds(*BEES)
    page = soup(ada.client.get("/search?q=bee+keeping"))
    ada.client.post(page.select_one("#act")["action"])

    assert ada.client.get(page.select_one(".result h3 a")["href"]).url == BEES[1]
    assert not ada.member.pages.exists()


def test_members_list_repeat_and_forget_their_searches(ada):
    ada.search("a&b #c")
    ada.search("wasps")

    links = soup(ada.client.get("/searches/")).select(".list a")
    assert [link.text for link in links] == ["wasps", "a&b #c"]
    assert soup(ada.client.get(links[1]["href"])).select_one("[name=q]")["value"] == "a&b #c"

    ada.client.post("/searches/forget/")
    assert "No searches yet" in text(ada.client.get("/searches/"))


def test_a_contribution_is_listed_and_taken_back_in_one_click(ada, ben):
    ada.finds(*BEES)
    ada.finds(*HIVES)
    run_jobs()
    button = soup(ada.client.get("/c/lab/me/")).select_one("[aria-label='Take back Keeping bees']")

    ada.client.post(button.parent["action"])

    assert "Keeping bees" not in everything_seen_by(ben, "bee keeping")
    assert credited(ben, "hive tools") == [["ada"]]


def test_taking_a_link_back_takes_back_having_followed_and_praised_it(ada, ben):
    ada.finds(*BEES)
    [hit] = ben.search("bee keeping")["community"]
    ben.open(hit)
    ben.api.post("/api/v1/verdicts", {"token": hit["token"], "useful": True}, "application/json")
    assert Recommendation.objects.filter(is_opened=True, is_useful=True).exists()

    ben.api.delete(f"/api/v1/communities/lab/me/links?url={BEES[1]}")

    assert not Recommendation.objects.exists()
    assert credited(ada, "bee keeping") == [["ada"]]


def test_always_private_words_and_sites_hold_for_the_past_and_from_then_on(ada, ben):
    ada.finds("diabetes snacks", "https://example.org/snacks", "Snacks")
    ada.finds("opening hours", "https://www.clinic.example/hours", "Hours")
    ada.finds(*BEES)

    ada.client.post("/settings/private/", {"words": "Diabetes", "sites": "https://Clinic.example/"})
    ada.search("DIABETES and xylitol")
    ada.finds("map", "https://maps.clinic.example/wombat", "Map")

    assert credited(ben, "snacks") == credited(ben, "opening hours") == []
    assert credited(ben, "bee keeping") == [["ada"]]
    assert not is_stored("xylitol")
    assert not is_stored("wombat")


@pytest.mark.parametrize(
    ("query", "is_kept"),
    [
        ("wombat site:clinic.example", False),
        ("wombat WWW.Clinic.example/results", False),
        ("wombat https://example.org/%D1%80%D0%B0%D0%BA", False),
        ("wombat vetclinic.example clinic.example.org", True),
    ],
)
def test_a_search_that_names_an_always_private_site_or_hides_a_word_is_private(ada, query, is_kept):
    ada.client.post("/settings/private/", {"words": "рак", "sites": "clinic.example"})

    ada.search(query)

    assert bool(is_stored("wombat")) == is_kept


@pytest.mark.parametrize("path", ["type%202%20diabetes", "%D1%80%D0%B0%D0%BA"])
def test_an_always_private_word_is_seen_in_an_escaped_address(ada, path):
    ada.client.post("/settings/private/", {"words": "diabetes, рак"})

    ada.finds("things", f"https://example.org/wombat/{path}")

    assert not is_stored("wombat")


@pytest.mark.parametrize(
    "url",
    [
        "https://ada:wombat@example.org/",
        "https://example.org/wombat?access_token=abc",
        "https://mail.google.com/mail/wombat",
    ],
)
def test_secret_and_personal_addresses_are_neither_kept_nor_shared(ada, url):
    ada.finds("things", url)
    refusal = ada.api.post("/api/v1/shares", {"url": url}, "application/json")

    assert "never shares" in refusal.json()["detail"]
    assert not is_stored("wombat")


def test_communities_are_sealed_from_one_another(ada, oz):
    ada.finds(*BEES)
    run_jobs()

    reply = oz.search("bee keeping")

    assert reply["community"] == reply["people"] == []
    assert oz.api.get("/api/v1/search?q=bees&community=lab").status_code == 404
    assert oz.client.get("/search?q=bees&community=lab").status_code == 404


@pytest.mark.parametrize(("links", "left_behind"), [("keep", [[]]), ("remove", [])])
def test_a_leaver_chooses_whether_links_stay_and_is_never_named(ada, ben, links, left_behind):
    ada.finds(*BEES)
    ada.search("quokka")
    run_jobs()

    ada.client.post("/c/lab/leave/", {"links": links})
    run_jobs()

    assert credited(ben, "bee keeping") == left_behind
    assert not re.search(r"\bada\b", everything_seen_by(ben, "bee keeping"))
    assert not is_stored("quokka")
    assert ada.client.get("/c/lab/").status_code == 404
    assert ada.search("bees")["mine"]
