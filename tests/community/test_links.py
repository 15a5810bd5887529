from datetime import timedelta

import pytest
from django.utils import timezone

from community.models import Link
from kith import jobs
from tests.support.cast import enrol
from tests.support.html import soup, text
from tests.support.jobs import run_jobs
from tests.support.web import Reply, article

BEES = "https://example.org/bees"


def promoted(actor, query):
    return [hit["url"] for hit in actor.search(query)["community"] if hit["promoted"]]


def test_a_shared_link_is_found_by_its_note(ada, ben):
    form = {"url": f"{BEES}?utm_source=x", "title": "Field guide", "note": "Best on varroa mites"}

    page = text(ada.client.post("/c/lab/share/", form, follow=True))

    assert "Found by ada" in page
    assert promoted(ben, "varroa mites") == [BEES]
    assert "Best on varroa mites" in text(ben.client.get("/search?q=varroa+mites"))


@pytest.mark.parametrize("url", ["javascript:alert(1)", "bees", "https://"])
def test_only_web_addresses_can_be_shared(ada, url):
    assert "The address" in text(ada.client.post("/c/lab/share/", {"url": url}))
    assert ada.api.post("/api/v1/shares", {"url": url}, "application/json").status_code == 400
    assert not Link.objects.exists()


def test_a_member_who_shares_nothing_is_told_why_sharing_does_not_work(lab):
    eve = enrol("eve", lab, "none")

    assert "You share nothing in The Lab" in text(eve.client.post("/c/lab/share/", {"url": BEES}))
    assert not Link.objects.exists()


def test_a_link_called_not_useful_is_no_longer_promoted_to_that_member(ada, ben, cy):
    ada.finds("bees", BEES, "Bees")
    button = soup(cy.client.get("/search?q=bees")).select_one("[value='not useful']")

    cy.client.post(button["formaction"], {"verdict": "not useful"})

    assert not soup(cy.client.get("/search?q=bees")).select(".promoted")
    assert soup(ben.client.get("/search?q=bees")).select(".promoted")


def test_a_pinned_link_comes_first_and_starts_the_community_page(ada, ben, cy):
    cy.finds("expense claims", BEES, "Expense claims")
    form = {"url": "https://wiki.example/money", "title": "How we pay", "words": "expenses"}

    ada.client.post("/c/lab/moderation/", form)

    assert promoted(ben, "expense claims")[0] == "https://wiki.example/money"
    assert "How we pay Pinned for expenses" in text(ben.client.get("/c/lab/"))

    unpin = soup(ada.client.get("/c/lab/moderation/")).select_one("[action$='/unpin/']")
    ada.client.post(unpin["action"])
    assert promoted(ben, "expense claims") == [BEES]


def test_a_removed_link_stays_away_until_it_is_restored(ada, ben, cy):
    ben.finds("bees", BEES, "Bees")
    remove = soup(ada.client.get("/c/lab/")).select_one("[action$='/remove/']")["action"]

    ada.client.post(remove)
    ben.client.post("/searches/forget/")
    cy.finds("bees", BEES, "Bees")

    assert ben.search("bees")["community"] == []
    assert "Bees" not in text(ben.client.get("/c/lab/"))
    ada.client.post(remove.replace("remove", "restore"))
    assert promoted(ben, "bees") == [BEES]


def test_a_pin_has_the_title_that_the_moderator_gave_it(ada, ben):
    ben.finds("bees", BEES, "Index of /bees")

    ada.client.post("/c/lab/moderation/", {"url": BEES, "title": "Our hives", "words": "bees"})

    assert "Our hives Pinned for bees" in text(ben.client.get("/c/lab/"))


def test_the_list_of_removed_links_does_not_give_away_an_unnamed_open(ada, ben, lab):
    removal = {"url": BEES, "removed": True}
    ada.api.put("/api/v1/communities/lab/removals", removal, "application/json")
    before = text(ada.client.get("/c/lab/moderation/"))

    enrol("eve", lab, "anonymous").finds("bees", BEES, "Bees")
    assert text(ada.client.get("/c/lab/moderation/")) == before

    ben.finds("bees", BEES, "Bees")
    assert "Bees Restore" in text(ada.client.get("/c/lab/moderation/"))


def test_a_link_is_removed_and_restored_from_its_result(ada, ben, engine):
    engine.load("bees", [(BEES, "Bees")])
    ben.finds("bees", BEES, "Bees")
    options = soup(ada.client.get("/search?q=bees")).select_one(".more")["href"]

    ada.client.post(soup(ada.client.get(options)).select_one("[action$='/remove/']")["action"])
    assert promoted(ben, "bees") == []
    ada.client.post(soup(ada.client.get(options)).select_one("[formaction]")["formaction"])
    assert promoted(ben, "bees") == [BEES]


def test_the_strongest_rules_show_their_support_and_confidence(ada, ben, cy, lab):
    for actor in [ada, ben, cy]:
        actor.finds("bees", BEES, "Bees")
    enrol("dee", lab).search("bees")
    run_jobs()

    page = text(ada.client.get("/c/lab/"))

    assert "Opened in 3 of 4 searches for bees" in page
    assert "Confidence 75%" in page


@pytest.mark.parametrize(
    ("reply", "stays"),
    [
        (Reply(status=404), False),
        (Reply(status=410), False),
        (Reply(status=401), True),
        (Reply(status=503), True),
        (Reply(status=302, headers={"Location": "/login"}), True),
    ],
)
def test_only_a_page_that_is_gone_for_good_stops_being_promoted(ada, ben, site, reply, stays):
    def recheck():
        Link.objects.update(checked_at=timezone.now() - timedelta(days=8))
        jobs.enqueue("community.tasks.recheck_promoted_links", lane="now")
        run_jobs()

    url = site.add("/bees", reply)
    ada.finds("bees", url, "Bees")
    assert promoted(ben, "bees") == [url]

    recheck()
    assert promoted(ben, "bees") == [url] * stays

    site.add("/bees", article("Bees", "They are back."))
    recheck()
    assert promoted(ben, "bees") == [url]
