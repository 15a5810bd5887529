import pytest

from community import rendezvous
from community.actions import forgetting, joining, moderating
from community.experts import Probe
from community.models import Link
from community.models.rendezvous import Trade
from community.rendezvous import hosts, trading
from pages.hits import Hit
from tests.experts.support import probe_for, prose, publish, subjects_of
from tests.support.cast import enrol
from tests.support.database import everything_stored, is_stored
from tests.support.jobs import run_jobs


@pytest.fixture
def hit(site):
    publish(site)
    return lambda subject, n: Hit.clean(f"{site.url}/{subject}/{n}", f"Notes {n} on {subject}")


def contribute(actor, *hits):
    """The member opens these from a search, and their scout takes them to the rendezvous."""
    for hit in hits:
        actor.finds("a confidential query", hit.url, hit.title)
    rendezvous.trade(actor.membership, Probe({}), hits, limit=5)
    run_jobs()


def offered(actor, subject="bees"):
    return rendezvous.trade(actor.membership, probe_for(subject), [], limit=20)


def urls(items):
    return {getattr(item, "hit", item).url for item in items}


def test_a_host_remembers_finds_for_a_scout_that_comes_later(ada, ben, oz, hit):
    bees = [hit("bees", n) for n in range(3)]
    contribute(ada, *bees, hit("sails", 0), hit("sails", 1))

    offers = offered(ben)

    assert urls(offers) == urls(bees)
    assert all("honey" in offer.text and offer.similarity > 0.8 for offer in offers)
    assert subjects_of(offered(ben, "sails")) == {"sails"}
    assert offered(ben, "bread") == offered(ada) == offered(oz) == []
    assert len(set(Trade.objects.values_list("host", flat=True))) == 2


def test_a_page_from_private_history_is_never_traded(ada, ben, cy, hit):
    cy.finds("bees", hit("bees", 0).url)  # That Cy contributes it says nothing for Ada.

    rendezvous.trade(ada.membership, probe_for("bees"), [hit("bees", 0), hit("bees", 1)], limit=5)

    assert not Trade.objects.exists()


def test_neither_probe_nor_query_nor_private_title_reaches_a_host(ada, ben, hit):
    shared = hit("bees", 0)
    ada.finds("a confidential query", shared.url, shared.title)
    captured = Hit.clean(shared.url, "Signed in as zugzwang", "zugzwang")

    rendezvous.trade(ada.membership, Probe({"quixot": 1.0}), [captured], limit=5)
    run_jobs()

    assert is_stored("quixot") == is_stored("zugzwang") == []
    for term in ["quixot", "zugzwang", "confidenti"]:
        assert rendezvous.trade(ben.membership, Probe({term: 1.0}), [], limit=5) == []
    before = everything_stored()
    assert urls(offered(ben)) == {shared.url}
    assert everything_stored() == before


def test_an_unnamed_open_is_traded_only_while_three_members_have_the_link(lab, ben, hit):
    quiet = [enrol(name, lab, "anonymous") for name in ["di", "ed", "flo"]]
    link = hit("bees", 0)

    for member in quiet:
        assert offered(ben) == []
        contribute(member, link)
    assert urls(offered(ben)) == {link.url}

    forgetting.forget_links(quiet[0].member, [link.address.key])
    assert offered(ben) == []


TAKING_BACK = {
    "retracting": lambda ada, key: forgetting.forget_links(ada.member, [key]),
    "forgetting": lambda ada, key: forgetting.forget_searches(ada.member, ada.member.searches),
    "going unnamed": lambda ada, key: joining.choose_sharing(ada.membership, "anonymous"),
    "sharing nothing": lambda ada, key: joining.choose_sharing(ada.membership, "none"),
    "leaving": lambda ada, key: joining.leave(ada.membership, keep_links=False),
    "leaving links behind": lambda ada, key: joining.leave(ada.membership, keep_links=True),
    "deactivation": lambda ada, key: joining.set_active(ada.member, active=False),
    "deletion": lambda ada, key: joining.delete_member(ada.member),
    "removal": lambda ada, key: moderating.set_removed(ada.membership.community, key, removed=True),
    "vanishing": lambda ada, key: moderating.set_gone(Link.objects.get(key=key), gone=True),
}


@pytest.mark.parametrize("take_back", TAKING_BACK.values(), ids=TAKING_BACK)
def test_a_link_taken_back_leaves_no_trace_in_its_host(lab, ada, ben, cy, hit, take_back):
    stays, goes = hit("bees", 0), hit("bees", 1)
    contribute(cy, stays)
    as_if_never = offered(ben)
    contribute(ada, goes)
    together = offered(ben)
    assert urls(together) == {stays.url, goes.url}
    assert together[0].similarity == together[1].similarity != as_if_never[0].similarity

    take_back(ada, goes.address.key)

    assert offered(ben) == as_if_never
    keys = [stays.address.key, goes.address.key]
    assert rendezvous.still_offered(lab.pk, keys) == {stays.address.key}


def test_a_retracted_link_is_not_stored_even_if_a_moderator_removed_it(lab, ada, hit):
    link = hit("bees", 0)
    contribute(ada, link)
    moderating.set_removed(lab, link.address.key, removed=True)

    forgetting.forget_links(ada.member, [link.address.key])

    assert "community.Trade" not in is_stored("honey")


def test_a_colleague_can_trade_a_link_that_another_no_longer_may(ada, ben, cy, hit):
    contribute(ada, hit("bees", 0))
    joining.choose_sharing(ada.membership, "anonymous")

    contribute(cy, hit("bees", 0))

    assert urls(offered(ben)) == {hit("bees", 0).url}


def test_twin_hosts_merge(ada, ben, hit, monkeypatch):
    monkeypatch.setattr(hosts, "JOINING_COSINE", 2)  # So that every link founds a host

    contribute(ada, hit("bees", 0), hit("sails", 0), hit("bees", 1))
    contribute(ben, hit("bees", 2), hit("sails", 1))

    held = {(trade.host, trade.link.url.split("/")[3]) for trade in Trade.objects.all()}
    assert len(held) == len(dict(held)) == 2


def test_a_page_that_cannot_be_read_is_traded_by_its_snippet(ada, ben, site):
    link = Hit.clean(f"{site.url}/walled", "Bees", prose("bees", 0))
    ada.finds("bees", link.url, link.title, link.snippet)

    rendezvous.trade(ada.membership, Probe({}), [link], limit=5)
    run_jobs()

    assert [offer.text for offer in offered(ben)] == [link.snippet]


def test_the_oldest_trades_make_room(ada, ben, hit, monkeypatch):
    monkeypatch.setattr(trading, "MAX_TRADES", 2)

    for n in range(3):
        contribute(ada, hit("bees", n))

    assert urls(offered(ben)) == urls([hit("bees", 1), hit("bees", 2)])
