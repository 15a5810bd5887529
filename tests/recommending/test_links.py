import pytest

from community.actions import sharing
from community.models import Link, Pin
from community.recommending import evidence_changed
from pages.hits import Hit
from tests.recommending.acts import ask, judges, listed, people, promoted, searches, url
from tests.support.cast import enrol
from tests.support.jobs import run_jobs


def test_one_open_is_promoted_to_a_colleague_at_once_with_a_name_and_a_reason(ada, ben):
    searches(ada, "apartments", "flats")

    found = ask(ben, "Apartments")

    [link], [person] = found.promoted_links, found.promoted_people
    assert (link.link.url, link.by) == (url("flats"), ["ada"])
    assert link.reason == "opened after a search with your words “Apartments”"
    assert (person.membership.name, person.reason) == ("ada", "found a page on “Apartments”")


@pytest.mark.parametrize("text", ["apartments", "", "?!", " ".join(f"w{n}" for n in range(99))])
def test_an_empty_community_recommends_nothing(ada, ben, text):
    assert listed(ben, text) == people(ben, text) == []


def test_the_example_from_the_implicit_paper(lab):
    """Birukou, Blanzieri and Giorgini (2010), section 5.3."""
    li, mark, sally = (enrol(name, lab) for name in ["li", "mark", "sally"])
    searches(mark, "hotels", "hotel.it", days_ago=3)
    searches(sally, "hotels", "hotel.it", days_ago=3)
    searches(li, "apartments", "only-apartments", days_ago=2)
    searches(mark, "apartments", "phosphoro", days_ago=2)  # He passes over Li's link.
    run_jobs()

    assert promoted(sally, "apartments") == ["phosphoro", "only-apartments"]
    assert people(sally, "apartments") == ["mark", "li"]

    searches(sally, "apartments", "phosphoro")
    searches(sally, "something else")

    trusted, passed_over = ask(sally, "apartments").people
    assert trusted.reason.endswith("you have used their finds")
    assert (passed_over.membership.name, passed_over.reason) == (
        "li",
        "found a page on “apartments”",
    )


def test_a_well_supported_rule_decides_the_order_once_it_is_mined(lab, ada, ben, cy):
    for actor in ada, ben, cy:
        searches(actor, "visa", "portal", title="Welcome to the portal", days_ago=400)
    for actor in ada, ben:
        searches(actor, "visa", "brochure", title="Visa", days_ago=400)
        searches(actor, "brochure", "brochure")
    newcomer = enrol("dee", lab)
    assert listed(newcomer, "visa") == ["brochure", "portal"]

    run_jobs()

    assert listed(newcomer, "visa") == ["portal", "brochure"]


@pytest.mark.parametrize("query", ["apartments", "cheap apartments", "cheap flats near the lab"])
def test_a_rules_counts_are_current_without_the_worker(lab, ada, ben, cy, query):
    for actor in ada, ben, cy:
        searches(actor, query, "flats")
    run_jobs()
    searches(ada, f"{query} today")
    searches(enrol("dee", lab), query, "flats")
    searches(enrol("eve", lab, "none"), query)

    assert ask(ben, query).links[0].reason == f"opened in 4 of 5 searches for “{query}”"


@pytest.mark.parametrize("mined", [False, True])
def test_one_members_habit_does_not_outrank_three_colleagues(lab, ada, ben, cy, mined):
    keen = enrol("keen", lab)
    for actor in ada, ben, cy:
        searches(actor, "timesheet", "crowd", days_ago=300)
    for days_ago in range(20):
        searches(keen, "timesheet", "habit", title="Timesheet", days_ago=days_ago)
    if mined:
        run_jobs()

    assert promoted(enrol("new", lab), "timesheet")[0] == promoted(keen, "timesheet")[0] == "crowd"


def test_two_groups_each_get_their_own_meaning_of_a_word(lab):
    groups = {
        subject: [enrol(f"{subject}{n}", lab) for n in range(size)]
        for subject, size in [("software", 6), ("coffee", 3)]
    }
    for subject, members in groups.items():
        for actor in members:
            searches(actor, subject, subject)
        for actor in members[1:]:
            searches(actor, "java", f"java-{subject}")
    run_jobs()

    for subject, members in groups.items():
        assert promoted(members[0], "java")[0] == f"java-{subject}"


@pytest.mark.parametrize(
    ("earlier", "related", "unrelated"),
    [
        ("apartments", "cheap apartment", "the price of cheap oil paints"),
        ("wie beantrage ich Urlaub", "Urlaubs beantragen", "wie koche ich Reis"),
        ("оформление отпуска", "оформить отпуск", "настройка принтера"),
        ("東京のアパート", "アパート", "大阪の天気"),
    ],
)
@pytest.mark.parametrize("with_model", [False, True])
def test_a_tiny_community_tells_related_from_unrelated_in_any_language(
    request, ada, ben, earlier, related, unrelated, with_model
):
    if with_model:
        request.getfixturevalue("model")
    searches(ada, earlier, "found")
    run_jobs()

    assert promoted(ben, related) == ["found"]
    assert promoted(ben, unrelated) == people(ben, unrelated) == []


def test_operators_are_not_learned_as_words(ada, ben):
    searches(ada, "apartments -hotels site:rentals.example", "flats")

    assert listed(ben, "apartments") == ["flats"]
    assert listed(ben, "hotels") == listed(ben, "rentals") == []


def test_three_links_at_most_are_promoted_and_they_come_first(ada, ben):
    for number in range(12):
        searches(ada, "bees", f"bees{number}")

    assert [item.promoted for item in ask(ben, "bees").links] == [True] * 3 + [False] * 7
    assert len(ask(ben, "bees", limit=100).links) == 12


def test_a_pin_comes_first_when_the_query_has_all_its_words(lab, ada, ben, cy):
    for actor in ada, ben, cy:
        searches(actor, "travel expenses form", "popular")
    searches(ada, "handbook", "official")
    link = Link.objects.get(url=url("official"))
    Pin.objects.create(link=link, words="Travel expense")
    evidence_changed(lab.pk, [link.pk])
    run_jobs()

    assert promoted(ben, "travel expenses form") == ["official", "popular"]
    assert ask(ben, "expenses for travel").links[0].reason == "pinned by a moderator"
    assert promoted(ben, "travel") == ["popular"]


def test_a_share_is_found_by_its_note(ada, ben):
    sharing.share_link(ada.membership, Hit.clean(url("x"), "Untitled"), "Best guide to beekeeping")

    [link] = ask(ben, "beekeeping").promoted_links

    assert (link.by, link.note) == (["ada"], "Best guide to beekeeping")
    assert link.reason == "shared with the community"


@pytest.mark.parametrize("state", ["is_removed", "is_gone"])
def test_a_removed_or_dead_link_recommends_neither_itself_nor_its_finder(lab, ada, ben, state):
    searches(ada, "apartments", "flats")
    assert listed(ben, "apartments") == ["flats"]

    Link.objects.update(**{state: True})
    evidence_changed(lab.pk, [Link.objects.get().pk])

    assert listed(ben, "apartments") == people(ben, "apartments") == []


def test_not_useful_stops_a_promotion_for_that_member_even_if_they_share_nothing(lab, ada, ben):
    quiet = enrol("quiet", lab, "none")
    searches(ada, "apartments", "flats")

    judges(quiet, "apartments", "flats", useful=False)

    assert promoted(quiet, "apartments") == []
    assert promoted(ben, "apartments") == ["flats"]


def test_a_link_that_colleagues_pass_over_falls_behind(lab, ada, ben, cy):
    searches(ada, "apartments", "ignored", days_ago=2)
    searches(ben, "apartments", days_ago=2)
    searches(cy, "apartments", days_ago=2)
    searches(ada, "apartments", "untried", days_ago=2)

    assert promoted(enrol("dee", lab), "apartments") == ["untried", "ignored"]


@pytest.mark.parametrize("text", ["bees", "bees and honey", "wax", "taxes", "weather"])
def test_asking_for_the_promoted_alone_promotes_the_same(lab, ada, ben, cy, text):
    for number, name in enumerate(["dee", "eve", "fay", "gus", "hal"]):
        searches(enrol(name, lab), "bees" + " honey" * (number % 2), f"hive{number}")
    searches(ada, "how bees make wax for candles and polish", "wax")
    sharing.decide_expertise(cy.membership, "taxes", confirmed=True)

    everything, alone = ask(ben, text), ask(ben, text, promoted_only=True)

    assert (alone.links, alone.people) == (everything.promoted_links, everything.promoted_people)
