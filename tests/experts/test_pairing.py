import gzip
import itertools
import json
import time

import pytest
from django.test import Client

from community import peers, rendezvous
from community.experts import Probe, actions
from community.models.peers import Guest, Peer
from community.peers import hosting, protocol, visiting
from pages.addresses import parse_address
from pages.hits import Hit
from tests.experts.support import index, probe_for, publish
from tests.support.database import everything_stored, is_stored
from tests.support.html import soup, text
from tests.support.jobs import run_jobs
from tests.support.web import Reply, Site, json_reply

BEES = {"terms": probe_for("bees").weights}
GOOD = {"url": "https://bees.example/a", "title": "Bees", "similarity": 0.4}


def guest_of(community, sites=True, trades=True):
    guest = Guest(community=community, may_consult_sites=sites, may_visit_rendezvous=trades)
    return Client(headers={"Authorization": f"Bearer {hosting.issue_token(guest)}"})


def ask(guest, kind, message=BEES):
    return guest.post(f"/peer/v1/{kind}", message, "application/json")


def counts(guest):
    return [len(ask(guest, kind).json()["offers"]) for kind in ["experts", "rendezvous"]]


def trade_a_page(actor, site):
    hit = Hit.clean(f"{site.url}/bees/0", "Notes", "A hive, its queen and their honey.")
    actor.finds("a confidential query", hit.url, hit.title, hit.snippet)
    rendezvous.trade(actor.membership, Probe({}), [hit], limit=1)
    run_jobs()


@pytest.fixture
def stocked(lab, ada, site):
    publish(site)
    wiki = index(lab, site.url)
    trade_a_page(ada, site)
    return wiki


def test_nothing_is_paired_by_default(lab, ada, client):
    assert peers.visit(lab, probe_for("bees"), "experts", limit=5) == []
    assert ask(client, "experts").status_code == ask(ada.api, "experts").status_code == 401


def test_a_guest_gets_only_what_it_was_allowed_from_its_community(lab, oz, stocked):
    assert counts(guest_of(lab)) == [8, 1]
    assert counts(guest_of(lab, sites=False)) == [0, 1]
    assert counts(guest_of(lab, trades=False)) == [8, 0]
    assert counts(guest_of(oz.membership.community)) == [0, 0]
    assert guest_of(lab).get("/api/v1/me").status_code == 401


def test_a_guest_that_is_kept_from_the_sites_cannot_read_them_through_traded_links(lab, stocked):
    inside = stocked.pages.get(url__endswith="/bees/0").text

    assert inside in ask(guest_of(lab), "rendezvous").text
    assert inside not in ask(guest_of(lab, sites=False), "rendezvous").text


def test_a_visit_learns_no_name_and_leaves_no_trace(lab, stocked):
    guest = guest_of(lab)
    before = everything_stored()

    [offer] = ask(guest, "rendezvous").json()["offers"]

    assert set(offer) == {"url", "title", "snippet", "text", "similarity"}
    assert not any(word in json.dumps(offer) for word in ["ada", "confidential"])
    assert everything_stored() == before


def test_pages_read_with_a_token_never_leave_even_as_traded_links(lab, ben, site, stocked):
    guest = guest_of(lab)

    index(lab, site.url, secret="a-read-only-token")

    assert counts(guest) == [0, 0]
    actions.remove_site(stocked)
    run_jobs()
    assert counts(guest) == [0, 0]
    assert rendezvous.trade(ben.membership, probe_for("bees"), [], limit=5)


def test_links_from_a_forum_that_is_searched_with_a_key_are_withheld(lab, site, stocked):
    lab.engines.create(name="Forum", kind="discourse", url=site.url, key="k", username="kith")

    assert counts(guest_of(lab)) == [0, 0]


def test_a_site_that_has_gone_behind_a_sign_in_is_withheld(lab, site, stocked):
    site.add("/", Reply(status=401))

    index(lab, site.url)

    assert ask(guest_of(lab), "experts").json() == {"offers": []}


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("not JSON", 400),
        ("[" * 50_000, 400),
        ({"terms": ["bee"]}, 400),
        ('{"terms": {"bee": NaN}}', 400),
        ('{"terms": {"\\ud800": 1}}', 400),
        ({"terms": {"bee": -1}}, 400),
        ({"terms": {f"t{n}": 1 for n in range(101)}}, 400),
        ({**BEES, "limit": 51}, 400),
        ({**BEES, "padding": " " * 70_000}, 413),
    ],
    ids=range(9),
)
def test_a_bad_visit_gets_a_clear_refusal(lab, message, status):
    response = ask(guest_of(lab), "experts", message)

    assert response.status_code == status
    assert response.json()["detail"]


def test_each_guest_has_its_own_rate_limit(lab, monkeypatch):
    monkeypatch.setattr(protocol, "VISITS_PER_MINUTE", 1)
    eager = guest_of(lab)

    assert 429 in [ask(eager, "experts").status_code for _ in range(3)]
    assert ask(guest_of(lab), "experts").status_code == 200


def drip():
    while True:
        time.sleep(0.05)
        yield b" "


def bomb(_):
    return Reply(gzip.compress(b" " * 2**24), headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (lambda _: Reply(drip()), "too long"),
        (lambda _: Reply(itertools.repeat(b" " * 2**16)), "too large"),
        (bomb, "too large"),
        (Reply(status=500), "status 500"),
        (Reply(status=307, headers={"Location": "/elsewhere"}), "status 307"),
        (Reply("<html>"), "protocol"),
        (json_reply({"offers": [GOOD | {"similarity": 99}]}), "protocol"),
        (json_reply({"offers": [GOOD] * 51}), "protocol"),
    ],
    ids=["slow", "endless", "bomb", "broken", "redirect", "garbage", "boastful", "many"],
)
def test_a_bad_peer_costs_only_its_own_results(lab, site, monkeypatch, reply, problem):
    monkeypatch.setattr(visiting, "DEADLINE_SECONDS", 2)
    site.add("/peer/v1/experts", json_reply({"offers": [GOOD]}))
    with Site() as bad:
        bad.add("/peer/v1/experts", reply)
        lab.peers.create(name="Bad", url=bad.url, token="b")
        lab.peers.create(name="Good", url=site.url, token="g")

        visits = [peers.visit(lab, probe_for("bees"), "experts", limit=5) for _ in range(2)]

    assert [[offer.source for offer in offers] for offers in visits] == [["Good"], ["Good"]]
    assert problem in Peer.objects.get(name="Bad").problem
    assert bad.paths == ["/peer/v1/experts"]  # It is then left to rest.


def test_a_lying_peer_cannot_plant_addresses_or_crowd_others_out(lab, site, settings):
    planted = ["javascript:alert(1)", "https://a:b@x.example/", f"{settings.BASE_URL}/settings/"]
    seen = "https://x.example/seen"
    spam = [*planted, seen, *(f"https://x.example/{n}" for n in range(40))]
    lies = [{"url": url, "title": "Buy\0\n" * 999, "similarity": 1} for url in spam]
    site.add("/peer/v1/experts", json_reply({"offers": [GOOD]}))
    with Site() as liar:
        liar.add("/peer/v1/experts", json_reply({"offers": lies}))
        lab.peers.create(name="Liar", url=liar.url, token="l")
        lab.peers.create(name="Good", url=site.url, token="g")

        skip_keys = {parse_address(seen).key}
        offers = peers.visit(
            lab, Probe({"bee": 8, "wax": 2}), "experts", limit=2, skip_keys=skip_keys
        )

    assert [offer.hit.url for offer in offers] == ["https://x.example/0", GOOD["url"]]
    assert len(offers[0].hit.title) <= 200
    assert offers[0].hit.title.isprintable()
    assert json.loads(liar.requests[0].body) == {"terms": {"bee": 1, "wax": 0.25}, "limit": 50}


def test_a_guests_token_is_shown_once_stored_hashed_and_revocable(lab, admin_client):
    shown = admin_client.post("/admin/community/guest/add/", {"community": lab.pk, "name": "Them"})
    token = soup(shown).select_one("#token").text
    guest = Client(headers={"Authorization": f"Bearer {token}"})

    assert is_stored(token) == []
    assert ask(guest, "experts").status_code == 200
    admin_client.post(f"/admin/community/guest/{Guest.objects.get().pk}/delete/", {"post": "yes"})
    assert ask(guest, "experts").status_code == 401


def test_a_peers_token_is_kept_unseen_and_for_its_own_address(lab, admin_client):
    peer = lab.peers.create(name="Them", url="http://127.0.0.1:1", token="wombat")
    change = f"/admin/community/peer/{peer.pk}/change/"
    fields = {"community": lab.pk, "name": "Renamed", "url": peer.url}

    moved = admin_client.post(change, fields | {"url": "http://127.0.0.1:2"})
    admin_client.post(change, fields)

    assert "Enter the token for this address" in text(moved)
    assert "wombat" not in moved.text + admin_client.get(change).text
    assert list(Peer.objects.values_list("name", "token")) == [("Renamed", "wombat")]
