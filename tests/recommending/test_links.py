from tests.recommending.acts import ask, listed, people, promoted, searches, url
from tests.support.jobs import run_jobs


def test_one_open_is_promoted_to_a_colleague_at_once_with_a_name_and_a_reason(ada, ben):
    searches(ada, "apartments", "flats")

    found = ask(ben, "Apartments")

    [link], [person] = found.promoted_links, found.promoted_people
    assert (link.link.url, link.by) == (url("flats"), ["ada"])
    assert link.reason == "Opened after a search for “Apartments”"
    assert (person.membership.name, person.reason) == ("ada", "Found a page on “Apartments”")


def test_an_empty_community_recommends_nothing(ada, ben):
    assert listed(ben, "apartments") == people(ben, "apartments") == []


def test_a_rule_gives_its_counts(ada, ben, cy):
    for actor in ada, ben, cy:
        searches(actor, "apartments", "flats")
    searches(ada, "cheap apartments")
    run_jobs()

    assert ask(ben, "apartments").links[0].reason == "Opened in 3 of 4 searches for “apartments”"


def test_the_model_matches_other_words_for_the_same_need(model, ada, ben):
    searches(ada, "cheap apartments to rent", "flats", title="Apartments for rent")
    assert promoted(ben, "cheap apartments") == ["flats"]
    run_jobs()

    assert promoted(ben, "affordable rental housing") == ["flats"]
    assert listed(ben, "python decorators") == []
