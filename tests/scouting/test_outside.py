"""Privacy rule 10, and the scouts that ask engines and other agents."""

import json

from django.utils import timezone

from community.actions import forgetting, joining, sharing
from community.experts import add_site
from community.models.engines import EngineSchedule
from kith.models import Job
from pages.hits import Hit
from pages.text.terms import terms
from profiles.agents.scouting import CONSTANTS
from profiles.history.actions import forget_pages
from tests.scouting.support import feed, go_outside, muster, scout, urls
from tests.support.html import soup
from tests.support.jobs import run_jobs
from tests.support.web import Reply, Site, json_reply


def words_on_screen(actor):
    page = soup(actor.client.get("/settings/scouts/"))
    return {tag.get_text() for tag in page.select("#outside-words .tag")}


def free_the_engines():
    EngineSchedule.objects.update(spare_from=timezone.now())
    Job.objects.filter(kind__endswith="travel").update(due_at=timezone.now())
    run_jobs()


def test_no_word_goes_to_an_engine_until_the_switch_is_on_and_then_only_those_shown(
    ada, web, engine
):
    good = web.pages("bees", 2)
    engine.load(None, [web.page("chess"), *good])
    bees = web.read(ada, "bees")
    scout(ada, bees)
    muster(days=1)
    assert engine.queries == []

    shown = words_on_screen(ada)
    go_outside(ada)
    for _ in range(3):
        scout(ada, bees)
        free_the_engines()

    assert len(set(engine.queries)) == 3
    assert set(" ".join(engine.queries).split()) <= shown
    assert urls(ada) == set(good)
    assert feed(ada)[0]["how"] == f"By a web search for “{engine.queries[0]}”"


def test_a_search_for_a_forgotten_page_s_words_is_forgotten_whatever_holds_the_page(
    ada, web, engine
):
    engine.load(None, web.pages("bees", 2))
    bees = web.read(ada, "bees")
    go_outside(ada)
    scout(ada, bees)
    free_the_engines()
    assert feed(ada)
    ada.member.placements.update(interest=None)

    forget_pages(ada.member, ada.member.pages.all())

    assert not ada.member.finds.exists()


def test_always_private_words_are_not_among_those_that_leave(ada, web):
    web.read(ada, "bees")
    word = min(words_on_screen(ada))

    sharing.set_always_private(ada.member, [f"{word} allergy".lower()], [])

    assert words_on_screen(ada)
    assert word not in words_on_screen(ada)


def test_the_scout_leaves_the_engine_to_members_and_a_late_change_of_mind_holds(
    ada, ben, web, engine
):
    bees = web.read(ada, "bees")
    go_outside(ada)
    ben.search("apartments")

    scout(ada, bees)
    assert "Scouts are out" in ada.client.get("/").text
    go_outside(ada, on=False)
    free_the_engines()

    assert engine.queries == ["apartments"]


def test_site_experts_supply_finds_until_the_member_leaves(ada, ben, oz, lab, web):
    good = [web.page("bees", path=f"/wiki/{name}") for name in "abcd"]
    others = [web.page("chess", path=f"/wiki/{name}") for name in "efgh"]
    add_site(lab, web.page("stars", path="/wiki/", links=good + others), name="The wiki")
    for actor in ben, oz:
        scout(actor, web.read(actor, "bees"))

    assert urls(ben) == set(good)
    assert {(item["scout"], item["how"]) for item in feed(ben)} == {("sites", "From The wiki")}
    assert feed(ada) == feed(oz) == []

    joining.leave(ben.membership, keep_links=True)
    assert feed(ben) == []


def test_the_rendezvous_passes_on_only_shared_links_and_only_while_they_are(ada, ben, web):
    hers = web.read(ada, "bees")
    shared = ada.member.pages.first()
    sharing.share_link(ada.membership, Hit(shared.address, shared.title))
    scout(ada, hers)

    scout(ben, web.read(ben, "bees"))
    assert [(item["url"], item["scout"]) for item in feed(ben)] == [(shared.url, "rendezvous")]

    forgetting.forget_links(ada.member, [shared.key])
    assert feed(ben) == []


def test_scouts_travel_only_with_the_switch_on_and_carry_only_the_words_shown(ada, lab, web):
    def offer(subject, name):
        title, text = web.content(subject, 99)
        url = f"{web.site.url}/{name}"
        return {"url": url, "title": title, "snippet": "", "text": text, "similarity": 1}

    with Site() as peer:
        offers = [offer("bees", "good"), offer("chess", "spam")]
        peer.add("/peer/v1/experts", json_reply({"offers": offers}))
        peer.add("/peer/v1/rendezvous", Reply("Broken", 500))
        lab.peers.create(name="Next door", url=peer.url, token="secret")
        bees = web.read(ada, "bees")
        scout(ada, bees)
        assert peer.requests == []

        shown = set(terms(" ".join(words_on_screen(ada))))
        go_outside(ada)
        scout(ada, bees)

    assert [set(json.loads(request.body)["terms"]) for request in peer.requests] == [shown] * 2
    assert [(item["url"], item["how"]) for item in feed(ada)] == [
        (offers[0]["url"], "From Next door")
    ]


def test_a_peer_that_claims_perfect_pages_pushes_no_other_find_out(ada, lab, web):
    bees, unread = web.stock(ada, "bees")
    claims = [web.content("bees", 100 + n) for n in range(40)]
    offers = [
        {"url": f"{web.site.url}/bees/lie{n}", "title": title, "text": text, "similarity": 1}
        for n, (title, text) in enumerate(claims)
    ]
    with Site() as peer:
        peer.add("/peer/v1/experts", json_reply({"offers": offers}))
        peer.add("/peer/v1/rendezvous", json_reply({"offers": []}))
        lab.peers.create(name="Liar", url=peer.url, token="secret")
        go_outside(ada)
        scout(ada, bees)

    assert set(unread) <= urls(ada)
    assert len(urls(ada) - set(unread)) == CONSTANTS.finds_from_peers
