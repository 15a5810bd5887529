import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from community.actions import forgetting, joining, moderating, observing, sharing
from community.models import Link
from community.models.rules import Meaning, Rule
from community.overview import found_lately
from community.recommending import learning, proposed_expertise, start_here, suggestions
from community.recommending.index import remembering
from pages.hits import Hit
from tests.recommending.acts import ask, listed, people, promoted, searches, url
from tests.support.cast import enrol
from tests.support.jobs import run_jobs

WAYS_TO_TAKE_BACK = {
    "forget the search": lambda a: forgetting.forget_searches(a.member, a.member.searches.all()),
    "forget the page": lambda a: forgetting.forget_links(a.member, [Link.objects.get().key]),
    "share nothing": lambda a: joining.choose_sharing(a.membership, "none"),
    "leave": lambda a: joining.leave(a.membership, keep_links=False),
    "delete the account": lambda a: joining.delete_member(a.member),
}
WAYS_TO_LOSE_A_NAME = {
    "share without it": lambda a: joining.choose_sharing(a.membership, "anonymous"),
    "leave the links": lambda a: joining.leave(a.membership, keep_links=True),
    "be deactivated": lambda a: joining.set_active(a.member, active=False),
}


@pytest.mark.parametrize("way", WAYS_TO_TAKE_BACK)
def test_what_is_taken_back_is_gone_before_the_worker_runs(ada, ben, cy, way):
    searches(ben, "wildlife", "page")
    for days_ago in 0, 1:
        searches(ada, "quokka", "page", days_ago=days_ago)
    run_jobs()
    assert listed(cy, "quokka") == ["page"]
    assert Rule.objects.filter(words="quokka").exists()

    WAYS_TO_TAKE_BACK[way](ada)

    assert listed(cy, "quokka") == people(cy, "quokka") == []
    assert not Rule.objects.filter(words="quokka").exists()
    assert ask(cy, "wildlife").links[0].by == ["ben"]


def test_a_forgotten_querys_vector_goes_with_it(model, ada, ben, cy):
    searches(ben, "bookmarks", "page")
    searches(ada, "cheap apartments to rent", "page")
    run_jobs()
    assert promoted(cy, "affordable rental housing") == ["page"]

    forgetting.forget_searches(ada.member, ada.member.searches.all())

    assert not Meaning.objects.exists()
    assert listed(cy, "affordable rental housing") == []
    run_jobs()
    assert listed(cy, "affordable rental housing") == []


def test_the_worker_does_not_bring_back_what_was_forgotten_while_it_worked(lab, ada, ben):
    searches(ben, "wildlife", "page")
    for days_ago in 0, 1:
        searches(ada, "quokka", "page", days_ago=days_ago)

    def embed_while_ada_forgets(texts):
        forgetting.forget_searches(ada.member, ada.member.searches.all())
        return [[0.6, 0.8]]

    assert learning.learn_some(lab.pk, embed_while_ada_forgets)
    assert not Rule.objects.exists()
    assert not Meaning.objects.exists()


@pytest.mark.parametrize("way", WAYS_TO_LOSE_A_NAME)
def test_an_unnamed_open_answers_a_search_and_names_nobody(ada, ben, way):
    searches(ada, "quokka", "page")
    assert people(ben, "quokka") == ["ada"]

    WAYS_TO_LOSE_A_NAME[way](ada)

    found = ask(ben, "quokka")
    assert [(item.by, item.provider_ids) for item in found.promoted_links] == [([], [])]
    assert found.people == []


def test_only_a_named_open_retitles_a_link_and_never_a_pinned_one(lab, ada, ben):
    sharing.share_link(ada.membership, Hit.clean(url("shared"), "Typed"))
    moderating.pin(ada.membership, Hit.clean(url("pinned"), "Typed"), "quokka")

    def titles_after(actor):
        search = searches(actor, "quokka")
        for name in "shared", "pinned":
            hit = Hit.clean(url(name), "From an engine", "A snippet")
            observing.record_open(actor.member, search.pk, hit)
        return [link.title for link in Link.objects.order_by("pk")]

    assert titles_after(enrol("shy", lab, "anonymous")) == ["Typed", "Typed"]
    assert titles_after(ben) == ["From an engine", "Typed"]


def test_choosing_to_be_named_does_not_name_the_past(lab, ben):
    shy = enrol("shy", lab, "anonymous")
    searches(shy, "quokka", "page")
    joining.choose_sharing(shy.membership, "named")

    assert ask(ben, "quokka").links[0].by == people(ben, "quokka") == []
    assert proposed_expertise(shy.membership, 5) == []


def test_someone_who_leaves_their_links_and_comes_back_is_not_two_of_a_crowd(lab, ben, cy):
    shy = enrol("shy", lab, "anonymous")
    searches(shy, "quokka", "page")
    joining.leave(shy.membership, keep_links=True)
    joining.join(shy.member, lab, "anonymous")
    joining.choose_sharing(ben.membership, "anonymous")

    def told():
        run_jobs()
        return [start_here(lab, 5), suggestions(lab, "quo", 5), found_lately(lab)]

    for member in shy, ben:
        searches(member, "quokka", "page")
    assert told() == [[], [], []]

    searches(cy, "quokka", "page")
    assert all(told())


def test_communities_are_sealed(ada, oz):
    searches(ada, "quokka", "page")

    assert listed(oz, "quokka") == people(oz, "quokka") == []


def test_a_reason_quotes_only_the_searchers_words(ada, ben):
    searches(ada, "divorce lawyers in trento", "page")

    found = ask(ben, "best Trento lawyer")

    assert found.links[0].reason == "opened after a search with your words “Trento lawyer”"
    assert found.people[0].reason == "found a page on “best Trento lawyer”"


def test_recommending_leaves_no_trace_of_the_query(lab, ada, ben):
    searches(ada, "quokka", "page")

    with CaptureQueriesContext(connection) as queries:
        assert listed(ben, "quokka bites") == ["page"]

    assert all(query["sql"].startswith(("SELECT", "DECLARE")) for query in queries)
    with remembering(lab.pk) as memory:
        assert "bites" not in memory.wordings.spellings


def test_start_here_shows_a_rule_only_while_three_members_stand_behind_it(lab, ada, ben, cy):
    searches(ada, "Cheap apartments divorce", "flats")
    searches(ada, "cheap apartments", "flats")
    searches(ben, "cheap apartments divorce", "flats")
    searches(ben, "weather")
    searches(ben, "cheap apartments")
    run_jobs()
    assert start_here(lab, 5) == []

    searches(cy, "cheap apartments", "flats")
    run_jobs()

    [rule] = start_here(lab, 5)
    assert (rule.link.url, rule.words) == (url("flats"), "cheap apartments")
    assert (rule.opens, rule.searches, rule.confidence, rule.support) == (4, 5, 4 / 5, 4 / 6)

    joining.choose_sharing(cy.membership, "none")

    assert start_here(lab, 5) == []


def test_suggestions_are_queries_and_words_that_three_members_used(lab, ada, ben, cy, oz):
    searches(ada, "Quokka habitat site:secret.example")
    searches(ben, "quokka habitat")
    for actor in ada, ben, oz, enrol("quiet", lab, "none"):
        searches(actor, "quokka bites")
    assert suggestions(lab, "quo", 5) == []

    searches(cy, "quokka habitat")

    assert suggestions(lab, "Quo", 5) == ["quokka habitat", "quokka"]
    assert suggestions(lab, "quokka h", 5) == suggestions(lab, "quokka ", 5) == ["quokka habitat"]
    assert suggestions(lab, "hab", 5) == ["habitat"]
    assert suggestions(lab, "quokka b", 5) == suggestions(lab, "", 5) == []

    forgetting.forget_searches(cy.member, cy.member.searches.all())

    assert suggestions(lab, "quo", 5) == []


def test_expertise_is_proposed_in_real_words_from_the_members_own_finds(ada, ben):
    searches(ada, "the batteries of laptops", "one", title="Batteries | Wiki")
    searches(ada, "recycling the batteries", "two", title="Recycling | Wiki")
    searches(ben, "chemistry", "one")
    searches(ben, "chemistry", "two")

    assert proposed_expertise(ada.membership, 5) == ["batteries"]
