from community.actions import joining, sharing
from tests.recommending.acts import ask, people, searches
from tests.support.cast import enrol


def reasons(actor, text):
    return {person.membership.name: person.reason for person in ask(actor, text).people}


def test_nobody_is_told_to_ask_themselves(ada):
    searches(ada, "bees", "hive")

    assert ask(ada, "bees").people == []


def test_the_specialist_comes_before_the_member_who_opens_everything(ada, ben, cy):
    for number in range(6):
        searches(ada, f"bees {number}", f"bees{number}")
    for subject in "bees tax git ski jam oil tea sql law zen".split():  # noqa: SIM905
        searches(ben, f"{subject} guide", subject)

    assert reasons(cy, "bees") == {
        "ada": "found 6 pages on “bees”",
        "ben": "found a page on “bees”",
    }
    assert people(cy, "bees") == ["ada", "ben"]


def test_recent_finds_count_for_more(ada, ben, cy):
    searches(ada, "bees", "old", days_ago=900)
    searches(ben, "bees", "new")

    assert people(cy, "bees") == ["ben", "ada"]


def test_three_people_at_most_are_promoted(lab, ada):
    for number in range(5):
        searches(enrol(f"keeper{number}", lab), "bees", f"hive{number}")

    assert [person.promoted for person in ask(ada, "bees").people] == [True] * 3 + [False] * 2


def test_confirmed_expertise_counts_without_any_find_while_its_member_is_named(ada, ben, cy):
    searches(cy, "machine learning", "intro")
    sharing.decide_expertise(ada.membership, "machine learning", confirmed=True)

    assert people(ben, "Machine Learning") == ["ada", "cy"]
    assert reasons(ben, "Machine Learning courses")["ada"] == "knows about “Machine Learning”"
    assert "ada" not in reasons(ben, "washing machine")

    joining.choose_sharing(ada.membership, "anonymous")

    assert people(ben, "machine learning") == ["cy"]


def test_a_referral_goes_one_hop_and_only_through_what_was_done_by_name(lab, ada, ben, cy):
    dee = enrol("dee", lab)
    searches(dee, "bees", "stranger")
    searches(cy, "bees", "referred")
    searches(dee, "wasps", "wasps")
    searches(cy, "honey", "honey")
    searches(ben, "honey", "honey")  # Ben uses a find of Cy's,
    searches(ben, "tax", "tax")
    searches(ada, "tax", "tax")  # and Ada one of Ben's.

    assert people(ada, "bees") == ["cy", "dee"]
    assert "referred through ben" in reasons(ada, "bees")["cy"]

    joining.choose_sharing(ben.membership, "anonymous")
    assert reasons(ada, "bees")["cy"] == "found a page on “bees”"
    joining.choose_sharing(ben.membership, "named")
    assert reasons(ada, "bees")["cy"] == "found a page on “bees”"


def test_an_unnamed_open_refers_nobody_though_a_named_one_follows_in_its_search(ada, ben, cy):
    searches(cy, "bees", "hive")
    searches(cy, "honey", "honey")
    joining.choose_sharing(ben.membership, "anonymous")
    searches(ben, "honey", "honey")
    joining.choose_sharing(ben.membership, "named")
    searches(ben, "honey", "jars")
    searches(ben, "tax", "tax")
    searches(ada, "tax", "tax")

    assert reasons(ada, "bees")["cy"] == "found a page on “bees”"
