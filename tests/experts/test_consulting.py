import pytest

from community.actions import joining, moderating
from community.experts import Probe, actions, consult, grouping, search_sites
from pages.addresses import parse_address
from pages.index.models import Entry
from tests.experts.support import found, index, page, probe_for, publish, subjects_of
from tests.support.database import everything_stored, is_stored
from tests.support.jobs import run_jobs


@pytest.fixture
def wiki(lab, site):
    publish(site)
    return index(lab, site.url, name="Our wiki")


@pytest.mark.parametrize("in_memory", [250, 14])
def test_a_site_is_divided_into_one_expert_for_each_subject(lab, site, monkeypatch, in_memory):
    monkeypatch.setattr(grouping, "PAGES_IN_MEMORY", in_memory)
    publish(site)
    wiki = index(lab, site.url)

    subjects = [
        {known.title.split()[-1] for known in expert.pages.exclude(depth=0)}
        for expert in wiki.experts.all()
    ]
    assert sorted(map(sorted, subjects)) == [["bees"], ["bread"], ["sails"]]
    assert not wiki.pages.filter(expert=None)


def test_a_scout_is_offered_pages_on_its_subject_that_it_has_not_seen(lab, site, wiki):
    seen = parse_address(f"{site.url}/bees/0").key
    before = everything_stored()

    offers = consult(lab, probe_for("bees"), limit=20, skip_keys={seen})

    assert {offer.hit.url for offer in offers} == {f"{site.url}/bees/{n}" for n in range(1, 8)}
    assert all(offer.source == "Our wiki" and "honey" in offer.text for offer in offers)
    assert all(0.8 < offer.similarity <= 1 for offer in offers)
    assert subjects_of(consult(lab, probe_for("sails"), limit=3)) == {"sails"}
    assert everything_stored() == before


def test_one_stray_word_in_common_brings_no_offer(lab, wiki):
    unknown = {f"term{letter}": 1.0 for letter in "abcdefghijklmnopqrstuvwxyz"}

    assert consult(lab, Probe(unknown | {"salt": 0.5}), limit=5) == []
    assert consult(lab, Probe({}), limit=5) == []


def test_another_community_sees_nothing_of_a_site(wiki, oz):
    elsewhere = oz.membership.community

    assert consult(elsewhere, probe_for("bees"), limit=5) == []
    assert found(elsewhere, "honey") == []


def test_a_community_with_no_site_pays_one_query(lab, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert found(lab, "honey") == []


def test_only_a_page_that_the_query_names_is_a_strong_match(lab, site):
    site.add("/leave", page("Holiday policy", "Book your days off in the calendar."))
    site.add("/party", page("Summer party", "Our policy is to hold it before the holiday."))
    site.add("/", page("Front page", links=["/party", "/leave"]))
    index(lab, site.url)

    matches = search_sites(lab, "holidays policy", limit=5)

    assert [(match.hit.title, match.is_strong) for match in matches] == [
        ("Holiday policy", True),
        ("Summer party", False),
    ]
    assert "before the holiday" in matches[1].hit.snippet
    assert not any(match.is_strong for match in search_sites(lab, "holiday policy uk", limit=5))
    assert found(lab, "holiday", limit=1, offset=1) == ["Summer party"]
    assert found(lab, "holiday -calendar") == ["Summer party"]
    assert found(lab, '"before the holiday"') == ["Summer party"]
    assert found(lab, 'holiday -"days off"') == ["Summer party"]
    assert found(lab, "holiday site:example.org") == []
    assert len(found(lab, "holiday site:127.0.0.1")) == 2


def test_a_page_on_two_sites_is_found_and_offered_once(lab, site, wiki):
    index(lab, f"{site.url}/bees/1")

    assert len(found(lab, "notes bees")) == 8
    assert len(consult(lab, probe_for("bees"), limit=20)) == 8


def test_a_link_that_a_moderator_removed_is_neither_found_nor_offered(lab, site, wiki):
    moderating.set_removed(lab, parse_address(f"{site.url}/bees/1").key, removed=True)

    assert "Notes 1 on bees" not in found(lab, "bees")
    assert len(consult(lab, probe_for("bees"), limit=20)) == 7


def test_a_removed_site_is_out_of_sight_at_once_and_then_deleted(lab, wiki):
    actions.remove_site(wiki)

    assert found(lab, "honey") == []
    assert consult(lab, probe_for("bees"), limit=5) == []
    run_jobs()
    assert not is_stored("bees")
    assert not Entry.objects.exists()


def test_a_dissolved_community_takes_its_sites_along(lab, wiki):
    joining.dissolve(lab)

    assert not is_stored("bees")
    assert not Entry.objects.exists()
