"""What interests are for: their pages, their labels, near-ties in search, and scoring."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from pages.hits import Hit
from profiles.interests import queries
from profiles.interests.live import InterestsWatch
from profiles.interests.ranking import NEAR_TIE, break_ties, promote
from profiles.interests.scoring import Judges, vector_of
from profiles.models.interests import Interest
from tests.interests.reading import change, interest_in, interests, page_on, read, visit
from tests.support.jobs import run_jobs

OTHER = Hit.clean("https://other.example/", "Tax returns", "File them by April.")
ABOUT_BEES = Hit.clean("https://bees.example/new", "Bees", "The queen, the hive and its honey.")
NEXT_IN_RANK = [1 / 61, 1 / 62]


@pytest.fixture
def bees(ada):
    read(ada, "chess", 6)
    read(ada, "bees", 6)
    return interest_in(ada, "bees")


def test_an_interest_breaks_a_near_tie_and_says_so(ada, bees):
    ranked = break_ties(ada.member, [OTHER, ABOUT_BEES], NEXT_IN_RANK)

    assert ranked == [(ABOUT_BEES, bees["label"]), (OTHER, "")]


def test_a_clear_lead_is_left_alone(ada, bees):
    ranked = break_ties(ada.member, [OTHER, ABOUT_BEES], [2 / 61, 1 / 62])

    assert ranked == [(OTHER, ""), (ABOUT_BEES, "")]


def test_tie_breaking_can_be_switched_off_or_muted(ada, ben, bees):
    def is_moved(actor):
        return break_ties(actor.member, [OTHER, ABOUT_BEES], NEXT_IN_RANK)[0][0] == ABOUT_BEES

    assert not is_moved(ben)
    ada.client.post("/interests/ties/", {"on": "false"})
    assert not is_moved(ada)
    ada.client.post("/interests/ties/", {"on": "true"})
    assert is_moved(ada)
    change(ada, bees, "mute", on="true")
    assert not is_moved(ada)


@given(st.lists(st.tuples(st.floats(0.01, 0.02), st.booleans()), max_size=30))
def test_a_result_passes_only_those_that_it_nearly_ties(results):
    results.sort(reverse=True)
    scores, fits = [score for score, _ in results], [fit for _, fit in results]

    order = promote(scores, fits)

    assert sorted(order) == list(range(len(results)))
    for place, rank in enumerate(order):
        for passed in (later for later in order[place + 1 :] if later < rank):
            assert (fits[rank], fits[passed]) == (True, False)
            assert scores[rank] >= scores[passed] * (1 - NEAR_TIE)


def test_any_text_can_be_scored_against_the_interests(ada, bees):
    judges = Judges.of(ada.pk, Interest.objects.at_work())
    column = [interest.pk for interest in judges.interests].index(bees["id"])

    on_topic, off_topic = judges.scores([vector_of(*page_on(s, 99)) for s in ["bees", "stars"]])

    assert on_topic[column] > 0.4 > 0.2 > off_topic[column]
    assert [page.address.site for page in queries.pages_in(judges.interests[column])] == [
        "bees.example"
    ] * 6


@pytest.mark.parametrize(
    ("title", "phrase", "label"),
    [
        ("{}", "Logical replication", "Logical replication"),
        ("{} | PostgreSQL documentation", "Indexes", "PostgreSQL indexes"),
        ("{}", "Bäume schneiden", "Bäume schneiden"),
    ],
)
def test_a_label_is_made_of_real_words(ada, title, phrase, label):
    read(ada, "chess", 6)
    for topic in ["Setting up", "Limits", "Watching", "Tuning", "Repairs"]:
        text = (
            f"{topic}: it is for {phrase.lower()}, as {phrase.lower()} will do.\n{phrase}, {topic}."
        )
        visit(ada, f"https://docs.example/{topic[:4]}", title.format(f"{phrase}: {topic}"), text)
    run_jobs()

    assert [each["label"] for each in interests(ada) if each["pages"] == 5] == [label]


def test_an_interest_s_page_shows_its_words_and_pages_and_why(ada, bees):
    page = ada.member.pages.last()

    listing = ada.client.get(f"/interests/{bees['id']}/").text
    why = ada.client.get(f"/interests/pages/{page.pk}/").text

    assert ">honey<" in listing
    assert f"/interests/pages/{page.pk}/" in listing
    assert "<polyline" in listing
    assert "the best match when you opened it" in why
    assert "bees" in why.split("Words in common")[1].split("</tr>")[1].lower().split("%")[1]


def test_the_live_region_shows_what_a_reload_would(ada, bees):
    region = InterestsWatch(ada.member, "").render()

    assert bees["label"] in region
    assert region in ada.client.get("/interests/").text


def test_more_interests_cost_no_more_queries(ada, bees):
    def cost():
        with CaptureQueriesContext(connection) as captured:
            assert ada.client.get("/interests/").status_code == 200
            interests(ada)
        return len(captured)

    cost()
    before = cost()
    for subject in ["stars", "bread", "violin"]:
        read(ada, subject, 4)

    assert cost() == before
